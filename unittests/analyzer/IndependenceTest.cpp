#include "analyzer/coverage/Independence.h"
#include "analyzer/coverage/DecisionLogic.h"
#include "llvm/ADT/STLExtras.h"
#include <gmock/gmock.h>
#include <random>

using namespace ct;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

/// From postfix in which each letter is a condition of that text.
Decision decisionOf(llvm::StringRef Postfix) {
  Decision D;
  for (char Symbol : Postfix) {
    bool IsCondition = Symbol >= 'a' && Symbol <= 'z';
    D.Shape += IsCondition ? 'c' : Symbol;
    if (IsCondition)
      D.Conditions.push_back({{}, std::string(1, Symbol)});
  }
  return D;
}

struct Evaluation {
  bool Result;
  std::string Values;
  std::string Unmasked;
};

/// The definition, read directly. Bit I of `Inputs` is the value of condition I.
Evaluation evaluate(const Decision &D, unsigned Inputs) {
  std::vector<Evaluation> Stack;
  for (char Symbol : D.Shape) {
    if (Symbol == 'c') {
      std::string Value = Inputs & 1 ? "T" : "F";
      Stack.push_back({bool(Inputs & 1), Value, Value});
      Inputs >>= 1;
    } else if (Symbol == '0' || Symbol == '1') {
      Stack.push_back({Symbol == '1'});
    } else if (Symbol == '!') {
      Stack.back().Result ^= true;
    } else {
      Evaluation Right = Stack.back();
      Stack.pop_back();
      Evaluation &Left = Stack.back();
      bool Decides = Symbol == '|';
      if (Left.Result == Decides)
        Right = {Decides, std::string(Right.Values.size(), '-'),
                 std::string(Right.Values.size(), '-')};
      else if (Right.Result == Decides)
        Left.Unmasked.assign(Left.Values.size(), '-');
      Left = {Right.Result, Left.Values + Right.Values, Left.Unmasked + Right.Unmasked};
    }
  }
  return Stack.back();
}

std::map<std::string, Evaluation> allPaths(const Decision &D) {
  std::map<std::string, Evaluation> Paths;
  for (unsigned Inputs = 0; Inputs < 1U << D.Conditions.size(); ++Inputs) {
    Evaluation E = evaluate(D, Inputs);
    Paths.emplace(E.Values, E);
  }
  return Paths;
}

std::vector<ConditionCoverage> judge(const Decision &D, const std::set<std::string> &Taken,
                                     bool UniqueCause = false) {
  MergedDecision Merged{&D, true, true, true};
  Merged.Conditions.resize(D.Conditions.size());
  for (const auto &[Values, E] : allPaths(D)) {
    bool Ran = Taken.count(Values);
    Merged.Paths[Values] = {E.Result, {Ran}};
    for (auto [Value, C] : llvm::zip(E.Unmasked, Merged.Conditions)) {
      C.TrueShown.Counted += Ran && Value == 'T';
      C.FalseShown.Counted += Ran && Value == 'F';
    }
  }
  std::vector<ConditionCoverage> Conditions(D.Conditions.size());
  EXPECT_EQ(judgeIndependence(Merged, {UniqueCause}, Conditions), "");
  return Conditions;
}

std::vector<std::string> needed(const ConditionCoverage &C) {
  std::vector<std::string> Values;
  for (const TestVector &V : C.Needed)
    Values.push_back(V.Values);
  return Values;
}

std::string randomPostfix(std::mt19937 &Random, unsigned Leaves) {
  std::string Text(1, "aabcdefgh01"[Random() % 11]);
  if (Leaves > 1) {
    unsigned Left = 1 + Random() % (Leaves - 1);
    Text = randomPostfix(Random, Left);
    Text += randomPostfix(Random, Leaves - Left);
    Text += "&|"[Random() % 2];
  }
  return Random() % 4 ? Text : Text + "!";
}

TEST(Independence, AsksOnlyForTheMissingHalf) {
  auto Conditions = judge(decisionOf("ab&c|"), {"TT-"});
  EXPECT_THAT(needed(Conditions[0]), ElementsAre("F-F"));
  EXPECT_THAT(needed(Conditions[1]), ElementsAre("TFF"));
  EXPECT_THAT(needed(Conditions[2]), ElementsAre("F-T", "F-F"));
}

