// The lines that a unified diff adds or changes.
#ifndef CT_ANALYZER_COVERAGE_CHANGEDLINES_H
#define CT_ANALYZER_COVERAGE_CHANGEDLINES_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/UnifiedDiff.h"

namespace ct {

/// The versions of each file, by absolute path.
using KnownFiles = std::map<std::string, std::map<uint64_t, const SourceFile *>>;
KnownFiles knownFiles(llvm::ArrayRef<PlanTallies> Plans, llvm::StringRef Root);

/// The absolute path of each file of `Diff`.
std::vector<std::string> resolvePaths(llvm::ArrayRef<FileDiff> Diff, llvm::StringRef Root,
                                      const KnownFiles &Known);

struct ChangedLines {
  LinesByFile Lines;
  std::vector<std::string> UnknownFiles; ///< Changed sources and headers that no unit holds.
  LinesByFile WithoutSites;              ///< Of files that have none, as they are now.
};

/// Reads a diff whose new side is the text that was instrumented, and fails if it is not. Its
/// paths may start at the project's root or at a folder above, and may have a prefix such as "b/".
/// All the lines of `NewFiles`, whose paths are absolute, count as added.
llvm::Expected<ChangedLines> readChangedLines(llvm::StringRef Text, llvm::StringRef DiffPath,
                                              const Project &Sites,
                                              llvm::ArrayRef<PlanTallies> Plans,
                                              llvm::ArrayRef<std::string> NewFiles = {});

} // namespace ct

#endif
