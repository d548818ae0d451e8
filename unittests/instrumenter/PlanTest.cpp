#include "instrumenter/plan/Conditions.h"
#include "llvm/ADT/STLExtras.h"
#include "gmock/gmock.h"
#include <random>

using namespace llvm;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

namespace ct {
namespace {

static_assert(!std::is_convertible_v<CountId, TallyId> && !std::is_convertible_v<TallyId, CountId>);

/// From its postfix form, as in Decision::Shape.
Logic logicOf(StringRef Shape) {
  Logic Tree;
  std::vector<uint32_t> Operands;
  auto Pop = [&] {
    uint32_t Top = Operands.back();
    Operands.pop_back();
    return Top;
  };
  for (char Letter : Shape) {
    Logic::Node Made{Logic::Node::Operator(Letter)};
    if (Letter == '&' || Letter == '|')
      Made.Right = Pop();
    if (Letter == '&' || Letter == '|' || Letter == '!')
      Made.Left = Pop();
    if (Letter == 'c') {
      Made.Left = Tree.Conditions.size();
      Tree.Conditions.push_back(Tree.Nodes.size());
    }
    Operands.push_back(Tree.Nodes.size());
    Tree.Nodes.push_back(Made);
  }
  return Tree;
}

std::vector<std::string> pathsOf(StringRef Shape) {
  const Logic Tree = logicOf(Shape);
  std::vector<std::string> Found;
  for (const Path &P : listPaths(Tree, Branches(Tree)))
    Found.push_back(P.Values + (P.Result ? " true" : " false"));
  return Found;
}

/// Plans and resolves a unit that holds one decision.
UnitPlan planOf(StringRef Shape) {
  const Logic Tree = logicOf(Shape);
  const Branches Flow(Tree);
  UnitPlan Plan;
  PlannedDecision &D = Plan.Functions.emplace_back().Decisions.emplace_back();
  Plan.Functions[0].Entered = NoCount;
  D.Conditions.resize(Tree.Conditions.size());
  D.Outcomes = {{"true", {}, Plan.Counts.require(Plan.Counts.add(0))},
                {"false", {}, Plan.Counts.add(0)}};
  ConditionPlanner(Tree, Flow, /*UniqueCause=*/false).plan(D, Plan, {});
  Plan.resolve();
  return Plan;
}

size_t probesOf(StringRef Shape) {
  return count_if(planOf(Shape).Record.Tallies,
                  [](const Tally &T) { return T.Kind != Tally::Sum; });
}

/// The tallies of statements that have these counts.
UnitRecord resolved(CountGraph &Graph, std::vector<CountId> Counts) {
  PlannedFunction F{.Entered = NoCount};
  for (CountId Count : Counts)
    F.Statements.push_back({{}, Graph.require(Count)});
  UnitRecord Unit;
  std::vector<Edit> Edits;
  Graph.resolve({F}, Unit, Edits);
  return Unit;
}

const Tally &tallyOf(const UnitRecord &Unit, size_t Statement) {
  return Unit.Tallies[Unit.Functions[0].Statements[Statement].Began];
}

TEST(Logic, PathsStopWhereEvaluationDoes) {
  EXPECT_THAT(pathsOf("cc|c&"),
              ElementsAre("FF- false", "FTF false", "FTT true", "T-F false", "T-T true"));
  EXPECT_THAT(pathsOf("c!c&"), ElementsAre("FF false", "FT true", "T- false"));
}

TEST(Logic, AConstantCutsOffWhatFollows) {
  const Branches Flow(logicOf("c0&c&"));
  EXPECT_TRUE(Flow.isReached(0));
  EXPECT_FALSE(Flow.isReached(1));
  EXPECT_EQ(Branches(logicOf("1c|")).first(), Branches::IsTrue);
}

TEST(Logic, ALaterOperandMasksAnEarlierOne) {
  const Logic Tree = logicOf("cc|c&");
  EXPECT_THAT(unmaskedConditions(Tree, {"T-F", false}), ElementsAre(2));
  EXPECT_THAT(unmaskedConditions(Tree, {"FTT", true}), UnorderedElementsAre(1, 2));
  EXPECT_THAT(unmaskedConditions(Tree, {"FF-", false}), UnorderedElementsAre(0, 1));
}

TEST(Conditions, AChainTakesAProbeForEachExitAndNoState) {
  EXPECT_EQ(probesOf("cc&c&"), 4U);
  EXPECT_EQ(planOf("cc&c&").Variables, 0U);
}

TEST(Conditions, FewPathsTakeAProbeEach) {
  EXPECT_EQ(probesOf("cc|c&"), 5U);
  EXPECT_EQ(planOf("cc|c&").Variables, 1U);
}

TEST(Conditions, ManyPathsTakeFourProbesACondition) {
  const std::string Shape = "cc|cc|&cc|&cc|&cc|&";
  EXPECT_EQ(probesOf(Shape), 4 * 10U + 2);
  EXPECT_THAT(planOf(Shape).Record.Functions[0].Decisions[0].Paths, IsEmpty());
}

TEST(Conditions, SumsNameOnlyEarlierTallies) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 200; ++Round) {
    std::string Shape = "c";
    for (unsigned More = Random() % 8; More--;)
      Shape = (Random() % 2 ? Shape + "c" : "c" + Shape) + "&|"[Random() % 2] +
              (Random() % 4 ? "" : "!");
    const UnitPlan Plan = planOf(Shape);
    for (auto [Index, T] : enumerate(Plan.Record.Tallies))
      EXPECT_THAT(T.Terms, testing::Each(testing::Lt(Index))) << Shape;
  }
}

TEST(CountGraph, TakesASumWhoseTermsAreMeasuredAnyway) {
  CountGraph Graph;
  CountId Whole = Graph.add(0), Then = Graph.add(0), Else = Graph.add(0);
  Graph.offerSum(Whole, {Then, Else});
  const UnitRecord Unit = resolved(Graph, {Whole, Then, Else});
  EXPECT_EQ(tallyOf(Unit, 0).Terms.size(), 2U);
  EXPECT_EQ(Graph.probes().size(), 2U);
}

TEST(CountGraph, AddsNoProbeForTheSakeOfASum) {
  CountGraph Graph;
  CountId Whole = Graph.add(0), Then = Graph.add(0), Else = Graph.add(0);
  Graph.offerSum(Whole, {Then, Else});
  EXPECT_THAT(tallyOf(resolved(Graph, {Whole, Then}), 0).Terms, IsEmpty());
  EXPECT_FALSE(Graph.probeTally(Else));
}

TEST(CountGraph, AFunctionThatIsRuledOutHasNoProbes) {
  CountGraph Graph;
  CountId Entry = Graph.add(0);
  Graph.ruleOut(0);
  EXPECT_EQ(tallyOf(resolved(Graph, {Entry}), 0).Kind, Tally::Sum);
  EXPECT_THAT(Graph.probes(), IsEmpty());
}

#ifndef NDEBUG
TEST(CountGraphDeathTest, RefusesACycle) {
  CountGraph Graph;
  CountId One = Graph.add(0), Other = Graph.add(0);
  Graph.offerSum(One, {Other});
  Graph.offerSum(Other, {One});
  EXPECT_DEATH(resolved(Graph, {One, Other}), "sums have no cycle");
}
#endif

} // namespace
} // namespace ct
