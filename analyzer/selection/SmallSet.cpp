#include "analyzer/selection/Selection.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include <queue>

using namespace llvm;

namespace ct {

static bool holdsNoTest(const MergedSites &Merged) {
  return !Merged.Tests.empty() && Merged.Tests.front() == NoTest;
}

TestChoice listTests(const MergedSites &Merged, const DoubtfulTests &Doubtful,
                     const NestedTests &Nested) {
  TestChoice Result;
  std::map<StringRef, uint32_t> Indexes;
  const auto Add = [&](const std::string &Name) {
    const auto [Known, IsNew] = Indexes.emplace(Name, Result.Tests.size());
    if (IsNew)
      Result.Tests.push_back({Name});
    return Known->second;
  };
  for (const std::string &Name : drop_begin(Merged.Tests, holdsNoTest(Merged)))
    Add(Name);
  for (const std::string &Name : make_first_range(Doubtful))
    Add(Name);
  for (const auto &[OuterName, InnerName] : Nested) {
    const uint32_t Outer = Add(OuterName), Inner = Add(InnerName);
    Result.Tests[Outer].Inner.push_back(Inner);
    Result.Tests[Inner].Outer.push_back(Outer);
  }
  std::map<std::string, std::vector<std::string>> ByDoubt;
  for (ChosenTest &Test : Result.Tests)
    if (const auto Doubt = Doubtful.find(Test.Name); Doubt != Doubtful.end())
      ByDoubt[Test.Doubt = Doubt->second].push_back(Test.Name);
  for (auto &[Doubt, Names] : ByDoubt)
    Result.Gaps.push_back({.Kind = Gap::Uncertain,
                           .Affects = figure::Coverage,
                           .What = plural(Names.size(), "test") + " kept in every choice",
                           .Reason = Doubt,
                           .Names = std::move(Names)});
  return Result;
}

std::vector<uint32_t> testsOf(const Seen &Site, const MergedSites &Merged, bool &Unowned) {
  const unsigned First = holdsNoTest(Merged);
  std::vector<uint32_t> Tests;
  Unowned |= Site.happened() && Site.Tests.none();
  for (const unsigned Index : Site.Tests.set_bits())
    if (Index < First)
      Unowned = true;
    else
      Tests.push_back(Index - First);
  return Tests;
}

/// All whose union over some tests settles each metric. Lines follow from these.
static std::vector<const Seen *> itemsOf(const MergedFunction &F, bool UniqueCause) {
  std::vector<const Seen *> Items = {&F.Entered};
  for (const Seen &Began : make_second_range(F.Statements))
    Items.push_back(&Began);
  for (const MergedCall &Call : make_second_range(F.Calls))
    Items.push_back(&Call.Made);
  for (const MergedDecision &D : make_second_range(F.Decisions)) {
    for (const MergedOutcome &O : D.Outcomes)
      Items.push_back(&O.Taken);
    if (!D.AtMCDCLevel)
      continue;
    const bool ByPaths = UniqueCause && D.Conditions.size() > 1;
    for (const MergedCondition &C : D.Conditions) {
      append_range(Items, std::array{&C.True, &C.False});
      // One half alone shows nothing.
      if (!ByPaths && C.TrueShown.happened() && C.FalseShown.happened())
        append_range(Items, std::array{&C.TrueShown, &C.FalseShown});
    }
    if (ByPaths)
      for (const MergedPath &Path : make_second_range(D.Paths))
        Items.push_back(&Path.Taken);
  }
  return Items;
}

std::vector<bool> coverGreedily(ArrayRef<BitVector> Tests, std::vector<bool> Needed) {
  const size_t Items = Tests.empty() ? 0 : Tests.front().size();
  BitVector Covered(Items);
  std::vector<uint32_t> Coverers(Items);
  const auto Take = [&](size_t Test) {
    Covered |= Tests[Test];
    for (const unsigned Item : Tests[Test].set_bits())
      ++Coverers[Item];
  };
  // What a test adds only shrinks, so an old figure is a bound and few need counting again.
  std::priority_queue<std::pair<size_t, ptrdiff_t>> ByGain;
  for (size_t Test = 0; Test < Tests.size(); ++Test)
    if (Needed[Test])
      Take(Test);
    else
      ByGain.emplace(Tests[Test].count(), -ptrdiff_t(Test));
  std::vector<size_t> Taken;
  while (!ByGain.empty() && ByGain.top().first) {
    const auto [Bound, Rank] = ByGain.top();
    ByGain.pop();
    if (const size_t Gain = BitVector(Tests[-Rank]).reset(Covered).count(); Gain < Bound)
      ByGain.emplace(Gain, Rank);
    else
      Take(Taken.emplace_back(-Rank));
  }
  // Later choices may have made an earlier one needless.
  for (const size_t Test : reverse(Taken)) {
    Needed[Test] = any_of(Tests[Test].set_bits(), [&](unsigned I) { return Coverers[I] == 1; });
    if (!Needed[Test])
      for (const unsigned Item : Tests[Test].set_bits())
        --Coverers[Item];
  }
  return Needed;
}

void chooseSmallSet(const MergedSites &Merged, const FileChoice &Files, bool UniqueCause,
                    TestChoice &Result) {
  std::vector<const Seen *> Items;
  for (const auto &[Key, F] : Merged.Functions)
    if (Files.takes(Merged.Files[Key.At.File].Path))
      append_range(Items, itemsOf(F, UniqueCause));
  std::vector<BitVector> Covers(Result.Tests.size(), BitVector(Items.size()));
  for (const auto &[Index, Item] : enumerate(Items)) {
    bool Unowned = false;
    const std::vector<uint32_t> Tests = testsOf(*Item, Merged, Unowned);
    for (const uint32_t Test : Tests)
      Covers[Test].set(Index);
    if (Tests.size() == 1)
      ++Result.Tests[Tests.front()].CoversAlone;
    Result.Items += !Tests.empty();
    Result.ItemsOfNoTest += Tests.empty() && Unowned;
  }
  std::vector<bool> Needed;
  for (const ChosenTest &Test : Result.Tests)
    Needed.push_back(!Test.Doubt.empty());
  Needed = coverGreedily(Covers, std::move(Needed));
  for (auto [Index, Test] : enumerate(Result.Tests)) {
    Test.Covers = Covers[Index].count();
    Test.InSmallSet = Needed[Index];
  }
  if (Result.ItemsOfNoTest)
    Result.Gaps.push_back({Gap::Remark, figure::Coverage, "", 0,
                           plural(Result.ItemsOfNoTest, "item") + " of no test",
                           "covered only outside the named dumps, or by tag probes"});
}

} // namespace ct
