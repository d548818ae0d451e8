// Tells the project's files from system headers, and each file from the names that lead to it.
#ifndef CT_INSTRUMENTER_SOURCE_PROJECTFILES_H
#define CT_INSTRUMENTER_SOURCE_PROJECTFILES_H

#include "formats/support/PathPattern.h"
#include <functional>

namespace ct {

/// Paths are absolute, and all but Directory are free of links.
struct ProjectFiles {
  std::string Directory; ///< Where the compiler ran, for relative paths in line markers.
  std::string Root;
  std::vector<std::string> CompilerFolders; ///< That it searches for headers by itself.
  std::vector<std::string> SystemFolders;   ///< That the user named with -isystem and its kin.
  /// Whether the settings ask for this file by name, system header or not.
  std::function<bool(const FileNames &)> IsAskedFor = [](const FileNames &) { return false; };
  std::string Charset; ///< Of the sources, if the compiler was told one.
};

} // namespace ct

#endif
