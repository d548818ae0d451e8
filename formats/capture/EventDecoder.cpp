#include "formats/capture/EventDecoder.h"
#include "formats/capture/Frame.h"
#include "formats/capture/PageReleaser.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FormatVariadic.h"
#include <queue>
#include <utility>

using namespace llvm;

namespace ct {
namespace {

/// Reads numbers from a block. Past its end they are zero, and the block is broken.
struct RecordBytes {
  const uint8_t *At = nullptr, *End = nullptr;
  bool Broken = false;

  uint8_t byte() {
    if (LLVM_LIKELY(At != End))
      return *At++;
    Broken = true;
    return 0;
  }
  uint64_t number() { return LLVM_LIKELY(At != End && *At < 0x80) ? *At++ : longNumber(); }
  uint64_t longNumber() {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64; Shift += 7) {
      uint8_t Byte = byte();
      Value |= uint64_t(Byte & 0x7f) << Shift;
      if (Byte < 0x80)
        return Value;
    }
    Broken = true;
    return 0;
  }
  uint32_t rotatedTag() { return std::rotr(uint32_t(number()), CT_TAG_ROTATION); }
};

struct LastNumbers {
  uint64_t Site = 0, Task = 0, Heap = 0, Pointer = 0, Order = 0, Object = 0;
};

struct StreamCursor {
  uint32_t Id = 0;
  const EventStream *Stream = nullptr;
  size_t NextBlock = 0;
  uint32_t ExpectedNumber = 0;
  uint32_t KeptFrom = 0;  ///< What is kept for earlier blocks has been delivered.
  uint32_t Accounted = 0; ///< Events delivered or reported lost, modulo 2^32.
  RecordBytes Bytes;
  LastNumbers Last;
  uint64_t Time = 0;   ///< By the target's clock.
  uint64_t Halted = 0; ///< The part of that in which a debugger held the core.
  size_t NextHalt = 0;
  std::optional<uint64_t> SyncTime; ///< Of a SYNC that no event has followed yet.
  uint64_t NextTime = 0;            ///< Of a core's next event.
  uint32_t Rank = 0;                ///< Its last ORDER, which settles ties.

  uint64_t runningTime() const { return Time - Halted; }
  bool comesBefore(const StreamCursor &Other) const {
    return NextTime != Other.NextTime ? NextTime < Other.NextTime : int32_t(Rank - Other.Rank) < 0;
  }
  bool isPastCut() const { return Stream->Parts && NextBlock > Stream->Parts->BlocksAtCut; }
};

uint64_t timeOfNextRecord(const StreamCursor &Cursor) {
  RecordBytes In = Cursor.Bytes;
  uint64_t Head = In.number();
  if (Head % (1 << CT_OP_BITS) != CT_OP_OTHER || In.number() != CT_OTHER_SYNC)
    return Cursor.Time + (Head >> CT_OP_BITS);
  uint32_t High = In.number(), Low = In.number();
  return joinHalves(Low, High);
}

class Decoder {
public:
  Decoder(const RunEvents &Events, MemoryBuffer &File, CaptureSink &Sink)
      : Events(Events), FileName(File.getBufferIdentifier()), Pages(File), Sink(Sink) {
    for (const KeptName &Kept : Events.Names)
      Names.emplace(Kept.FromBlock, &Kept);
  }

  void run();

private:
  bool hasRecord(StreamCursor &Cursor);
  bool runToOrder(StreamCursor &Cursor);
  bool seekEvent(StreamCursor &Cursor);
  bool reportEnd(StreamCursor &Cursor);
  void mergeCores(std::vector<StreamCursor *> Cores);
  void mergeThreads(ArrayRef<StreamCursor *> Threads);
  void accountUpTo(StreamCursor &Cursor, const EventBlock &Block);
  bool openBlock(StreamCursor &Cursor);
  void takeOutHalts(StreamCursor &Cursor);
  bool decodeRecord(StreamCursor &Cursor);
  void deliverNames(uint32_t UpToBlock);

