#include "formats/capture/Run.h"
#include "formats/capture/PageReleaser.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <set>
#include <tuple>
#include <utility>

using namespace llvm;

namespace ct {
namespace {

uint64_t stampOf(const ct_unit_frame &Unit) { return joinHalves(Unit.stamp_low, Unit.stamp_high); }

bool isSameDump(const ct_unit_frame &A, const ct_unit_frame &B) {
  auto Fields = [](const ct_unit_frame &Unit) {
    return std::tuple(stampOf(Unit), Unit.size, Unit.instance, Unit.dump, Unit.resets);
  };
  return Fields(A) == Fields(B);
}

struct LiveUnit {
  ct_unit_frame Unit;
  StringRef Bytes, Test;
};

class Delivery {
public:
  Delivery(Run &Gathered, CounterLedger &Ledger, MemoryBuffer &File, CaptureSink &Sink)
      : Gathered(Gathered), Ledger(Ledger), File(File), Sink(Sink) {}
  void run();

private:
  void bridge(Continuity Gap);
  void beginDump(uint32_t Number, StringRef Name, bool WasReset);
  void endDump(bool IsWhole);
  bool take(const Frame &Next);
  bool takeUnit(const ct_unit_frame &Unit, StringRef Counters);
  void flushCounters();
  void takeLiveEvents(StringRef Bytes);
  void deliverLive();
  void reportShortTests();
  void reportDoubts(uint8_t Doubts);
  StringRef mappedBytes(const Frame &From, uint32_t DistanceLow, uint32_t DistanceHigh) const;
  void warn(const Twine &Text) { Sink.warning((File.getBufferIdentifier() + ": " + Text).str()); }

