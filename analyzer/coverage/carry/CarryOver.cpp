#include "analyzer/coverage/carry/CarryOver.h"
#include "analyzer/coverage/carry/OtherTokens.h"
#include "formats/database/Tallies.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

CarriedTallies::CarriedTallies(const CollectedTallies &Collected, const Counterparts &Found)
    : Sum(Collected) {
  for (const auto &[Old, New] : Found.Unchanged)
    add(Old, New, Sum.Plans[New.Plan - Collected.Plans.data()]);
  for (const std::vector<PlanTallies> &Program : Collected.Earlier)
    for (const PlanTallies &Old : Program)
      // A test keeps its name even if nothing of it is carried.
      for (const std::string &Test : make_first_range(Old.ByTest))
        if (!Sum.Plans.empty())
          Sum.Plans.front().ByTest[Test];
  for (PlanTallies &Plan : Sum.Plans)
    for (BitVector &Happened : make_second_range(Plan.ByTest))
      Happened.resize(Plan.Values.size());
}

void CarriedTallies::add(const BuiltFunction &Old, const BuiltFunction &New, PlanTallies &Into) {
  UnitRecord &Unit = Copies.try_emplace(Into.Unit->PlanStamp, *Into.Unit).first->second;
  Into.Unit = &Unit;
  Into.Ran = true;
  Function &F = Unit.Functions[New.Index];
  const bool IsLowerBound = !givesCounts(Old.function().Probe) && givesCounts(F.Probe);
  pairTallies(Old.function(), F, [&](TallyId From, TallyId &To) {
    if (!Old.Plan->Values[From] || !canHappen(Unit.Tallies[To]))
      return;
    const TallyId Fresh = std::exchange(To, Unit.Tallies.size());
    Unit.Tallies.push_back({Tally::Sum, 0, {Fresh}});
    Into.Values.push_back(SaturatingAdd(Into.Values[Fresh], Old.Plan->Values[From]));
    Into.Unmeasured.push_back(IsLowerBound || Old.Plan->Unmeasured[From] || Into.Unmeasured[Fresh]);
    const auto Note = [&](BitVector &Happened) {
      Happened.resize(To + 1);
      Happened.set(To);
    };
    for (BitVector &Happened : make_second_range(Into.ByTest))
      if (Fresh < Happened.size() && Happened[Fresh])
        Note(Happened);
    for (const auto &[Test, Happened] : Old.Plan->ByTest)
      if (Happened[From])
        Note(Into.ByTest[Test]);
  });
}

static bool measuredLess(const BuiltFunction &Old, const BuiltFunction &New) {
  Function Present = New.function();
  bool LacksProbes = false;
  pairTallies(Old.function(), Present,
              [&](TallyId From, TallyId &) { LacksProbes |= Old.Plan->Unmeasured[From]; });
  return LacksProbes || Old.function().Level < Present.Level ||
         Old.function().Calls.size() < Present.Calls.size();
}

static std::string remarkOnDeclarations(const UnitRecord &Old, const UnitRecord &New) {
  const auto Paths = changedDeclarations(Old, New);
  return !Paths           ? "; whether the declarations around it have changed is not known"
         : Paths->empty() ? ""
                          : "; the declarations around it have changed in " + join(*Paths, ", ");
}

static void addGapsOfCarried(Coverage &Result, const Counterparts &Found) {
  std::map<std::pair<StringRef, Position>, std::set<std::string>> Remarks;
  std::map<std::pair<const UnitRecord *, const UnitRecord *>, std::string> OfUnits;
  for (const auto &[Old, New] : Found.Unchanged) {
    const Location At = New.function().At;
    std::set<std::string> &Said = Remarks[{New.file().Path, {At.Line, At.Column}}];
    if (Old.file().Path != New.file().Path)
      Said.insert("; it was in " + Old.file().Path);
    if (measuredLess(Old, New))
      Said.insert("; an earlier build had no probes for some of it");
    const auto [Around, IsNew] = OfUnits.try_emplace({Old.Unit, New.Unit});
    if (IsNew)
      Around->second = remarkOnDeclarations(*Old.Unit, *New.Unit);
    Said.insert(Around->second);
  }
  for (const FileCoverage &File : Result.Files)
    for (const FunctionCoverage &F : File.Functions) {
      Gap Carried{Gap::Carried, 0, File.Path, F.At.Line, F.Name, "its tokens are unchanged"};
      for (const Metric M : AllMetrics)
        Carried.Affects |= F.Totals[M].Carried ? figureOf(M) : 0;
      for (const std::string &Remark : Remarks[{File.Path, F.At}])
        Carried.Reason += Remark;
      if (Carried.Affects)
        Result.Gaps.push_back(std::move(Carried));
    }
}

Coverage analyseWithCarryOver(const Project &Sites, const CollectedTallies &Tallies,
                              const CoverageOptions &Options) {
  if (Tallies.Earlier.empty())
    return analyseCoverage(Sites, Tallies, Options);
  const Counterparts Found = findCounterparts(Sites, Tallies);
  CoverageOptions Own = Options;
  for (const Gap &G : Found.NotCarried)
    if (Options.Files.takes(G.File) && (!Options.OnlyLines || Options.OnlyLines->count(G.File)))
      Own.InputGaps.push_back(G);
  const CarriedTallies Carried(Tallies, Found);
  Coverage Result = analyseCoverage(Sites, Carried.tallies(), Own);
  Own.FindVectors = false;
  markCarried(Result, analyseCoverage(Sites, Tallies, Own));
  addGapsOfCarried(Result, Found);

  // What has become of a stale unit that ran is said function by function.
  std::set<StringRef> Followed;
  for (const std::vector<PlanTallies> &Program : Tallies.Earlier)
    for (const PlanTallies &Plan : Program)
      Followed.insert(Plan.Unit->Source);
  erase_if(Result.Gaps,
           [&](const Gap &G) { return G.Kind == Gap::StaleUnit && Followed.count(G.File); });
  putInOrder(Result.Gaps);
  return Result;
}

} // namespace ct
