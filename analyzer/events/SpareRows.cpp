#include "analyzer/events/SpareRows.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

void SpareRows::move(uint32_t Row, bool IsAlive) {
  if (!has(Row))
    return;
  const List::iterator Place = Places.at(Row);
  Lists &OfKind = ByKind[Place->Kind];
  List &To = IsAlive ? OfKind.Alive : OfKind.Gone;
  To.splice(To.end(), Place->IsAlive ? OfKind.Alive : OfKind.Gone, Place);
  Place->IsAlive = IsAlive;
}

void SpareRows::endAll() {
  for (Lists &OfKind : make_second_range(ByKind))
    while (!OfKind.Alive.empty())
      noteEnd(OfKind.Alive.front().Row);
}

SpareRows::Entry *SpareRows::findSpare(Lists &OfKind, StringRef Stem) {
  const auto FirstOf = [&](auto &&Entries, auto Fits) -> Entry * {
    const auto Found = find_if(Entries, [&](Entry &E) { return Fits(E) && TryToVacate(E.Row); });
    return Found == Entries.end() ? nullptr : &*Found;
  };
  const auto Any = [](const Entry &) { return true; };
  Entry *Spare = FirstOf(reverse(OfKind.Gone), [&](const Entry &E) { return E.Stem == Stem; });
  if (!Spare && OfKind.Alive.size() + OfKind.Gone.size() >= MostOfAKind)
    Spare = FirstOf(reverse(OfKind.Gone), Any);
  if (!Spare && TakesFromLiving && OfKind.Alive.size() >= MostOfAKind)
    Spare = FirstOf(OfKind.Alive, Any);
  return Spare;
}

SpareRows::Choice SpareRows::choose(uint8_t Kind, StringRef Name, uint32_t NewRow) {
  std::string Stem = Name.str();
  std::erase_if(Stem, isDigit);
  Lists &OfKind = ByKind[Kind];
  Entry *Spare = findSpare(OfKind, Stem);
  if (!Spare) {
    Places[NewRow] = OfKind.Alive.insert(OfKind.Alive.end(), {NewRow, Kind, std::move(Stem)});
    return {NewRow};
  }
  const Choice Taken{Spare->Row, Spare->IsAlive};
  Spare->Stem = std::move(Stem);
  noteUse(Taken.Row);
  return Taken;
}

} // namespace ct
