// Lays the entries of ct.yaml on the code that was built.
#ifndef CT_ANALYZER_COVERAGE_ENTRYPLACER_H
#define CT_ANALYZER_COVERAGE_ENTRYPLACER_H

#include "analyzer/coverage/FileCode.h"
#include "analyzer/coverage/SettledExemptions.h"

namespace ct {

/// Replaces those of Merged.Exemptions that came from a file in `Entries`, and says what has
/// become of the entries that fall on no code.
void placeEntries(MergedSites &Merged, llvm::ArrayRef<FileCode> Code, const Project &Sites,
                  llvm::ArrayRef<PlanTallies> Plans, const ProjectEntries &Entries,
                  ExemptionFindings &Findings);

} // namespace ct

#endif
