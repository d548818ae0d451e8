// Finds where the probes of a --lean build show that a run stopped between two of them.
#ifndef CT_ANALYZER_COVERAGE_DOUBTS_H
#define CT_ANALYZER_COVERAGE_DOUBTS_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/coverage/CoverageCollector.h"

namespace ct {

/// For each function, the lines that `Result` shows as missed and that may have begun.
std::vector<Gap> gapsOfStoppedRuns(llvm::ArrayRef<PlanTallies> Plans, const Coverage &Result);

/// Whether a line that `Result` shows as missed would show so too after a stop that left no trace.
bool leanMayHideLines(llvm::ArrayRef<PlanTallies> Plans, const Coverage &Result);

} // namespace ct

#endif
