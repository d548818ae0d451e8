// A site database to try builds in, which leaves the user's as it is.
#ifndef CT_FORMATS_DATABASE_DATABASECOPY_H
#define CT_FORMATS_DATABASE_DATABASECOPY_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

struct DatabaseCopy {
  std::string Folder, Root; ///< Absolute.

  llvm::Error fillFrom(llvm::StringRef Original) const;

  /// The record of the latest build of `Source` into `Output`, if it left one.
  llvm::Expected<std::optional<UnitRecord>> unitOf(llvm::StringRef Source,
                                                   llvm::StringRef Output) const;
};

} // namespace ct

#endif
