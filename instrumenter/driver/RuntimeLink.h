// What ct-cc adds to a link.
#ifndef CT_INSTRUMENTER_DRIVER_RUNTIMELINK_H
#define CT_INSTRUMENTER_DRIVER_RUNTIMELINK_H

#include "instrumenter/driver/Process.h"
#include "instrumenter/driver/Setup.h"

namespace ct {

/// The arguments to put last. For Linux they are the runtime, built by the link's own compiler and
/// cached; for any target, the table of units in `Objects` if the settings ask for one.
llvm::Expected<Words> runtimeArguments(const Setup &With, const CompilerCommand &Link,
                                       const Words &Objects, ScratchFolder &Scratch);

} // namespace ct

#endif
