// Options without absolute paths, so that they read the same wherever a project is built.
#ifndef CT_FORMATS_SUPPORT_PORTABLETEXT_H
#define CT_FORMATS_SUPPORT_PORTABLETEXT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ct {

/// Absolute, and free of links.
struct KnownFolders {
  std::string Root;
  std::string Build; ///< Empty unless the build has a folder of its own.
};

/// Makes each absolute path in one word of a command start with <root> or <build>. Of any other
/// only the last name is left: "-I/opt/sdk/include" becomes "-I<elsewhere>/include".
std::string withoutAbsolutePaths(llvm::StringRef Word, const KnownFolders &Folders);

/// From the root if it is within it, and else the file's name alone.
std::string portableName(llvm::StringRef Path, llvm::StringRef Root);

} // namespace ct

#endif
