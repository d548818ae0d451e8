// ct-cc: does what a compiler's command asks, with its sources instrumented.
#ifndef CT_INSTRUMENTER_DRIVER_COMPILERWRAPPER_H
#define CT_INSTRUMENTER_DRIVER_COMPILERWRAPPER_H

#include "instrumenter/driver/Options.h"

namespace ct {

/// Returns the compiler's exit status.
llvm::Expected<int> runInstrumented(const Options &Given, const Words &CommandLine);

} // namespace ct

#endif
