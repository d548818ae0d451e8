// Links firmware, and adds what the result shows that it needs.
//
//   the user's link -> if our symbols are missing: again, with the runtime and the ports
//                   -> if it can dump itself: again, with a copy of the descriptors in flash
//
// So a program with coverage alone, or with a runtime of its own, is linked once and as it was.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_BOARDLINK_H
#define CT_INSTRUMENTER_DRIVER_BOARD_BOARDLINK_H

#include "instrumenter/driver/Setup.h"
#include "instrumenter/driver/board/LinkLine.h"

namespace ct {

/// Returns the link's exit status. `Driver` is the same command, unless a linker is run directly.
llvm::Expected<int> linkForBoard(const Setup &With, const LinkLine &Link,
                                 const CompilerCommand *Driver);

} // namespace ct

#endif