TEST(Independence, ConstantCanRuleOutEveryTest) {
  ConditionCoverage A = judge(decisionOf("a0&b|"), {})[0];
  EXPECT_THAT(needed(A), ElementsAre());
  EXPECT_THAT(A.Note, HasSubstr("no test can show it"));
}

TEST(Independence, ConditionWrittenTwiceMayBeImpossibleToShow) {
  EXPECT_EQ(judge(decisionOf("aab&|"), {})[2].Note,
            "no test can show it unless 'a' changes between its evaluations");
  EXPECT_EQ(judge(decisionOf("ab&a!c&|"), {})[3].Note, "");
}

TEST(Independence, UniqueCauseIsStricterThanMasking) {
  Decision D = decisionOf("ab|cd|&");
  std::set<std::string> Taken = {"T-T-", "FTFF"};
  EXPECT_TRUE(judge(D, Taken)[2].Shown);
  EXPECT_FALSE(judge(D, Taken, /*UniqueCause=*/true)[2].Shown);
}

TEST(Independence, SaysWhereThePathLimitWasHit) {
  std::string Postfix = "ab|";
  for (int I = 0; I < 10; ++I)
    Postfix += "ab|&";
  Decision D = decisionOf(Postfix);
  std::vector<ConditionCoverage> Conditions(D.Conditions.size());
  EXPECT_THAT(judgeIndependence({&D, true, true, true}, {true}, Conditions),
              HasSubstr("limit of 1024"));
  EXPECT_EQ(Conditions[0].Independence, Status::Unmeasured);
}

TEST(Independence, DeepNestingNeedsNoStack) {
  Decision D;
  D.Shape = std::string(100000, 'c') + std::string(99999, '&');
  for (int I = 0; I < 100000; ++I)
    D.Conditions.push_back({{}, std::to_string(I)});
  EXPECT_EQ(DecisionLogic(D).findUnmasked(99999, false).Found->Values,
            std::string(99999, 'T') + "F");
}

TEST(Independence, SearchAgreesWithTryingEveryVector) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 1000; ++Round) {
    std::string Postfix = randomPostfix(Random, 1 + Round % 8);
    SCOPED_TRACE(Postfix);
    Decision D = decisionOf(Postfix);
    DecisionLogic Logic(D);
    auto Paths = allPaths(D);
    ASSERT_EQ(Logic.countPaths(), Paths.size());
    for (size_t Index = 0; Index < D.Conditions.size(); ++Index) {
      for (char Value : {'T', 'F'}) {
        bool Exists = false, ConsistentExists = false;
        for (const auto &[Values, E] : Paths) {
          Exists |= E.Unmasked[Index] == Value;
          ConsistentExists |= E.Unmasked[Index] == Value && !Logic.contradiction(Values);
        }
        DecisionLogic::Search Search = Logic.findUnmasked(Index, Value == 'T');
        ASSERT_EQ(Search.Found.has_value(), Exists);
        if (!Exists)
          continue;
        EXPECT_EQ(Paths.at(Search.Found->Values).Unmasked[Index], Value);
        EXPECT_EQ(Paths.at(Search.Found->Values).Result, Search.Found->Result);
        EXPECT_EQ(!Logic.contradiction(Search.Found->Values), ConsistentExists);
        EXPECT_EQ(Search.AllContradict, !ConsistentExists);
      }
    }
  }
}

TEST(Independence, RunningTheNeededVectorsShowsTheCondition) {
  std::mt19937 Random(2);
  for (int Round = 0; Round < 400; ++Round) {
    std::string Postfix = randomPostfix(Random, 2 + Round % 5);
    SCOPED_TRACE(Postfix);
    Decision D = decisionOf(Postfix);
    std::set<std::string> Some, All;
    for (const auto &Path : allPaths(D)) {
      All.insert(Path.first);
      if (Random() % 3 == 0)
        Some.insert(Path.first);
    }
    bool UniqueCause = Round % 2;
    auto Before = judge(D, Some, UniqueCause), AtBest = judge(D, All, UniqueCause);
    for (size_t Index = 0; Index < Before.size(); ++Index) {
      std::set<std::string> More = Some;
      for (const std::string &Values : needed(Before[Index]))
        EXPECT_TRUE(More.insert(Values).second);
      EXPECT_EQ(judge(D, More, UniqueCause)[Index].Shown, AtBest[Index].Shown);
    }
  }
}

} // namespace
