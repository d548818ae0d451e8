#include "analyzer/html/PageData.h"
#include "analyzer/tasks/SpanOutput.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

Value stretchData(const std::optional<TimeSpan> &Span) {
  return Span ? Value(Array{Span->Begin.Time, Span->End.Time}) : nullptr;
}

Value takenData(const TimeTaken &T) {
  return Object{
      {"task", T.By}, {"time", T.Time}, {"site", T.Function}, {"siteTime", T.FunctionTime}};
}

Value responseData(const Response &R) {
  const auto Lock = [](const TimeBlocked &B) {
    return Object{{"object", B.Object}, {"site", B.Site}, {"time", B.Time}, {"holder", B.Holder}};
  };
  return Object{{"when", stretchData(R)},
                {"ownTime", R.OwnTime},
                {"others", jsonList(R.Others, takenData)},
                {"locks", jsonList(R.Locks, Lock)}};
}

Value timingData(const ResponseStats &T) {
  return Object{{"count", T.Responses.Count},
                {"responses", spreadData(T.Responses)},
                {"periods", spreadData(T.Periods)},
                {"longestReady", stretchData(T.LongestReady)},
                {"longestPreempted", stretchData(T.LongestPreempted)},
                {"shortestPeriod", stretchData(T.ShortestPeriod)},
                {"longestPeriod", stretchData(T.LongestPeriod)},
                {"openReady", stretchData(T.OpenReady)},
                {"openResponse", stretchData(T.OpenResponse)},
                {"worst", T.Worst ? responseData(*T.Worst) : nullptr}};
}

Value waitStatsData(const WaitStats &W) {
  const auto By = [](const Waker &K) { return Object{{"task", K.Task}, {"count", K.Count}}; };
  return Object{{"task", W.Task},
                {"object", W.Object},
                {"site", W.Site},
                {"forRoom", W.ForRoom},
                {"count", W.Times.Count},
                {"totalTime", W.Times.Sum},
                {"longest", stretchData(W.Longest)},
                {"timeouts", W.Timeouts},
                {"stillOpen", W.StillOpen},
                {"wakers", jsonList(W.Wakers, By)}};
}

Value queueData(const QueueFill &Q) {
  return Object{{"object", Q.Object}, {"highest", Q.Highest}, {"capacity", Q.Capacity},
                {"exact", Q.Exact},   {"time", Q.At.Time},    {"task", Q.By},
                {"site", Q.Site}};
}

Value lockStepData(const LockStep &S) {
  const auto Use = [](ContextId Task, ObjectId Lock, SiteId Site, const Moment &At) {
    return Object{{"task", Task}, {"object", Lock}, {"site", Site}, {"time", At.Time}};
  };
  return Object{{"wanted", Use(S.Task, S.Wanted, S.WantedAt, S.WantedSince)},
                {"held", Use(S.Holder, S.Held, S.HeldAt, S.HeldSince)}};
}

/// The times that its explanation may name, for the page to write in its own way.
Value timesInWords(const WaitFinding &F, const Recording &Events) {
  Array Lengths, Moments;
  const auto AddLength = [&](uint64_t Ticks) {
    Lengths.push_back(Array{lengthInWords(Ticks, Events), Ticks});
  };
  const auto AddMoment = [&](const Moment &At, ContextId Task) {
    Moments.push_back(Array{Events.formatMoment(At), At.Time, Task});
  };
  // A bare number of ticks could be any other number in a sentence.
  if (Events.Timed && Events.TicksPerSecond) {
    AddLength(F.When.length());
    AddLength(F.TimeLost);
    for (const TimeTaken &Other : F.RanInstead) {
      AddLength(Other.Time);
      AddLength(Other.FunctionTime);
    }
    AddMoment(F.When.Begin, F.Tasks.front());
    AddMoment(F.When.End, F.Tasks.front());
    for (const LockStep &Step : F.Steps) {
      AddMoment(Step.HeldSince, Step.Holder);
      AddMoment(Step.WantedSince, Step.Task);
    }
  }
  return Object{{"lengths", std::move(Lengths)}, {"moments", std::move(Moments)}};
}

} // namespace

Value taskData(const TaskResult &Tasks) {
  const auto Task = [](const TaskStats &T) {
    return Object{{"task", T.Task},
                  {"entries", T.Entries},
                  {"runTime", T.RunTime},
                  {"share", T.Share},
                  {"slices", spreadData(T.Slices)},
                  {"priority", T.Priority},
                  {"timing", timingData(T.Timing)}};
  };
  std::vector<TaskStats> All = Tasks.Tasks;
  append_range(All, Tasks.Interrupts);
  append_range(All, Tasks.Outside);
  return jsonList(All, Task);
}

Value waitData(const WaitResult &Waits, const Recording &Events) {
  const auto Finding = [&](const WaitFinding &F) {
    const auto Sentence = [](StringRef Text) { return printable(Text); };
    return Object{{"kind", kindName(F.Kind)},
                  {"certain", F.Certain},
                  {"count", F.Count},
                  {"when", stretchData(F.When)},
                  {"tasks", Array(F.Tasks)},
                  {"objects", Array(F.Objects)},
                  {"steps", jsonList(F.Steps, lockStepData)},
                  {"ranInstead", jsonList(F.RanInstead, takenData)},
                  {"times", timesInWords(F, Events)},
                  {"explanation", jsonList(explain(F, Events), Sentence)}};
  };
  const auto Open = [](const TaskSpan &S) {
    return Object{{"task", S.Task},
                  {"object", S.Object},
                  {"site", S.Site},
                  {"forRoom", S.ForRoom},
                  {"when", stretchData(S)}};
  };
  return Object{{"seen", Waits.SawWaits},
                {"findings", jsonList(Waits.Findings, Finding)},
                {"waits", jsonList(Waits.Waits, waitStatsData)},
                {"open", jsonList(Waits.OpenWaits, Open)},
                {"queues", jsonList(Waits.Queues, queueData)}};
}

} // namespace ct
