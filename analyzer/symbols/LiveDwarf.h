// GNU ld leaves the debug information of the functions that --gc-sections drops, at address 0.
// Where real code starts there too, as in many microcontrollers, LLVM's lookup can land in a
// dropped function. This one passes over them.
#ifndef CT_ANALYZER_SYMBOLS_LIVEDWARF_H
#define CT_ANALYZER_SYMBOLS_LIVEDWARF_H

#include "llvm/DebugInfo/DWARF/DWARFContext.h"

namespace ct {

/// The end of the addresses that dropped functions seem to cover.
uint64_t endOfDroppedCode(llvm::DWARFContext &Dwarf);

/// Innermost first; none if no function that is still there has debug information for `Address`.
llvm::DIInliningInfo liveFramesAt(llvm::DWARFContext &Dwarf, uint64_t Address);

} // namespace ct

#endif
