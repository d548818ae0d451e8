#include "analyzer/html/PageData.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

/// As text, since a number in a script has 53 bits.
std::string hex(uint64_t Number) { return "0x" + utohexstr(Number, /*LowerCase=*/true); }

Value chain(const CallChain &Frames) {
  return jsonList(Frames, [](const StackFrame &F) {
    return Object{{"label", validUtf8(describe(F))}, {"file", validUtf8(F.File)}, {"line", F.Line}};
  });
}

Value useData(const MemoryUse &Use) {
  return Object{{"allocations", Use.Allocations}, {"frees", Use.Frees},
                {"failures", Use.Failures},       {"bytes", Use.Bytes},
                {"peakBytes", Use.PeakBytes},     {"liveBytes", Use.LiveBytes},
                {"liveBlocks", Use.LiveBlocks}};
}

Value actData(const MemoryAct &Act) {
  return Object{{"site", Act.Site}, {"task", Act.Task}, {"time", Act.At.Time}};
}

Value leakData(const Leak &L) {
  const auto Origin = [](const LeakOrigin &O) {
    return Object{{"task", O.Task},   {"time", O.At.Time},  {"heap", hex(O.Heap)},
                  {"bytes", O.Bytes}, {"blocks", O.Blocks}, {"chain", chain(O.Chain)}};
  };
  return Object{{"site", L.Site},
                {"bytes", L.Bytes},
                {"blocks", L.Blocks},
                {"uncertainBlocks", L.UncertainBlocks},
                {"doubt", explain(L.Doubts)},
                {"origins", jsonList(L.Origins, Origin)}};
}

Value errorData(const MemoryError &E) {
  return Object{{"kind", kindName(E.Kind)},
                {"message", validUtf8(E.Message)},
                {"count", E.Count},
                {"certain", E.Certain},
                {"doubt", explain(E.Doubts)},
                {"act", actData(E.Act)},
                {"allocated", E.Allocated ? actData(*E.Allocated) : nullptr},
                {"firstFreed", E.FirstFreed ? actData(*E.FirstFreed) : nullptr},
                {"chain", chain(E.Chain)}};
}

Value heapData(const HeapUse &Heap) {
  const auto Point = [](const HeapPoint &P) { return Array{P.Time, P.Bytes, P.PeakBytes}; };
  return Object{{"id", hex(Heap.Id)},
                {"use", useData(Heap.Use)},
                {"peakAt", Heap.PeakAt.Time},
                {"points", jsonList(Heap.OverTime, Point)}};
}

Value memoryData(const MemoryResult &Memory) {
  const auto BySite = [](const SiteUse &S) {
    return Object{{"site", S.Site}, {"calls", S.Calls}, {"use", useData(S.Use)}};
  };
  const auto ByTask = [](const TaskUse &T) {
    return Object{{"task", T.Task}, {"use", useData(T.Use)}};
  };
  return Object{
      {"leaks", jsonList(Memory.Leaks, leakData)}, {"errors", jsonList(Memory.Errors, errorData)},
      {"heaps", jsonList(Memory.Heaps, heapData)}, {"sites", jsonList(Memory.Sites, BySite)},
      {"tasks", jsonList(Memory.Tasks, ByTask)},   {"foreign", useData(Memory.Foreign)}};
}

Value spreadData(const Spread &S) {
  return S.Count ? Value(Array{S.HasMin ? Value(S.Min) : Value(-1), S.mean(), S.Max}) : nullptr;
}

Value taskData(const TaskResult &Result) {
  Array All;
  for (const auto *Group : {&Result.Tasks, &Result.Interrupts, &Result.Outside})
    for (const TaskStats &T : *Group)
      All.push_back(Object{{"task", T.Task},
                           {"entries", T.Entries},
                           {"runTime", T.RunTime},
                           {"share", T.Share},
                           {"slices", spreadData(T.Slices)}});
  return All;
}

