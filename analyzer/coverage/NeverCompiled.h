// The lines that #if removed in every configuration that was built.
#ifndef CT_ANALYZER_COVERAGE_NEVERCOMPILED_H
#define CT_ANALYZER_COVERAGE_NEVERCOMPILED_H

#include "analyzer/coverage/Analysis.h"

namespace ct {

/// Fills in FileCoverage::NeverCompiled and adds the gaps. No figure changes.
void addNeverCompiled(Coverage &Result, const Project &Sites, const CollectedTallies &Tallies,
                      const CoverageOptions &Options);

} // namespace ct

#endif
