// Has Clang read a unit's text.
#ifndef CT_INSTRUMENTER_PARSE_PARSE_H
#define CT_INSTRUMENTER_PARSE_PARSE_H

#include "instrumenter/source/Dialect.h"
#include "instrumenter/source/SourceMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace ct {

struct ParsedUnit {
  clang::ASTContext &Context;
  llvm::StringRef Text;
  std::map<unsigned, std::string> Errors; ///< By offset.
  bool IsUnderstood; ///< There was no error, in the text or in what it made of the preamble.
  /// The functions, classes and variables that were made from the user's templates.
  std::vector<const clang::Decl *> Instantiations;
  std::vector<const clang::Decl *> AllInstantiations; ///< Of functions and variables.
};

/// Calls `Use` while the AST lives. Errors from `UnitEnd` on are in text of our own, and do not
/// count. Fails with LeftAlone if Clang gave up before the end. The bodies in system headers that
/// may call one of `Sought` are read too.
llvm::Error parseUnit(const ReadableText &Unit, unsigned UnitEnd, SourceMap &Map,
                      llvm::function_ref<llvm::Error(const ParsedUnit &)> Use,
                      llvm::ArrayRef<std::string> Sought = {});

} // namespace ct

#endif
