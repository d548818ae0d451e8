// MC/DC: which conditions were shown to affect their decision, and what would show the others.
#ifndef CT_ANALYZER_COVERAGE_INDEPENDENCE_H
#define CT_ANALYZER_COVERAGE_INDEPENDENCE_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/MergedSites.h"

namespace ct {

/// Sets Shown, Independence, Needed and Note of each condition, whose texts are already there.
/// Returns why unique-cause MC/DC cannot be judged for this decision, or nothing.
std::string judgeIndependence(const MergedDecision &D, const CoverageOptions &Options,
                              llvm::MutableArrayRef<ConditionCoverage> Conditions);

} // namespace ct

#endif
