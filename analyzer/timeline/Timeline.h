// What each task did when, in a size that does not grow with the capture.
#ifndef CT_ANALYZER_TIMELINE_TIMELINE_H
#define CT_ANALYZER_TIMELINE_TIMELINE_H

#include "analyzer/events/Recording.h"
#include <optional>

namespace ct {

/// A task is Ready once it is woken, and Preempted when it is switched out and could go on.
enum class Activity : uint8_t { Running, Ready, Preempted, Waiting, Suspended, Calling };

/// A stay on a core with any interrupts on top of it, a time of being ready, a wait or a call; or
/// several of one kind that lie close together.
struct TimelineSpan {
  /// In a field on which the joined spans differ.
  static constexpr uint32_t Several = UINT32_MAX;
  enum Flag : uint8_t {
    CutOff = 1,  ///< Its start or its end was not seen.
    Longest = 2, ///< Of those with its task, activity, subject and site.
    Shortest = 4,
    TimedOut = 8,
    ForRoom = 16
  };

  uint64_t Begin = 0, End = 0;
  uint64_t Time = 0; ///< Of a stay or a call, only that which was its own task's.
  uint64_t Count = 1;
  uint32_t Subject = 0;      ///< A wait's ObjectId, or a call's SiteId.
  SiteId Site = ForeignSite; ///< Where it waited.
  ContextId WokenBy = NoTask;
  SiteId WokenAt = ForeignSite;
  uint8_t Flags = 0;
};

struct TimelineLane {
  ContextId Task = NoTask;
  Activity Kind = Activity::Running;
  uint32_t Level = 0;              ///< The core of stays, or the depth of calls from 1.
  std::vector<TimelineSpan> Spans; ///< By time; they do not overlap.
};

/// A time, or a stretch of it, that a reader will want to see in full.
struct Landmark {
  uint64_t Begin = 0, End = 0;
  unsigned Weight = 1; ///< Its share of the room for detail.
};

/// How spans were joined to make them fit.
struct Thinning {
  uint64_t Resolution = 0; ///< Spans within this many ticks may be joined; 0 if none is.
  /// No span that reaches into these stretches is. By time, with both ends.
  std::vector<std::pair<uint64_t, uint64_t>> Exact;
};

struct TimelineNote {
  enum Class : uint8_t { Mark, Fault, Lost };
  Class Kind = Mark;
  ContextId Task = NoTask;
  Moment At;
  uint32_t Number = 0;           ///< Of a mark.
  std::optional<uint64_t> Value; ///< Of a mark, or the number of lost events.
  BacktraceId Backtrace = NoBacktrace;
};

struct Timeline {
  static constexpr uint32_t DeepestCall = 64;

  std::vector<TimelineLane> Lanes; ///< By task, kind and level.
  Thinning OfTasks, OfCalls;
  uint64_t DeeperCalls = 0;        ///< They are in no lane.
  std::vector<TimelineNote> Notes; ///< The first 2,000 of each kind.
  uint64_t NotesLeftOut = 0;
};

} // namespace ct

#endif
