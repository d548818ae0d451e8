// Turns repeated dumps of the same counters into what each one adds.
#ifndef CT_FORMATS_CAPTURE_COUNTERLEDGER_H
#define CT_FORMATS_CAPTURE_COUNTERLEDGER_H

#include "formats/capture/Frame.h"
#include "formats/capture/FunctionTotals.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <vector>

namespace ct {

struct CounterPiece {
  uint32_t Offset = 0;
  llvm::StringRef Bytes;
};

/// Flags, bits and counts all only grow, and none straddles a word. So subtracting whole words in
/// the target's byte order gives each its own difference, whichever of them the word holds.
///
/// A difference is a dump's own only if no dump lies between the two that may have held the word.
class CounterLedger {
public:
  /// The bytes are valid until the next call.
  struct Gain {
    llvm::ArrayRef<uint8_t> Own;     ///< Since the dump before, or a reset after that.
    llvm::ArrayRef<uint8_t> Unowned; ///< Since some earlier dump; empty if there is none.
    bool MayLackOwn = false;         ///< Some of what ran may not be in Own.
    bool WentDown = false;           ///< Seen for the first time in this dump.
    std::vector<FunctionTotals> Totals;
  };

  /// The counters that follow are of another dump. `WasReset` since the one before.
  void beginDump(bool WasReset);
  /// The dump in hand lacks frames.
  void loseFrames() { IsFlawed = true; }
  /// What follows may be any number of dumps on, or of another run.
  void loseTrack();

  /// `All` lie within the unit, split no count and do not overlap. The unit starts with
  /// `Rows` of totals, which are subtracted field by field and belong to no test.
  Gain add(const ct_unit_frame &Unit, llvm::ArrayRef<CounterPiece> All, WireFormat Format,
           llvm::function_ref<bool(uint32_t Offset)> MayHoldCount, size_t Rows = 0);
  /// Whether the unit has been reset since `Unit` was written.
  bool isOutdated(const ct_unit_frame &Unit) const;

private:
  /// Counts the dumps as they are read, and each stretch of missing ones as one.
  using Turn = uint64_t;

  struct Account {
    uint32_t Resets = 0;
    /// A word went down, so the dumps may be of different runs, and a difference would mean
    /// nothing. Only words that were zero so far are delivered.
    bool Doubtful = false;
    Turn LastRead = 0, ResetAfter = 0;
    llvm::DenseMap<uint32_t, Turn> PieceRead; ///< By offset.
    llvm::DenseMap<uint32_t, uint64_t> Words; ///< By offset; only those that are not zero.
    std::vector<FunctionTotals> Rows;
  };
  using Key = std::array<uint32_t, 3>;
  static Key keyOf(const ct_unit_frame &Unit) {
    return {Unit.stamp_low, Unit.stamp_high, Unit.instance};
  }

  Account &accountOf(const ct_unit_frame &Unit);
  static std::vector<FunctionTotals> addRows(Account &Known, llvm::ArrayRef<CounterPiece> Pieces,
                                             WireFormat Format, size_t Rows);
  void clearGain(size_t Size);

  std::map<Key, Account> Accounts;
  Turn Now = 0;
  Turn LastFlawed = 0; ///< Before Now.
  bool IsFlawed = false, WasReset = false;
  std::vector<uint8_t> Own, Unowned;
  std::vector<CounterPiece> Written; ///< The parts of those two that may not be zero.
};

} // namespace ct

#endif
