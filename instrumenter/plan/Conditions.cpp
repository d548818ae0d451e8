#include "instrumenter/plan/Conditions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace ct {

/// A replay that is spelled out is quicker to run than a loop and makes no call, but the time that
/// an optimiser takes over it grows with the square of the conditions.
constexpr size_t WidestSpelledOut = 12;

ConditionPlanner::ConditionPlanner(const Logic &Tree, const Branches &Flow, bool UniqueCause,
                                   bool OnlyOperands)
    : Tree(Tree), Flow(Flow), OnlyOperands(OnlyOperands) {
  uint64_t Paths = Flow.pathsFrom(Flow.first());
  // Replaying takes four probes a condition, so up to there a probe for each path is cheaper.
  bool FewPaths = UniqueCause || Paths <= 4 * Tree.Conditions.size();
  Way = Paths > UniqueCausePathLimit ? Method::ReplayValues
        : !Flow.hasJoins()           ? Method::ProbeExits
        : FewPaths                   ? Method::NumberPaths
                                     : Method::ReplayValues;
}

change::StateVariable ConditionPlanner::plan(PlannedDecision &D, UnitPlan &Plan,
                                             Surroundings In) const {
  assert(!(OnlyOperands && needsState()));
  D.ConditionsMeasured = true;
  change::StateVariable State;
  if (needsState())
    State.Id = Plan.Variables++;
  if (Way == Method::ReplayValues && Tree.Conditions.size() > WidestSpelledOut && !In.AvoidsCalls) {
    State.ArraySize = replayInLoop(State.Id, D, Plan, In);
    return State;
  }
  if (Way == Method::ReplayValues) {
    State.ArraySize = Tree.Nodes.size();
    replayValues(State.Id, D, Plan, In);
    return State;
  }
  std::vector<Path> Paths = listPaths(Tree, Flow);
  sumOverPaths(Paths,
               Way == Method::ProbeExits ? probeExits(Paths, D, Plan, In)
                                         : numberPaths(State.Id, Plan, In),
               D, Plan.Counts);
  return State;
}

std::vector<CountId> ConditionPlanner::probeExits(const std::vector<Path> &Paths,
                                                  const PlannedDecision &D, UnitPlan &Plan,
                                                  Surroundings In) const {
  size_t TruePaths = llvm::count_if(Paths, [](const Path &P) { return P.Result; });
  std::vector<CountId> Taken;
  for (const Path &P : Paths) {
    // The only way to an outcome shares the probe of the code that the outcome leads to.
    if (!OnlyOperands && (P.Result ? TruePaths : Paths.size() - TruePaths) == 1) {
      Taken.push_back(D.Outcomes[!P.Result].Taken);
      continue;
    }
    change::Branch Exit;
    Taken.push_back(Plan.Counts.add(In.Function));
    (P.Values[P.LastCondition] == 'T' ? Exit.OnTrue : Exit.OnFalse) = Taken.back();
    Plan.Edits.push_back({spanOf(P.LastCondition), Exit, In});
  }
  return Taken;
}

std::vector<CountId> ConditionPlanner::numberPaths(unsigned State, UnitPlan &Plan,
                                                   Surroundings In) const {
  uint32_t Paths = Flow.pathsFrom(Flow.first());
  CountId First = Plan.Counts.addGroup(In.Function, Paths);
  Plan.Edits.push_back({Tree.Nodes.back().Where, change::NumberPaths{State, First}, In});
  for (uint32_t C = 0; C < Tree.Conditions.size(); ++C) {
    auto Step = unsigned(Flow.pathsFrom(Flow.next(C, false)));
    if (Flow.isReached(C))
      Plan.Edits.push_back({spanOf(C), change::AddToPathIfTrue{State, First, Step}, In});
  }
  std::vector<CountId> Taken;
  for (uint32_t P = 0; P < Paths; ++P)
    Taken.push_back(later(First, P));
  return Taken;
}

void ConditionPlanner::replayValues(unsigned State, PlannedDecision &D, UnitPlan &Plan,
                                    Surroundings In) const {
  const std::vector<std::optional<bool>> Fixed = fixedValues(Tree, Flow);
  change::ReplayValues Replay{State, Tree, Fixed, {}};
  for (auto [Number, C] : llvm::enumerate(D.Conditions)) {
    for (CountId *Count : {&C.True, &C.False, &C.TrueShown, &C.FalseShown})
      *Count = Flow.isReached(Number) ? Plan.Counts.require(Plan.Counts.add(In.Function)) : NoCount;
    Replay.Conditions.push_back({C.True, C.False, C.TrueShown, C.FalseShown});
  }
  Plan.Edits.push_back({Tree.Nodes.back().Where, std::move(Replay), In});

  // Only the operands of a chain such as `a && b && c` are kept, so nesting stays as it was.
  for (const Logic::Node &N : Tree.Nodes)
    if (N.Kind == Logic::Node::And || N.Kind == Logic::Node::Or)
      for (uint32_t Operand : {N.Left, N.Right})
        if (Tree.Nodes[Operand].Kind != N.Kind && !Fixed[Operand])
          Plan.Edits.push_back({Tree.Nodes[Operand].Where, change::KeepValue{State, Operand}, In});
}

