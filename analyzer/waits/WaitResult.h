// What tasks waited for, and what was wrong with that.
#ifndef CT_ANALYZER_WAITS_WAITRESULT_H
#define CT_ANALYZER_WAITS_WAITRESULT_H

#include "analyzer/tasks/TaskSpan.h"

namespace ct {

struct Waker {
  ContextId Task = NoTask; ///< Or an interrupt.
  uint64_t Count = 0;
};

/// The waits of one task for one object at one line. Those that lost events cut off are in none.
struct WaitStats {
  ContextId Task = NoTask;
  ObjectId Object = NoObject; ///< NoObject for sleeps.
  SiteId Site = ForeignSite;
  bool ForRoom = false;
  Spread Times; ///< A wait that was open when its run ended counts up to there.
  TimeSpan Longest;
  uint64_t Timeouts = 0;
  uint64_t StillOpen = 0;
  std::vector<Waker> Wakers; ///< The most frequent first.
};

struct QueueFill {
  ObjectId Object = NoObject;
  uint64_t Highest = 0;
  uint64_t Capacity = 0; ///< Of the life that was fullest; 0 if it is not known.
  bool Exact = true;     ///< Else it held at least so many.
  Moment At;             ///< When it first did.
  ContextId By = NoTask;
  SiteId Site = ForeignSite;
};

/// A task wants a lock that a task holds. In a lock-order finding, it takes `Wanted` while it holds
/// `Held` itself. In the others, it waits for `Wanted`, which is `Held`, by `Holder`.
struct LockStep {
  ContextId Task = NoTask;
  ObjectId Wanted = NoObject;
  SiteId WantedAt = ForeignSite;
  Moment WantedSince;
  ContextId Holder = NoTask;
  ObjectId Held = NoObject;
  SiteId HeldAt = ForeignSite;
  Moment HeldSince;
};

/// All the times that the same went wrong with the same tasks and objects; the details are those
/// of the worst.
struct WaitFinding {
  enum Class : uint8_t { Deadlock, PriorityInversion, Starvation, LockOrder };
  Class Kind = Deadlock;
  bool Certain = true; ///< False if events were lost.
  uint64_t Count = 1;
  /// An inversion's wait; a deadlock from the wait that closed it; the time as ready; or from the
  /// first take to the second, in the order that was seen last.
  TimeSpan When;
  bool StillOpen = false;       ///< It lasted until the run ended.
  std::vector<ContextId> Tasks; ///< The one that suffered first, then holders, then those that ran.
  std::vector<ObjectId> Objects;
  std::vector<LockStep> Steps;       ///< The chain from the waiter on, or the cycle.
  std::vector<TimeTaken> RanInstead; ///< The longest first.
  uint64_t TimeLost = 0;             ///< The part of `When` in which those ran.
  std::optional<ContextId> BrokenBy; ///< The task of a deadlock whose wait ended.
  bool BrokenByTimeout = false;

  /// When it played its part, which tells it from others that have had its row.
  const Moment &momentOfTask(ContextId Id) const;
  const Moment &momentOfObject(ObjectId Id) const;
};

struct WaitResult {
  bool SawWaits = false;             ///< The capture has events of objects or waits.
  std::vector<WaitStats> Waits;      ///< Objects before sleeps; the longest total first.
  std::vector<TaskSpan> OpenWaits;   ///< For objects, when the last run ended.
  std::vector<QueueFill> Queues;     ///< In order of appearance.
  std::vector<WaitFinding> Findings; ///< By kind, then the worst first.
  uint64_t WaitsCutOff = 0;          ///< By lost events.
  uint64_t WaitsWithoutPriority = 0; ///< For a mutex; they could not be checked for inversion.
  uint64_t MutexesAsSignals = 0;     ///< An interrupt has given them.
  uint64_t FindingsLeftOut = 0;      ///< There was no room for more.
  bool LockOrderIsPartial = false;   ///< There were too many orders to check them all.
};

/// Such as "priority-inversion".
llvm::StringRef kindName(WaitFinding::Class Kind);

/// A finding in plain words: a headline, and then a sentence for each part. Users' text is as it
/// is.
std::vector<std::string> explain(const WaitFinding &Finding, const Recording &Events);

} // namespace ct

#endif
