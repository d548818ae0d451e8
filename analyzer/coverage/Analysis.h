// Coverage is computed in three steps:
//   CoverageCollector   runs -> the value of each tally of each unit
//   mergeSites          units -> the sites of each source file, each once
//   analyseCoverage     sites -> what is covered, missed, exempt or not measured, and the gaps
#ifndef CT_ANALYZER_COVERAGE_ANALYSIS_H
#define CT_ANALYZER_COVERAGE_ANALYSIS_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/coverage/CoverageCollector.h"
#include "analyzer/coverage/LinkedCode.h"
#include "analyzer/coverage/ProjectEntries.h"
#include "analyzer/input/FileChoice.h"

namespace ct {

/// Lines, by the path that a report gives their file.
using LinesByFile = std::map<std::string, std::set<uint32_t>>;

struct CoverageOptions {
  bool UniqueCause = false;
  /// Fills in ConditionCoverage::Needed, whose size is quadratic in that of a decision.
  bool FindVectors = true;
  std::optional<LinesByFile> OnlyLines;
  FileChoice Files;
  std::optional<LinkedCode> OnlyLinked;
  std::vector<Gap> InputGaps;      ///< Those of the captures and the diff.
  ProjectEntries Entries;          ///< Without any, those that the builds stored apply.
  LinesByFile ChangedWithoutSites; ///< Goes with OnlyLines, for what was never compiled.
  /// Gives a FileCoverage to a file that has only lines that were never compiled.
  bool ListsFilesWithoutSites = true;
};

Coverage analyseCoverage(const Project &Sites, const CollectedTallies &Tallies,
                         const CoverageOptions &Options = {});

} // namespace ct

#endif
