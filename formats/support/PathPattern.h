// Patterns that choose files, as in .gitignore.
#ifndef CT_FORMATS_SUPPORT_PATHPATTERN_H
#define CT_FORMATS_SUPPORT_PATHPATTERN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace ct {

/// A pattern matches a file by either of its names. Both are absolute.
struct FileNames {
  llvm::StringRef Real;
  llvm::StringRef Reached = Real; ///< Through links.
};

/// `*`, `?` and `[a-z]` match within a name, and `**` matches any number of folders. A pattern
/// with a slash before its end starts from its base; another matches at any depth. A pattern that
/// matches a folder matches all that is in it.
class PathPattern {
public:
  PathPattern(llvm::StringRef Pattern, llvm::StringRef Base);
  bool matches(llvm::StringRef AbsolutePath) const;
  /// The same, but one that matches at any depth does so only within its folder.
  bool pointsAt(llvm::StringRef AbsolutePath) const;

private:
  std::string Base;
  std::vector<std::string> Names;
};

bool matchesAny(llvm::ArrayRef<PathPattern> Patterns, const FileNames &File);

/// Whether `Name` is `Pattern`, or fits its wildcards.
bool matchesName(const std::string &Pattern, llvm::StringRef Name);

} // namespace ct

#endif
