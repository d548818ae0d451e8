// Which source files a report is about.
#ifndef CT_ANALYZER_INPUT_FILECHOICE_H
#define CT_ANALYZER_INPUT_FILECHOICE_H

#include "formats/support/Files.h"
#include "formats/support/PathPattern.h"

namespace ct {

struct FileChoice {
  /// `Path` is from the root.
  bool takes(llvm::StringRef Path) const {
    if (Include.empty() && Exclude.empty())
      return true;
    const std::string Whole = absolutePath(Path, Root);
    return (Include.empty() || matchesAny(Include, {Whole})) && !matchesAny(Exclude, {Whole});
  }

  std::string Root;
  std::vector<PathPattern> Include, Exclude;
};

} // namespace ct

#endif
