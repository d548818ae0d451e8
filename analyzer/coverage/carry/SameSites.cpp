#include "analyzer/coverage/carry/SameSites.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace llvm;

namespace ct {
namespace {

constexpr auto AreAlikeInReach = [](const auto &A, const auto &B) { return !A.Dead == !B.Dead; };

std::vector<StringRef> leftOutMacros(const BuiltFunction &Built) {
  const Function &F = Built.function();
  std::vector<StringRef> Macros;
  for (const Skip &S : Built.Unit->Skips)
    if (S.At.File == F.At.File && S.At >= F.At && S.At.Line <= F.EndLine &&
        S.subject() == Skip::LeftOutMacro)
      Macros.emplace_back(S.What);
  return Macros;
}

bool isSpelledAlike(const Decision &A, const Decision &B) {
  const auto Visible = [](const Decision &D) {
    std::string Text = D.Text;
    erase_if(Text, isSpace);
    return Text;
  };
  return A.Text == B.Text || Visible(A) == Visible(B);
}

size_t statementsUpTo(const Function &F, const Decision &D) {
  return count_if(F.Statements, [&](const Statement &S) { return S.At <= D.At; });
}

bool haveSameDecisions(const Function &Old, const Function &New) {
  const auto HaveSameLogic = [](const Decision &A, const Decision &B) {
    return A.Kind == B.Kind && A.Shape == B.Shape && A.Outcomes.size() == B.Outcomes.size() &&
           AreAlikeInReach(A, B);
  };
  if (!std::ranges::equal(Old.Decisions, New.Decisions, HaveSameLogic))
    return false;
  // Another spelling is fine where a macro has a new name. But decisions are in the order in which
  // they are written, and a macro may now take its arguments in another.
  std::vector<size_t> Respelled;
  for (size_t I = 0; I < Old.Decisions.size(); ++I)
    if (!isSpelledAlike(Old.Decisions[I], New.Decisions[I]))
      Respelled.push_back(I);
  return all_of(Respelled, [&](size_t I) {
    const Decision &Was = Old.Decisions[I];
    return statementsUpTo(Old, Was) == statementsUpTo(New, New.Decisions[I]) &&
           none_of(Respelled, [&](size_t J) { return isSpelledAlike(Was, New.Decisions[J]); });
  });
}

} // namespace

bool haveSameSites(const BuiltFunction &Old, const BuiltFunction &New) {
  const Function &A = Old.function(), &B = New.function();
  const CoverageLevel Level = std::min(A.Level, B.Level);
  if (!AreAlikeInReach(A, B))
    return false;
  if (Level < CoverageLevel::Statement)
    return true;
  return std::ranges::equal(A.Statements, B.Statements, AreAlikeInReach) &&
         leftOutMacros(Old) == leftOutMacros(New) &&
         (Old.Unit->WithoutCallSites || New.Unit->WithoutCallSites ||
          std::ranges::equal(A.Calls, B.Calls, AreAlikeInReach)) &&
         (Level < CoverageLevel::Decision || haveSameDecisions(A, B));
}

void pairTallies(const Function &Old, Function &New, function_ref<void(TallyId, TallyId &)> Visit) {
  if (!Old.IsInitialiser)
    Visit(Old.Entered, New.Entered);
  // What one of them does not measure is an empty list.
  for (auto [From, To] : zip(Old.Statements, New.Statements))
    Visit(From.Began, To.Began);
  for (auto [From, To] : zip(Old.Calls, New.Calls))
    Visit(From.Made, To.Made);
  if (std::min(Old.Level, New.Level) < CoverageLevel::Decision)
    return;
  for (auto [Was, Is] : zip(Old.Decisions, New.Decisions)) {
    for (auto [From, To] : zip(Was.Outcomes, Is.Outcomes))
      Visit(From.Taken, To.Taken);
    if (!Was.ConditionsMeasured || !Is.ConditionsMeasured)
      continue;
    for (auto [From, To] : zip(Was.Conditions, Is.Conditions)) {
      Visit(From.True, To.True);
      Visit(From.False, To.False);
      Visit(From.TrueShown, To.TrueShown);
      Visit(From.FalseShown, To.FalseShown);
    }
    for (auto [From, To] : zip(Was.Paths, Is.Paths))
      if (From.Values == To.Values)
        Visit(From.Taken, To.Taken);
  }
}

} // namespace ct
