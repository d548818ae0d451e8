// Writes to a name that the user gave, which may be a link, a pipe or a device.
#ifndef CT_FORMATS_SUPPORT_OUTPUT_H
#define CT_FORMATS_SUPPORT_OUTPUT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace ct {

/// The file at the end of the links from `Path`, which need not exist. Nothing if that is a pipe,
/// a device or a descriptor that is already open, which are written to and never replaced.
std::optional<std::string> replaceableFile(llvm::StringRef Path);

/// Refuses a name that leads to a source, a header, a ct.yaml or a file that may not be written.
llvm::Error checkReplaceable(llvm::StringRef Path);

/// "-" is standard output. A file gets all that `Write` writes, or stays as it was.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

} // namespace ct

#endif
