// Finds what has become of each function of the earlier builds.
#ifndef CT_ANALYZER_COVERAGE_CARRY_COUNTERPARTS_H
#define CT_ANALYZER_COVERAGE_CARRY_COUNTERPARTS_H

#include "analyzer/coverage/carry/SameSites.h"
#include "analyzer/gaps/Gap.h"

namespace ct {

struct Counterparts {
  /// Earlier and present. Each earlier one is there once, so that no run counts twice.
  std::vector<std::pair<BuiltFunction, BuiltFunction>> Unchanged;
  std::vector<Gap> NotCarried; ///< But for functions that some other earlier build has as they are.
};

Counterparts findCounterparts(const Project &Sites, const CollectedTallies &Tallies);

/// The same between any two builds. The gaps are at the places of `Later`.
Counterparts findCounterparts(llvm::ArrayRef<PlanTallies> Earlier,
                              llvm::ArrayRef<PlanTallies> Later);

} // namespace ct

#endif
