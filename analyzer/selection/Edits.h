// What a diff does to the text that was built, whichever of its sides that is.
#ifndef CT_ANALYZER_SELECTION_EDITS_H
#define CT_ANALYZER_SELECTION_EDITS_H

#include "analyzer/coverage/CoverageCollector.h"
#include "analyzer/coverage/Git.h"
#include "analyzer/gaps/Gap.h"
#include "formats/support/PathPattern.h"

namespace ct {

struct FileEdit {
  std::string Path; ///< From the root.
  uint64_t Hash = 0;
  std::string Built, Other; ///< The text with that hash, and the diff's other side.
  std::string Obstacle;     ///< Why there are no such texts, or empty.
};

/// Also finds the files that have changed in ways that the diff does not show: those of `Plans`,
/// and the headers of the builds with the stamps `Captured`. Adds to `Gaps` the files that it
/// passes over.
llvm::Expected<std::vector<FileEdit>>
readEdits(const GitChanges &Changes, llvm::StringRef DiffPath, const Project &Sites,
          llvm::ArrayRef<PlanTallies> Plans, const std::set<uint64_t> &Captured,
          llvm::ArrayRef<PathPattern> Ignored, std::vector<Gap> &Gaps);

} // namespace ct

#endif
