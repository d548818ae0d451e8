// Reads the line markers of preprocessed text.
#ifndef CT_INSTRUMENTER_SOURCE_LINEMARKERS_H
#define CT_INSTRUMENTER_SOURCE_LINEMARKERS_H

#include "instrumenter/source/Tokens.h"
#include <optional>

namespace ct {

/// `# 12 "file.h" 1 3`, or `#line 12 "file.h"`.
struct LineMarker {
  unsigned Offset = 0; ///< Of its '#'.
  unsigned Line = 0;   ///< Of the line after it.
  std::string Path;    ///< Empty if it names none.
  bool Enters = false, Returns = false, System = false;
};

std::optional<LineMarker> parseLineMarker(llvm::ArrayRef<TextToken> Directive);

/// Preprocessed text that comes from one file, with no #include in between.
struct Passage {
  unsigned Begin = 0, End = 0;
  std::string Path;
  /// The file that the compiler was reading. It differs from Path after `#line 1 "other"`.
  std::string Reading;
  unsigned Depth = 0; ///< How many #includes lead to it.
  bool EnteredAsSystem = false;
  /// Compilers mark whatever system text includes as system text too.
  bool IncludedBySystemText = false;
  /// Some of it is marked as system text: by a pragma, or by GCC for a system macro's expansion.
  bool HasSystemText = false;
};

/// Covers [0, Size) without gaps.
std::vector<Passage> findPassages(llvm::ArrayRef<LineMarker> Markers, unsigned Size);

} // namespace ct

#endif
