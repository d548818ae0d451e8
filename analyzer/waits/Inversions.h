// Finds a task that waits for a lock while less urgent ones keep its holder from running.
#ifndef CT_ANALYZER_WAITS_INVERSIONS_H
#define CT_ANALYZER_WAITS_INVERSIONS_H

#include "analyzer/waits/FindingLog.h"
#include "llvm/ADT/SmallSet.h"

namespace ct {

class Inversions final : public StateListener {
public:
  Inversions(TaskStates &States, FindingLog &Log) : States(States), Log(Log) { States.add(*this); }

  /// Whether an inversion has been kept up by the task's being ready, since it last was not.
  bool explainsDelayOf(ContextId Holder) const { return Delayed.contains(Holder); }
  uint64_t waitsWithoutPriority() const { return WithoutPriority; }

  void spanBegan(const TaskSpan &Span) override;
  void spanEnded(const TaskSpan &Span) override;
  void timePassed(uint64_t Ticks) override;
  void statesForgotten(TaskSpan::Ending Why) override;

private:
  struct Loss {
    TimeTally By;
    uint64_t Time = 0; ///< Less than their sum, if several ran at once.
  };
  /// The part of one wait in which the same tasks held the same locks.
  struct Episode {
    std::vector<LockStep> Steps;
    Loss Sure;
    /// While another core was free. It counts unless the holder then moves there, for that shows
    /// that the holder was only on its way, and not bound to its own core.
    Loss Unsure;
    llvm::SmallSet<SeatId, 4> FreeSeats;
    /// On other cores, while the holder's own had more urgent work and it had never left that one.
    /// It counts only if the holder then does.
    Loss Elsewhere;

    void settle(Loss &Part, bool Counts);
  };
  struct Waiter {
    std::vector<Episode> Episodes;
    bool LacksPriority = false;
  };

  void charge(ContextId Task, Waiter &Waits, uint64_t Ticks);
  /// Logs what rests on locks, and drops what rests on anything else.
  void decide(TaskSpan::Ending Why);
  static Episode &episodeOf(Waiter &Waits, std::vector<LockStep> Steps);

  const TaskStates &States;
  FindingLog &Log;
  std::map<ContextId, Waiter> Waiters;
  /// Their waits ended before a semaphore had shown whether it is a lock.
  std::vector<WaitFinding> Undecided;
  llvm::DenseSet<ContextId> Delayed;
  uint64_t WithoutPriority = 0;
};

} // namespace ct

#endif
