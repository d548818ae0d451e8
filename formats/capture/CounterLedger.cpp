#include "formats/capture/CounterLedger.h"
#include "runtime/include/ct_totals.h"
#include "llvm/ADT/BitVector.h"
#include <algorithm>
#include <utility>

using namespace llvm;

namespace ct {
namespace {

/// Calls `Visit(offset, width, value)` for each word.
template <typename Visitor>
void forEachWord(ArrayRef<CounterPiece> Pieces, WireFormat Format, Visitor Visit) {
  size_t Width = Format.wordBytes() == 8 ? 8 : 4;
  for (const CounterPiece &Piece : Pieces)
    for (size_t At = 0; At < Piece.Bytes.size(); At += Width) {
      StringRef Word = Piece.Bytes.substr(At, Width);
      uint64_t Value = 0;
      for (size_t I = 0; I < Word.size(); ++I)
        Value = Value << 8 | uint8_t(Word[Format.isBigEndian() ? I : Word.size() - 1 - I]);
      Visit(uint32_t(Piece.Offset + At), Word.size(), Value);
    }
}

} // namespace

bool CounterLedger::isOutdated(const ct_unit_frame &Unit) const {
  auto Found = Accounts.find(keyOf(Unit));
  return Found != Accounts.end() && Found->second.Resets > Unit.resets;
}

void CounterLedger::beginDump(bool IsAfterReset) {
  if (std::exchange(IsFlawed, false))
    LastFlawed = Now;
  ++Now;
  WasReset = IsAfterReset;
}

void CounterLedger::loseTrack() {
  LastFlawed = ++Now;
  IsFlawed = true;
  WasReset = false;
}

CounterLedger::Account &CounterLedger::accountOf(const ct_unit_frame &Unit) {
  Account &Known = Accounts[keyOf(Unit)];
  // After a gap, the same number of resets may be another run's.
  if (Known.Resets != Unit.resets || (WasReset && Known.LastRead < LastFlawed))
    Known.ResetAfter = std::exchange(Known, Account()).LastRead;
  Known.Resets = Unit.resets;
  Known.LastRead = Now;
  return Known;
}

void CounterLedger::clearGain(size_t Size) {
  for (std::vector<uint8_t> *Bytes : {&Own, &Unowned}) {
    for (const CounterPiece &Piece : Written)
      std::fill_n(Bytes->begin() + Piece.Offset, Piece.Bytes.size(), 0);
    Bytes->resize(std::max(Bytes->size(), Size));
  }
}

/// A row may lie in several pieces, and counts only if all of it is there.
std::vector<FunctionTotals> CounterLedger::addRows(Account &Known, ArrayRef<CounterPiece> Pieces,
                                                   WireFormat Format, size_t Rows) {
  std::vector<uint8_t> Bytes(Rows * CT_TOTALS_ROW_BYTES);
  BitVector IsThere(Bytes.size());
  for (const CounterPiece &Piece : Pieces)
    if (Piece.Offset < Bytes.size()) {
      const StringRef Part = Piece.Bytes.take_front(Bytes.size() - Piece.Offset);
      copy(Part, Bytes.begin() + Piece.Offset);
      IsThere.set(Piece.Offset, Piece.Offset + Part.size());
    }
  std::vector<FunctionTotals> Gained(Rows);
  Known.Rows.resize(Rows);
  for (size_t Row = 0, At = 0; Row < Rows; ++Row, At += CT_TOTALS_ROW_BYTES) {
    if (IsThere.find_first_unset_in(At, At + CT_TOTALS_ROW_BYTES) >= 0)
      continue;
    const auto Read = FunctionTotals::decode(ArrayRef(Bytes).slice(At, CT_TOTALS_ROW_BYTES),
                                             Format.isBigEndian());
    FunctionTotals &Before = Known.Rows[Row];
    Known.Doubtful |= Read.Calls < Before.Calls;
    if (!Known.Doubtful || !Before.Calls)
      Gained[Row] = Read.since(std::exchange(Before, Read));
  }
  return Gained;
}

CounterLedger::Gain CounterLedger::add(const ct_unit_frame &Unit, ArrayRef<CounterPiece> All,
                                       WireFormat Format, function_ref<bool(uint32_t)> MayHoldCount,
                                       size_t Rows) {
  clearGain(Unit.size);
  Rows = std::min<size_t>(Rows, Unit.size / CT_TOTALS_ROW_BYTES);
  Written.clear();
  for (const CounterPiece &Piece : All)
    if (const uint32_t Start = std::max<uint32_t>(Piece.Offset, Rows * CT_TOTALS_ROW_BYTES);
        Start < Piece.Offset + Piece.Bytes.size())
      Written.push_back({Start, Piece.Bytes.drop_front(Start - Piece.Offset)});
  const ArrayRef<CounterPiece> Pieces = Written;
  Account &Known = accountOf(Unit);
  bool WasDoubtful = Known.Doubtful, HasUnowned = false, MayLackOwn = false;
  std::vector<FunctionTotals> Totals = addRows(Known, All, Format, Rows);
  if (!Known.Words.empty())
    forEachWord(Pieces, Format, [&](uint32_t Offset, size_t, uint64_t Value) {
      uint64_t Before = Known.Words.lookup(Offset);
      Known.Doubtful |= Value < Before || (Before & ~Value && !MayHoldCount(Offset));
    });

  for (const CounterPiece &Piece : Pieces) {
    Turn Since = std::max(std::exchange(Known.PieceRead[Piece.Offset], Now), Known.ResetAfter);
    bool IsOwn = !Known.Doubtful && (WasReset || Since >= LastFlawed);
    std::vector<uint8_t> &Gained = IsOwn ? Own : Unowned;
    forEachWord(Piece, Format, [&](uint32_t Offset, size_t Width, uint64_t Value) {
      if (!Value)
        return;
      MayLackOwn |= !IsOwn;
      uint64_t &Before = Known.Words[Offset];
      if (Known.Doubtful && Before)
        return;
      uint64_t Difference = Value - std::exchange(Before, Value);
      HasUnowned |= Difference && !IsOwn;
      for (size_t I = 0; I < Width; ++I, Difference >>= 8)
        Gained[Offset + (Format.isBigEndian() ? Width - 1 - I : I)] = uint8_t(Difference);
    });
  }
  return {ArrayRef(Own).take_front(Unit.size),
          ArrayRef(Unowned).take_front(HasUnowned ? Unit.size : 0), MayLackOwn,
          Known.Doubtful && !WasDoubtful, std::move(Totals)};
}

} // namespace ct
