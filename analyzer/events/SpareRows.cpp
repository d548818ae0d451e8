#include "analyzer/events/SpareRows.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

void SpareRows::move(uint32_t Row, Standing To) {
  if (!has(Row))
    return;
  const List::iterator Place = Places.at(Row);
  Lists &OfKind = ByKind[Place->Kind];
  OfKind[To].splice(OfKind[To].end(), OfKind[Place->Is], Place);
  Place->Is = To;
}

void SpareRows::endRun() {
  for (Lists &OfKind : make_second_range(ByKind))
    while (!OfKind[Alive].empty())
      move(OfKind[Alive].front().Row, Dormant);
}

SpareRows::Entry *SpareRows::findSpare(Lists &OfKind, StringRef Stem) {
  const auto FirstOf = [&](auto &&Entries, auto Fits) -> Entry * {
    const auto Found = find_if(Entries, [&](Entry &E) { return Fits(E) && TryToVacate(E.Row); });
    return Found == Entries.end() ? nullptr : &*Found;
  };
  const auto Any = [](const Entry &) { return true; };
  Entry *Spare = FirstOf(reverse(OfKind[Gone]), [&](const Entry &E) { return E.Stem == Stem; });
  if (!Spare &&
      OfKind[Alive].size() + OfKind[Dormant].size() + OfKind[Gone].size() >= MostOfAKind) {
    Spare = FirstOf(reverse(OfKind[Gone]), Any);
    Spare = Spare ? Spare : FirstOf(OfKind[Dormant], Any);
  }
  if (!Spare && TakesFromLiving && OfKind[Alive].size() >= MostOfAKind)
    Spare = FirstOf(OfKind[Alive], Any);
  return Spare;
}

SpareRows::Choice SpareRows::choose(uint8_t Kind, uint64_t Id, StringRef Name, uint32_t NewRow) {
  Lists &OfKind = ByKind[Kind];
  const auto Own =
      find_if(OfKind[Dormant], [&](const Entry &E) { return E.Id == Id && E.Name == Name; });
  if (Own != OfKind[Dormant].end()) {
    noteUse(Own->Row);
    return {.Row = Own->Row, .IsOwn = true};
  }
  Entry New{NewRow, Kind, Id, Name.str(), Name.str()};
  std::erase_if(New.Stem, isDigit);
  Entry *Spare = findSpare(OfKind, New.Stem);
  if (!Spare) {
    Places[NewRow] = OfKind[Alive].insert(OfKind[Alive].end(), std::move(New));
    return {NewRow};
  }
  const Choice Taken{Spare->Row, Spare->Is == Alive};
  noteUse(Taken.Row);
  New.Row = Taken.Row;
  *Spare = std::move(New);
  return Taken;
}

} // namespace ct
