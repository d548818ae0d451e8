// Finds tasks that wait for each other's mutexes.
#ifndef CT_ANALYZER_WAITS_DEADLOCKS_H
#define CT_ANALYZER_WAITS_DEADLOCKS_H

#include "analyzer/waits/FindingLog.h"

namespace ct {

class Deadlocks final : public StateListener {
public:
  Deadlocks(TaskStates &States, FindingLog &Log) : States(States), Log(Log) { States.add(*this); }

  void spanBegan(const TaskSpan &Span) override;
  void spanEnded(const TaskSpan &Span) override;
  void waitSettled(const TaskSpan &Wait) override;

private:
  const TaskStates &States;
  FindingLog &Log;
  /// Until the first of its waits is over and settled; `BrokenBy` says which that is.
  std::vector<WaitFinding> Open;
};

} // namespace ct

#endif
