// Gives each probe its place among the unit's counters or tags.
#ifndef CT_INSTRUMENTER_PROBES_LAYOUT_H
#define CT_INSTRUMENTER_PROBES_LAYOUT_H

#include "instrumenter/plan/UnitPlan.h"

namespace ct {

/// An array of counters of one kind.
struct CounterArray {
  enum Contents : uint8_t { Counts, Flags, Bits, Totals };
  Contents Holds = Counts;
  uint32_t Offset = 0, Size = 0; ///< In bytes, among the unit's counters.
};

/// Rows of totals come first, then counts, then flags, then bits.
struct CounterLayout {
  struct Share {
    uint32_t Array = 0;
    uint32_t FirstSlot = UINT32_MAX;      ///< The Tally::Slot of its first probe.
    uint32_t RowArray = 0, RowOffset = 0; ///< Of its totals, if it has any.
  };

  unsigned CountWidth = 0;
  /// Whether each array is a variable of its own, as in Pieces.h. If not, they are one struct.
  bool InPieces = false;
  std::vector<CounterArray> Arrays;
  std::vector<Share> Functions;
};

/// Fills in the probes' tallies, leaving out those that `Request` does not want in this build,
/// and stamps the record.
CounterLayout layOutCounters(UnitPlan &Plan, const UnitRequest &Request);

} // namespace ct

#endif
