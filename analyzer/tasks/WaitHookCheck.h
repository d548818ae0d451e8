// The mistakes that the hooks of objects and waits make.
#ifndef CT_ANALYZER_TASKS_WAITHOOKCHECK_H
#define CT_ANALYZER_TASKS_WAITHOOKCHECK_H

#include "analyzer/tasks/TaskStates.h"

namespace ct {

/// Warns if `E` cannot follow the events before it. What came before the capture began is not
/// held against it.
void checkWaitHook(const Event &E, const TaskStates &Before, WarningLog &Warnings);

} // namespace ct

#endif
