// The states that a task passes through, as plain values.
#ifndef CT_ANALYZER_TASKS_TASKSPAN_H
#define CT_ANALYZER_TASKS_TASKSPAN_H

#include "analyzer/events/Recording.h"
#include <optional>

namespace ct {

struct TimeSpan {
  Moment Begin, End;

  uint64_t length() const { return End.Time - Begin.Time; }
};

/// Makes `Longest` the first of the longest spans. Returns whether that is `Next`.
inline bool keepLongest(std::optional<TimeSpan> &Longest, const TimeSpan &Next) {
  if (Longest && Longest->length() >= Next.length())
    return false;
  Longest = Next;
  return true;
}

/// A task that is switched out is Unknown in a capture without events of waits.
enum class TaskState : uint8_t { Unknown, Running, Ready, Waiting, Sleeping, Suspended };

/// The time that a task spent in one state. A wait lasts from its event until the task is made
/// ready or, if no event says so, until it runs again.
struct TaskSpan : TimeSpan {
  enum Ending : uint8_t {
    Changed, ///< An event began the next state.
    Unseen,  ///< It ran again, and no event had made it ready.
    RunEnded,
    EventsLost
  };
  ContextId Task = NoTask;
  TaskState State = TaskState::Unknown;
  Ending Ended = Changed;
  uint32_t Core = 0;          ///< On which it runs, or last ran.
  ObjectId Object = NoObject; ///< That it waits for.
  SiteId Site = ForeignSite;  ///< Where it waits or sleeps.
  bool ForRoom = false;       ///< It waits to give, not to take.
  bool Preempted = false;     ///< It is ready because it was switched out, and not woken.
  bool TimedOut = false;      ///< Of a wait for an object.
  /// Who ended a wait, a sleep or a suspension, and began the time as ready that follows it.
  std::optional<ContextId> WokenBy;
  SiteId WokenAt = ForeignSite; ///< In the code of that one.

  bool isWhole() const { return Ended == Changed || Ended == Unseen; }
  bool isWait() const { return State == TaskState::Waiting || State == TaskState::Sleeping; }
};

/// The time that a task or interrupt had a processor while another needed it.
struct TimeTaken {
  ContextId By = NoTask;
  uint64_t Time = 0;
  SiteId Function = ForeignSite; ///< In which it spent the most, if calls were recorded.
  uint64_t FunctionTime = 0;
};

} // namespace ct

#endif
