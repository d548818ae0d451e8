#include "analyzer/coverage/CoverageCollector.h"
#include "analyzer/text/Table.h"
#include "formats/database/Stamp.h"
#include "formats/database/Tallies.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <tuple>
#include <utility>

using namespace llvm;

namespace ct {

static BitVector omittedProbes(const UnitRecord &Unit) {
  BitVector Omitted(Unit.Tallies.size());
  for (size_t Id = 0; Id < Unit.Tallies.size(); ++Id)
    Omitted[Id] = Unit.Tallies[Id].Kind == Tally::Omitted;
  return Omitted;
}

static PlanTallies &begun(PlanTallies &Plan, const UnitRecord &Unit) {
  if (!Plan.Unit) {
    Plan.Unit = &Unit;
    Plan.Values.resize(Unit.Tallies.size());
    Plan.Unmeasured = omittedProbes(Unit);
  }
  return Plan;
}

static void addRuns(const PlanTallies &From, PlanTallies &Into) {
  begun(Into, *From.Unit);
  if (From.Ran && !std::exchange(Into.Ran, true))
    Into.Unmeasured.set();
  Into.Unmeasured &= From.Unmeasured;
  for (auto [Sum, Value] : zip(Into.Values, From.Values))
    Sum = SaturatingAdd(Sum, Value);
  for (const auto &[Test, Happened] : From.ByTest)
    Into.ByTest[Test] |= Happened;
}

static void sortBySource(std::vector<PlanTallies> &Plans) {
  sort(Plans, [](const PlanTallies &A, const PlanTallies &B) {
    return std::tie(A.Unit->Source, A.Unit->PlanStamp) <
           std::tie(B.Unit->Source, B.Unit->PlanStamp);
  });
}

CollectedTallies asTheyWereBuilt(CollectedTallies Tallies) {
  std::map<uint64_t, PlanTallies> Plans;
  std::set<StringRef> Sources;
  for (const std::vector<PlanTallies> &Program : Tallies.Earlier)
    for (const PlanTallies &Plan : Program) {
      addRuns(Plan, Plans[Plan.Unit->PlanStamp]);
      Sources.insert(Plan.Unit->Source);
    }
  for (const PlanTallies &Plan : Tallies.Plans)
    if (Plan.Ran || !Sources.count(Plan.Unit->Source))
      addRuns(Plan, Plans[Plan.Unit->PlanStamp]);
  CollectedTallies Result{.Warnings = std::move(Tallies.Warnings)};
  for (PlanTallies &Plan : make_second_range(Plans))
    Result.Plans.push_back(std::move(Plan));
  sortBySource(Result.Plans);
  return Result;
}

CoverageCollector::CoverageCollector(const Project &Sites, std::set<std::string> OnlyTests)
    : Sites(Sites), OnlyTests(std::move(OnlyTests)) {
  for (const UnitRecord *Unit : Sites.units())
    begun(Plans[Unit->PlanStamp], *Unit).Unmeasured &= omittedProbes(*Unit);
}

PlanTallies &CoverageCollector::planOf(const UnitRecord &Unit) {
  return begun(Sites.takesEarlierBuilds() ? OfRun[Unit.Stamp] : Plans[Unit.PlanStamp], Unit);
}

void CoverageCollector::endRun() {
  if (OfRun.empty())
    return;
  const auto CodeOf = [](const PlanTallies &Plan) {
    return Code(Plan.Unit->PlanStamp, tokensOfUnit(*Plan.Unit));
  };
  std::set<Code> Program;
  bool IsEarlier = false;
  for (const PlanTallies &Plan : make_second_range(OfRun)) {
    Program.insert(CodeOf(Plan));
    IsEarlier |= Sites.isEarlier(*Plan.Unit);
  }
  std::map<Code, PlanTallies> *Apart = IsEarlier ? &Earlier[Program] : nullptr;
  for (const PlanTallies &Plan : make_second_range(OfRun))
    addRuns(Plan, Apart ? (*Apart)[CodeOf(Plan)] : Plans[Plan.Unit->PlanStamp]);
  OfRun.clear();
  TallyOfTag.clear();
  Ranges.clear();
}

void CoverageCollector::beginRun(const RunInfo &Info) {
  BigEndian = Info.BigEndian;
  IsListing = !Info.HasStamps;
  RunHasTagProbes = false;
  Ranges.clear();
}

void CoverageCollector::unit(uint64_t Stamp, uint32_t FirstTag) {
  const UnitRecord *Unit = Sites.findUnit(Stamp);
  // A listing holds tags only, so it says nothing of a unit that has just counters.
  auto IsTag = [](const Tally &T) { return T.Kind == Tally::Tag; };
  bool HasTagProbes = Unit && any_of(Unit->Tallies, IsTag);
  if (!Unit || (IsListing && !HasTagProbes))
    return;
  PlanTallies &Plan = planOf(*Unit);
  if (!std::exchange(Plan.Ran, true))
    Plan.Unmeasured.set();
  Plan.Unmeasured &= omittedProbes(*Unit);
  if (!HasTagProbes)
    return;

  RunHasTagProbes = true;
  Ranges.add(*Unit, FirstTag);
  std::vector<uint64_t *> &Counts = TallyOfTag[Unit];
  Counts.resize(Unit->TagCount);
  for (auto [T, Value] : zip(Unit->Tallies, Plan.Values))
    if (IsTag(T) && T.Slot < Counts.size())
      Counts[T.Slot] = &Value;
}

void CoverageCollector::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  const UnitRecord *Unit = Sites.findUnit(Stamp);
  if (!Unit || (!OnlyTests.empty() && !OnlyTests.count(Test.str())))
    return;
  PlanTallies &Plan = planOf(*Unit);
  addProbeValues(*Unit, Bytes, BigEndian, Plan.Values);
  if (Test.empty())
    return;

