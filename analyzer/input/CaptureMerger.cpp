#include "analyzer/input/CaptureMerger.h"
#include "formats/capture/CaptureWriter.h"
#include "formats/database/Tallies.h"
#include "runtime/include/ct_totals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

void CaptureMerger::beginRun(const RunInfo &Next) {
  Info = Next;
  AnySendsToBus |= Info.SendsToBus;
  HasEvents = false;
  Run.clear();
  Writer = createCaptureWriter(RunStream);
  Writer->beginRun(Info);
}

void CaptureMerger::totals(uint64_t Stamp, ArrayRef<FunctionTotals> Rows) {
  std::vector<FunctionTotals> &Sums = Totals[Stamp];
  Sums.resize(std::max(Sums.size(), Rows.size()));
  for (const auto &[Sum, Row] : zip(Sums, Rows))
    Sum.add(Row);
}

void CaptureMerger::writeTotals() {
  for (const auto &[Stamp, Rows] : std::exchange(Totals, {})) {
    std::vector<uint8_t> Bytes(Sites.findUnit(Stamp)->CounterBytes);
    for (const auto &[Index, Row] : enumerate(Rows))
      Row.encode(MutableArrayRef(Bytes).slice(Index * CT_TOTALS_ROW_BYTES), Info.BigEndian);
    Writer->counters(Stamp, "", Bytes);
    HasEvents = true;
  }
}

void CaptureMerger::addUpRun() {
  const Sums Ended = std::exchange(OfRun, {});
  const auto IsEarlier = [&](uint64_t Stamp) { return Sites.isEarlier(*Sites.findUnit(Stamp)); };
  Sums &Into = any_of(Ended.Stamps, IsEarlier) ? Earlier[Ended.Stamps] : Present;
  Into.Stamps.insert(Ended.Stamps.begin(), Ended.Stamps.end());
  for (const auto &[Key, Values] : Ended.Values) {
    Into.Values[Key].resize(Values.size());
    for (auto [Sum, Value] : zip(Into.Values[Key], Values))
      Sum = SaturatingAdd(Sum, Value);
  }
}

void CaptureMerger::endRun() {
  addUpRun();
  Nesting.endRun();
  Resets.endRun();
  writeTotals();
  // A warning makes the findings of its own run uncertain, so it stays with the run's events.
  for (std::string &Message : std::exchange(RunWarnings, {}))
    if (HasEvents && Info.HasStamps)
      Writer->warning(Message);
    else
      Warnings.insert(std::move(Message));
  Writer->endRun();
  if (HasEvents)
    RunsWithEvents.insert(std::move(Run));
}

void CaptureMerger::unit(uint64_t Stamp, uint32_t FirstTag) {
  // A listing's units are the database's, whenever it is read.
  if (!Info.HasStamps)
    return;
  OfRun.Stamps.insert(Stamp);
  Writer->unit(Stamp, FirstTag);
}

void CaptureMerger::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  Nesting.counters(Stamp, Test);
  const UnitRecord &Unit = *Sites.findUnit(Stamp);
  Resets.counters(Unit, Test, Bytes);
  std::vector<uint64_t> &Sum = OfRun.Values[{Test.str(), Stamp}];
  Sum.resize(Unit.Tallies.size());
  addProbeValues(Unit, Bytes, Info.BigEndian, Sum);
}

void CaptureMerger::controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) {
  HasEvents = true;
  Writer->controlTag(Tag, Time, Position);
}

void CaptureMerger::lostEvents(uint64_t Count) {
  HasEvents = true;
  Writer->lostEvents(Count);
}

void CaptureMerger::warning(StringRef Message) {
  RunWarnings.push_back(Message.str());
  // A listing's warning stands where the damage is, and a capture has only a loss to mark a place.
  if (!Info.HasStamps && HasEvents)
    Writer->lostEvents(0);
}

void CaptureMerger::writeSums(Sums &From, CaptureSink &Out) {
  for (uint64_t Stamp : From.Stamps)
    Out.unit(Stamp, /*FirstTag=*/0);
  std::set<StringRef> Verdicts;
  for (const auto &[Test, Stamp] : make_first_range(From.Values))
    if (!Test.empty())
      Verdicts.insert(Resets.tests().contains(Test) ? StringRef(Test) : "");
  for (const StringRef Test : Verdicts)
    Out.testWithoutReset(Test);
  for (auto &[Key, Sum] : From.Values) {
    const auto &[Test, Stamp] = Key;
    const UnitRecord &Unit = *Sites.findUnit(Stamp);
    // Even a dump in which nothing ran is kept, for its name.
    std::vector<uint8_t> Bytes = takeCounters(Unit, Sum);
    Bytes.resize(Unit.CounterBytes);
    do {
      Out.counters(Stamp, Test, Bytes);
      Bytes = takeCounters(Unit, Sum);
    } while (!Bytes.empty());
  }
}

void CaptureMerger::finish(raw_ostream &Out) {
  if (!Present.Stamps.empty() || !Warnings.empty() || !Caveats.empty() ||
      !Nesting.pairs().empty() || (RunsWithEvents.empty() && Earlier.empty())) {
    Writer = createCaptureWriter(Out);
    Writer->beginRun({.HasStamps = !Present.Stamps.empty(), .SendsToBus = AnySendsToBus});
    for (const std::string &Message : Warnings)
      Writer->warning(Message);
    for (const std::string &Message : Caveats)
      Writer->caveat(Message);
    for (const auto &[Outer, Inner] : Nesting.pairs())
      Writer->testWithin(Outer, Inner);
    writeSums(Present, *Writer);
    Writer->endRun();
  }
  for (Sums &Program : make_second_range(Earlier)) {
    Writer = createCaptureWriter(Out);
    Writer->beginRun({.HasStamps = true, .SendsToBus = AnySendsToBus});
    writeSums(Program, *Writer);
    Writer->endRun();
  }
  Writer.reset();
  for (const std::string &Bytes : RunsWithEvents)
    Out << Bytes;
}

} // namespace ct
