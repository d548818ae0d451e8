// Asks Git what has changed.
#ifndef CT_ANALYZER_COVERAGE_GIT_H
#define CT_ANALYZER_COVERAGE_GIT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

struct GitChanges {
  std::string Diff;                   ///< With absolute paths.
  std::vector<std::string> Untracked; ///< Absolute. No diff shows these.
};

/// From where `Revision` and HEAD parted, to the files of the current folder's repository as they
/// are now.
llvm::Expected<GitChanges> changesSince(llvm::StringRef Revision);

} // namespace ct

#endif