  void select(const StreamCursor &Cursor) {
    if (std::exchange(Selected, &Cursor) == &Cursor)
      return;
    const EventStream &Stream = *Cursor.Stream;
    if (Stream.Core)
      Sink.controlTag(CT_TAG_CORE | uint16_t(*Stream.Core), Cursor.runningTime(), Position);
    else if (Cursor.Id || Stream.Thread)
      Sink.thread(Stream.Thread.value_or(Cursor.Id), Stream.ThreadName);
  }
  void lose(StreamCursor &Cursor, uint64_t Count) {
    Cursor.Accounted += Count;
    select(Cursor);
    Sink.lostEvents(Count);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void send(StreamCursor &Cursor, uint32_t Tag,
                                         ArrayRef<uint64_t> Data = {}) {
    if (LLVM_UNLIKELY(Cursor.Bytes.Broken))
      return;
    ++Cursor.Accounted;
    select(Cursor);
    for (uint64_t Value : Data)
      Sink.dataTag(Value);
    if (LLVM_UNLIKELY(Cursor.SyncTime)) {
      if (Events.Cost && Cursor.runningTime() > *Cursor.SyncTime)
        Sink.runtimeTook(Cursor.runningTime() - *Cursor.SyncTime);
      Cursor.SyncTime.reset();
    }
    Sink.controlTag(Tag, Cursor.runningTime(), ++Position);
  }

  const RunEvents &Events;
  StringRef FileName;
  PageReleaser Pages;
  CaptureSink &Sink;
  std::multimap<uint32_t, const KeptName *> Names;
  const StreamCursor *Selected = nullptr;
  SmallVector<uint64_t> Data;
  uint64_t Position = 0;
  uint64_t InexactHalts = 0, InexactTicks = 0;
  bool WarnedOfRecords = false;
};

void Decoder::deliverNames(uint32_t UpToBlock) {
  for (; !Names.empty() && Names.begin()->first <= UpToBlock; Names.erase(Names.begin()))
    Sink.taskName(Names.begin()->second->Task, Names.begin()->second->Name);
}

/// Those that lie before the next record.
void Decoder::takeOutHalts(StreamCursor &Cursor) {
  const std::vector<ct_halt_frame> &Halts = Cursor.Stream->Halts;
  const EventBlock &Block = Cursor.Stream->Blocks[Cursor.NextBlock - 1];
  const std::pair Here(Block.Number, uint32_t(Cursor.Bytes.At - Block.Records));
  uint64_t Taken = 0;
  for (; Cursor.NextHalt < Halts.size(); ++Cursor.NextHalt) {
    const ct_halt_frame &Halt = Halts[Cursor.NextHalt];
    if (std::pair(Halt.block, Halt.offset) > Here)
      break;
    const uint64_t Next = std::max(timeOfNextRecord(Cursor), Cursor.Time);
    const uint64_t Ticks = joinHalves(Halt.ticks_low, Halt.ticks_high);
    const bool IsExact = Halt.kind == CT_HALT_AT;
    // Before the first record there is no time that could be anyone's.
    if (!Position)
      continue;
    const uint64_t Length =
        std::min(IsExact ? Next - std::min(Ticks, Next) : Ticks, Next - Cursor.Time - Taken);
    Taken += Length;
    InexactHalts += !IsExact && Length;
    InexactTicks += IsExact ? 0 : Length;
  }
  Cursor.Halted += Taken;
}

/// Returns whether the record was an ORDER.
bool Decoder::decodeRecord(StreamCursor &Cursor) {
  RecordBytes &In = Cursor.Bytes;
  LastNumbers &Last = Cursor.Last;
  if (LLVM_UNLIKELY(Cursor.NextHalt != Cursor.Stream->Halts.size()))
    takeOutHalts(Cursor);
  uint64_t Head = In.number();
  Cursor.Time += Head >> CT_OP_BITS;
  auto Site = [&] { return (Last.Site ^= In.number()) & CT_TAG_SITE_MASK; };
  switch (Head % (1 << CT_OP_BITS)) {
  case CT_OP_FUNCTION_ENTER:
    send(Cursor, CT_TAG_FUNCTION_ENTER | Site());
    return false;
  case CT_OP_FUNCTION_EXIT:
    send(Cursor, CT_TAG_FUNCTION_EXIT | Site());
    return false;
  case CT_OP_PROBE:
    send(Cursor, CT_TAG_PROBE | Site());
    return false;
  case CT_OP_TASK_ENTER:
    send(Cursor, CT_TAG_TASK_ENTER | CT_TAG_BY_ID, Last.Task ^= In.number());
    return false;
  case CT_OP_TASK_EXIT:
    send(Cursor, CT_TAG_TASK_EXIT | CT_TAG_BY_ID, Last.Task);
    return false;
  case CT_OP_MEMORY: {
    uint32_t Tag = (CT_TAG_ALLOCATE & 0xf0000000) | In.byte() << CT_TAG_TYPE_SHIFT;
    Tag |= In.number() & CT_TAG_SITE_MASK;
    Last.Heap ^= In.number();
    Last.Pointer ^= In.number();
    if (Tag < CT_TAG_FREE)
      send(Cursor, Tag, {Last.Heap, Last.Pointer, In.number()});
    else
      send(Cursor, Tag, {Last.Heap, Last.Pointer});
    return false;
  }
  case CT_OP_TAG:
    // A merged capture names its cores so, and that is no event.
    if (const uint32_t Tag = In.rotatedTag(); (Tag & ~CT_TAG_SITE_MASK) == CT_TAG_CORE)
      Sink.controlTag(Tag, Cursor.runningTime(), Position);
    else
      send(Cursor, Tag);
    return false;
  }

  uint64_t Kind = In.number();
  if (Kind == CT_OTHER_ORDER) {
    Last.Order ^= In.number();
    return !In.Broken;
  }
  if (Kind == CT_OTHER_SYNC) {
    uint32_t High = In.number(), Low = In.number();
    Cursor.Time = joinHalves(Low, High);
    Cursor.SyncTime = Cursor.runningTime();
    Last = {};
    if (uint64_t Lost = In.number())
      lose(Cursor, Lost);
    return false;
  }
  uint32_t Tag = 0;
  uint64_t Count = Kind - CT_OTHER_EVENT;
  if (Kind == CT_OTHER_EXTRA) {
    uint64_t Extra = In.number();
    Tag = CT_TAG_EXTRA | (Extra >> CT_EXTRA_COUNT_BITS & CT_TAG_SITE_MASK);
    Count = Extra % (1 << CT_EXTRA_COUNT_BITS);
    if (Extra >> CT_EXTRA_COUNT_BITS < CT_BRIEF_KINDS && (Count == 1 || Count == 2)) {
      Tag = CT_TAG_OBJECT_TAKE + (Extra >> CT_EXTRA_COUNT_BITS << CT_TAG_TYPE_SHIFT);
      const bool IsOfTask = Tag == CT_TAG_TASK_READY;
      const uint64_t Id = In.number() ^ (IsOfTask ? Last.Task : Last.Object);
      if (!IsOfTask && (Id || Tag != CT_TAG_TASK_WAIT))
        Last.Object = Id;
      send(Cursor, Tag | (Count == 2 ? In.number() & CT_TAG_SITE_MASK : CT_FOREIGN_SITE), Id);
      return false;
    }
  } else {
    Tag = In.rotatedTag();
  }
  Data.clear();
  while (Data.size() < Count && !In.Broken)
    Data.push_back(In.number());
  send(Cursor, Tag, Data);
  return false;
}

/// Reports the events of the blocks that are missing before this one.
void Decoder::accountUpTo(StreamCursor &Cursor, const EventBlock &Block) {
  // More blocks than this may hold so many events that their count has wrapped.
  constexpr uint32_t MostCountedBlocks = 1 << 23;
  auto Stated = Cursor.Stream->EventsBefore.find(Block.Number);
  bool IsStated = Stated != Cursor.Stream->EventsBefore.end();
  uint32_t Before = IsStated ? Stated->second : Cursor.Accounted;
  const uint32_t Missing = Block.Number - Cursor.ExpectedNumber;
  if (Missing || (Block.FollowsHole && (!IsStated || Before != Cursor.Accounted)))
    lose(Cursor, Missing < MostCountedBlocks ? std::max(int32_t(Before - Cursor.Accounted), 0) : 0);
  Cursor.Accounted = Before;
  Cursor.ExpectedNumber = Block.Number + 1;
}

bool Decoder::openBlock(StreamCursor &Cursor) {
  const std::deque<EventBlock> &Blocks = Cursor.Stream->Blocks;
  while (Cursor.Bytes.Broken && Cursor.NextBlock != Blocks.size() &&
         Blocks[Cursor.NextBlock].GoesOn)
    ++Cursor.NextBlock;
  if (Cursor.NextBlock == Blocks.size())
    return false;
  const EventBlock &Block = Blocks[Cursor.NextBlock++];
  if (!Block.GoesOn)
    accountUpTo(Cursor, Block);
  if (Cursor.Id == 0 && !Cursor.Stream->Core)
    deliverNames(Block.Number);
  const auto &Kept = Cursor.Stream->Kept;
  for (auto Next = Kept.lower_bound(Cursor.KeptFrom);
       Next != Kept.end() && Next->first <= Block.Number; ++Next)
    Sink.kept(Next->second.first, Next->second.second);
  Cursor.KeptFrom = Block.Number + 1;
  Pages.read(Block.Size + FrameOverhead);
  Cursor.Bytes = {Block.Records, Block.Records + Block.Size};
  return true;
}

/// Goes on to the next block that has one, if need be.
inline bool Decoder::hasRecord(StreamCursor &Cursor) {
  while (LLVM_UNLIKELY(Cursor.Bytes.At == Cursor.Bytes.End || Cursor.Bytes.Broken)) {
    if (Cursor.Bytes.Broken) {
      if (!std::exchange(WarnedOfRecords, true))
        Sink.warning(formatv("{0}: the records after event {1} make no sense; the rest of such a "
                             "block is left out; if several cores record, set CT_CORES",
                             FileName, Position)
                         .str());
      lose(Cursor, 0);
    }
    if (!openBlock(Cursor))
      return false;
  }
  return true;
}

/// Delivers events up to the next ORDER, and returns whether there was one.
bool Decoder::runToOrder(StreamCursor &Cursor) {
  while (hasRecord(Cursor))
    if (decodeRecord(Cursor))
      return true;
  return false;
}

/// Stops before the next event. So a loss is reported where it begins, and other cores' events are
/// known to lie in it.
bool Decoder::seekEvent(StreamCursor &Cursor) {
  while (hasRecord(Cursor)) {
    RecordBytes In = Cursor.Bytes;
    const uint64_t Head = In.number();
    if (Head % (1 << CT_OP_BITS) != CT_OP_OTHER || In.number() > CT_OTHER_ORDER) {
      Cursor.NextTime = Cursor.Time + (Head >> CT_OP_BITS);
      return true;
    }
    if (decodeRecord(Cursor))
      Cursor.Rank = Cursor.Last.Order;
  }
  return false;
}

/// Returns whether events are missing after a core's last.
bool Decoder::reportEnd(StreamCursor &Cursor) {
  const PartsSoFar End = Cursor.Stream->Parts.value_or(PartsSoFar());
  if (End.LacksEnd)
    lose(Cursor, 0);
  if (End.LostAtEnd)
    lose(Cursor, End.LostAtEnd);
  return End.LacksEnd || End.LostAtEnd;
}

void Decoder::mergeCores(std::vector<StreamCursor *> Cores) {
  std::vector<StreamCursor *> Silent; // Have ended, and that was not a loss.
  auto HasEnded = [&](StreamCursor *Core) {
    if (seekEvent(*Core))
      return false;
    if (!reportEnd(*Core))
      Silent.push_back(Core);
    return true;
  };
  // So that the sink knows them all from the start.
  for (const StreamCursor *Core : Cores)
    select(*Core);
  erase_if(Cores, HasEnded);
  while (!Cores.empty()) {
    const auto Next = min_element(Cores, [](auto *A, auto *B) { return A->comesBefore(*B); });
    StreamCursor &Core = **Next;
    if (!Silent.empty() && Core.isPastCut())
      for (StreamCursor *Other : std::exchange(Silent, {}))
        lose(*Other, 0);
    if (Core.Id == 0)
      deliverNames(Core.ExpectedNumber - 1);
    decodeRecord(Core);
    if (HasEnded(&Core))
      Cores.erase(Next);
  }
}

void Decoder::mergeThreads(ArrayRef<StreamCursor *> Threads) {
  using Turn = std::pair<uint64_t, size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> Waiting;
  auto Advance = [&](size_t Index) {
    if (runToOrder(*Threads[Index]))
      Waiting.emplace(Threads[Index]->Last.Order, Index);
  };
  for (size_t Index = 0; Index < Threads.size(); ++Index)
    Advance(Index);
  for (uint64_t Expected = 0; !Waiting.empty();) {
    auto [Order, Index] = Waiting.top();
    Waiting.pop();
    if (Order != Expected && Events.MayLackBlocks)
      lose(*Threads[Index], 0);
    Expected = Order + 1;
    Advance(Index);
  }
}

void Decoder::run() {
  if (Events.Cost)
    Sink.probeCost(*Events.Cost);
  std::deque<StreamCursor> Cursors;
  std::vector<StreamCursor *> Cores, Threads;
  for (const auto &[Id, Stream] : Events.Streams) {
    Cursors.push_back({Id, &Stream});
    (Stream.Core ? Cores : Threads).push_back(&Cursors.back());
  }
  mergeThreads(Threads);
  mergeCores(Cores);
  deliverNames(UINT32_MAX);
  if (InexactHalts) {
    Sink.mayLackTime();
    Sink.caveat(formatv("{0}: the clock was not read at {1} of the debugger's halts; the {2} ticks "
                        "that are taken out for them may include time in which the program ran",
                        FileName, InexactHalts, InexactTicks)
                    .str());
  }
}

} // namespace

void decodeEvents(const RunEvents &Events, MemoryBuffer &File, CaptureSink &Sink) {
  Decoder(Events, File, Sink).run();
}

} // namespace ct
