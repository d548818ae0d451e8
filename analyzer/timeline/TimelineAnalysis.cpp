#include "analyzer/timeline/TimelineAnalysis.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;

namespace ct {

constexpr size_t MostNotesOfAKind = 2000;
/// More would leave each of them too little room to be of use.
constexpr size_t MostLandmarksOfAKind = 30;

void TimelineAnalysis::event(const Event &E) {
  if (!is_contained({Event::Mark, Event::MarkValue, Event::Fault, Event::Lost}, E.Kind))
    return;
  TimelineNote Note{TimelineNote::Mark, E.Task, E.At, E.Number, std::nullopt, E.Backtrace};
  if (E.Kind == Event::Fault || E.Kind == Event::Lost)
    Note.Kind = E.Kind == Event::Fault ? TimelineNote::Fault : TimelineNote::Lost;
  if (E.Kind == Event::MarkValue || E.Value)
    Note.Value = E.Value;
  if (++Notes[Note.Kind] <= MostNotesOfAKind)
    Kept.Notes.push_back(Note);
  else
    ++Kept.NotesLeftOut;
}

void TimelineAnalysis::add(ContextId Task, Activity Kind, uint32_t Level, TimelineSpan Span) {
  const auto [Lane, IsNew] = LaneIds.try_emplace({Task, Kind, Level}, Kept.Lanes.size());
  if (IsNew) {
    Kept.Lanes.push_back({Task, Kind, Level});
    LaneEnds.push_back(0);
  }
  // A task that moves between threads meets clocks that disagree a little.
  Span.Begin = std::max(Span.Begin, LaneEnds[Lane->second]);
  Span.End = LaneEnds[Lane->second] = std::max(Span.Begin, Span.End);

  SpanLog &Log = Kind == Activity::Calling ? CallLog : TaskLog;
  if (!(Span.Flags & TimelineSpan::CutOff)) {
    const Extreme This{Span.Time, Span.Begin, Span.End, Log.size()};
    Extremes &Known = Records[static_cast<size_t>(Kind)]
                          .try_emplace({Task, Span.Subject, Span.Site}, Extremes{This, This})
                          .first->second;
    if (This.Time > Known.Longest.Time)
      Known.Longest = This;
    if (This.Time < Known.Shortest.Time)
      Known.Shortest = This;
  }
  Log.add(Lane->second, Span);
}

void TimelineAnalysis::sliceEnded(const Slice &Ended) {
  TimelineSpan Stay{Ended.Begin, Ended.End, Ended.RunTime};
  Stay.Flags = Ended.Whole ? 0 : TimelineSpan::CutOff;
  add(Ended.Task, Activity::Running, Ended.Core, Stay);
}

void TimelineAnalysis::addState(Activity Kind, const TaskSpan &State) {
  const int Flags = (State.isWhole() ? 0 : TimelineSpan::CutOff) |
                    (State.TimedOut ? TimelineSpan::TimedOut : 0) |
                    (State.ForRoom ? TimelineSpan::ForRoom : 0);
  const bool Waits = Kind == Activity::Waiting;
  add(State.Task, Kind, 0,
      {State.Begin.Time, State.End.Time, State.length(), 1, Waits ? State.Object : NoObject,
       Waits ? State.Site : ForeignSite, State.WokenBy.value_or(NoTask), State.WokenAt,
       static_cast<uint8_t>(Flags)});
}

void TimelineAnalysis::spanEnded(const TaskSpan &Ended) {
  if (Ended.State == TaskState::Suspended)
    addState(Activity::Suspended, Ended);
  else if (Ended.State == TaskState::Ready && Ended.length())
    addState(Ended.Preempted ? Activity::Preempted : Activity::Ready, Ended);
}

uint64_t TimelineAnalysis::timeOf(ContextId Task) const {
  return Reader.processors().lastTimeOf(Task).value_or(Reader.now().Time);
}

void TimelineAnalysis::openCall(ContextId Task) {
  if (Task >= OpenCalls.size())
    OpenCalls.resize(Task + 1);
  OpenCalls[Task].push_back({timeOf(Task), Reader.processors().ownTime(Task)});
}

void TimelineAnalysis::closeCall(ContextId Task, CallPathId Path, std::optional<uint64_t> Time) {
  const size_t Depth = OpenCalls[Task].size();
  const OpenCall Open = OpenCalls[Task].back();
  OpenCalls[Task].pop_back();
  if (Depth > Timeline::DeepestCall) {
    ++Kept.DeeperCalls;
    return;
  }
  TimelineSpan Call{Open.Begin, timeOf(Task),
                    Time.value_or(Reader.processors().ownTime(Task) - Open.OwnTime)};
  Call.Subject = Reader.calls().paths()[Path].Function;
  Call.Flags = Time ? 0 : TimelineSpan::CutOff;
  add(Task, Activity::Calling, Depth, Call);
}

void TimelineAnalysis::callEnded(const FinishedCall &Call) {
  if (Call.Paused)
    return;
  // As the profile has it: without what the probes took.
  const uint64_t Cost = std::min<uint64_t>(Call.TotalTime, std::max(0.0, Call.TotalCost));
  closeCall(Call.Task, Call.Path,
            Call.Returned ? std::optional(Call.TotalTime - Cost) : std::nullopt);
}

void TimelineAnalysis::callPaused(ContextId Task, CallPathId Path) {
  closeCall(Task, Path, std::nullopt);
}

void TimelineAnalysis::addOwnLandmarks(std::vector<Landmark> &Landmarks) const {
  for (const auto &OfKind : Records) {
    std::vector<Extreme> Longest;
    for (const Extremes &Known : make_second_range(OfKind))
      Longest.push_back(Known.Longest);
    sort(Longest, [](const Extreme &Left, const Extreme &Right) {
      return std::tie(Right.Time, Left.Place) < std::tie(Left.Time, Right.Place);
    });
    for (const Extreme &Long : ArrayRef(Longest).take_front(MostLandmarksOfAKind))
      Landmarks.push_back({Long.Begin, Long.End});
  }
  size_t Mishaps = 0;
  for (const TimelineNote &Note : Kept.Notes)
    if (Note.Kind != TimelineNote::Mark && ++Mishaps <= MostLandmarksOfAKind)
      Landmarks.push_back({Note.At.Time, Note.At.Time});
}

Expected<Timeline> TimelineAnalysis::finish(std::vector<Landmark> Landmarks) const {
  addOwnLandmarks(Landmarks);
  PinnedSpans OfTasks, OfCalls;
  for (const auto &[Kind, OfKind] : enumerate(Records)) {
    PinnedSpans &Pinned = static_cast<Activity>(Kind) == Activity::Calling ? OfCalls : OfTasks;
    for (const Extremes &Known : make_second_range(OfKind)) {
      Pinned[Known.Longest.Place] |= TimelineSpan::Longest;
      Pinned[Known.Shortest.Place] |= TimelineSpan::Shortest;
    }
  }
  Timeline Result = Kept;
  if (Error Failure =
          fillLanes(Result.Lanes, TaskLog, OfTasks, Landmarks, Room).moveInto(Result.OfTasks))
    return Failure;
  if (Error Failure =
          fillLanes(Result.Lanes, CallLog, OfCalls, Landmarks, Room).moveInto(Result.OfCalls))
    return Failure;
  sort(Result.Lanes, [](const TimelineLane &Left, const TimelineLane &Right) {
    return std::tie(Left.Task, Left.Kind, Left.Level) <
           std::tie(Right.Task, Right.Kind, Right.Level);
  });
  return Result;
}

} // namespace ct
