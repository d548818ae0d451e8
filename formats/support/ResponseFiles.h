// The @files of a command line.
#ifndef CT_FORMATS_SUPPORT_RESPONSEFILES_H
#define CT_FORMATS_SUPPORT_RESPONSEFILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

/// Replaces each `@file` with its words, as GCC does; one that does not exist stays. Relative paths
/// start from `Directory`, or the current folder.
llvm::Error expandResponseFiles(std::vector<std::string> &Line, llvm::StringRef Directory = "");

} // namespace ct

#endif
