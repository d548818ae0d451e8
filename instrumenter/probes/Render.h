// Applies a plan's edits to the unit's text.
#ifndef CT_INSTRUMENTER_PROBES_RENDER_H
#define CT_INSTRUMENTER_PROBES_RENDER_H

#include "instrumenter/probes/ProbeText.h"

namespace ct {

/// Every token of the original stays on its line, so messages and debug information still fit.
std::string renderUnit(const Rendering &R);

} // namespace ct

#endif
