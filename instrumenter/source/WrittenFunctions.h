// Finds function definitions by their tokens alone, for text in which Clang has lost its place.
#ifndef CT_INSTRUMENTER_SOURCE_WRITTENFUNCTIONS_H
#define CT_INSTRUMENTER_SOURCE_WRITTENFUNCTIONS_H

#include "instrumenter/source/Tokens.h"

namespace ct {

struct WrittenFunction {
  std::string Name; ///< With the namespaces and classes around it.
  /// The offsets of its first token, its name, its opening brace and its last brace.
  unsigned Begin, NameAt, BodyBegin, BodyEnd;
};

/// Those that stand outside other functions and can run, in their order.
std::vector<WrittenFunction> findWrittenFunctions(llvm::ArrayRef<TextToken> Tokens);

} // namespace ct

#endif
