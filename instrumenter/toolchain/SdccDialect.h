// SDCC's extensions of C, and the functions in them that probes would break.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_SDCCDIALECT_H
#define CT_INSTRUMENTER_TOOLCHAIN_SDCCDIALECT_H

#include "instrumenter/toolchain/CompilerCommand.h"
#include "instrumenter/toolchain/CompilerFacts.h"
#include "instrumenter/toolchain/PredefinedMacros.h"

namespace ct {

/// Adds to what the standard macros have told.
void addSdccDialect(const PredefinedMacros &Defined, const CompilerCommand &Command,
                    CompilerFacts &Facts);

} // namespace ct

#endif
