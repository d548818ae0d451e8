// Has Clang read a unit's text.
#ifndef CT_INSTRUMENTER_PARSE_PARSE_H
#define CT_INSTRUMENTER_PARSE_PARSE_H

#include "instrumenter/source/Dialect.h"
#include "instrumenter/source/SourceMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace ct {

struct ParsedUnit {
  clang::ASTContext &Context;
  llvm::StringRef Text;
  std::map<unsigned, std::string> Errors; ///< By offset.
  /// The functions, classes and variables that were made from the user's templates.
  std::vector<const clang::Decl *> Instantiations;
};

/// Calls `Use` while the AST lives. Fails only if Clang gave up before the end of the text.
llvm::Error parseUnit(const ReadableText &Unit, SourceMap &Map,
                      llvm::function_ref<llvm::Error(const ParsedUnit &)> Use);

} // namespace ct

#endif
