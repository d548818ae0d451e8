// ct-report tasks
#include "analyzer/tasks/TaskAnalysis.h"
#include "analyzer/tasks/TaskReport.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("tasks", "Entries and run time of each task and interrupt");

Expected<Verdict> run() {
  static constexpr Format<decltype(writeTasksText)> Formats[] = {{"text", writeTasksText},
                                                                 {"json", writeTasksJson},
                                                                 {"csv", writeTasksCsv},
                                                                 {"markdown", writeTasksMarkdown}};
  TaskResult Tasks;
  EventInputs In(figure::Tasks);
  if (Error Failure = In.report<TaskAnalysis>(Formats, Tasks))
    return Failure;
  return judge({}, In.gaps());
}

} // namespace

extern const View TasksView;
const View TasksView{Command, run};

} // namespace ct
