// Turns repeated dumps of the same counters into what each one adds.
#ifndef CT_FORMATS_CAPTURE_COUNTERLEDGER_H
#define CT_FORMATS_CAPTURE_COUNTERLEDGER_H

#include "formats/capture/Frame.h"
#include "llvm/ADT/DenseMap.h"
#include <map>
#include <vector>

namespace ct {

struct CounterPiece {
  uint32_t Offset = 0;
  llvm::StringRef Bytes;
};

/// Flags, bits and counts all only grow, and none straddles a word. So subtracting whole words in
/// the target's byte order gives each its own difference, whichever of them the word holds.
class CounterLedger {
public:
  struct Gain {
    llvm::ArrayRef<uint8_t> Bytes; ///< Valid until the next call.
    bool WentDown = false;         ///< Seen for the first time in this dump.
  };

  /// `Pieces` lie within the unit, start on words and do not overlap.
  Gain add(const ct_unit_frame &Unit, llvm::ArrayRef<CounterPiece> Pieces, WireFormat Format);
  /// Whether the unit has been reset since `Unit` was written.
  bool isOutdated(const ct_unit_frame &Unit) const;
  void clear() { Accounts.clear(); }

private:
  struct Account {
    uint32_t Resets = 0;
    /// A word went down, so the dumps may be of different runs, and a difference would mean
    /// nothing. Only words that were zero so far are delivered.
    bool Doubtful = false;
    llvm::DenseMap<uint32_t, uint64_t> Words; ///< By offset; only those that are not zero.
  };
  using Key = std::array<uint32_t, 3>;
  static Key keyOf(const ct_unit_frame &Unit) {
    return {Unit.stamp_low, Unit.stamp_high, Unit.instance};
  }

  std::map<Key, Account> Accounts;
  std::vector<uint8_t> Gained;
  std::vector<CounterPiece> Written; ///< The parts of Gained that may not be zero.
};

} // namespace ct

#endif
