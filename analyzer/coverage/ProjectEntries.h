// The exemptions of a project's ct.yaml files, as they are when a report is made.
#ifndef CT_ANALYZER_COVERAGE_PROJECTENTRIES_H
#define CT_ANALYZER_COVERAGE_PROJECTENTRIES_H

#include "analyzer/input/Project.h"
#include "formats/configuration/ProjectSettings.h"

namespace ct {

struct ProjectEntries {
  /// The project file that stands for a unit, from the root. It need not exist.
  std::string fileOf(const UnitRecord &Unit) const;

  std::map<std::string, std::vector<ExemptionRule>> ByFile; ///< Of the files that were found.
  std::string Named;                                        ///< The one for all units, or empty.
  bool WereSought = false;
};

/// Reads `Named` or, if that is empty, the project file of each unit.
llvm::Expected<ProjectEntries> readProjectEntries(const Project &Sites, llvm::StringRef Named);

} // namespace ct

#endif
