// Tells whether an ELF file is still the one that a capture was taken with.
#ifndef CT_ANALYZER_SYMBOLS_IMAGEHASH_H
#define CT_ANALYZER_SYMBOLS_IMAGEHASH_H

#include "llvm/Support/Error.h"

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace ct {

/// Of all that the file loads, and where; as text.
std::string imageHash(const llvm::object::ObjectFile &File);

/// Succeeds without a look if there is no `Hash`.
llvm::Error checkImageHash(llvm::StringRef Path, llvm::StringRef Hash);

} // namespace ct

#endif
