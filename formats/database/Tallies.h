// From the bytes of a unit's counters to the values of its tallies.
#ifndef CT_FORMATS_DATABASE_TALLIES_H
#define CT_FORMATS_DATABASE_TALLIES_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/ArrayRef.h"

namespace ct {

inline bool givesCounts(ProbeKind Kind) {
  return Kind != ProbeKind::Flag && Kind != ProbeKind::Bit;
}

// `Values` has one element for each of the unit's tallies. Builds with one PlanStamp may share it.

/// Adds what each probe left in `Counters`. A flag or bit stays at 1; a count saturates.
void addProbeValues(const UnitRecord &Unit, llvm::ArrayRef<uint8_t> Counters, bool BigEndian,
                    llvm::MutableArrayRef<uint64_t> Values);

/// Sets each sum from its terms.
void computeSums(const UnitRecord &Unit, llvm::MutableArrayRef<uint64_t> Values);

/// The reverse of addProbeValues, in little-endian order. Takes from `Values` what it stores, so
/// a count too large for its counter is left over for the next call. Empty if nothing is left.
std::vector<uint8_t> takeCounters(const UnitRecord &Unit, llvm::MutableArrayRef<uint64_t> Values);

} // namespace ct

#endif
