#include "instrumenter/plan/CountGraph.h"
#include "llvm/ADT/STLExtras.h"

namespace ct {

CountId CountGraph::add(uint32_t Function) {
  Counts.emplace_back().Function = Function;
  return Counts.size() - 1;
}

CountId CountGraph::addGroup(uint32_t Function, uint32_t Size) {
  CountId First = Counts.size();
  for (uint32_t I = 0; I < Size; ++I)
    Counts[require(add(Function))].GroupSize = I == 0 ? Size : 0;
  return First;
}

CountId CountGraph::addSum(std::vector<CountId> Terms) {
  for (CountId Term : Terms)
    require(Term);
  if (Terms.size() == 1)
    return Terms.front();
  Counts.emplace_back().Sum = std::move(Terms);
  return require(Counts.size() - 1);
}

void CountGraph::placeProbe(CountId Id, Edit Probe) {
  Counts[Id].Probe = std::move(Probe);
  Counts[Id].Sum.reset();
}

void CountGraph::offerSum(CountId Id, std::vector<CountId> Terms) {
  Counts[Id].Sum = std::move(Terms);
}

CountId CountGraph::require(CountId Id) {
  Counts[Id].Required = true;
  return Id;
}

bool CountGraph::derivable(CountId Id) {
  Count &C = Counts[Id];
  if (!C.Derivable)
    C.Derivable = C.Sum && llvm::all_of(*C.Sum, [&](CountId Term) {
                    return Counts[Term].Required || derivable(Term);
                  });
  return *C.Derivable;
}

TallyId CountGraph::tallyOf(CountId Id, std::vector<Tally> &Tallies) {
  Count &C = Counts[Id];
  if (C.Tally)
    return *C.Tally;
  Tally Made;
  if (derivable(Id))
    for (CountId Term : *C.Sum)
      Made.Terms.push_back(tallyOf(Term, Tallies));
  else
    Made.Kind = Tally::Omitted;
  if (Made.Terms.size() == 1)
    return *(C.Tally = Made.Terms.front());
  Tallies.push_back(std::move(Made));
  return *(C.Tally = Tallies.size() - 1);
}

std::optional<TallyId> CountGraph::probeTally(CountId Id) const {
  if (Id == NoCount || Counts[Id].Derivable.value_or(true))
    return std::nullopt;
  return Counts[Id].Tally;
}

static void forEachCount(Function &F, llvm::function_ref<void(TallyId &)> Visit) {
  Visit(F.Entered);
  for (Statement &S : F.Statements)
    Visit(S.Began);
  for (CallSite &Call : F.Calls)
    Visit(Call.Made);
  for (Decision &D : F.Decisions) {
    for (Outcome &O : D.Outcomes)
      Visit(O.Taken);
    for (DecisionPath &P : D.Paths)
      Visit(P.Taken);
    for (Condition &C : D.Conditions)
      for (TallyId *Count : {&C.True, &C.False, &C.TrueShown, &C.FalseShown})
        Visit(*Count);
  }
}

void CountGraph::resolve(UnitRecord &Unit, std::vector<Edit> &Edits) {
  constexpr TallyId Never = 0;
  Unit.Tallies.assign(1, Tally());
  for (uint32_t F = 0; F < Unit.Functions.size(); ++F)
    forEachCount(Unit.Functions[F], [&](TallyId &Id) {
      Id = Id == NoCount || RuledOut.contains(F) ? Never : tallyOf(Id, Unit.Tallies);
    });

  for (CountId Id = 0; Id < Counts.size(); ++Id) {
    Count &C = Counts[Id];
    if (!probeTally(Id))
      continue;
    if (C.GroupSize)
      Probes.push_back({Id, C.GroupSize, C.Function});
    if (C.Probe)
      Edits.push_back(std::move(*C.Probe));
  }
}

} // namespace ct
