#include "analyzer/coverage/ExemptionGaps.h"
#include "analyzer/gaps/GapOutput.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

std::string creditsOf(StringRef Id, StringRef Reviewer, StringRef Origin) {
  std::vector<std::string> Parts = {
      Id.str(), Reviewer.empty() ? "" : "reviewed by " + Reviewer.str(), Origin.str()};
  erase(Parts, "");
  return Parts.empty() ? "" : " [" + join(Parts, ", ") + "]";
}

static StringRef wordsForHavingRun(const ExemptionCoverage &E) {
  if (!E.Outcome.empty())
    return E.Condition.empty() ? "its outcome was taken" : "its condition had that value";
  if (!E.Condition.empty())
    return "its condition was shown to affect the outcome";
  return E.OnlyDecisions ? "every outcome was taken" : "its code ran";
}

void flagExemptions(Coverage &Result, ExemptionFindings Findings, const CoverageOptions &Options) {
  std::vector<ExemptionFindings::Flag> &Flags = Findings.Flags;
  erase_if(Flags, [&](const ExemptionFindings::Flag &F) {
    const std::string &Path = F.Flagged.Path;
    if (!F.IsInBuild)
      return !Path.empty() && !Options.Files.takes(Path);
    return !Options.Files.takes(Path) || (Options.OnlyLines && !Options.OnlyLines->contains(Path));
  });
  for (const FileCoverage &File : Result.Files)
    for (const ExemptionCoverage &E : File.Exemptions)
      if (E.Ran)
        Flags.push_back({{FlaggedExemption::CodeRan, File.Path, E.FirstLine, E.Id, E.Reviewer,
                          E.Reason, E.Origin},
                         wordsForHavingRun(E).str()});
  stable_sort(Flags, [](const auto &A, const auto &B) {
    return std::tie(A.Flagged.Path, A.Flagged.Line) < std::tie(B.Flagged.Path, B.Flagged.Line);
  });
  for (const auto &[E, Words, IsInBuild] : Flags) {
    Result.Flagged.push_back(E);
    Result.Gaps.push_back({Gap::FlaggedExemption, figure::Coverage, IsInBuild ? E.Path : "", E.Line,
                           Words + creditsOf(E.Id, E.Reviewer, E.Origin), E.Reason});
  }
  append_range(Result.Gaps, Findings.Remarks);
  Result.UnreadFiles = std::move(Findings.UnreadFiles);
  append_range(Result.Warnings, Findings.Warnings);
  putInOrder(Result.Gaps);
}

GateResult checkNoneFlagged(const Coverage &Result) {
  std::vector<Gap> Causes;
  copy_if(Result.Gaps, std::back_inserter(Causes),
          [](const Gap &G) { return G.Kind == Gap::FlaggedExemption; });
  return {Causes.empty(), summarise(Causes), Causes};
}

} // namespace ct
