// The C text of a unit's counters, and of the descriptor that leads to them.
#ifndef CT_INSTRUMENTER_PROBES_COUNTERTEXT_H
#define CT_INSTRUMENTER_PROBES_COUNTERTEXT_H

#include "instrumenter/probes/ProbeText.h"

namespace ct {

struct NamedArray {
  std::string Name;
  uint32_t Start = 0; ///< The offset of its first element among the unit's counters.
};

/// How probes reach CounterLayout::Arrays[Index].
NamedArray arrayNamed(const Rendering &R, uint32_t Index);

std::string counterDefinitions(const Rendering &R);

/// The descriptor's symbol, where a table lists the units.
std::string descriptorName(const UnitRecord &Unit);

} // namespace ct

#endif
