#include "instrumenter/plan/CountGraph.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace ct {

CountId CountGraph::add(uint32_t Function) {
  Counts.emplace_back().Function = Function;
  return CountId(Counts.size() - 1);
}

CountId CountGraph::addGroup(uint32_t Function, uint32_t Size) {
  auto First = CountId(Counts.size());
  for (uint32_t I = 0; I < Size; ++I)
    at(require(add(Function))).GroupSize = I == 0 ? Size : 0;
  return First;
}

CountId CountGraph::addSum(std::vector<CountId> Terms) {
  for (CountId Term : Terms)
    require(Term);
  if (Terms.size() == 1)
    return Terms.front();
  Counts.emplace_back().Sum = std::move(Terms);
  return require(CountId(Counts.size() - 1));
}

void CountGraph::placeProbe(CountId Id, Edit Probe) {
  at(Id).Probe = std::move(Probe);
  at(Id).Sum.reset();
  ++at(Id).Placings;
}

void CountGraph::offerSum(CountId Id, std::vector<CountId> Terms) { at(Id).Sum = std::move(Terms); }

CountId CountGraph::require(CountId Id) {
  at(Id).Required = true;
  return Id;
}

void CountGraph::findSums(const std::vector<PlannedFunction> &Functions) {
  const auto IsMeasured = [&](CountId Id) { return at(Id).Required; };
  Flow.analyse(IsMeasured);
  for (uint32_t Index = 0; Index < Counts.size(); ++Index) {
    Count &C = Counts[Index];
    if (C.Sum && !llvm::all_of(*C.Sum, IsMeasured))
      C.Sum.reset();
    const FlowGraph::Onward *Next = Flow.after(CountId(Index));
    if (C.Sum || C.GroupSize != 1 || !C.Required || !Next)
      continue;
    // A flag says only that something happened, so it does not matter how often a term does.
    const ProbeKind Probe = Functions[C.Function].Probe;
    if ((Next->AddsUp || Probe == ProbeKind::Flag || Probe == ProbeKind::Bit) &&
        llvm::all_of(Next->Counts,
                     [&](CountId Term) { return Flow.dominates(CountId(Index), Term); }))
      C.Sum = Next->Counts;
  }
}

void CountGraph::recordWaysOn(UnitRecord &Unit) const {
  for (const Count &C : Counts)
    // A probe stands before the last statement, so a call in that one cannot keep it from firing.
    if (C.Tally && C.BeforeCall < C.Placings + C.Sum.has_value())
      Unit.Functions[C.Function].PassingCalls.push_back(*C.Tally);
  for (uint32_t Index = 0; Index < Counts.size(); ++Index) {
    const Count &C = Counts[Index];
    if (!probeTally(CountId(Index)) || Unit.Functions[C.Function].PassingCalls.empty())
      continue;
    const FlowGraph::Onward *Next = Flow.after(CountId(Index));
    std::vector<CountId> Ahead = Next ? Next->Counts : std::vector<CountId>();
    if (C.Within != NoCount)
      Ahead = {C.Within};
    if (Ahead.empty() || !llvm::all_of(Ahead, [&](CountId Id) { return at(Id).Tally.has_value(); }))
      continue;
    WayOn &Way = Unit.Functions[C.Function].WaysOn.emplace_back();
    Way.From = *C.Tally;
    for (CountId Id : Ahead)
      Way.To.push_back(*at(Id).Tally);
  }
}

TallyId CountGraph::tallyOf(CountId Id, std::vector<Tally> &Tallies) {
  Count &C = at(Id);
  if (C.Tally)
    return *C.Tally;
  Tally Made;
  if (C.Sum) {
    assert(!C.BeingSummed && "sums have no cycle");
    llvm::SaveAndRestore Open(C.BeingSummed, true);
    for (CountId Term : *C.Sum)
      Made.Terms.push_back(tallyOf(Term, Tallies));
  } else {
    Made.Kind = Tally::Omitted;
  }
  if (Made.Terms.size() == 1)
    return *(C.Tally = Made.Terms.front());
  Tallies.push_back(std::move(Made));
  return *(C.Tally = Tallies.size() - 1);
}

std::optional<TallyId> CountGraph::probeTally(CountId Id) const {
  if (Id == NoCount || at(Id).Sum)
    return std::nullopt;
  return at(Id).Tally;
}

/// Tallies are numbered in the order in which this asks for them, which the stamps depend on.
static Function withTallies(PlannedFunction From, llvm::function_ref<TallyId(CountId)> TallyOf) {
  Function To{std::move(From.Name),
              std::move(From.LinkageName),
              From.At,
              From.EndLine,
              From.IsInitialiser,
              From.Level,
              From.Probe,
              std::move(From.NotInstrumented),
              TallyOf(From.Entered),
              From.Tag};
  for (auto &S : From.Statements)
    To.Statements.push_back({S.At, TallyOf(S.Began), S.Dead});
  for (auto &Call : From.Calls)
    To.Calls.push_back({Call.At, std::move(Call.Callee), TallyOf(Call.Made), Call.Dead});
  for (PlannedDecision &D : From.Decisions) {
    Decision Made{
        D.Kind, D.At, std::move(D.Text), {}, std::move(D.Shape), {}, D.ConditionsMeasured};
    for (auto &O : D.Outcomes)
      Made.Outcomes.push_back({std::move(O.Label), O.At, TallyOf(O.Taken)});
    for (auto &P : D.Paths)
      Made.Paths.push_back({std::move(P.Values), P.Result, TallyOf(P.Taken)});
    for (auto &C : D.Conditions)
      Made.Conditions.push_back({C.At, std::move(C.Text), TallyOf(C.True), TallyOf(C.False),
                                 TallyOf(C.TrueShown), TallyOf(C.FalseShown)});
    Made.Dead = D.Dead;
    To.Decisions.push_back(std::move(Made));
  }
  To.Dead = From.Dead;
  To.TokenHash = From.TokenHash;
  return To;
}

void CountGraph::resolve(std::vector<PlannedFunction> Functions, UnitRecord &Unit,
                         std::vector<Edit> &Edits) {
  constexpr TallyId Never = 0;
  Unit.Tallies.assign(1, Tally());
  findSums(Functions);
  for (uint32_t F = 0; F < Functions.size(); ++F)
    Unit.Functions.push_back(withTallies(std::move(Functions[F]), [&](CountId Id) {
      return Id == NoCount || RuledOut.contains(F) ? Never : tallyOf(Id, Unit.Tallies);
    }));
  recordWaysOn(Unit);

  for (uint32_t Index = 0; Index < Counts.size(); ++Index) {
    const auto Id = CountId(Index);
    Count &C = at(Id);
    if (!probeTally(Id))
      continue;
    if (C.GroupSize)
      Probes.push_back({Id, C.GroupSize, C.Function});
    if (C.Probe)
      Edits.push_back(std::move(*C.Probe));
  }
}

} // namespace ct