  std::vector<uint64_t> Values(Plan.Values.size());
  addProbeValues(*Unit, Bytes, BigEndian, Values);
  computeSums(*Unit, Values);
  BitVector &Happened = Plan.ByTest[Test.str()];
  Happened.resize(Values.size());
  for (size_t Id = 0; Id < Values.size(); ++Id)
    if (Values[Id])
      Happened.set(Id);
}

void CoverageCollector::controlTag(uint32_t Tag, uint64_t, uint64_t) {
  if (Tag == CT_TAG_LOST)
    lostEvents(0);
  if ((Tag & ~CT_TAG_SITE_MASK) != CT_TAG_PROBE || !OnlyTests.empty())
    return;
  TagRanges::Site Site = Ranges.find(Tag & CT_TAG_SITE_MASK);
  if (uint64_t *Count = Site.Unit ? TallyOfTag[Site.Unit][Site.Tag] : nullptr)
    ++*Count;
  else
    ++StrayProbes;
}

void CoverageCollector::lostEvents(uint64_t) { LostProbes |= RunHasTagProbes; }

void CoverageCollector::complete(PlanTallies &Plan) const {
  computeSums(*Plan.Unit, Plan.Values);
  if (!Plan.Ran && Sites.silentPlans().count(Plan.Unit->PlanStamp))
    Plan.Unmeasured.set();
  for (size_t Id = 0; Id < Plan.Values.size(); ++Id)
    for (TallyId Term : Plan.Unit->Tallies[Id].Terms)
      if (Plan.Unmeasured[Term])
        Plan.Unmeasured.set(Id);
}

CollectedTallies CoverageCollector::finish() {
  endRun();
  const auto Take = [&](auto &From) {
    std::vector<PlanTallies> Taken;
    for (PlanTallies &Plan : make_second_range(From))
      complete(Taken.emplace_back(std::move(Plan)));
    sortBySource(Taken);
    return Taken;
  };
  CollectedTallies Result{Take(Plans)};
  for (auto &Program : make_second_range(Earlier))
    Result.Earlier.push_back(Take(Program));
  if (LostProbes)
    Result.Warnings.push_back("events were lost, so code with tag probes may have run more often "
                              "than is shown, or have run though it is shown as missed");
  if (StrayProbes)
    Result.Warnings.push_back("ignored " + plural(StrayProbes, "probe tag") +
                              " that no unit of the run sends; is a listing from another build?");
  return Result;
}

} // namespace ct
