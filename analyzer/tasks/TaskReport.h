// The formats of the tasks view.
#ifndef CT_ANALYZER_TASKS_TASKREPORT_H
#define CT_ANALYZER_TASKS_TASKREPORT_H

#include "analyzer/tasks/TaskResult.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

void writeTasksText(llvm::raw_ostream &Out, const TaskResult &Tasks, const Recording &Events);
void writeTasksMarkdown(llvm::raw_ostream &Out, const TaskResult &Tasks, const Recording &Events);
void writeTasksCsv(llvm::raw_ostream &Out, const TaskResult &Tasks, const Recording &Events);
void writeTasksJson(llvm::raw_ostream &Out, const TaskResult &Tasks, const Recording &Events);

} // namespace ct

#endif
