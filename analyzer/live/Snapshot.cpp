#include "analyzer/live/Snapshot.h"
#include "analyzer/coverage/Analysis.h"
#include "analyzer/input/StampCheck.h"
#include "analyzer/live/Panels.h"
#include "analyzer/memory/MemoryAnalysis.h"
#include "analyzer/tasks/TaskAnalysis.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/FrameScanner.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/mman.h>

using namespace llvm;

namespace ct {
namespace {

struct CounterWatch : CaptureSink {
  bool wantsTags() const override { return false; }
  void counters(uint64_t, StringRef, ArrayRef<uint8_t> Bytes) override {
    SawAny |= any_of(Bytes, [](uint8_t Byte) { return Byte; });
  }
  bool SawAny = false;
};

/// Without the frames that would begin another run.
std::string eventsOfPeek(StringRef Peek) {
  std::string Kept;
  FrameScanner Frames(Peek);
  while (const std::optional<Frame> Next = Frames.next())
    if (Next->Kind != CT_FRAME_BEGIN && Next->Kind != CT_FRAME_UNIT && Next->Kind != CT_FRAME_END)
      Kept.append(Next->start(), Next->size());
  return Kept;
}

Error readBytes(Inputs &In, StringRef Bytes, ArrayRef<CaptureSink *> Sinks) {
  const StringRef Path = In.options().Captures.front();
  StampCheck Check(In, Path, Sinks);
  if (Error Failure = readCapture(*MemoryBuffer::getMemBuffer(Bytes, Path, false), Check))
    return Failure;
  return Check.finish();
}

/// The file's first bytes, which are mapped and not copied, and then `Tail`. The mapping lasts as
/// long as the snapshot's process.
Error readWithTail(Inputs &In, uint64_t Bytes, StringRef Tail, ArrayRef<CaptureSink *> Sinks) {
  const std::string &Path = In.options().Captures.front();
  const size_t Size = Bytes + Tail.size();
  constexpr int Access = PROT_READ | PROT_WRITE, Sharing = MAP_PRIVATE | MAP_NORESERVE;
  const int File = open(Path.c_str(), O_RDONLY);
  void *Start = mmap(nullptr, Size, Access, Sharing | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED ||
      (Bytes && mmap(Start, Bytes, Access, Sharing | MAP_FIXED, File, 0) == MAP_FAILED))
    return createStringError("cannot read " + Path + ": " + sys::StrError());
  copy(Tail, static_cast<char *>(Start) + Bytes);
  return readBytes(In, {static_cast<char *>(Start), Size}, Sinks);
}

Expected<Snapshot> analyseSoFar(const InputOptions &Options, const CaptureSoFar &SoFar,
                                const RunTimes &Before) {
  Expected<Inputs> In = Inputs::open(Options, DatabaseUse::Optional);
  if (!In)
    return In.takeError();
  EventReader Reader(In->project(), Options.Program);
  TaskAnalysis Tasks(Reader);
  MemoryAnalysis Blocks(Reader);
  CoverageCollector Collector(In->project());
  CounterWatch Counters;
  std::vector<CaptureSink *> Sinks{&Reader};
  if (In->project().hasDatabase())
    Sinks.insert(Sinks.end(), {&Collector, &Counters});
  if (Error Failure = readWithTail(*In, SoFar.Bytes,
                                   SoFar.PeekGoesOn ? eventsOfPeek(SoFar.Peek) : SoFar.Peek, Sinks))
    return Failure;
  // Counts then add up to too much, and only what is covered is shown.
  if (SoFar.PeekGoesOn && In->project().hasDatabase())
    if (Error Failure = readBytes(*In, SoFar.Peek, ArrayRef(Sinks).drop_front()))
      return Failure;

  const Recording &Events = Reader.recording();
  const MemoryResult Memory = Blocks.finish();
  Snapshot Taken;
  Taken.Panels = {taskPanel(Tasks.finish(), Events, Before, Taken.Times), heapPanel(Memory),
                  findingsPanel(Memory, Events)};
  if (In->project().hasDatabase())
    Taken.Panels.push_back(coveragePanel(
        analyseCoverage(In->project(), Collector.finish(), {.FindVectors = false}).Totals,
        Counters.SawAny));
  else
    Taken.Panels.push_back({{"Coverage: there is no site database; name it with --db."}, true});
  // Where a peek is joined on, frames seem to be missing. That session gives its own warnings.
  Taken.Panels.push_back(warningPanel(Events, SoFar.Peek.empty() ? In->gaps() : ArrayRef<Gap>()));
  return Taken;
}

} // namespace

Snapshot takeSnapshot(const InputOptions &Options, const CaptureSoFar &SoFar,
                      const RunTimes &Before) {
  Expected<Snapshot> Taken = analyseSoFar(Options, SoFar, Before);
  if (Taken)
    return std::move(*Taken);
  return {{{{"Nothing can be shown: " + toString(Taken.takeError())}, true}}, Before};
}

} // namespace ct
