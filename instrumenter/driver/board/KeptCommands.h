// Notes a board's compiles and links in the database, for `ct-report plan` to repeat.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_KEPTCOMMANDS_H
#define CT_INSTRUMENTER_DRIVER_BOARD_KEPTCOMMANDS_H

#include "instrumenter/driver/UnitSteps.h"
#include "instrumenter/driver/board/LinkLine.h"

namespace ct {

/// After `Object` has been made. `Output` is what the user's command makes of the source.
llvm::Error noteCompile(const UnitSteps &Steps, llvm::StringRef Object, llvm::StringRef Output);

/// A link needs no database that can be written, so this never fails.
void noteLink(const Setup &With, const LinkLine &Link);

} // namespace ct

#endif
