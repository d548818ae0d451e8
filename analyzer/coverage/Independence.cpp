#include "analyzer/coverage/Independence.h"
#include "analyzer/coverage/DecisionLogic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral RuledOut = "no test can show it: a constant hides its effect";

std::string needsChange(const Decision &D, size_t Condition, bool Always) {
  return formatv(Always ? "no test can show it unless '{0}' changes between its evaluations"
                        : "these values need '{0}' to change between its evaluations",
                 D.Conditions[Condition].Text);
}

void findMaskingVectors(const MergedDecision &D, const DecisionLogic &Logic, size_t Index,
                        ConditionCoverage &C) {
  bool Impossible = false;
  for (bool Value : {true, false}) {
    if ((Value ? D.Conditions[Index].TrueShown : D.Conditions[Index].FalseShown).happened())
      continue;
    DecisionLogic::Search Search = Logic.findUnmasked(Index, Value);
    if (!Search.Found) {
      C.Needed.clear();
      C.Note = RuledOut;
      return;
    }
    C.Needed.push_back(*Search.Found);
    if (auto Twice = Logic.contradiction(Search.Found->Values); Twice && !Impossible)
      C.Note = needsChange(*D.Site, *Twice, Impossible = Search.AllContradict);
  }
}

void judgeMasking(const MergedDecision &D, bool FindVectors,
                  MutableArrayRef<ConditionCoverage> Conditions) {
  std::optional<DecisionLogic> Logic;
  for (size_t Index = 0; Index < Conditions.size(); ++Index) {
    const MergedCondition &Tallies = D.Conditions[Index];
    ConditionCoverage &C = Conditions[Index];
    auto Missed = [](const Seen &Half) { return !Half.happened() && !Half.Unmeasured; };
    C.TrueShown = Tallies.TrueShown.happened();
    C.FalseShown = Tallies.FalseShown.happened();
    C.Shown = C.TrueShown && C.FalseShown;
    if (C.Shown)
      C.Independence = Status::Covered;
    else if (Missed(Tallies.TrueShown) || Missed(Tallies.FalseShown))
      C.Independence = Status::Missed;
    else
      C.Independence = Status::Unmeasured;
    if (C.Shown || !FindVectors)
      continue;
    if (!Logic)
      Logic.emplace(*D.Site);
    findMaskingVectors(D, *Logic, Index, C);
  }
}

/// The condition that differs, if just one of those that both paths evaluate does.
std::optional<size_t> soleDifference(StringRef A, StringRef B) {
  std::optional<size_t> Found;
  for (size_t I = 0; I < A.size(); ++I) {
    if (A[I] == B[I] || A[I] == '-' || B[I] == '-')
      continue;
    if (Found)
      return std::nullopt;
    Found = I;
  }
  return Found;
}

struct Path {
  TestVector Vector;
  const Seen *Taken;
  std::optional<size_t> Contradiction; ///< Only if it was not taken.

  /// Of making a test take it. One that contradicts itself costs more than two that do not.
  unsigned cost() const { return Taken->happened() ? 0 : Contradiction ? 3 : 1; }
  bool missed() const { return !Taken->happened() && !Taken->Unmeasured; }
};

void judgeUniqueCause(const MergedDecision &D, MutableArrayRef<ConditionCoverage> Conditions) {
  DecisionLogic Logic(*D.Site);
  std::array<std::vector<Path>, 2> ByResult;
  for (const auto &[Values, P] : D.Paths)
    ByResult[P.Result].push_back({{Values, P.Result},
                                  &P.Taken,
                                  P.Taken.happened() ? std::nullopt : Logic.contradiction(Values)});

  std::vector<std::array<const Path *, 2>> Cheapest(Conditions.size());
  for (const Path &True : ByResult[true]) {
    for (const Path &False : ByResult[false]) {
      std::optional<size_t> Index = soleDifference(True.Vector.Values, False.Vector.Values);
      if (!Index)
        continue;
      auto &Best = Cheapest[*Index];
      if (!Best[0] || True.cost() + False.cost() < Best[0]->cost() + Best[1]->cost())
        Best = {&True, &False};
      if (!True.missed() && !False.missed())
        Conditions[*Index].Independence = Status::Unmeasured;
    }
  }

  for (auto [C, Pair] : zip(Conditions, Cheapest)) {
    if (!Pair[0]) {
      C.Note = RuledOut;
      continue;
    }
    for (const Path *P : Pair) {
      if (P->cost())
        C.Needed.push_back(P->Vector);
      if (P->Contradiction)
        C.Note = needsChange(*D.Site, *P->Contradiction, /*Always=*/true);
    }
    C.Shown = C.TrueShown = C.FalseShown = C.Needed.empty();
    if (C.Shown)
      C.Independence = Status::Covered;
  }
}

} // namespace

std::string judgeIndependence(const MergedDecision &D, const CoverageOptions &Options,
                              MutableArrayRef<ConditionCoverage> Conditions) {
  // The two kinds do not differ for one condition alone, nor where nothing can have been shown.
  if (D.ConditionsMeasured && (!Options.UniqueCause || Conditions.size() < 2 || !D.CanRun)) {
    judgeMasking(D, Options.FindVectors, Conditions);
    return "";
  }
  if (D.ConditionsMeasured && !D.Paths.empty()) {
    judgeUniqueCause(D, Conditions);
    return "";
  }
  for (ConditionCoverage &C : Conditions)
    C.Independence = Status::Unmeasured;
  if (!D.ConditionsMeasured)
    return "";
  if (DecisionLogic(*D.Site).countPaths() > UniqueCausePathLimit)
    return formatv("it has more paths than the limit of {0}", UniqueCausePathLimit);
  return "its paths were not recorded; instrument it with --unique-cause";
}

} // namespace ct
