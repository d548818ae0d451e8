// Who ran, for how long, and when.
#ifndef CT_ANALYZER_TASKS_TASKRESULT_H
#define CT_ANALYZER_TASKS_TASKRESULT_H

#include "analyzer/tasks/TaskSpan.h"

namespace ct {

/// The time of a response that went to waiting for one lock, or for room in one queue.
struct TimeBlocked {
  ObjectId Object = NoObject;
  SiteId Site = ForeignSite;
  uint64_t Time = 0;
  std::optional<ContextId> Holder;  ///< When the first such wait began.
  std::vector<TimeTaken> Meanwhile; ///< Who ran, on the holder's core; the longest first.
};

/// From a task's being woken to its next wait for work. The parts add up to its length.
struct Response : TimeSpan {
  uint64_t OwnTime = 0;
  std::vector<TimeTaken> Others;  ///< Tasks and interrupts; the longest first.
  std::vector<TimeBlocked> Locks; ///< The longest first.
};

/// Empty without events of waits. Nothing here spans lost events.
struct ResponseStats {
  Spread Ready;     ///< From being woken to running.
  Spread Preempted; ///< From being switched out while it could run, to running again.
  Spread Responses;
  Spread Periods; ///< From the start of one response to that of the next.
  std::optional<TimeSpan> LongestReady, LongestPreempted, ShortestPeriod, LongestPeriod;
  std::optional<Response> Worst;
  /// The longest that were not over when a run ended. They are in none of the above.
  std::optional<TimeSpan> OpenReady, OpenResponse;
  /// It was kept from its work at a run's last event, and the run may have gone on.
  bool ReadyForUnknownTime = false, RespondsForUnknownTime = false;
  uint64_t UnseenWakes = 0; ///< It ran after a wait, and no event had made it ready.

  uint64_t jitter() const { return Periods.Max - Periods.Min; }
};

struct CoreTime {
  uint32_t Core = 0;
  uint64_t RunTime = 0;
};

struct TaskStats {
  ContextId Task = NoTask;
  uint64_t Entries = 0;
  uint64_t RunTime = 0;        ///< Without the interrupts that came in between.
  double Share = 0;            ///< Of one core for the whole run, from 0 to 1.
  Spread Slices;               ///< The run time of each stay whose start and end were both seen.
  unsigned DeepestNesting = 0; ///< For an interrupt: 1 if it never came on top of another.
  /// The create and delete events or, failing those, the first entry and the last exit.
  std::optional<uint64_t> Created, Deleted;
  bool CreateSeen = false, DeleteSeen = false;
  std::optional<TimeSpan> LongestSlice;
  std::vector<CoreTime> Cores;      ///< Those that it ran on, by number.
  std::optional<uint64_t> Priority; ///< Its own, as last set.
  ResponseStats Timing;
};

struct CoreLoad {
  uint32_t Core = 0;
  uint64_t BusyTime = 0; ///< Of interrupts, and of tasks that are not named as idle.
  double Load = 0;       ///< From 0 to 1.
};

struct TaskResult {
  std::vector<TaskStats> Tasks;      ///< And threads, in order of appearance.
  std::vector<TaskStats> Interrupts; ///< By number.
  std::vector<TaskStats> Outside;    ///< NoTask and UnknownTask, if they took time.
  uint64_t Switches = 0;             ///< Entries of another task than the one that ran last.
  bool IncludesWaiting = false;      ///< Times are those of threads, which may have slept.
  std::vector<CoreLoad> Cores;       ///< By number; none for threads.
  bool SawWaits = false;             ///< The capture has events of objects or waits.
};

} // namespace ct

#endif
