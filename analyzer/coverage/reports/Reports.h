// The forms in which coverage is written.
#ifndef CT_ANALYZER_COVERAGE_REPORTS_REPORTS_H
#define CT_ANALYZER_COVERAGE_REPORTS_REPORTS_H

#include "analyzer/coverage/Coverage.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

void writeCoverageSummary(const Coverage &Result, llvm::raw_ostream &Out);
void writeCoverageByFunction(const Coverage &Result, llvm::raw_ostream &Out);
void writeCoverageMarkdown(const Coverage &Result, llvm::raw_ostream &Out);
void writeCoverageCsv(const Coverage &Result, llvm::raw_ostream &Out);
void writeCoverageJson(const Coverage &Result, llvm::raw_ostream &Out);
void writeAnnotatedSource(const Coverage &Result, llvm::raw_ostream &Out);
void writeGcovText(const Coverage &Result, llvm::raw_ostream &Out);
void writeLcov(const Coverage &Result, llvm::raw_ostream &Out);
void writeLcovWithMCDC(const Coverage &Result, llvm::raw_ostream &Out);
void writeCobertura(const Coverage &Result, llvm::raw_ostream &Out);
void writeSonarQube(const Coverage &Result, llvm::raw_ostream &Out);

inline Score outcomesOf(llvm::ArrayRef<DecisionCoverage> Decisions) {
  Score Outcomes;
  for (const DecisionCoverage &D : Decisions)
    for (const OutcomeCoverage &O : D.Outcomes)
      Outcomes.add(O.Taken.State);
  return Outcomes;
}

/// What lcov's rules of consistency keep out of its format.
std::vector<Gap> gapsOfLcov(const Coverage &Result);
std::vector<Gap> gapsOfSonarQube(const Coverage &Result);

/// Those whose suffix SonarQube does not take for C or C++ unless it is told to.
std::vector<llvm::StringRef> filesOfNoSonarLanguage(const Coverage &Result);

/// Takes from the front of `Sites`, which are in order, those up to `Line`.
template <typename Site>
llvm::ArrayRef<Site> takeThroughLine(llvm::ArrayRef<Site> &Sites, uint32_t Line) {
  llvm::ArrayRef<Site> Taken =
      Sites.take_while([Line](const Site &S) { return S.At.Line <= Line; });
  Sites = Sites.drop_front(Taken.size());
  return Taken;
}

} // namespace ct

#endif
