#include "analyzer/coverage/Exemptions.h"
#include "analyzer/coverage/FileCode.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace ct {

void FileExemptions::extend(Ranges &Lines, const Exemption &E) {
  if (!Lines.empty() && E.FirstLine <= Lines.back().second)
    Lines.back().second = std::max(Lines.back().second, E.LastLine);
  else
    Lines.emplace_back(E.FirstLine, E.LastLine);
}

bool FileExemptions::covers(const Ranges &Lines, uint32_t Line) {
  auto Range = partition_point(Lines, [Line](const auto &R) { return R.second < Line; });
  return Range != Lines.end() && Range->first <= Line;
}

bool FileExemptions::exempts(LineOfFunction At, bool IsDecision) const {
  const auto Takes = [&](const Exemption *E) {
    if (At.first < E->FirstLine || E->LastLine < At.first || (E->OnlyDecisions && !IsDecision))
      return false;
    // Only its first and last line can be shared.
    return At.second.empty() ? At.first != E->FirstLine && At.first != E->LastLine
                             : !is_contained(E->Spared, At.second);
  };
  return covers(IsDecision ? Decisions : Code, At.first) || any_of(Sparing, Takes);
}

void FileExemptions::add(const Exemption &E) {
  All.push_back(&E);
  if (isForOnePart(E))
    return;
  if (!E.Spared.empty())
    return Sparing.push_back(&E);
  extend(Decisions, E);
  if (!E.OnlyDecisions)
    extend(Code, E);
}

void FileExemptions::noteDead(uint32_t Line, const Skip &Constant) {
  const std::string Reason = "'" + Constant.What + "' is " + Constant.Reason;
  ExemptionCoverage &E = Dead.try_emplace({Constant.At.Line, Constant.At.Column, Reason},
                                          ExemptionCoverage{Line, Line, false, Reason, false, true})
                             .first->second;
  E.FirstLine = std::min(E.FirstLine, Line);
  E.LastLine = std::max(E.LastLine, Line);
}

std::vector<ExemptionCoverage> FileExemptions::result() const {
  std::vector<ExemptionCoverage> Result;
  for (const Exemption *By : All) {
    ExemptionCoverage &E = Result.emplace_back(ExemptionCoverage{
        By->FirstLine, By->LastLine, By->OnlyDecisions, By->Reason, PartsRun.contains(By), false,
        By->Id, By->Reviewer, By->Condition, By->Outcome, By->Origin, By->Decision, By->Spared});
    if (isForOnePart(*By))
      continue;
    auto Holds = [&E](const std::set<LineOfFunction> &Lines) {
      for (auto At = Lines.lower_bound({E.FirstLine, ""});
           At != Lines.end() && At->first <= E.LastLine; ++At)
        if (!is_contained(E.Spared, At->second))
          return true;
      return false;
    };
    // An exempt decision is expected to run, and to go one way only.
    E.Ran = E.OnlyDecisions ? Holds(OutcomeLines[true]) && !Holds(OutcomeLines[false])
                            : Holds(LinesRun) || Holds(OutcomeLines[true]);
  }
  append_range(Result, make_second_range(Dead));
  stable_sort(Result, [](const auto &A, const auto &B) { return A.FirstLine < B.FirstLine; });
  return Result;
}

static bool hasHappened(const ExemptPart &Part, const DecisionCoverage &D) {
  if (!Part.Condition)
    return Part.Outcome
               ? D.Outcomes[*Part.Outcome].Taken.Count > 0
               : all_of(D.Outcomes, [](const OutcomeCoverage &O) { return O.Taken.Count; });
  const ConditionCoverage &C = D.Conditions[*Part.Condition];
  return Part.Outcome ? (*Part.Outcome == 0 ? C.True : C.False).Count > 0 : C.Shown;
}

void exemptCondition(ConditionCoverage &C, std::optional<size_t> OnlyValue) {
  if (OnlyValue != 1)
    C.True.State = Status::Exempt;
  if (OnlyValue != 0)
    C.False.State = Status::Exempt;
  C.Independence = Status::Exempt;
  C.Needed.clear();
  C.Note.clear();
}

/// `Part` is an outcome, or one value of a condition.
static void dropVectorsThatNeed(const ExemptPart &Part, DecisionCoverage &D) {
  const bool Value = *Part.Outcome == 0;
  const auto NeedsIt = [&](const TestVector &V) {
    return Part.Condition ? V.Values[*Part.Condition] == (Value ? 'T' : 'F') : V.Result == Value;
  };
  for (ConditionCoverage &C : D.Conditions) {
    if (none_of(C.Needed, NeedsIt))
      continue;
    C.Needed.clear();
    C.Note = Part.Condition ? "the test that was found for it needs an exempt value of '" +
                                  D.Conditions[*Part.Condition].Text + "'"
                            : "no test can show it without the exempt outcome";
  }
}

void exemptParts(const MergedDecision &D, DecisionCoverage &Scored, FileExemptions &OfFile) {
  for (const ExemptPart &Part : D.ExemptParts) {
    if (hasHappened(Part, Scored))
      OfFile.notePartRan(Part.By);
    if (Part.Condition) {
      exemptCondition(Scored.Conditions[*Part.Condition], Part.Outcome);
    } else if (Part.Outcome) {
      Scored.Outcomes[*Part.Outcome].Taken.State = Status::Exempt;
    } else {
      for (OutcomeCoverage &O : Scored.Outcomes)
        O.Taken.State = Status::Exempt;
      for (ConditionCoverage &C : Scored.Conditions)
        exemptCondition(C);
    }
    if (Part.Outcome)
      dropVectorsThatNeed(Part, Scored);
  }
}

} // namespace ct
