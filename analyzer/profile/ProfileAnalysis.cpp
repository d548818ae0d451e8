#include "analyzer/profile/ProfileAnalysis.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>

using namespace llvm;

namespace ct {

std::string nodeLabel(const ProfileNode &Node, const Recording &Events) {
  if (Node.Parent == ProfileNode::NoParent)
    return Events.Contexts[Node.Task].label();
  return Node.Function == ForeignSite ? "(deeper calls)" : Events.Sites[Node.Function].Function;
}

void ProfileAnalysis::callBegan(ContextId Task, CallPathId Path, uint32_t Depth) {
  if (Path >= ByPath.size()) {
    ByPath.resize(Path + 1);
    ByTask.resize(std::max<size_t>(ByTask.size(), Task + 1));
  }
  ++ByPath[Path].Calls;
  if (Depth > ByTask[Task].Depth)
    ByTask[Task] = {Depth, Path};
}

void ProfileAnalysis::callEnded(const FinishedCall &Call) {
  FunctionStats &Stats = ByPath[Call.Path];
  Stats.SelfTime += Call.SelfTime;
  if (Call.Outermost)
    Stats.TotalTime += Call.TotalTime;
  if (Call.Returned)
    Stats.Returned.add(Call.TotalTime);
}

using FunctionTable = std::map<SiteId, FunctionStats>;

static void addTo(FunctionTable &Table, SiteId Function, const FunctionStats &Part) {
  FunctionStats &Sum = Table.try_emplace(Function, FunctionStats{Function}).first->second;
  Sum.Calls += Part.Calls;
  Sum.SelfTime += Part.SelfTime;
  Sum.TotalTime += Part.TotalTime;
  Sum.Returned.add(Part.Returned);
}

/// Without a clock, by calls.
static std::vector<FunctionStats> ranked(const FunctionTable &Table, bool Timed) {
  auto Values = make_second_range(Table);
  std::vector<FunctionStats> Rows(Values.begin(), Values.end());
  llvm::sort(Rows, [&](const FunctionStats &Left, const FunctionStats &Right) {
    auto Weight = Timed ? &FunctionStats::SelfTime : &FunctionStats::Calls;
    return std::tie(Right.*Weight, Left.Function) < std::tie(Left.*Weight, Right.Function);
  });
  return Rows;
}

std::vector<ProfileNode> ProfileAnalysis::tree() const {
  static_assert(ProfileNode::NoParent == CallStacks::NoPath);
  std::vector<ProfileNode> Tree(ByPath.size());
  for (size_t Id = Tree.size(); Id--;) {
    const CallStacks::Path &Path = Reader.calls().paths()[Id];
    const FunctionStats &Own = ByPath[Id];
    Tree[Id] = {Path.Parent, Path.Task,    Path.Function,
                Own.Calls,   Own.SelfTime, Tree[Id].TotalTime + Own.SelfTime};
    if (Path.Parent != CallStacks::NoPath)
      Tree[Path.Parent].TotalTime += Tree[Id].TotalTime;
  }
  std::vector<bool> Stranded(Tree.size());
  for (auto [Id, Node] : enumerate(Tree)) {
    if (Node.Parent == ProfileNode::NoParent)
      continue;
    const CallStacks::Path &Caller = Reader.calls().paths()[Node.Parent];
    Stranded[Id] = Caller.Stranded || Stranded[Node.Parent];
    Node.CallerIsCertain = !Stranded[Id] && !Caller.CalleesInDoubt;
  }
  return Tree;
}

ProfileResult ProfileAnalysis::finish() const {
  ProfileResult Result;
  Result.Tree = tree();
  Result.CallsWithUnknownCaller = Reader.calls().callsWithUnknownCaller();
  Result.IncludesWaiting = Reader.processors().sawThreads();
  FunctionTable All;
  std::map<ContextId, FunctionTable> OfTask;
  std::map<std::pair<SiteId, SiteId>, CallPair> Pairs;
  for (auto [Node, Stats] : zip_equal(Result.Tree, ByPath)) {
    if (!Stats.Calls)
      continue;
    addTo(All, Node.Function, Stats);
    addTo(OfTask[Node.Task], Node.Function, Stats);
    Result.UnfinishedCalls += Stats.Calls - Stats.Returned.Count;
    if (SiteId Caller = Result.Tree[Node.Parent].Function; Caller != ForeignSite) {
      CallPair &Pair = Pairs[{Caller, Node.Function}];
      uint64_t Uncertain = Node.CallerIsCertain ? 0 : Stats.Calls;
      Pair = {Caller, Node.Function, Pair.Calls + Stats.Calls, Pair.TotalTime + Stats.TotalTime,
              Pair.UncertainCalls + Uncertain};
      Result.UncertainCalls += Uncertain;
    }
  }

  bool Timed = Reader.recording().Timed;
  Result.Functions = ranked(All, Timed);
  append_range(Result.Pairs, make_second_range(Pairs));
  llvm::sort(Result.Pairs, [](const CallPair &Left, const CallPair &Right) {
    return std::tie(Right.Calls, Left.Caller, Left.Callee) <
           std::tie(Left.Calls, Right.Caller, Right.Callee);
  });
  for (const auto &[Task, Table] : OfTask) {
    std::vector<SiteId> Chain;
    bool Certain = true;
    for (CallPathId Id = ByTask[Task].Path; Result.Tree[Id].Function != ForeignSite;
         Id = Result.Tree[Id].Parent) {
      Chain.push_back(Result.Tree[Id].Function);
      Certain &= Result.Tree[Id].CallerIsCertain;
    }
    Result.Tasks.push_back(
        {Task, ranked(Table, Timed), ByTask[Task].Depth, {Chain.rbegin(), Chain.rend()}, Certain});
  }
  return Result;
}

} // namespace ct
