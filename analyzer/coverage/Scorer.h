// Gives each site its status, and adds up the figures.
#ifndef CT_ANALYZER_COVERAGE_SCORER_H
#define CT_ANALYZER_COVERAGE_SCORER_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/MergedSites.h"

namespace ct {

/// Leaves a file in `Result` for each of Sites.Files, and the gaps that lie within files.
void scoreSites(const MergedSites &Sites, const CoverageOptions &Options, Coverage &Result);

} // namespace ct

#endif
