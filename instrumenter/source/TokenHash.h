// Tells whether a function or a unit is the same in two builds, wherever and however it is written.
#ifndef CT_INSTRUMENTER_SOURCE_TOKENHASH_H
#define CT_INSTRUMENTER_SOURCE_TOKENHASH_H

#include "instrumenter/source/SourceMap.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <map>

namespace ct {

/// Of the tokens and pragmas in a piece of preprocessed text; never 0. The name of a source file,
/// and a number beside it, go into the low half only: see withoutPlaces().
uint64_t hashTokens(llvm::StringRef Preprocessed);

/// Of a lambda, or a local class's member, which is the same only in the same function.
uint64_t hashOfNested(uint64_t OfOutermost, uint32_t Ordinal);

/// Sets the unit's TokenHash and Declarations. `Functions` has the end of each outermost function
/// by its start.
void hashUnit(llvm::StringRef Preprocessed, const SourceMap &Map,
              const std::map<unsigned, unsigned> &Functions, UnitRecord &Unit);

} // namespace ct

#endif
