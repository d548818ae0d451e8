#include "analyzer/profile/ProfileAnalysis.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>
#include <utility>

using namespace llvm;

namespace ct {

std::string nodeLabel(const ProfileNode &Node, const Recording &Events) {
  if (Node.Parent == ProfileNode::NoParent)
    return Events.Contexts[Node.Task].plainLabel();
  return Node.Function == ForeignSite ? "(deeper calls)" : Events.Sites[Node.Function].Function;
}

void ProfileAnalysis::callBegan(ContextId Task, CallPathId Path, uint32_t Depth) {
  if (Path >= ByPath.size()) {
    ByPath.resize(Path + 1);
    ByTask.resize(std::max<size_t>(ByTask.size(), Task + 1));
  }
  ++Calls;
  ++ByPath[Path].Gross.Calls;
  if (Depth > ByTask[Task].Depth)
    ByTask[Task] = {Depth, Path};
}

void ProfileAnalysis::callEnded(const FinishedCall &Call) {
  Sums &Sum = ByPath[Call.Path];
  Sum.Gross.SelfTime += Call.SelfTime;
  Sum.SelfCost += Call.SelfCost;
  if (Call.Outermost) {
    Sum.Gross.TotalTime += Call.TotalTime;
    Sum.TotalCost += Call.TotalCost;
  }
  if (Call.Returned) {
    Sum.Gross.Returned.add(Call.TotalTime);
    Sum.ReturnedCost += Call.TotalCost;
    Sum.NetMin = std::min(Sum.NetMin, Call.TotalTime - Call.TotalCost);
    Sum.NetMax = std::max(Sum.NetMax, Call.TotalTime - Call.TotalCost);
  }
}

void ProfileAnalysis::endRun() {
  const uint64_t OfRun = Calls - std::exchange(CallsOfEarlierRuns, Calls);
  const std::optional<ProbeCost> &Cost = Reader.cost();
  if (Cost && CostOfCalls) {
    CostOfCalls->Inside += OfRun * Cost->ofEvent();
    CostOfCalls->Outside += OfRun * (Cost->ofEvent() + Cost->aroundCall());
  } else if (OfRun) {
    CostOfCalls.reset();
  }
}

/// Whole ticks, from zero up to `Gross`.
static uint64_t netTicks(double Net, uint64_t Gross) {
  return Net >= double(Gross) ? Gross : uint64_t(std::max(0.0, Net + 0.5));
}

static uint64_t withoutCost(uint64_t Gross, double Cost) { return netTicks(Gross - Cost, Gross); }

void ProfileAnalysis::Sums::add(const Sums &Part) {
  Gross.Calls += Part.Gross.Calls;
  Gross.SelfTime += Part.Gross.SelfTime;
  Gross.TotalTime += Part.Gross.TotalTime;
  Gross.Returned.add(Part.Gross.Returned);
  SelfCost += Part.SelfCost;
  TotalCost += Part.TotalCost;
  ReturnedCost += Part.ReturnedCost;
  NetMin = std::min(NetMin, Part.NetMin);
  NetMax = std::max(NetMax, Part.NetMax);
}

FunctionStats ProfileAnalysis::Sums::stats(SiteId Function) const {
  FunctionStats Stats = Gross;
  Stats.Function = Function;
  Stats.NetSelfTime = withoutCost(Gross.SelfTime, SelfCost);
  Stats.NetTotalTime = std::max(Stats.NetSelfTime, withoutCost(Gross.TotalTime, TotalCost));
  // Rounded outwards, so that the mean lies between them.
  const Spread &Each = Gross.Returned;
  Stats.NetReturned = {Each.Count, netTicks(std::floor(NetMin), Each.Min),
                       netTicks(std::ceil(NetMax), Each.Max), withoutCost(Each.Sum, ReturnedCost)};
  return Stats;
}

/// Without a clock, by calls.
static void rank(std::vector<FunctionStats> &Rows, const ProfileResult &Profile, bool Timed) {
  auto Weight = [&](const FunctionStats &F) { return Timed ? Profile.selfTime(F) : F.Calls; };
  stable_sort(Rows, [&](const FunctionStats &Left, const FunctionStats &Right) {
    return Weight(Left) > Weight(Right);
  });
}

std::vector<FunctionStats> ProfileAnalysis::ranked(const FunctionTable &Table,
                                                   const ProfileResult &Profile) const {
  std::vector<FunctionStats> Rows;
  for (const auto &[Function, Sum] : Table)
    Rows.push_back(Sum.stats(Function));
  rank(Rows, Profile, Reader.recording().Timed);
  return Rows;
}

std::vector<ProfileNode> ProfileAnalysis::tree() const {
  static_assert(ProfileNode::NoParent == CallStacks::NoPath);
  std::vector<ProfileNode> Tree(ByPath.size());
  for (size_t Id = Tree.size(); Id--;) {
    const CallStacks::Path &Path = Reader.calls().paths()[Id];
    const FunctionStats Own = ByPath[Id].stats(Path.Function);
    const uint64_t NetInCallees = Tree[Id].NetTotalTime;
    Tree[Id] = {Path.Parent, Path.Task,    Path.Function,
                Own.Calls,   Own.SelfTime, Tree[Id].TotalTime + Own.SelfTime};
    Tree[Id].NetSelfTime = Own.NetSelfTime;
    Tree[Id].NetTotalTime = NetInCallees + Own.NetSelfTime;
    if (Path.Parent != CallStacks::NoPath) {
      Tree[Path.Parent].TotalTime += Tree[Id].TotalTime;
      Tree[Path.Parent].NetTotalTime += Tree[Id].NetTotalTime;
    }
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
  if (CostOfCalls && Calls && Reader.recording().Timed)
    Result.Cost = CallCost{CostOfCalls->Inside / Calls, CostOfCalls->Outside / Calls};
  Result.DearerEvents = Reader.dearerEvents();
  FunctionTable All;
  std::map<ContextId, FunctionTable> OfTask;
  std::map<std::pair<SiteId, SiteId>, CallPair> Pairs;
  for (auto [Node, Sum] : zip_equal(Result.Tree, ByPath)) {
    const FunctionStats Stats = Sum.stats(Node.Function);
    if (!Stats.Calls)
      continue;
    All[Node.Function].add(Sum);
    OfTask[Node.Task][Node.Function].add(Sum);
    Result.UnfinishedCalls += Stats.Calls - Stats.Returned.Count;
    if (SiteId Caller = Result.Tree[Node.Parent].Function; Caller != ForeignSite) {
      CallPair &Pair = Pairs[{Caller, Node.Function}];
      uint64_t Uncertain = Node.CallerIsCertain ? 0 : Stats.Calls;
      Pair = {Caller,
              Node.Function,
              Pair.Calls + Stats.Calls,
              Pair.TotalTime + Stats.TotalTime,
              Pair.UncertainCalls + Uncertain,
              Pair.NetTotalTime + withoutCost(Stats.TotalTime, Sum.TotalCost)};
      Result.UncertainCalls += Uncertain;
    }
  }

  Result.Functions = ranked(All, Result);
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
        {Task, ranked(Table, Result), ByTask[Task].Depth, {Chain.rbegin(), Chain.rend()}, Certain});
  }
  Shares.addTo(Result);
  Totals.addTo(Result);
  rank(Result.Functions, Result, Reader.recording().Timed);
  return Result;
}

} // namespace ct
