// Helps Clang read what another compiler preprocessed. Nothing here changes what is written out.
#ifndef CT_INSTRUMENTER_SOURCE_DIALECT_H
#define CT_INSTRUMENTER_SOURCE_DIALECT_H

#include "instrumenter/toolchain/CompilerFacts.h"
#include "llvm/ADT/StringRef.h"

namespace ct {

struct ReadableText {
  /// Has the length of the original, with each token at its offset. Of the directives only
  /// pragmas are left, so Clang sees one file without line markers.
  std::string Text;
  /// For Clang to read first, as an included file.
  std::string Preamble;
  /// All that the Clang driver needs but the input and the preamble: target, language, dialect.
  std::vector<std::string> Flags;
};

ReadableText makeReadable(llvm::StringRef Preprocessed, const CompilerFacts &Compiler);

} // namespace ct

#endif
