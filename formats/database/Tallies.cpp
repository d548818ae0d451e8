#include "formats/database/Tallies.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <utility>

using namespace llvm;
using namespace llvm::support;

namespace ct {

/// The offset of the tally's storage, if it has any and all of it lies within `Size` bytes.
static std::optional<size_t> offsetWithin(const Tally &T, size_t Size) {
  size_t Offset = T.Kind == Tally::Bit ? T.Slot / 8 : T.Slot;
  size_t Width = T.Kind == Tally::Count64 ? 8 : T.Kind == Tally::Count32 ? 4 : 1;
  bool Stored = T.Kind != Tally::Sum && T.Kind != Tally::Tag && T.Kind != Tally::Omitted;
  if (!Stored || Offset + Width > Size)
    return std::nullopt;
  return Offset;
}

void addProbeValues(const UnitRecord &Unit, ArrayRef<uint8_t> Counters, bool BigEndian,
                    MutableArrayRef<uint64_t> Values) {
  endianness Order = BigEndian ? endianness::big : endianness::little;
  for (size_t Id = 0; Id < Unit.Tallies.size(); ++Id) {
    const Tally &T = Unit.Tallies[Id];
    std::optional<size_t> Offset = offsetWithin(T, Counters.size());
    if (!Offset)
      continue;
    const uint8_t *At = &Counters[*Offset];
    if (T.Kind == Tally::Count64)
      Values[Id] = SaturatingAdd(Values[Id], endian::read64(At, Order));
    else if (T.Kind == Tally::Count32)
      Values[Id] = SaturatingAdd(Values[Id], uint64_t(endian::read32(At, Order)));
    else if (T.Kind == Tally::Bit ? *At >> T.Slot % 8 & 1 : *At)
      Values[Id] = 1;
  }
}

void computeSums(const UnitRecord &Unit, MutableArrayRef<uint64_t> Values) {
  for (size_t Id = 0; Id < Unit.Tallies.size(); ++Id) {
    if (Unit.Tallies[Id].Kind != Tally::Sum)
      continue;
    Values[Id] = 0;
    for (TallyId Term : Unit.Tallies[Id].Terms)
      Values[Id] = SaturatingAdd(Values[Id], Values[Term]);
  }
}

std::vector<uint8_t> takeCounters(const UnitRecord &Unit, MutableArrayRef<uint64_t> Values) {
  std::vector<uint8_t> Counters;
  for (size_t Id = 0; Id < Unit.Tallies.size(); ++Id) {
    const Tally &T = Unit.Tallies[Id];
    std::optional<size_t> Offset = offsetWithin(T, Unit.CounterBytes);
    if (!Offset || !Values[Id])
      continue;
    Counters.resize(Unit.CounterBytes);
    uint8_t *At = &Counters[*Offset];
    uint64_t Value = std::exchange(Values[Id], 0);
    if (T.Kind == Tally::Count64) {
      endian::write64le(At, Value);
    } else if (T.Kind == Tally::Count32) {
      uint32_t Part = std::min<uint64_t>(Value, UINT32_MAX);
      endian::write32le(At, Part);
      Values[Id] = Value - Part;
    } else {
      *At |= T.Kind == Tally::Bit ? 1 << T.Slot % 8 : 1;
    }
  }
  return Counters;
}

} // namespace ct
