// The descriptors of a linked program again, as data that any linker script puts into flash.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_DESCRIPTORCOPY_H
#define CT_INSTRUMENTER_DRIVER_BOARD_DESCRIPTORCOPY_H

#include "formats/image/Descriptors.h"

namespace ct {

/// A C file. It gives the counters by their addresses, so that it keeps none alive and neighbours
/// share a descriptor. `InScriptsSection` is for a linker script that sets the bounds itself.
std::string descriptorCopyText(const Descriptors &Linked, bool InScriptsSection);

} // namespace ct

#endif
