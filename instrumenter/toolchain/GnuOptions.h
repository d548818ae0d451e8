// Reads options in the style of GCC. Clang's driver table says how many words each one takes, and
// which are other spellings of the same.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_GNUOPTIONS_H
#define CT_INSTRUMENTER_TOOLCHAIN_GNUOPTIONS_H

#include "instrumenter/toolchain/CompilerCommand.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ct {

/// How many of these words the first one takes up, where a compiler differs from Clang; else 0.
using OwnArity = llvm::function_ref<size_t(llvm::ArrayRef<const char *>)>;

/// Fills in the arguments, the goal and the output of `Command`.
void readGnuOptions(llvm::ArrayRef<const char *> Given, OwnArity Own, CompilerCommand &Command);

/// Gives each option that -Wp or -Xpreprocessor hands on an argument and a role of its own.
void splitPreprocessorOptions(CompilerCommand &Command);

/// Whether `Name` is among `Names`, which stand between spaces. One that ends in '*' is a prefix.
bool isOneOf(llvm::StringRef Name, llvm::StringRef Names);

} // namespace ct

#endif
