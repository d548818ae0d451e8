// A bare-metal unit's counters as pieces that the linker keeps or drops one by one.
//
// Each piece shares an ELF group with its descriptor, so --gc-sections takes both or neither. The
// descriptors' section is not allocated: it stays in the ELF file, unless a linker script puts it
// into flash. C can say none of this, so it is assembly, with names that outlast LTO.
#ifndef CT_INSTRUMENTER_PROBES_PIECES_H
#define CT_INSTRUMENTER_PROBES_PIECES_H

#include "instrumenter/probes/ProbeText.h"

namespace ct {

/// The name in C of CounterLayout::Arrays[Index].
std::string pieceVariable(uint32_t Index);

std::string pieceDefinitions(const Rendering &R);

} // namespace ct

#endif
