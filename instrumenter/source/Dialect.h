// Helps Clang read what another compiler preprocessed. Nothing here changes what is written out.
#ifndef CT_INSTRUMENTER_SOURCE_DIALECT_H
#define CT_INSTRUMENTER_SOURCE_DIALECT_H

#include "instrumenter/toolchain/CompilerFacts.h"
#include "llvm/ADT/StringRef.h"

namespace ct {

struct ReadableText {
  /// Has the length of the original, with each token at its offset. Of the directives only
  /// pragmas and `#embed` are left, and Clang sees one file, which is a system header.
  std::string Text;
  /// For Clang to read first, as an included file.
  std::string Preamble;
  /// The files that `#embed` directives in Text name, by path.
  std::map<std::string, std::string> Embedded;
  /// The true names of the functions that Text calls something else, by their names there.
  std::map<std::string, std::string> TrueNames;
  /// All that the Clang driver needs but the input and the preamble: target, language, dialect.
  std::vector<std::string> Flags;
  unsigned PointerBytes = 0; ///< If not 0, in place of the target's.
};

ReadableText makeReadable(llvm::StringRef Preprocessed, const CompilerFacts &Compiler);

} // namespace ct

#endif
