// What reports and the gate say of exemptions.
#ifndef CT_ANALYZER_COVERAGE_EXEMPTIONGAPS_H
#define CT_ANALYZER_COVERAGE_EXEMPTIONGAPS_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/SettledExemptions.h"
#include "analyzer/gaps/GapGates.h"

namespace ct {

/// " [J-4, reviewed by QA, ct.yaml:12]", or nothing.
std::string creditsOf(llvm::StringRef Id, llvm::StringRef Reviewer, llvm::StringRef Origin);

/// Adds the findings that the report is about, and the exemptions whose code ran.
void flagExemptions(Coverage &Result, ExemptionFindings Findings, const CoverageOptions &Options);

/// --fail-on-flagged-exemption
GateResult checkNoneFlagged(const Coverage &Result);

} // namespace ct

#endif
