// The response times in the formats of the tasks view.
#ifndef CT_ANALYZER_TASKS_RESPONSEREPORT_H
#define CT_ANALYZER_TASKS_RESPONSEREPORT_H

#include "analyzer/events/EventOutput.h"
#include "analyzer/tasks/TaskResult.h"

namespace ct {

/// A line for each part, such as "1.200 ms waiting for mutex bus at app.c:12 in poll, held by task
/// low". Users' text is as it is.
std::vector<std::string> explain(const Response &Worst, const Recording &Events);

/// These two write nothing if no task has a figure.
void writeResponsesText(llvm::raw_ostream &Out, const TaskResult &Tasks, const Recording &Events);
void writeResponsesMarkdown(llvm::raw_ostream &Out, const TaskResult &Tasks,
                            const Recording &Events);
/// Fields of a task's object.
void writeResponsesJson(EventJson &Json, const ResponseStats &Timing, const Recording &Events);

std::vector<std::string> responseCsvTitles();
std::vector<std::string> responseCsvCells(const ResponseStats &Timing, const Recording &Events);

} // namespace ct

#endif
