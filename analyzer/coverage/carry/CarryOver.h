// --carry-over: what earlier builds covered, at today's lines.
//   findCounterparts   earlier functions -> the present ones that have their tokens and sites
//   CarriedTallies     their tallies -> those of the present sites
//   markCarried        the coverage with and without those -> what is carried
#ifndef CT_ANALYZER_COVERAGE_CARRY_CARRYOVER_H
#define CT_ANALYZER_COVERAGE_CARRY_CARRYOVER_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/carry/Counterparts.h"

namespace ct {

/// The tallies of the present build, with those of the earlier runs added in. Builds may place
/// their probes differently, so each site that gains gets a tally of its own, in a copy of its
/// unit.
class CarriedTallies {
public:
  CarriedTallies(const CollectedTallies &Collected, const Counterparts &Found);
  CarriedTallies(const CarriedTallies &) = delete;

  const CollectedTallies &tallies() const { return Sum; }

private:
  void add(const BuiltFunction &Old, const BuiltFunction &New, PlanTallies &Into);

  CollectedTallies Sum;
  std::map<uint64_t, UnitRecord> Copies; ///< By PlanStamp.
};

/// Marks what `All` covers and `Fresh` does not.
void markCarried(Coverage &All, Coverage Fresh);

/// The same as analyseCoverage if there are no earlier runs.
Coverage analyseWithCarryOver(const Project &Sites, const CollectedTallies &Tallies,
                              const CoverageOptions &Options);

} // namespace ct

#endif