Value timelineData(const Timeline &Slices, const Recording &Events) {
  const auto Slice = [](const TimelineSlice &S) {
    return Array{S.Begin, S.End - S.Begin, S.RunTime, S.Count};
  };
  const auto Row = [&](const TimelineRow &R) {
    return Object{{"task", R.Task}, {"slices", jsonList(R.Slices, Slice)}};
  };
  const auto Note = [&](const TimelineNote &N) {
    constexpr const char *Kinds[] = {"mark", "fault", "lost"};
    return Object{{"kind", Kinds[N.Kind]},
                  {"task", N.Task},
                  {"time", N.At.Time},
                  {"number", N.Number},
                  {"value", N.Value ? utostr(*N.Value) : ""},
                  {"chain", chain(Events.Backtraces[N.Backtrace])}};
  };
  return Object{{"rows", jsonList(Slices.Rows, Row)},
                {"resolution", Slices.Resolution},
                {"notes", jsonList(Slices.Notes, Note)},
                {"notesLeftOut", Slices.NotesLeftOut}};
}

Value profileData(const ProfileResult &Profile, const Recording &Events) {
  const auto Function = [&](const FunctionStats &F) {
    return Object{{"site", F.Function},
                  {"calls", F.Calls},
                  {"selfTime", Profile.selfTime(F)},
                  {"totalTime", Profile.totalTime(F)},
                  {"returned", spreadData(Profile.returned(F))}};
  };
  const auto Pair = [&](const CallPair &P) {
    return Object{{"caller", P.Caller},
                  {"callee", P.Callee},
                  {"calls", P.Calls},
                  {"totalTime", Profile.totalTime(P)},
                  {"uncertainCalls", P.UncertainCalls}};
  };
  const auto Task = [&](const TaskProfile &T) {
    return Object{{"task", T.Task},
                  {"functions", jsonList(T.Functions, Function)},
                  {"depth", T.Depth},
                  {"chainIsCertain", T.ChainIsCertain},
                  {"deepestChain", Array(T.DeepestChain)}};
  };
  const auto Node = [&](const ProfileNode &N) {
    // A function's name is in its site already.
    const std::string Label = N.Function == ForeignSite ? validUtf8(nodeLabel(N, Events)) : "";
    const int64_t Parent = N.Parent == ProfileNode::NoParent ? -1 : int64_t(N.Parent);
    return Array{Parent,
                 N.Task,
                 N.Function,
                 Label,
                 N.Calls,
                 Profile.selfTime(N),
                 Profile.totalTime(N),
                 N.CallerIsCertain};
  };
  return Object{{"functions", jsonList(Profile.Functions, Function)},
                {"pairs", jsonList(Profile.Pairs, Pair)},
                {"tasks", jsonList(Profile.Tasks, Task)},
                {"tree", jsonList(Profile.Tree, Node)},
                {"costNote", costNote(Profile, Events)},
                {"functionsWithTotals", Profile.Totals.size()},
                {"unfinishedCalls", Profile.UnfinishedCalls},
                {"callsWithUnknownCaller", Profile.CallsWithUnknownCaller}};
}

Value contextData(const Context &C) {
  constexpr const char *Kinds[] = {"outside", "task", "thread", "interrupt"};
  return Object{{"kind", Kinds[C.Kind]}, {"name", printable(C.label())}, {"id", hex(C.Id)}};
}

Value siteData(const Site &S) {
  return Object{{"name", validUtf8(S.Function)},
                {"what", validUtf8(S.What)},
                {"place", validUtf8(S.place())},
                {"file", validUtf8(S.File)},
                {"line", S.Line}};
}

} // namespace

Value eventData(const HtmlContent &Content) {
  const Recording &Events = Content.Events;
  const auto Run = [](const RunSpan &R) { return Array{R.Begin, R.End}; };
  return Object{{"timed", Events.Timed},
                {"ticksPerSecond", Events.TicksPerSecond},
                {"count", Events.Events},
                {"lost", Events.LostEvents},
                {"duration", Events.duration()},
                {"runs", jsonList(Events.Runs, Run)},
                {"contexts", jsonList(Events.Contexts, contextData)},
                {"sites", jsonList(Events.Sites, siteData)},
                {"memory", memoryData(Content.Memory)},
                {"tasks", taskData(Content.Tasks)},
                {"includesWaiting", Content.Tasks.IncludesWaiting},
                {"switches", Content.Tasks.Switches},
                {"timeline", timelineData(Content.Slices, Events)},
                {"profile", profileData(Content.Profile, Events)}};
}

} // namespace ct
