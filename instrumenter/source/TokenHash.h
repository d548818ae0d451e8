// Tells whether a function is the same in two builds, wherever and however it is written.
#ifndef CT_INSTRUMENTER_SOURCE_TOKENHASH_H
#define CT_INSTRUMENTER_SOURCE_TOKENHASH_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace ct {

/// Of the tokens and pragmas in a piece of preprocessed text; never 0. The name of a source file,
/// and a number beside it, go into the low half only: see withoutPlaces().
uint64_t hashTokens(llvm::StringRef Preprocessed);

/// Of a lambda, or a local class's member, which is the same only in the same function.
uint64_t hashOfNested(uint64_t OfOutermost, uint32_t Ordinal);

} // namespace ct

#endif
