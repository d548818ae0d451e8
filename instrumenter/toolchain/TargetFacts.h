// What a compiler's predefined macros say about its target and its dialect.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_TARGETFACTS_H
#define CT_INSTRUMENTER_TOOLCHAIN_TARGETFACTS_H

#include "instrumenter/toolchain/CompilerFacts.h"
#include "instrumenter/toolchain/PredefinedMacros.h"
#include "llvm/ADT/ArrayRef.h"

namespace ct {

/// `Defined` holds under `Flags`, the user's options of dialect and target. The abilities are left
/// empty, and so is the triple if the processor is not one that is known here.
CompilerFacts deduceFacts(const PredefinedMacros &Defined, llvm::ArrayRef<std::string> Flags,
                          bool IsCxx);

} // namespace ct

#endif
