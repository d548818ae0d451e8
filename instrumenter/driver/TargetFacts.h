// What a compiler's predefined macros say about it and its target.
#ifndef CT_INSTRUMENTER_DRIVER_TARGETFACTS_H
#define CT_INSTRUMENTER_DRIVER_TARGETFACTS_H

#include "instrumenter/Instrument.h"
#include "llvm/ADT/ArrayRef.h"

namespace ct {

/// `Definitions` is what `-dM -E` printed under `Flags`, the user's options of dialect and target.
/// The triple is left empty if the processor is not one that is known here.
CompilerFacts deduceFacts(llvm::StringRef Definitions, llvm::ArrayRef<std::string> Flags,
                          bool IsCxx);

} // namespace ct

#endif
