// The gaps that the site database tells of.
#ifndef CT_ANALYZER_GAPS_BUILDGAPS_H
#define CT_ANALYZER_GAPS_BUILDGAPS_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/input/FileChoice.h"
#include "analyzer/input/Project.h"

namespace ct {

/// The figures that a function's probes and events would have gone into.
constexpr Figures OfUnprobedFunction = figure::Coverage | figure::Memory | figure::Profile;

Gap gapOf(const Skip &Skipped, llvm::StringRef Path);

/// Sources without probes, and what the settings leave out. `Units` are those of the report.
std::vector<Gap> gapsOfSources(llvm::ArrayRef<const UnitRecord *> Units);

/// Units that are not among `Units`, as they were built from other text than there is now.
std::vector<Gap> gapsOfStaleUnits(const Project &Sites, llvm::ArrayRef<const UnitRecord *> Units,
                                  llvm::function_ref<bool(const std::string &Path)> IsWanted);

/// The code that sends no events, or not all of them.
std::vector<Gap> gapsOfEventSites(llvm::ArrayRef<const UnitRecord *> Units);

/// Puts one gap in the place of all those of each file that is not chosen.
void excludeFiles(std::vector<Gap> &Gaps, const FileChoice &Files);
Gap gapOfUnchosen(llvm::StringRef Path, Figures Affects);

} // namespace ct

#endif
