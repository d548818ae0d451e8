// Splits a file's frames into runs, and notices what is missing between them.
#include "formats/capture/CaptureReader.h"
#include "formats/capture/CoreStreams.h"
#include "formats/capture/RepeatFilter.h"
#include "formats/capture/Run.h"
#include "formats/support/Files.h"

using namespace llvm;

namespace ct {
namespace {

constexpr size_t MostWarningsInARun = 20;
constexpr StringLiteral AbsentDumpsText =
    "earlier dumps of this run are missing here, with what only they held; if they went to other "
    "files, join those in order with cat";

class RunSplitter {
public:
  RunSplitter(MemoryBuffer &File, CaptureSink &Sink) : File(File), Sink(Sink) {}
  Error read();

private:
  /// What has been delivered of one set of counters. It may outlast a run.
  struct History {
    CounterLedger Ledger;
    std::optional<uint32_t> LastDump;
  };

  /// What is known of the run being gathered.
  struct Progress {
    Run Gathered;
    std::optional<uint32_t> Id;
    std::optional<Frame> Previous;
    bool InDump = false, InLastDump = false, HasLiveFrames = false;
    Continuity SinceFrame = Continuity::Whole; ///< The last of Gathered.Frames.
    Continuity SinceBegin = Continuity::Whole;
    // Of a hosted program.
    bool HasOpening = false, WasReset = false;
    std::map<uint32_t, uint32_t> FirstResets; ///< By instance.
    std::optional<FramePlace> AbsentDumps;
  };

  bool startsRun(const Arrival &Next, bool &KeepsCounters) const;
  bool opensNextDump(const Frame &Next) const;
  unsigned framesMissingBefore(const Arrival &Next) const;
  Continuity checkFrames(const Arrival &Next);
  Continuity checkDumps(const Arrival &Next, Continuity Gap);
  void noteRepeats(const Arrival &Next);
  Continuity switchRun(const Frame &Next, bool KeepsCounters, Continuity Gap);
  void noteResets(const ct_unit_frame &Unit);
  void add(const Arrival &Next, Continuity Gap);
  void finishRun();
  void note(std::vector<std::string> &List, const Twine &Where, const Twine &Text);
  void warn(const Twine &Where, const Twine &Text);