unsigned ConditionPlanner::replayInLoop(unsigned State, PlannedDecision &D, UnitPlan &Plan,
                                        Surroundings In) const {
  const uint32_t Kept = llvm::count_if(llvm::seq<uint32_t>(Tree.Conditions.size()),
                                       [&](uint32_t C) { return Flow.isReached(C); });
  change::ReplayInLoop Replay{State, Plan.Counts.addGroup(In.Function, 4 * Kept), {}};
  // A constant masks only where it is evaluated, so it has its place as a condition does.
  const Logic Unfolded = Tree.withConstantsAsConditions();
  const Branches Steps(Unfolded);
  const uint32_t Places = Unfolded.Conditions.size();
  auto PlaceOf = [&](Branches::Target To) {
    return Branches::isOutcome(To) ? Places + (To == Branches::IsTrue) : To;
  };
  uint32_t Probes = 0;
  for (uint32_t Place = 0; Place < Places; ++Place) {
    const Logic::Node &N = Tree.Nodes[Unfolded.Conditions[Place]];
    Replay.Operands.push_back(
        {{PlaceOf(Steps.next(Place, false)), PlaceOf(Steps.next(Place, true))}});
    if (N.Kind != Logic::Node::Condition || !Flow.isReached(N.Left)) {
      Replay.Operands.back().Fixed = N.Kind == Logic::Node::True;
      continue;
    }
    auto &C = D.Conditions[N.Left];
    for (CountId *Count : {&C.False, &C.True, &C.FalseShown, &C.TrueShown})
      *Count = later(Replay.FirstProbe, Probes++);
    Plan.Edits.push_back({N.Where, change::KeepCondition{State, Replay.FirstProbe, Place}, In});
  }
  Plan.Edits.push_back({Tree.Nodes.back().Where, std::move(Replay), In});
  return Places + 2;
}

void ConditionPlanner::sumOverPaths(const std::vector<Path> &Paths,
                                    const std::vector<CountId> &Taken, PlannedDecision &D,
                                    CountGraph &Counts) const {
  using ByValue = std::array<std::vector<CountId>, 2>;
  ByValue Outcomes;
  std::vector<ByValue> Evaluated(D.Conditions.size()), Shown(D.Conditions.size());
  for (auto [P, Count] : llvm::zip_equal(Paths, Taken)) {
    D.Paths.push_back({P.Values, P.Result, Count});
    Outcomes[P.Result].push_back(Count);
    for (size_t C = 0; C < P.Values.size(); ++C)
      if (P.Values[C] != '-')
        Evaluated[C][P.Values[C] == 'T'].push_back(Count);
    for (uint32_t C : unmaskedConditions(Tree, P))
      Shown[C][P.Values[C] == 'T'].push_back(Count);
  }
  for (bool Result : {true, false})
    D.Outcomes[!Result].Taken = Counts.addSum(Outcomes[Result]);
  for (auto [C, Values, Unmasked] : llvm::zip_equal(D.Conditions, Evaluated, Shown)) {
    C.True = Counts.addSum(Values[true]);
    C.False = Counts.addSum(Values[false]);
    C.TrueShown = Counts.addSum(Unmasked[true]);
    C.FalseShown = Counts.addSum(Unmasked[false]);
  }
}

void probeOutcomesAtOperands(const Logic &Tree, PlannedDecision &D, UnitPlan &Plan,
                             Surroundings In) {
  const Branches Flow(Tree);
  std::array<std::vector<CountId>, 2> Exits;
  for (uint32_t C = 0; C < Tree.Conditions.size(); ++C) {
    change::Branch Probes;
    for (bool Value : {false, true})
      if (Branches::Target To = Flow.next(C, Value); Flow.isReached(C) && Branches::isOutcome(To))
        Exits[To == Branches::IsTrue].push_back((Value ? Probes.OnTrue : Probes.OnFalse) =
                                                    Plan.Counts.add(In.Function));
    Plan.Edits.push_back({Tree.Nodes[Tree.Conditions[C]].Where, Probes, In});
  }
  for (bool Result : {true, false})
    D.Outcomes[!Result].Taken = Plan.Counts.addSum(Exits[Result]);
}

} // namespace ct
