// Who ran, for how long, and when.
#ifndef CT_ANALYZER_TASKS_TASKRESULT_H
#define CT_ANALYZER_TASKS_TASKRESULT_H

#include "analyzer/events/Recording.h"
#include <optional>

namespace ct {

struct TaskStats {
  ContextId Task = NoTask;
  uint64_t Entries = 0;
  uint64_t RunTime = 0;        ///< Without the interrupts that came in between.
  double Share = 0;            ///< Of the whole run, from 0 to 1.
  Spread Slices;               ///< The run time of each stay whose start and end were both seen.
  unsigned DeepestNesting = 0; ///< For an interrupt: 1 if it never came on top of another.
  /// The create and delete events or, failing those, the first entry and the last exit.
  std::optional<uint64_t> Created, Deleted;
  bool CreateSeen = false, DeleteSeen = false;
};

struct TaskResult {
  std::vector<TaskStats> Tasks;      ///< And threads, in order of appearance.
  std::vector<TaskStats> Interrupts; ///< By number.
  std::vector<TaskStats> Outside;    ///< NoTask and UnknownTask, if they took time.
  uint64_t Switches = 0;             ///< Entries of another task than the one that ran last.
  bool IncludesWaiting = false;      ///< Times are those of threads, which may have slept.
};

/// A stay on the processor, with any interrupts on top of it; or several that lie close together.
struct TimelineSlice {
  uint64_t Begin = 0, End = 0;
  uint64_t RunTime = 0;
  uint64_t Count = 1;
};

struct TimelineRow {
  ContextId Task = NoTask;
  std::vector<TimelineSlice> Slices; ///< By time; they do not overlap.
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

/// Of bounded size, however long the capture.
struct Timeline {
  std::vector<TimelineRow> Rows; ///< Tasks, threads and interrupts, in order of appearance.
  uint64_t Resolution = 0;       ///< Slices within this many ticks were joined; 0 if each is exact.
  std::vector<TimelineNote> Notes; ///< The first 2,000 of each kind.
  uint64_t NotesLeftOut = 0;
};

} // namespace ct

#endif
