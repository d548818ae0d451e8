// Reading and writing whole files, and saying what is wrong in one.
#ifndef CT_FORMATS_FILES_H
#define CT_FORMATS_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

/// "Path:Line:Column: error: Cause". A Line or Column of 0 is left out.
llvm::Error errorAt(llvm::StringRef Path, unsigned Line, unsigned Column, const llvm::Twine &Cause);
inline llvm::Error errorIn(llvm::StringRef Path, const llvm::Twine &Cause) {
  return errorAt(Path, 0, 0, Cause);
}

/// Prints to standard error, after "Tool: error: " unless the message has its own "error: ".
/// Returns 2, the exit status for bad usage or input.
int reportError(llvm::StringRef Tool, llvm::Error Failure);

llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// A file that people edit, as UTF-8 with no byte order mark and with "\n" at the ends of lines.
/// Refuses one of more than `Limit` bytes.
llvm::Expected<std::string> readTextFile(llvm::StringRef Path, size_t Limit = 16 << 20);

/// Writes all of `Content` or nothing, and makes the folder if need be. A file that already holds
/// it keeps its time, so that builds see no change.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Content);

/// Absolute and without "." or "..". A relative `Path` starts from `Base`, or the current folder.
std::string absolutePath(const llvm::Twine &Path, llvm::StringRef Base = "");

/// The way from the folder `Base` to `Path`. Both are absolute.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Base);

/// Whether `Path` is `Folder` or lies in it. Both are absolute.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);

/// The files at any depth of `Folder`, sorted; none if it cannot be read.
std::vector<std::string> filesUnder(llvm::StringRef Folder);

/// Sixteen hex digits.
std::string hexName(uint64_t Hash);

} // namespace ct

#endif
