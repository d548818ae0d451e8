// Reading and writing whole files, and working with their paths.
#ifndef CT_FORMATS_SUPPORT_FILES_H
#define CT_FORMATS_SUPPORT_FILES_H

#include "formats/support/Diagnostic.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Writes all of `Content` or nothing, and makes the folder if need be. A file that already holds
/// it keeps its time, so that builds see no change.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Content);

/// Absolute and without "." or "..". A relative `Path` starts from `Base`, or the current folder.
std::string absolutePath(const llvm::Twine &Path, llvm::StringRef Base = "");

/// The same, and with no link in it as far as it exists.
std::string realPath(const llvm::Twine &Path, llvm::StringRef Base = "");

/// The way from the folder `Base` to `Path`. Both are absolute.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Base);

/// Whether `Path` is `Folder` or lies in it. Both are absolute.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);

/// The files at any depth of `Folder`, sorted; none if it cannot be read.
std::vector<std::string> filesUnder(llvm::StringRef Folder);

/// Of C or C++, by the end of the name.
bool isSourceName(llvm::StringRef Path);
bool isHeaderName(llvm::StringRef Path);

/// Sixteen hex digits.
std::string hexName(uint64_t Hash);

} // namespace ct

#endif
