#include "analyzer/html/PageData.h"
#include "analyzer/tasks/Seats.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

Value profileData(const ProfileResult &Profile, const Recording &Events) {
  const auto Function = [&](const FunctionStats &F) {
    const auto Calls = [](const CoreShare &Share) { return Share.Calls; };
    return Object{{"site", F.Function},
                  {"callsByCore", jsonList(F.OnCores, Calls)},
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
                {"cores", Array(Profile.Cores)},
                {"costNote", costNote(Profile, Events)},
                {"functionsWithTotals", Profile.Totals.size()},
                {"unfinishedCalls", Profile.UnfinishedCalls},
                {"callsWithUnknownCaller", Profile.CallsWithUnknownCaller}};
}

Value contextData(const Context &C) {
  constexpr const char *Kinds[] = {"outside", "task", "thread", "interrupt"};
  return Object{{"kind", Kinds[C.Kind]},
                {"name", printable(C.label())},
                {"id", C.Earlier ? "" : hex(C.Id)},
                {"idle", isIdleTask(C)}};
}

Value objectData(const KernelObject &O) {
  return Object{
      {"kind", O.kindName()}, {"name", printable(O.label())}, {"title", printable(O.title())}};
}

Value siteData(const Site &S) {
  return Object{{"name", validUtf8(S.Function)},
                {"what", validUtf8(S.What)},
                {"place", validUtf8(S.place())},
                {"file", validUtf8(S.File)},
                {"line", S.Line}};
}

} // namespace

Value chainData(const CallChain &Frames) {
  return jsonList(Frames, [](const StackFrame &F) {
    return Object{{"label", validUtf8(describe(F))}, {"file", validUtf8(F.File)}, {"line", F.Line}};
  });
}

Value spreadData(const Spread &Times) {
  return Times.Count
             ? Value(Array{Times.HasMin ? Value(Times.Min) : Value(-1), Times.mean(), Times.Max})
             : nullptr;
}

Value eventData(const EventResults &Found) {
  const Recording &Events = Found.Events;
  const auto Run = [](const RunSpan &R) { return Array{R.Begin, R.End}; };
  const auto Core = [](const CoreLoad &C) { return Object{{"core", C.Core}, {"load", C.Load}}; };
  return Object{{"timed", Events.Timed},
                {"ticksPerSecond", Events.TicksPerSecond},
                {"count", Events.Events},
                {"lost", Events.LostEvents},
                {"duration", Events.duration()},
                {"runs", jsonList(Events.Runs, Run)},
                {"contexts", jsonList(Events.Contexts, contextData)},
                {"sites", jsonList(Events.Sites, siteData)},
                {"objects", jsonList(Events.Objects, objectData)},
                {"memory", memoryData(Found.Memory, Events)},
                {"stacks", stackData(Found.Stacks)},
                {"tasks", taskData(Found.Tasks)},
                {"includesWaiting", Found.Tasks.IncludesWaiting},
                {"switches", Found.Tasks.Switches},
                {"cores", jsonList(Found.Tasks.Cores, Core)},
                {"waits", waitData(Found.Waits, Events)},
                {"timeline", timelineData(Found.Slices, Events)},
                {"profile", profileData(Found.Profile, Events)}};
}

} // namespace ct
