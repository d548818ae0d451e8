// Which functions a build with --part gives probes.
#ifndef CT_INSTRUMENTER_PROBES_PARTS_H
#define CT_INSTRUMENTER_PROBES_PARTS_H

#include "instrumenter/plan/UnitRequest.h"

namespace ct {

/// True for exactly one K of the N, and for the same one in every unit that has the function.
bool isInPart(const Function &F, const UnitRecord &Unit, const UnitRequest &Request);

} // namespace ct

#endif
