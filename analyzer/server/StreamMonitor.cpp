#include "analyzer/server/StreamMonitor.h"
#include "formats/capture/EventDecoder.h"
#include "formats/capture/FrameScanner.h"
#include "runtime/include/ct_tags.h"
#include <algorithm>

using namespace llvm;

namespace ct {
namespace {

/// More than any frame that a runtime sends.
constexpr size_t MostKept = 128 << 10;

struct LossCounter : CaptureSink {
  void dataTag(uint64_t Value) override { LastData = Value; }
  void controlTag(uint32_t Tag, uint64_t, uint64_t) override {
    Lost += Tag == CT_TAG_LOST ? LastData : 0;
  }
  void lostEvents(uint64_t Count) override { Lost += Count; }

  uint64_t Lost = 0, LastData = 0;
};

uint64_t eventsLostIn(const Frame &Events) {
  StringRef Records = Events.Payload;
  if (Events.Kind == CT_FRAME_CORE_EVENTS) {
    // A loss is counted at the start of a block.
    if (auto Part = Events.Format.take<ct_core_events_frame>(Records); !Part || Part->offset)
      return 0;
  } else if (!Events.Format.take<ct_events_frame>(Records)) {
    return 0;
  }
  RunEvents Block;
  Block.Streams[0].Blocks.push_back({Records.bytes_begin(), uint32_t(Records.size())});
  LossCounter Counter;
  decodeEvents(Block, *MemoryBuffer::getMemBuffer(Records, "", false), Counter);
  return Counter.Lost;
}

} // namespace

void StreamMonitor::take(StringRef Bytes) {
  Counts.Bytes += Bytes.size();
  Unread += Bytes;
  if (Unread.size() > 4 * MostKept)
    counts();
}

void StreamMonitor::count(const Frame &Next, size_t Damaged) {
  size_t Skipped = 0;
  if (NextSequence && Next.Format.isNumbered() && Next.Kind != CT_FRAME_BEGIN)
    Skipped = uint8_t(Next.Sequence - *NextSequence);
  NextSequence = Next.Sequence + 1;
  ++Counts.Frames;
  Counts.LostFrames += std::max(Skipped, Damaged);
  Counts.EndsWhole = Next.Kind == CT_FRAME_END;
  if (Next.Kind == CT_FRAME_EVENTS || Next.Kind == CT_FRAME_CORE_EVENTS)
    Counts.LostEvents += eventsLostIn(Next);
}

const StreamCounts &StreamMonitor::counts() {
  FrameScanner Scanner(Unread);
  size_t Read = 0;
  while (std::optional<Frame> Next = Scanner.next()) {
    count(*Next, Scanner.damage().size());
    Read = Scanner.offset();
  }
  Counts.EndsWhole &= Scanner.damage().empty();
  Unread.erase(0, std::max(Read, Unread.size() - std::min(Unread.size(), MostKept)));
  return Counts;
}

} // namespace ct
