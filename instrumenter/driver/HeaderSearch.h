// The files that a unit's preprocessing read, and those that it would have read had they existed.
#ifndef CT_INSTRUMENTER_DRIVER_HEADERSEARCH_H
#define CT_INSTRUMENTER_DRIVER_HEADERSEARCH_H

#include "instrumenter/toolchain/CompilerCommand.h"

namespace ct {

struct HeaderSearch {
  Words Read;    ///< Absolute.
  Words Folders; ///< Absolute.
  Words Names;   ///< That may have been looked for in each of Folders.
  Words Beside;  ///< Absolute paths that may have been looked for beside a file that was read.
};

/// `Text` is what `Source` became. `CompilerFolders` are those that the compiler searches by
/// itself.
HeaderSearch describeSearch(llvm::StringRef Text, const std::string &Source,
                            const CompilerCommand &Command, const Words &CompilerFolders);

} // namespace ct

#endif
