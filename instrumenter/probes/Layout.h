// Gives each probe its place among the unit's counters or tags.
#ifndef CT_INSTRUMENTER_PROBES_LAYOUT_H
#define CT_INSTRUMENTER_PROBES_LAYOUT_H

#include "instrumenter/plan/UnitPlan.h"

namespace ct {

/// The counters are one struct: an array of counts, then an array of bytes for flags and bits.
struct CounterLayout {
  unsigned CountWidth = 0;
  unsigned Counts = 0;
  unsigned Bytes = 0;
  /// For each function, the Tally::Slot of its first probe.
  std::vector<uint32_t> FirstSlot;

  unsigned firstByte() const { return Counts * CountWidth; }
};

/// Fills in the probes' tallies, leaving out those that `Request` does not want in this build,
/// and stamps the record.
CounterLayout layOutCounters(UnitPlan &Plan, const UnitRequest &Request);

} // namespace ct

#endif
