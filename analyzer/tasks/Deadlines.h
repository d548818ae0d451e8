// The gates of --fail-over.
#ifndef CT_ANALYZER_TASKS_DEADLINES_H
#define CT_ANALYZER_TASKS_DEADLINES_H

#include "analyzer/gaps/GapGates.h"
#include "analyzer/tasks/TaskResult.h"
#include "analyzer/trace/TraceFilter.h"
#include "llvm/Support/Error.h"

namespace ct {

struct Deadline {
  enum Class : uint8_t { Response, Ready, Jitter };
  std::string Task; ///< A name, a pattern or an ID.
  Class Figure = Response;
  TimeBound Limit;
  std::string Text; ///< For messages.
};

/// Such as "control:response=2ms" or "control:ready=50us,jitter=1ms".
llvm::Expected<std::vector<Deadline>> parseDeadlines(llvm::StringRef Text);

/// Passes only on evidence: not if the task or its figure is missing, nor if events are.
GateResult checkDeadline(const Deadline &Gate, const TaskResult &Tasks, const Recording &Events);

} // namespace ct

#endif
