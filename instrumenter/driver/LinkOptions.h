// Keeps the options of a link, for the provenance of reports.
#ifndef CT_INSTRUMENTER_DRIVER_LINKOPTIONS_H
#define CT_INSTRUMENTER_DRIVER_LINKOPTIONS_H

#include "instrumenter/driver/Setup.h"
#include "instrumenter/driver/board/LinkLine.h"
#include "instrumenter/toolchain/CompilerCommand.h"

namespace ct {

// Call these once the link has succeeded. The program is whole, so a failure is only a warning.

void keepLinkOptions(const Setup &With, const CompilerCommand &Driver, bool IsCxx);
void keepLinkOptions(const Setup &With, const LinkLine &OfLinker);

} // namespace ct

#endif
