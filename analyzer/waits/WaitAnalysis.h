// Adds up the waits of each task, follows the queues, and gathers the findings.
#ifndef CT_ANALYZER_WAITS_WAITANALYSIS_H
#define CT_ANALYZER_WAITS_WAITANALYSIS_H

#include "analyzer/waits/Deadlocks.h"
#include "analyzer/waits/LockOrders.h"
#include "analyzer/waits/Starvation.h"

namespace ct {

class WaitAnalysis final : public Analysis, StateListener {
public:
  /// A task is starved when it has been ready for longer than `StarvedAfter`, if that is given.
  explicit WaitAnalysis(EventReader &Reader, std::optional<TimeBound> StarvedAfter = std::nullopt);

  WaitResult finish() const;

  /// Calls are followed to name the function that ran instead.
  Detail detail() const override { return HasDatabase ? Detail::Rtos : Detail::Tasks; }
  void beginRun(const RunInfo &) override { OpenWaits.clear(); }
  void event(const Event &E) override;
  /// So that a finding can still say which it was.
  bool needsTask(ContextId Id) const override { return Log.namesTask(Id) || Ordered.namesTask(Id); }
  bool needsObject(ObjectId Id) const override { return Log.namesObject(Id); }

private:
  void waitSettled(const TaskSpan &Wait) override;
  void followQueue(const Event &E);

  const bool HasDatabase;
  TaskStates &States;
  FindingLog Log;
  Deadlocks Deadlocked{States, Log};
  Inversions Inverted{States, Log};
  LockOrders Ordered{States, Log};
  Starvation Starved;
  std::map<std::tuple<ContextId, ObjectId, SiteId, bool>, WaitStats> Waits;
  std::vector<TaskSpan> OpenWaits;
  std::map<ObjectId, QueueFill> Queues;
  llvm::DenseSet<ObjectId> MutexesAsSignals;
  uint64_t WaitsCutOff = 0;
};

} // namespace ct

#endif
