// What the traits and builtins mean that a Clang may lack.
#ifndef CT_INSTRUMENTER_SOURCE_DIALECT_KNOWNBUILTINS_H
#define CT_INSTRUMENTER_SOURCE_DIALECT_KNOWNBUILTINS_H

#include "llvm/ADT/StringRef.h"

namespace ct {

/// Each has the builtin's true type. It has its true value too, or else is not a constant.
struct KnownBuiltin {
  llvm::StringLiteral Names; ///< With a blank between two.
  /// A macro or a prototype, in which `@` stands for the name.
  llvm::StringLiteral Definition;
  llvm::StringLiteral Needs = ""; ///< What the definition uses.
};

/// Null if `Name` is not known here.
const KnownBuiltin *findKnownBuiltin(llvm::StringRef Name);

/// Declares `__builtin_ct_opaque`, which takes any operands and is not a constant.
inline constexpr llvm::StringLiteral OpaqueFunction = R"(
#if defined __cplusplus || __STDC_VERSION__ > 201710
#define __ct_any ...
#else
#define __ct_any
#endif
char *__builtin_ct_opaque(__ct_any);)";

} // namespace ct

#endif
