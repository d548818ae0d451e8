// Reads what `git diff` and `diff -u` write.
#ifndef CT_ANALYZER_COVERAGE_UNIFIEDDIFF_H
#define CT_ANALYZER_COVERAGE_UNIFIEDDIFF_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

struct AddedLine {
  uint32_t Line = 0; ///< In the new file.
  uint32_t LineInDiff = 0;
  std::string Text;
};

struct HunkSide {
  uint32_t LinesBefore = 0;
  std::vector<std::string> Lines;
};

struct Hunk {
  HunkSide Old, New;
};

struct FileDiff {
  std::string Path; ///< Of the new file, with any prefix.
  std::vector<AddedLine> Added;
  bool IsBinary = false; ///< The diff says only that it has changed.
  std::vector<Hunk> Hunks;
  bool ComesOrGoes = false; ///< It is new, removed or renamed. A removed one has its old path.
};

/// Every file that it names, also one that has only another name or mode.
llvm::Expected<std::vector<FileDiff>> parseWholeDiff(llvm::StringRef Text, llvm::StringRef Path);

/// The files that gain lines. An empty diff is no error, but other text with no diff in it is.
llvm::Expected<std::vector<FileDiff>> parseUnifiedDiff(llvm::StringRef Text, llvm::StringRef Path);

/// As Git counts them: only a line feed ends one, unless there is none.
std::vector<llvm::StringRef> linesOfDiff(llvm::StringRef Text);

} // namespace ct

#endif
