#include "formats/capture/CounterLedger.h"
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

CounterLedger::Gain CounterLedger::add(const ct_unit_frame &Unit, ArrayRef<CounterPiece> Pieces,
                                       WireFormat Format) {
  for (const CounterPiece &Piece : Written)
    std::fill_n(Gained.begin() + Piece.Offset, Piece.Bytes.size(), 0);
  Written = Pieces;
  Gained.resize(std::max<size_t>(Gained.size(), Unit.size));

  Account &Known = Accounts[keyOf(Unit)];
  if (Known.Resets != Unit.resets)
    Known = Account();
  Known.Resets = Unit.resets;
  bool WasDoubtful = Known.Doubtful;
  if (!Known.Words.empty())
    forEachWord(Pieces, Format, [&](uint32_t Offset, size_t, uint64_t Value) {
      Known.Doubtful |= Value < Known.Words.lookup(Offset);
    });

  forEachWord(Pieces, Format, [&](uint32_t Offset, size_t Width, uint64_t Value) {
    if (!Value)
      return;
    uint64_t &Before = Known.Words[Offset];
    if (Known.Doubtful && Before)
      return;
    uint64_t Difference = Value - std::exchange(Before, Value);
    for (size_t I = 0; I < Width; ++I, Difference >>= 8)
      Gained[Offset + (Format.isBigEndian() ? Width - 1 - I : I)] = uint8_t(Difference);
  });
  return {ArrayRef(Gained).take_front(Unit.size), Known.Doubtful && !WasDoubtful};
}

} // namespace ct
