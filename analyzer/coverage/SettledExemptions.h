// Which exemptions hold in a report, and which do not fit their code.
#ifndef CT_ANALYZER_COVERAGE_SETTLEDEXEMPTIONS_H
#define CT_ANALYZER_COVERAGE_SETTLEDEXEMPTIONS_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/coverage/MergedSites.h"
#include "analyzer/coverage/ProjectEntries.h"

namespace ct {

struct ExemptionFindings {
  struct Flag {
    FlaggedExemption Flagged;
    std::string Words;
    bool IsInBuild = true; ///< Else its path is as the entry gives it.
  };
  std::vector<Flag> Flags;
  std::vector<Gap> Remarks;
  std::set<std::string> UnreadFiles; ///< As in Coverage.
  std::vector<std::string> Warnings;
  std::vector<Diagnostic> Ambiguities; ///< Of entries, which then exempt nothing.
};

/// Leaves in Merged.Exemptions those that hold, and marks the parts of decisions that they are
/// for. `Entries` replace what the builds stored of the same project files.
ExemptionFindings settleExemptions(MergedSites &Merged, const Project &Sites,
                                   llvm::ArrayRef<PlanTallies> Plans,
                                   const ProjectEntries &Entries);

/// Fails if an entry could mean two places.
llvm::Error checkEntries(const Project &Sites, llvm::ArrayRef<PlanTallies> Plans,
                         const ProjectEntries &Entries);

} // namespace ct

#endif
