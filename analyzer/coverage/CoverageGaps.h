// Gathers all that the coverage figures leave out.
#ifndef CT_ANALYZER_COVERAGE_COVERAGEGAPS_H
#define CT_ANALYZER_COVERAGE_COVERAGEGAPS_H

#include "analyzer/coverage/Analysis.h"

namespace ct {

/// Adds those of whole files, units and captures to the gaps that scoring has found.
void completeGaps(Coverage &Result, const Project &Sites, const CollectedTallies &Tallies,
                  const CoverageOptions &Options);

/// "exempt through line 9, BUT IT RAN [J-4, reviewed by QA]"
std::string extentOf(const ExemptionCoverage &E);

} // namespace ct

#endif