  MemoryBuffer &File;
  CaptureSink &Sink;
  History Counters;
  /// By run. Processes that share a console take turns in it.
  std::map<uint32_t, History> Suspended;
  Progress Current;
};

/// Whether the frame's sequence number shows what is missing before it.
bool isSequenced(const Arrival &Next) {
  return Next.Content->Format.isNumbered() || Next.At.IsText;
}

void RunSplitter::note(std::vector<std::string> &List, const Twine &Where, const Twine &Text) {
  if (List.size() < MostWarningsInARun)
    List.push_back((File.getBufferIdentifier() + Where + ": " + Text).str());
  else if (List.size() == MostWarningsInARun)
    List.push_back((File.getBufferIdentifier() + ": there is more of this further on").str());
}

void RunSplitter::warn(const Twine &Where, const Twine &Text) {
  Current.Gathered.Events.MayLackBlocks = true;
  note(Current.Gathered.Warnings, Where, Text);
}

/// A lost BEGIN frame must not join two runs, so the other frames' numbers are looked at too.
bool RunSplitter::startsRun(const Arrival &Next, bool &KeepsCounters) const {
  const Frame &Part = *Next.Content;
  KeepsCounters = false;
  if (Part.Format.wordBytes() != Current.Gathered.Format.wordBytes() ||
      Part.Format.order() != Current.Gathered.Format.order())
    return true;
  if (auto Begin = Part.as<ct_begin_frame>(CT_FRAME_BEGIN)) {
    bool Rises = Begin->dump > Counters.LastDump;
    KeepsCounters = Rises && Begin->flags & CT_RUN_KEEPS_COUNTERS;
    return !Rises || Begin->run != Current.Id.value_or(Begin->run);
  }
  if (auto Unit = Part.as<ct_unit_frame>(CT_FRAME_UNIT); Unit && isSequenced(Next))
    return Unit->dump < Counters.LastDump || (Unit->dump == Counters.LastDump && !Current.InDump);
  if (auto Events = blockOf(Part)) {
    auto Stream = Current.Gathered.Events.Streams.find(Events->stream);
    KeepsCounters = Part.Format.isNumbered();
    return Stream != Current.Gathered.Events.Streams.end() && !Stream->second.Blocks.empty() &&
           Events->block < Stream->second.Blocks.back().Number;
  }
  return false;
}

/// Any other dump is of a new run, or follows dumps that went to another sink.
bool RunSplitter::opensNextDump(const Frame &Next) const {
  auto Begin = Next.as<ct_begin_frame>(CT_FRAME_BEGIN);
  return Begin && Begin->run == Current.Id && Begin->dump - 1 == Counters.LastDump;
}

/// At least so many.
unsigned RunSplitter::framesMissingBefore(const Arrival &Next) const {
  const std::optional<Frame> &Previous = Current.Previous;
  bool Begins = !Next.Content || Next.Content->Kind == CT_FRAME_BEGIN;
  if (!Previous)
    return !Begins;
  if (!Previous->Format.isNumbered() && !Next.At.IsText)
    return Next.AfterOtherBytes && !(Previous->Kind == CT_FRAME_END && Begins);
  if (!Next.Content)
    return 0;
  if (Begins && !opensNextDump(*Next.Content))
    return Current.InDump;
  bool LacksBeginning =
      !Begins && Next.Content->dump() && Next.Content->dump() != Counters.LastDump;
  return std::max<unsigned>(framesBetween(*Previous, *Next.Content), LacksBeginning);
}

Continuity RunSplitter::checkFrames(const Arrival &Next) {
  for (FramePlace At : Next.Damage)
    warn(At.str(), "a frame is damaged or cut short; what it held is left out");
  unsigned Missing = framesMissingBefore(Next);
  if (Next.Damage.empty() && !Missing)
    return Continuity::Whole;
  if (Next.Damage.empty())
    warn(Next.At.str(), "frames are missing here; what they held is left out");
  return Missing <= Next.Damage.size() && Next.Damage.size() < FrameScanner::MostDamageInARow
             ? Continuity::Damaged
             : Continuity::Broken;
}

/// Returns `Gap`, or worse if whole dumps are missing before `Next`.
Continuity RunSplitter::checkDumps(const Arrival &Next, Continuity Gap) {
  const Frame &Part = *Next.Content;
  std::optional<uint32_t> Dump = Part.dump(), Last = Counters.LastDump;
  if (!Dump || (Last && *Dump - *Last <= 1))
    return Gap;
  if (!Last && Part.Format.isFirstDump(*Dump))
    return Part.Kind == CT_FRAME_BEGIN ? Continuity::Whole : Gap;
  if (Gap == Continuity::Whole && Part.Format.isNumbered())
    warn(Next.At.str(), AbsentDumpsText);
  else if (Gap == Continuity::Whole) // A hosted program's dumps hold no events.
    Current.AbsentDumps = Current.AbsentDumps.value_or(Next.At);
  return Continuity::Broken;
}

void RunSplitter::noteRepeats(const Arrival &Next) {
  if (Next.Repeat)
    note(Current.Gathered.Caveats, Next.Repeat->str(),
         "the log repeats itself or goes back here; those lines are passed over");
  if (Next.MayBeRepeat)
    note(Current.Gathered.Caveats, Next.At.str(),
         "this is taken for a restart, but the run repeats lines of an earlier one; if the log "
         "repeats itself instead, counts are too high");
}

/// Returns what lies between `Next` and the last that is known of its counters.
Continuity RunSplitter::switchRun(const Frame &Next, bool KeepsCounters, Continuity Gap) {
  bool MayBeSpliced = Current.SinceBegin != Continuity::Whole;
  std::optional<uint32_t> Paused;
  if (!Current.Gathered.Format.isNumbered() && !Current.Gathered.Finished)
    Paused = Current.Id;
  finishRun();
  if (KeepsCounters)
    return Gap;
  auto Begin = Next.as<ct_begin_frame>(CT_FRAME_BEGIN);
  bool GoesOn = Begin && !Next.Format.isNumbered() && !Next.Format.isFirstDump(Begin->dump);
  auto Known = GoesOn ? Suspended.find(Begin->run) : Suspended.end();
  // The last counters that were read may have been this run's, and must not count twice.
  if (GoesOn && Known == Suspended.end() && MayBeSpliced && Begin->dump > Counters.LastDump)
    return Continuity::Broken;
  History Earlier = std::exchange(Counters, {});
  if (Known != Suspended.end() && Begin->dump > Known->second.LastDump) {
    Counters = std::move(Known->second);
    Suspended.erase(Known);
    Gap = Continuity::Whole;
  }
  if (Paused)
    Suspended[*Paused] = std::move(Earlier);
  return Gap;
}

void RunSplitter::noteResets(const ct_unit_frame &Unit) {
  Current.WasReset |=
      Current.FirstResets.try_emplace(Unit.instance, Unit.resets).first->second != Unit.resets;
}

void RunSplitter::add(const Arrival &Next, Continuity Gap) {
  const Frame &Part = *Next.Content;
  Run &Gathered = Current.Gathered;
  Gathered.Format = Part.Format;
  Current.Previous = Part;
  Current.SinceFrame = std::max(Current.SinceFrame, Gap);
  Current.SinceBegin = std::max(Current.SinceBegin, Gap);
  if (addEvents(Gathered.Events, Part))
    return;
  if (auto Begin = Part.as<ct_begin_frame>(CT_FRAME_BEGIN)) {
    Current.Id = Begin->run;
    Current.InDump = true;
    Current.InLastDump = Begin->flags & CT_RUN_LAST_DUMP;
    Current.HasOpening |= Begin->dump == 1;
    Current.SinceBegin = Continuity::Whole;
    Counters.LastDump = Begin->dump;
    Gathered.Flags = Begin->flags;
    if (uint64_t Rate = joinHalves(Begin->hz_low, Begin->hz_high))
      Gathered.TicksPerSecond = Rate;
  } else if (auto Unit = Part.as<ct_unit_frame>(CT_FRAME_UNIT)) {
    noteResets(*Unit);
    Current.InDump |= isSequenced(Next);
    Counters.LastDump = Unit->dump;
  } else if (auto Live = Part.as<ct_live_unit_frame>(CT_FRAME_LIVE_UNIT)) {
    noteResets(Live->unit);
  } else if (Part.Kind == CT_FRAME_END) {
    Current.InDump = false;
    Gathered.Finished |= Current.InLastDump;
  }
  Current.HasLiveFrames |= Part.Kind == CT_FRAME_LIVE_UNIT || Part.Kind == CT_FRAME_LIVE_EVENTS;
  Gathered.Frames.push_back({Part, std::exchange(Current.SinceFrame, Continuity::Whole)});
}

void RunSplitter::finishRun() {
  if (Current.HasLiveFrames && !Current.Gathered.Finished)
    warn("", "the program did not end normally, or the capture was cut short; its last results "
             "are read as it left them, without a check");
  else if (Current.Previous->Kind != CT_FRAME_END)
    warn("", "the capture was cut short: it does not end with a whole dump");
  // A program's own capture lacks no hit for its dumps to other sinks, unless it was reset.
  if (Current.AbsentDumps && (!Current.HasOpening || Current.WasReset))
    note(Current.Gathered.Caveats, Current.AbsentDumps->str(), AbsentDumpsText);
  deliverRun(Current.Gathered, Counters.Ledger, File, Sink);
  if (Current.InDump || Current.SinceFrame != Continuity::Whole)
    Counters.Ledger.loseFrames();
  Current = {};
}

Error RunSplitter::read() {
  RepeatFilter Frames(File);
  Arrival Next = Frames.next();
  if (!Next.Content)
    return errorIn(File.getBufferIdentifier(),
                   "it holds no whole frame of a capture; it was cut short, or damaged on its way "
                   "(if the line changes bytes, use ct_dump_text)");
  for (; Next.Content; Next = Frames.next()) {
    if (unsigned Version = Next.Content->Format.version(); Version != CT_FORMAT_VERSION)
      return errorIn(File.getBufferIdentifier(),
                     "its format has version " + Twine(Version) + ", and this tool reads version " +
                         Twine(CT_FORMAT_VERSION) + "; use the tools that came with the runtime");
    Continuity Gap = checkFrames(Next);
    if (bool KeepsCounters; Current.Previous && startsRun(Next, KeepsCounters))
      Gap = switchRun(*Next.Content, KeepsCounters, Gap);
    noteRepeats(Next);
    add(Next, checkDumps(Next, Gap));
  }
  checkFrames(Next);
  noteRepeats(Next);
  finishRun();
  return Error::success();
}

} // namespace

bool holdsCapture(MemoryBuffer &File) {
  // A frame's first byte makes an "x" in base64.
  return startsLikeFrame(File.getBuffer()) || anyPartOf(File, [](StringRef Part) {
           return FrameScanner(Part).next() || Part.contains(CT_TEXT_OPEN "x");
         });
}

Error readCapture(MemoryBuffer &File, CaptureSink &Sink) { return RunSplitter(File, Sink).read(); }

} // namespace ct
