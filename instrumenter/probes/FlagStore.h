// The cheapest instruction that sets a flag, for the targets where C does not get it.
//
// A volatile char store needs its value in a register and may alias all the user's data. On a
// load-store machine the probe stores its own base register instead: the base is odd, so its low
// byte is never zero.
//     ldr r3, =flags+1;  strb r3, [r3, #4];  ...  strb r3, [r3, #5]
#ifndef CT_INSTRUMENTER_PROBES_FLAGSTORE_H
#define CT_INSTRUMENTER_PROBES_FLAGSTORE_H

#include "instrumenter/probes/Layout.h"
#include "llvm/Support/Error.h"

namespace ct {

/// An asm statement that sets `Bytes[Index]`, or nothing if plain C serves as well.
/// `Bytes` is at an even address; `First` is the index of the same function's first flag.
std::string flagInstruction(const CompilerFacts &Compiler, llvm::StringRef Bytes, unsigned Index,
                            unsigned First);

/// Lowers the first slot of a function's flags to a neighbour's base, where that costs it no
/// further base. If one is inlined into the other, a single register then serves both.
void shareBases(CounterLayout &Layout, const CompilerFacts &Compiler);

/// Fails unless the target can have a bit-band alias.
llvm::Error checkBitBand(const CompilerFacts &Compiler);

/// The address, as a C integer, at which a store sets bit `Index` of `Bytes`.
std::string bitBandAlias(llvm::StringRef Bytes, llvm::StringRef Index);

/// As flagInstruction, for a bit that is set through its alias.
std::string bitBandInstruction(llvm::StringRef Bytes, unsigned Index, unsigned First);

} // namespace ct

#endif
