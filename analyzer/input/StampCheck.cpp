#include "analyzer/input/StampCheck.h"
#include "analyzer/text/Table.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

constexpr size_t MostNamesInAMessage = 5;

void StampCheck::beginRun(const RunInfo &Info) {
  forward(&CaptureSink::beginRun, Info);
  In.noteRun(Path, Info);
  Ranges.clear();
  Overlap.reset();
  ShouldHaveUnits |= Info.HasStamps;
  if (!Info.HasStamps)
    for (const UnitRecord *Unit : In.project().units())
      unit(Unit->Stamp, Unit->FirstTag);
}

bool StampCheck::admit(uint64_t Stamp) {
  bool Known = !In.project().hasDatabase() || In.findUnit(Stamp);
  (Known ? Admitted : Foreign).insert(Stamp);
  return Known;
}

void StampCheck::unit(uint64_t Stamp, uint32_t FirstTag) {
  if (!admit(Stamp))
    return;
  if (const UnitRecord *Unit = In.findUnit(Stamp)) {
    if (const UnitRecord *Other = Ranges.overlapping(*Unit, FirstTag))
      Overlap = {Other, Unit};
    Ranges.add(*Unit, FirstTag);
  }
  forward(&CaptureSink::unit, Stamp, FirstTag);
}

void StampCheck::controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) {
  if (Overlap && !Clash && any_of(Sinks, [](CaptureSink *Sink) { return Sink->readsSites(); }))
    Clash = Overlap;
  forward(&CaptureSink::controlTag, Tag, Time, Position);
}

void StampCheck::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  const UnitRecord *Unit = In.findUnit(Stamp);
  if (Unit && Unit->CounterBytes != Bytes.size())
    WrongSize = Unit;
  else if (admit(Stamp))
    forward(&CaptureSink::counters, Stamp, Test, Bytes);
}

bool StampCheck::mayHoldCount(uint64_t Stamp, uint32_t Offset) {
  const UnitRecord *Unit = In.findUnit(Stamp);
  if (!Unit)
    return true;
  auto [Known, IsNew] = CountOffsets.try_emplace(Stamp);
  if (IsNew)
    for (const Tally &T : Unit->Tallies)
      // The reader's words are of four bytes or of eight.
      if (T.Kind == Tally::Count32 || T.Kind == Tally::Count64)
        for (uint32_t Word : {T.Slot & ~7U, T.Slot, T.Slot + (T.Kind == Tally::Count64 ? 4 : 0)})
          Known->second.insert(Word);
  return Known->second.contains(Offset);
}

std::optional<size_t> StampCheck::totalsRows(uint64_t Stamp) {
  const UnitRecord *Unit = In.findUnit(Stamp);
  return Unit ? std::optional(Unit->Totals.size()) : std::nullopt;
}

bool StampCheck::wantsTags() const {
  return Foreign.empty() && any_of(Sinks, [](CaptureSink *Sink) { return Sink->wantsTags(); });
}

void StampCheck::warning(StringRef Message) {
  In.noteDamage(Message);
  forward(&CaptureSink::warning, Message);
}

void StampCheck::caveat(StringRef Message) {
  In.noteDamage(Message);
  forward(&CaptureSink::caveat, Message);
}

Error StampCheck::foreignUnits() const {
  // A stamp does not tell its source, but the units that the capture lacks are the likely ones.
  std::set<StringRef> Absent;
  for (const UnitRecord *Unit : In.project().units())
    Absent.insert(Unit->Source);
  for (uint64_t Stamp : Admitted)
    Absent.erase(In.findUnit(Stamp)->Source);
  std::vector<StringRef> Names(Absent.begin(), Absent.end());
  if (Names.size() > MostNamesInAMessage) {
    Names.resize(MostNamesInAMessage);
    Names.push_back("...");
  }
  const std::string Units = plural(Foreign.size(), "unit"), Stamp = hexName(*Foreign.begin());
  const std::string Lacks = Names.empty() ? "" : ", and it lacks the present " + join(Names, ", ");
  if (!In.options().EarlierBuilds &&
      all_of(Foreign, [&](uint64_t Unit) { return In.project().historyHolds(Unit); }))
    return errorIn(Path, formatv("it is from another build: a later one has replaced {0} in it "
                                 "(stamp {1}){2}; run the program again, or keep the coverage of "
                                 "unchanged functions with `ct-report coverage --carry-over`",
                                 Units, Stamp, Lacks));
  return errorIn(Path,
                 formatv("it is from another build: the site database has no record of {0} in it "
                         "(stamp {1}){2}; {3}run the program again, or give --db each database "
                         "that it was built into",
                         Units, Stamp, Lacks,
                         In.options().EarlierBuilds
                             ? "that build was pruned or is no longer in the database, so nothing "
                               "can be carried over from it: "
                             : ""));
}

Error StampCheck::finish() const {
  if (!Foreign.empty())
    return foreignUnits();
  if (Clash)
    return errorIn(Path, "the tags of " + Clash->first->Source + " and " + Clash->second->Source +
                             " overlap, so their events cannot be told apart: they were built into "
                             "two site databases, or one is an old object; build the whole program "
                             "again with the same --db");
  if (WrongSize)
    return errorIn(Path, "it is damaged: the counters of " + WrongSize->Source +
                             " are not of the size that the site database gives");
  return Error::success();
}

bool StampCheck::lacksUnits() const {
  auto HasDescriptor = [](const UnitRecord *Unit) { return Unit->CounterBytes || Unit->TagCount; };
  return ShouldHaveUnits && Admitted.empty() && any_of(In.project().units(), HasDescriptor);
}

} // namespace ct
