// SHA-256, in lower-case hex as sha256sum prints it.
#ifndef CT_FORMATS_SUPPORT_SHA256_H
#define CT_FORMATS_SUPPORT_SHA256_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace ct {

std::string sha256Of(llvm::StringRef Bytes);

/// Of no more than its first `Size` bytes, in constant memory. Empty unless it is a regular file
/// that can be read.
std::string sha256OfFile(llvm::StringRef Path, uint64_t Size = UINT64_MAX);

} // namespace ct

#endif
