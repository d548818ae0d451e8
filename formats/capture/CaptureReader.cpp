// Splits a file's frames into runs, and notices what is missing between them.
#include "formats/capture/CaptureReader.h"
#include "formats/capture/FrameScanner.h"
#include "formats/capture/PageReleaser.h"
#include "formats/capture/Run.h"
#include "formats/support/Files.h"

using namespace llvm;

namespace ct {
namespace {

constexpr size_t MostWarningsInARun = 20;

class RunSplitter {
public:
  RunSplitter(MemoryBuffer &File, CaptureSink &Sink)
      : File(File), Sink(Sink), Scanner(File.getBuffer()) {}
  Error read();

private:
  bool startsRun(const Frame &Next, bool &KeepsCounters) const;
  bool opensNextDump(const Frame &Next) const;
  void checkContinuity(const Frame *Next);
  void add(const Frame &Next);
  void finishRun();
  void warn(const Twine &Place, const Twine &Text);

  /// What is known of the run being gathered.
  struct Progress {
    Run Gathered;
    std::optional<uint32_t> Id;
    std::optional<Frame> Previous;
    bool InDump = false, InLastDump = false, HasLiveFrames = false;
  };

  MemoryBuffer &File;
  CaptureSink &Sink;
  FrameScanner Scanner;
  CounterLedger Ledger;
  std::optional<uint32_t> LastDump; ///< Of the counters that Ledger holds.
  Progress Current;
};

void RunSplitter::warn(const Twine &Place, const Twine &Text) {
  std::vector<std::string> &Warnings = Current.Gathered.Warnings;
  Current.Gathered.Events.MayLackBlocks = true;
  if (Warnings.size() < MostWarningsInARun)
    Warnings.push_back((File.getBufferIdentifier() + Place + ": " + Text).str());
  else if (Warnings.size() == MostWarningsInARun)
    Warnings.push_back((File.getBufferIdentifier() + ": there is more damage further on").str());
}

/// A lost BEGIN frame must not join two runs, so the other frames' numbers are looked at too.
bool RunSplitter::startsRun(const Frame &Next, bool &KeepsCounters) const {
  StringRef Rest = Next.Payload;
  WireFormat Format = Next.Format;
  KeepsCounters = false;
  if (Format.wordBytes() != Current.Gathered.Format.wordBytes() ||
      Format.order() != Current.Gathered.Format.order())
    return true;
  if (Next.Kind == CT_FRAME_BEGIN)
    if (auto Begin = Format.take<ct_begin_frame>(Rest)) {
      bool Rises = !LastDump || Begin->dump > *LastDump;
      KeepsCounters = Rises && Begin->flags & CT_RUN_KEEPS_COUNTERS;
      return !Rises || Begin->run != Current.Id.value_or(Begin->run);
    }
  if (Next.Kind == CT_FRAME_UNIT && Format.isNumbered() && LastDump)
    if (auto Unit = Format.take<ct_unit_frame>(Rest))
      return Unit->dump < *LastDump || (Unit->dump == *LastDump && !Current.InDump);
  if (Next.Kind == CT_FRAME_EVENTS)
    if (auto Events = Format.take<ct_events_frame>(Rest)) {
      auto Stream = Current.Gathered.Events.Streams.find(Events->stream);
      KeepsCounters = Format.isNumbered();
      return Stream != Current.Gathered.Events.Streams.end() &&
             Events->block < Stream->second.Blocks.back().Number;
    }
  return false;
}

/// Any other dump is of a new run, or follows dumps that went to another sink.
bool RunSplitter::opensNextDump(const Frame &Next) const {
  StringRef Rest = Next.Payload;
  auto Begin = Next.Format.take<ct_begin_frame>(Rest);
  return Begin && Begin->run == Current.Id && Begin->dump - 1 == LastDump;
}

/// `Next` is null at the end of the file.
void RunSplitter::checkContinuity(const Frame *Next) {
  for (const std::string &Place : Scanner.damage())
    warn(Place, "a frame is damaged or cut short; what it held is left out");
  if (!Scanner.damage().empty())
    return;
  const std::optional<Frame> &Previous = Current.Previous;
  bool Follows = true;
  if (Previous && !Previous->Format.isNumbered())
    Follows = !Scanner.passedOverBytes() || Scanner.isInText() ||
              (Previous->Kind == CT_FRAME_END && (!Next || Next->Kind == CT_FRAME_BEGIN));
  else if (Next && Next->Kind == CT_FRAME_BEGIN && !opensNextDump(*Next))
    Follows = !Current.InDump;
  else if (Next)
    Follows = Previous && Next->Sequence == uint8_t(Previous->Sequence + 1);
  if (!Follows)
    warn(Scanner.place(), "frames are missing here; what they held is left out");
}

void RunSplitter::add(const Frame &Next) {
  Run &Gathered = Current.Gathered;
  StringRef Rest = Next.Payload;
  Gathered.Format = Next.Format;
  Current.Previous = Next;
  switch (Next.Kind) {
  case CT_FRAME_BEGIN:
    if (auto Begin = Next.Format.take<ct_begin_frame>(Rest)) {
      Current.Id = Begin->run;
      Current.InDump = true;
      Current.InLastDump = Begin->flags & CT_RUN_LAST_DUMP;
      LastDump = Begin->dump;
      Gathered.Flags = Begin->flags;
      if (uint64_t Rate = joinHalves(Begin->hz_low, Begin->hz_high))
        Gathered.TicksPerSecond = Rate;
    }
    break;
  case CT_FRAME_END:
    Current.InDump = false;
    Gathered.Finished |= Current.InLastDump;
    return;
  case CT_FRAME_UNIT:
    if (auto Unit = Next.Format.take<ct_unit_frame>(Rest); Unit && Next.Format.isNumbered()) {
      Current.InDump = true;
      LastDump = Unit->dump;
    }
    break;
  case CT_FRAME_EVENTS:
    if (auto Events = Next.Format.take<ct_events_frame>(Rest)) {
      // A fault handler's dump repeats the block that a drain was just sending.
      std::deque<EventBlock> &Blocks = Gathered.Events.Streams[Events->stream].Blocks;
      if (Blocks.empty() || Blocks.back().Number != Events->block)
        Blocks.push_back({Rest.bytes_begin(), uint32_t(Rest.size()), Events->block});
    }
    return;
  case CT_FRAME_GAP:
    if (auto Gap = Next.Format.take<ct_gap_frame>(Rest))
      Scanner.skip(Gap->size);
    return;
  case CT_FRAME_LIVE_UNIT:
  case CT_FRAME_LIVE_EVENTS:
    Current.HasLiveFrames = true;
    break;
  }
  Gathered.Frames.push_back(Next);
}

void RunSplitter::finishRun() {
  if (Current.HasLiveFrames && !Current.Gathered.Finished)
    warn("", "the program did not end normally, or the capture was cut short; its last results "
             "are read as it left them, without a check");
  else if (Current.Previous->Kind != CT_FRAME_END)
    warn("", "the capture was cut short: it does not end with a whole dump");
  deliverRun(Current.Gathered, Ledger, File, Sink);
  Current = {};
}

Error RunSplitter::read() {
  PageReleaser Pages(File);
  size_t Counted = 0;
  while (std::optional<Frame> Next = Scanner.next()) {
    if (Next->Format.version() != CT_FORMAT_VERSION)
      return errorIn(File.getBufferIdentifier(),
                     "its format has version " + Twine(Next->Format.version()) +
                         ", and this tool reads version " + Twine(CT_FORMAT_VERSION) +
                         "; use the tools that came with the runtime");
    checkContinuity(&*Next);
    if (bool KeepsCounters; Current.Previous && startsRun(*Next, KeepsCounters)) {
      finishRun();
      if (!KeepsCounters) {
        Ledger.clear();
        LastDump.reset();
      }
    }
    add(*Next);
    Pages.read(Scanner.offset() - Counted);
    Counted = Scanner.offset();
  }
  if (!Current.Previous)
    return errorIn(File.getBufferIdentifier(),
                   "it holds no whole frame of a capture; it was cut short, or damaged on its way "
                   "(if the line changes bytes, use ct_dump_text)");
  checkContinuity(nullptr);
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