  Run &Gathered;
  CounterLedger &Ledger;
  MemoryBuffer &File;
  CaptureSink &Sink;
  std::set<std::pair<uint64_t, uint32_t>> Announced;
  std::optional<uint32_t> Dump; ///< The latest.
  StringRef Test; ///< The name of the dump in hand, as long as its frames are known to be its own.
  bool TestMayLackHits = false, HasTotals = false;
  uint8_t ReportedDoubts = 0;
  SetVector<StringRef> ShortTests; ///< Those that may have run more than they are given.
  ct_unit_frame Open = {};
  std::vector<CounterPiece> Pieces; ///< Of Open.
  std::map<std::pair<uint64_t, uint32_t>, LiveUnit> LiveUnits;
  std::vector<StringRef> LiveEvents;
  std::vector<ct_stack_frame> Stacks;
  std::optional<uint32_t> DumpOfStacks;
};

void Delivery::flushCounters() {
  if (Pieces.empty())
    return;
  uint64_t Stamp = stampOf(Open);
  const std::optional<size_t> Rows = Sink.totalsRows(Stamp);
  CounterLedger::Gain Gain = Ledger.add(
      Open, Pieces, Gathered.Format,
      [&](uint32_t Offset) { return Sink.mayHoldCount(Stamp, Offset); }, Rows.value_or(0));
  // The words of totals go down too, and not every sink can tell which they are.
  Gain.WentDown &= Rows || !HasTotals;
  if (!Gain.Totals.empty())
    Sink.totals(Stamp, Gain.Totals);
  if (Gain.WentDown)
    warn("in dump " + Twine(Open.dump) + " the counters of unit " + utohexstr(Stamp, true) +
         " went down without a reset, so some of its hits are left out; was a restart missed?");
  Sink.counters(Stamp, Test, Gain.Own);
  if (!Gain.Unowned.empty())
    Sink.counters(Stamp, "", Gain.Unowned);
  TestMayLackHits |= Gain.MayLackOwn;
  Pieces.clear();
  if (Gain.WentDown)
    bridge(Continuity::Broken);
}

void Delivery::bridge(Continuity Gap) {
  if (Gap == Continuity::Damaged) {
    Ledger.loseFrames();
    TestMayLackHits = true;
  } else if (Gap == Continuity::Broken) {
    endDump(/*IsWhole=*/false);
    Ledger.loseTrack();
  }
}

void Delivery::beginDump(uint32_t Number, StringRef Name, bool WasReset) {
  endDump(/*IsWhole=*/false);
  if (WasReset)
    Sink.wasReset();
  Ledger.beginDump(WasReset);
  Dump = Number;
  Test = Name;
  TestMayLackHits = false;
}

void Delivery::endDump(bool IsWhole) {
  flushCounters();
  if (!Test.empty() && (TestMayLackHits || !IsWhole))
    ShortTests.insert(Test);
  Test = "";
}

bool Delivery::takeUnit(const ct_unit_frame &Unit, StringRef Counters) {
  if (Unit.size > CT_MAX_UNIT_BYTES || Unit.offset > Unit.size ||
      Counters.size() > Unit.size - Unit.offset)
    return false;
  if (!Pieces.empty() &&
      (!isSameDump(Open, Unit) || Unit.offset < Pieces.back().Offset + Pieces.back().Bytes.size()))
    flushCounters();
  if (Announced.emplace(stampOf(Unit), Unit.first_tag).second)
    Sink.unit(stampOf(Unit), Unit.first_tag);
  Open = Unit;
  if (!Counters.empty())
    Pieces.push_back({Unit.offset, Counters});
  return true;
}

/// From where a live frame points to the end of the file; empty if that is outside it.
StringRef Delivery::mappedBytes(const Frame &From, uint32_t DistanceLow,
                                uint32_t DistanceHigh) const {
  uint64_t Start = uintptr_t(From.start()) - uintptr_t(File.getBufferStart());
  if (Start >= File.getBufferSize())
    return "";
  return File.getBuffer().substr(Start + joinHalves(DistanceLow, DistanceHigh));
}

void Delivery::reportDoubts(uint8_t Doubts) {
  const uint8_t New = Doubts & ~ReportedDoubts;
  ReportedDoubts |= Doubts;
  if (New & CT_DOUBT_UNPRIVILEGED)
    warn("unprivileged code called the runtime and could not mask interrupts, so events "
         "are left out and counts may be low; compile the runtime with CT_SVC_HANDLER, as "
         "silicon.md says");
  if (New & CT_DOUBT_OVERRUN)
    warn("when the program faulted, a stack had run through .bss or start-up had not yet cleared "
         "it, so its events are left out, and its counters may show code as run that did not");
  if (New & CT_DOUBT_STRAY_CORE)
    warn("a core whose number is not below CT_CORES called the runtime, so its events are left "
         "out; raise CT_CORES, or make CT_CORE_ID() count from 0");
  if (New & CT_DOUBT_CLOCKS_DIFFER)
    warn("the cores' clocks differ by more than CT_CLOCK_SKEW, so times are wrong; give all cores "
         "one clock, and call ct_clock_tick twice a wrap");
  if (New & CT_DOUBT_STUCK_CORE)
    warn("the runtime gave up waiting for a dump, a drain or a core that stood still, so events "
         "may be missing; if that was only slow, raise CT_CORE_PATIENCE");
}

/// Returns whether the frame made sense. Kinds that a later version may add are passed over.
bool Delivery::take(const Frame &Next) {
  StringRef Rest = Next.Payload;
  WireFormat Format = Next.Format;
  if (Next.Kind != CT_FRAME_UNIT)
    flushCounters();
  switch (Next.Kind) {
  case CT_FRAME_BEGIN: {
    auto Begin = Format.take<ct_begin_frame>(Rest);
    if (Begin)
      beginDump(Begin->dump, Rest, Begin->flags & CT_RUN_WAS_RESET);
    return Begin.has_value();
  }
  case CT_FRAME_END:
    endDump(/*IsWhole=*/true);
    if (!Rest.empty())
      reportDoubts(Rest.front());
    return true;
  case CT_FRAME_UNIT: {
    auto Unit = Format.take<ct_unit_frame>(Rest);
    // The start of its dump is lost, and perhaps more of it.
    if (Unit && Unit->dump != Dump) {
      beginDump(Unit->dump, "", /*WasReset=*/false);
      Ledger.loseFrames();
    }
    return Unit && takeUnit(*Unit, Rest);
  }
  case CT_FRAME_TASK_NAME: {
    auto Task = Format.take<ct_task_name_frame>(Rest);
    if (Task)
      Gathered.Events.Names.push_back({joinHalves(Task->id_low, Task->id_high), Task->block, Rest});
    return Task.has_value();
  }
  case CT_FRAME_KEPT: {
    auto Kept = Format.take<ct_kept_frame>(Rest);
    if (!Kept)
      return false;
    // Each dump repeats them.
    auto &OfStream = Gathered.Events.Streams[Kept->stream].Kept;
    if (none_of(make_range(OfStream.equal_range(Kept->block)), [&](const auto &Known) {
          return !memcmp(&Known.second.first, &*Kept, sizeof *Kept) && Known.second.second == Rest;
        }))
      OfStream.emplace(Kept->block, std::pair(*Kept, Rest));
    return true;
  }
  case CT_FRAME_THREAD: {
    auto Thread = Format.take<ct_thread_frame>(Rest);
    if (Thread) {
      EventStream &Stream = Gathered.Events.Streams[Thread->stream];
      Stream.Thread = joinHalves(Thread->id_low, Thread->id_high);
      Stream.ThreadName = Rest;
    }
    return Thread.has_value();
  }
  case CT_FRAME_CORE: {
    auto Core = Format.take<ct_core_frame>(Rest);
    if (Core)
      Gathered.Events.Streams[Core->stream].Core = Core->core;
    return Core.has_value();
  }
  case CT_FRAME_EVENT_COUNT: {
    auto Count = Format.take<ct_event_count_frame>(Rest);
    if (Count)
      Gathered.Events.Streams[Count->stream].EventsBefore[Count->block] = Count->events;
    return Count.has_value();
  }
  case CT_FRAME_HALT: {
    auto Halt = Format.take<ct_halt_frame>(Rest);
    if (Halt)
      Gathered.Events.Streams[Halt->stream].Halts.push_back(*Halt);
    return Halt.has_value();
  }
  case CT_FRAME_COST: {
    auto Cost = Format.take<ct_cost_frame>(Rest);
    if (Cost)
      Gathered.Events.Cost = Cost;
    return Cost.has_value();
  }
  case CT_FRAME_STACK: {
    auto Stack = Format.take<ct_stack_frame>(Rest);
    if (std::exchange(DumpOfStacks, Dump) != Dump)
      Stacks.clear();
    if (Stack)
      Stacks.push_back(*Stack);
    return Stack.has_value();
  }
  case CT_FRAME_MODULE: {
    auto Module = Format.take<ct_module_frame>(Rest);
    if (Module)
      Sink.module(Rest, joinHalves(Module->bias_low, Module->bias_high));
    return Module.has_value();
  }
  case CT_FRAME_LIVE_UNIT: {
    auto Live = Format.take<ct_live_unit_frame>(Rest);
    if (!Live || !takeUnit(Live->unit, ""))
      return false;
    LiveUnits[{stampOf(Live->unit), Live->unit.instance}] = {
        Live->unit, mappedBytes(Next, Live->distance_low, Live->distance_high), Rest};
    return true;
  }
  case CT_FRAME_LIVE_EVENTS: {
    auto Live = Format.take<ct_live_events_frame>(Rest);
    if (Live)
      LiveEvents.push_back(mappedBytes(Next, Live->distance_low, Live->distance_high));
    return Live.has_value();
  }
  case CT_FRAME_TOTALS: {
    auto Cost = Format.take<ct_totals_frame>(Rest);
    if (Cost)
      Sink.totalsCost(*Cost);
    HasTotals = true;
    return Cost.has_value();
  }
  case CT_FRAME_MAY_LACK_TIME:
    Sink.mayLackTime();
    return true;
  case CT_FRAME_TEST_WITHIN: {
    const auto [Outer, Inner] = Rest.split('\0');
    const bool NamesBoth = !Outer.empty() && !Inner.empty();
    if (NamesBoth)
      Sink.testWithin(Outer, Inner);
    return NamesBoth;
  }
  case CT_FRAME_TEST_WITHOUT_RESET:
    Sink.testWithoutReset(Rest);
    return true;
  case CT_FRAME_CUT_SHORT:
    if (!Rest.empty())
      Sink.caveat(Rest);
    Sink.cutShort();
    return true;
  case CT_FRAME_WARNING:
    Sink.warning(Rest);
    return true;
  case CT_FRAME_CAVEAT:
    Sink.caveat(Rest);
    return true;
  default:
    return true;
  }
}

void Delivery::takeLiveEvents(StringRef Bytes) {
  auto Live = Gathered.Format.take<ct_live_events>(Bytes);
  if (!Live || !Live->length || Live->length > Bytes.size())
    return;
  std::deque<EventBlock> &Blocks = Gathered.Events.Streams[Live->frame.stream].Blocks;
  if (Blocks.empty() || Blocks.back().Number < Live->frame.block)
    Blocks.push_back({Bytes.bytes_begin(), Live->length, Live->frame.block});
}

void Delivery::deliverLive() {
  for (const auto &[Key, Live] : LiveUnits) {
    if (Live.Bytes.size() < Live.Unit.size || Ledger.isOutdated(Live.Unit))
      continue;
    Test = Live.Test;
    takeUnit(Live.Unit, Live.Bytes.take_front(Live.Unit.size));
    flushCounters();
  }
  for (StringRef Bytes : LiveEvents)
    takeLiveEvents(Bytes);
}

void Delivery::reportShortTests() {
  for (StringRef Name : ShortTests)
    Sink.caveat((File.getBufferIdentifier() + ": test '" + Name +
                 "' may have run more than it is credited with, since its dump or the one before "
                 "is not all there")
                    .str());
}

void Delivery::run() {
  RunInfo Info;
  Info.WordBytes = Gathered.Format.wordBytes();
  Info.BigEndian = Gathered.Format.isBigEndian();
  Info.HasStamps = !(Gathered.Flags & CT_RUN_NO_STAMPS);
  Info.HasTimes = Gathered.Flags & CT_RUN_TIMED;
  Info.TicksPerSecond = double(Gathered.TicksPerSecond);
  Info.SeesWholeHeap = Gathered.Flags & CT_RUN_WHOLE_HEAP;
  Info.InheritsHeap = Gathered.Flags & CT_RUN_INHERITS_HEAP;
  Info.SendsToBus = Gathered.Flags & CT_RUN_SENDS_TO_BUS;
  Sink.beginRun(Info);
  for (const std::string &Warning : Gathered.Warnings)
    Sink.warning(Warning);
  for (const std::string &Caveat : Gathered.Caveats)
    Sink.caveat(Caveat);

  size_t Senseless = 0;
  PageReleaser Pages(File);
  uintptr_t Last = 0;
  for (const auto &[Next, Before] : Gathered.Frames) {
    bridge(Before);
    Senseless += !take(Next);
    // Touching a small frame brings in the pages of the events around it too.
    const auto Here = reinterpret_cast<uintptr_t>(Next.Payload.data());
    const uintptr_t Distance = Here - std::min(Here, std::exchange(Last, Here));
    Pages.read(
        std::max<size_t>(Next.size(), std::min<size_t>(Distance, PageReleaser::MostResident)));
  }
  endDump(/*IsWhole=*/false);
  reportShortTests();
  if (Senseless)
    warn("frames whose fields make no sense are left out: " + Twine(Senseless));
  if (!Gathered.Finished)
    deliverLive();
  if (Sink.wantsTags())
    decodeEvents(Gathered.Events, File, Sink);
  for (const ct_stack_frame &Stack : Stacks)
    Sink.stack(Stack);
  Sink.endRun();
}

} // namespace

void deliverRun(Run &Gathered, CounterLedger &Ledger, MemoryBuffer &File, CaptureSink &Sink) {
  Delivery(Gathered, Ledger, File, Sink).run();
}

} // namespace ct
