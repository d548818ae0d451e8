// ct-report tasks
#include "analyzer/tasks/Deadlines.h"
#include "analyzer/tasks/TaskAnalysis.h"
#include "analyzer/tasks/TaskReport.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("tasks", "Run time and response times of each task and interrupt");
cl::list<std::string>
    FailOver("fail-over",
             cl::desc("Exit with 1 if a task's response, ready or jitter is over a time"),
             cl::value_desc("TASK:FIGURE=TIME"), cl::sub(Command), cl::cat(reportOptions()));

Expected<Verdict> run() {
  static constexpr Format<decltype(writeTasksText)> Formats[] = {{"text", writeTasksText},
                                                                 {"json", writeTasksJson},
                                                                 {"csv", writeTasksCsv},
                                                                 {"markdown", writeTasksMarkdown}};
  std::vector<Deadline> Deadlines;
  for (StringRef Text : FailOver) {
    Expected<std::vector<Deadline>> More = parseDeadlines(Text);
    if (!More)
      return More.takeError();
    append_range(Deadlines, *More);
  }
  TaskResult Tasks;
  EventInputs In(figure::Tasks);
  if (Error Failure = In.report<TaskAnalysis>(Formats, Tasks))
    return Failure;
  std::vector<GateResult> Gates;
  for (const Deadline &Gate : Deadlines)
    Gates.push_back(checkDeadline(Gate, Tasks, In.reader().recording()));
  return judge(std::move(Gates), In.gaps());
}

} // namespace

extern const View TasksView;
const View TasksView{Command, run};

} // namespace ct
