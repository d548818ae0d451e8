#include "analyzer/compare/Projection.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace ct {

WrittenFunction writtenAs(const BuiltFunction &Built) {
  const Function &F = Built.function();
  return {Built.file().Path, {F.At.Line, F.At.Column}, F.Name};
}

using Expansions = std::set<std::pair<WrittenFunction, uint64_t>>;

static std::set<WrittenFunction> withOtherExpansions(ArrayRef<PlanTallies> Plans,
                                                     const Expansions &Paired) {
  std::set<WrittenFunction> Found;
  for (const PlanTallies &Plan : Plans)
    for (const auto &[Index, F] : enumerate(Plan.Unit->Functions))
      if (WrittenFunction Written = writtenAs({&Plan, Plan.Unit, Index});
          F.Level != CoverageLevel::None && F.NotInstrumented.empty() &&
          !Paired.count({Written, F.TokenHash}))
        Found.insert(std::move(Written));
  return Found;
}

Pairing pairFunctions(ArrayRef<PlanTallies> Before, ArrayRef<PlanTallies> After) {
  Counterparts Found = findCounterparts(Before, After);
  Expansions Olds, News;
  for (const auto &[Old, New] : Found.Unchanged) {
    Olds.emplace(writtenAs(Old), Old.function().TokenHash);
    News.emplace(writtenAs(New), New.function().TokenHash);
  }
  const std::set<WrittenFunction> OldInPart = withOtherExpansions(Before, Olds),
                                  NewInPart = withOtherExpansions(After, News);
  Pairing Pairs{.Refusals = std::move(Found.NotCarried)};
  for (const auto &[Old, New] : Found.Unchanged) {
    if (OldInPart.count(writtenAs(Old)) || NewInPart.count(writtenAs(New)))
      continue;
    Pairs.Builds.emplace_back(Old, New);
    Pairs.Written.emplace(writtenAs(Old), writtenAs(New));
  }
  return Pairs;
}

/// Gives each site of `F` a tally of its own, at zero: two builds may share theirs differently.
static void startAfresh(Function &F, UnitRecord &Unit, PlanTallies &Plan, bool IsUnmeasured) {
  pairTallies(F, F, [&](TallyId Shared, TallyId &Own) {
    const bool CanHappen = canHappen(Unit.Tallies[Shared]);
    Own = Unit.Tallies.size();
    Unit.Tallies.push_back(CanHappen ? Tally{Tally::Sum, 0, {Shared}} : Tally{});
    Plan.Values.push_back(0);
    Plan.Unmeasured.push_back(IsUnmeasured && CanHappen);
  });
}

Projection::Projection(const Pairing &Pairs, ArrayRef<PlanTallies> Later) {
  std::set<WrittenFunction> Unchanged;
  for (const WrittenFunction &New : make_second_range(Pairs.Written))
    Unchanged.insert(New);
  std::map<std::pair<const PlanTallies *, size_t>, std::vector<BuiltFunction>> OldsOf;
  for (const auto &[Old, New] : Pairs.Builds)
    OldsOf[{New.Plan, New.Index}].push_back(Old);

  for (const PlanTallies &Plan : Later) {
    UnitRecord &OldUnit = Units.emplace_back(*Plan.Unit), &NewUnit = Units.emplace_back(*Plan.Unit);
    PlanTallies Then{&OldUnit, true, std::vector<uint64_t>(Plan.Values.size()),
                     BitVector(Plan.Values.size())};
    PlanTallies Now{&NewUnit, true, Plan.Values, Plan.Unmeasured};
    for (size_t Index = 0; Index < NewUnit.Functions.size(); ++Index) {
      const Function &F = Plan.Unit->Functions[Index];
      if (F.Level == CoverageLevel::None || !F.NotInstrumented.empty())
        continue;
      if (!Unchanged.count(writtenAs({&Plan, Plan.Unit, Index})))
        startAfresh(NewUnit.Functions[Index], NewUnit, Now, /*IsUnmeasured=*/false);
      const auto Olds = OldsOf.find({&Plan, Index});
      if (Olds == OldsOf.end())
        continue;
      startAfresh(OldUnit.Functions[Index], OldUnit, Then, /*IsUnmeasured=*/true);
      std::set<TallyId> LackedAProbe;
      for (const BuiltFunction &Old : Olds->second)
        pairTallies(Old.function(), OldUnit.Functions[Index], [&](TallyId From, TallyId &To) {
          Then.Values[To] = SaturatingAdd(Then.Values[To], Old.Plan->Values[From]);
          if (Old.Plan->Unmeasured[From])
            LackedAProbe.insert(To);
          Then.Unmeasured[To] = LackedAProbe.count(To);
        });
    }
    Before.Plans.push_back(std::move(Then));
    After.Plans.push_back(std::move(Now));
  }
}

} // namespace ct
