#include "analyzer/postmortem/TargetData.h"
#include "analyzer/text/Table.h"
#include "runtime/src/ct_encode.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;

namespace ct {

std::vector<Variable> counterPlaces(const Firmware &Program) {
  std::vector<Variable> Places;
  for (const LinkedUnit &Unit : Program.Units)
    for (const LinkedPiece &Piece : Unit.Pieces)
      Places.push_back(Piece.Counters);
  return Places;
}

std::string writeUnits(FrameWriter &Frames, const Firmware &Program, ArrayRef<std::string> Counters,
                       uint32_t Dump, uint32_t Resets) {
  size_t LeftOut = 0;
  for (const LinkedUnit &Unit : Program.Units) {
    const ArrayRef<std::string> Own = Counters.take_front(Unit.Pieces.size());
    Counters = Counters.drop_front(Own.size());
    const bool IsSound = all_of(zip(Unit.Pieces, Own), [](const auto &Pair) {
      return std::get<0>(Pair).mayHold(std::get<1>(Pair));
    });
    LeftOut += !IsSound;
    ct_unit_frame Fields = Unit.Fields;
    Fields.dump = Dump;
    Fields.resets = Resets;
    if (Own.empty() || !IsSound) {
      Frames.writeCounters(Fields, "");
      continue;
    }
    for (const auto &[Piece, Bytes] : zip(Unit.Pieces, Own)) {
      Fields.offset = Piece.Offset;
      Frames.writeCounters(Fields, Bytes);
    }
  }
  if (!LeftOut)
    return "";
  const std::string Warning =
      "the counters of " + plural(LeftOut, "unit") +
      " hold what no probe writes, and are left out; the program has "
      "overwritten them, and perhaps others, or start-up did not clear them";
  Frames.write(CT_FRAME_WARNING, Warning);
  return Warning;
}

static uint32_t blocksInRing(const Firmware &Program) {
  return Program.ofCore(Program.Buffer, 0).Size / CT_BLOCK_BYTES;
}

static std::optional<RecorderState> recorderState(const Firmware &Program, uint32_t Core,
                                                  StringRef Bytes) {
  const size_t Word = Program.Format.wordBytes(), Blocks = blocksInRing(Program);
  if (!Blocks || Bytes.size() < sizeof(ct_ring) + 2 * Word)
    return std::nullopt;
  RecorderState State{Core};
  StringRef Rest = Bytes.drop_front(Program.ClockFacts ? Word : 0);
  State.Ring = *Program.Format.take<ct_ring>(Rest);
  const StringRef Pointers = Bytes.drop_front(Program.ClockFacts ? 0 : offsetof(ct_ring, sent));
  const uint64_t Cursor = Program.pointerAt(Pointers),
                 Offset = Cursor - Program.ofCore(Program.Buffer, Core).Address;
  const uint64_t End =
      Program.pointerAt(Program.ClockFacts ? Bytes.take_back(Word) : Pointers.drop_front(Word));
  if (Program.ClockFacts && !End)
    return RecorderState{Core};

  // A core that was halted while it opened a block still has its cursor in the one before.
  State.Blocks = State.Ring.opened;
  auto EndsAtCursor = [&] {
    return Offset / CT_BLOCK_BYTES == (State.Blocks + Blocks - 1) % Blocks;
  };
  if (State.Blocks && !EndsAtCursor())
    --State.Blocks;
  if (!EndsAtCursor() && (State.Blocks || Cursor))
    return std::nullopt;
  State.NewestBytes = State.Blocks ? Offset % CT_BLOCK_BYTES : 0;
  // Once a new block is open and has its SYNC, that holds the count.
  if (Cursor == End || State.Blocks != State.Ring.opened)
    State.LostAtEnd = State.Ring.lost;
  return State;
}

std::vector<RecorderState> recorderStates(const Firmware &Program, StringRef Bytes) {
  std::vector<RecorderState> States;
  for (uint32_t Core = 0; Core < Program.cores(); ++Core) {
    const auto State = recorderState(Program, Core, Program.ofCore(Bytes, Core));
    if (!State)
      return {};
    States.push_back(*State);
  }
  return States;
}

/// Start-up cleared the buffer after its events.
static bool wasCleared(const Firmware &Program, const RecordedBytes &Bytes, uint32_t Core) {
  return Program.ClockFacts && Program.ofCore(Bytes.Buffer, Core).ends_with(StringRef("", 1));
}

static void writeCost(FrameWriter &Frames, const Firmware &Program, StringRef Bytes) {
  const auto Cost = Program.Format.take<ct_cost_frame>(Bytes);
  if (!Cost)
    return;
  uint32_t Seal = CT_COST_SEAL;
  for (int Kind = 0; Kind < CT_COST_KINDS; ++Kind)
    Seal += Cost->ticks[Kind] + Cost->runs[Kind];
  if (Program.Format.take<uint32_t>(Bytes) == Seal)
    Frames.write(CT_FRAME_COST, *Cost, "");
}

void writeBlocks(FrameWriter &Frames, const Firmware &Program, const RecorderState &State,
                 const RecordedBytes &Bytes, BlockRange Range) {
  if (wasCleared(Program, Bytes, State.Core))
    return;
  if (State.Core == 0)
    writeCost(Frames, Program, Bytes.Cost);
  const uint32_t Blocks = blocksInRing(Program);
  const uint32_t First =
      std::max(Range.From, State.Ring.opened - std::min(State.Ring.opened, Blocks));
  StringRef Count =
      Program.ofCore(Bytes.EventCounts, State.Core).substr(First % Blocks * sizeof(uint32_t));
  if (auto Events = Program.Format.take<uint32_t>(Count); Events && First < State.Blocks)
    Frames.write(CT_FRAME_EVENT_COUNT, ct_event_count_frame{State.Core, First, *Events}, "");
  for (uint32_t Number = First; Number < std::min(State.Blocks, Range.To); ++Number) {
    StringRef Block =
        Program.ofCore(Bytes.Buffer, State.Core).substr(size_t(Number % Blocks) * CT_BLOCK_BYTES);
    size_t Size = Number + 1 == State.Blocks ? State.NewestBytes : uint8_t(Block[CT_BLOCK_ROOM]);
    const uint32_t Sent = Number == Range.From ? Range.SentBytes : 0;
    if (Program.cores() > 1)
      Frames.write(CT_FRAME_CORE_EVENTS,
                   ct_core_events_frame{State.Core, Number, Sent, Number + 1 != State.Blocks},
                   Block.slice(Sent, Size));
    else
      Frames.write(CT_FRAME_EVENTS, ct_events_frame{0, Number}, Block.take_front(Size));
  }
}

static void writeCut(FrameWriter &Frames, const Firmware &Program, ArrayRef<RecorderState> States,
                     const RecordedBytes &Bytes) {
  std::string Payload;
  raw_string_ostream Out(Payload);
  for (const RecorderState &State : States) {
    const bool HasRecords = State.Blocks && !wasCleared(Program, Bytes, State.Core);
    for (const uint32_t Word : {State.Blocks - 1, State.NewestBytes, State.LostAtEnd})
      support::endian::write<uint32_t>(Out, HasRecords ? Word : 0, Program.Format.order());
  }
  Frames.write(CT_FRAME_CUT, Payload);
}

static void writeKept(FrameWriter &Frames, WireFormat Format, uint32_t Subject, StringRef Table,
                      size_t EntryBytes) {
  for (; Table.size() >= EntryBytes; Table = Table.drop_front(EntryBytes)) {
    StringRef Rest = Table.take_front(EntryBytes);
    if (const ct_kept Kept = *Format.take<ct_kept>(Rest); Kept.use != CT_NAME_FREE)
      Frames.write(CT_FRAME_KEPT,
                   ct_kept_frame{Kept.id_low, Kept.id_high, Kept.use >> CT_KEPT_CORE_SHIFT,
                                 Kept.block, Subject, Kept.value},
                   Rest.split('\0').first);
  }
}

void writeEndOfEvents(FrameWriter &Frames, const Firmware &Program, ArrayRef<RecorderState> States,
                      const RecordedBytes &Bytes) {
  if (Program.cores() > 1) {
    writeCut(Frames, Program, States, Bytes);
  } else if (const RecorderState &State = States.front(); State.LostAtEnd) {
    uint8_t Record[CT_SYNC_BYTES];
    ct_coder Coder;
    size_t Size = ct_put_sync(Record, &Coder, 0, 0, State.LostAtEnd) - Record;
    Frames.write(CT_FRAME_EVENTS, ct_events_frame{0, State.Blocks},
                 StringRef(reinterpret_cast<char *>(Record), Size));
  }
  for (StringRef Rest = Bytes.Names; Rest.size() >= sizeof(ct_kept_name);) {
    StringRef Name = Rest.slice(offsetof(ct_kept_name, name), sizeof(ct_kept_name));
    ct_kept_name Kept = *Program.Format.take<ct_kept_name>(Rest);
    if (Kept.use != CT_NAME_FREE)
      Frames.write(CT_FRAME_TASK_NAME, ct_task_name_frame{Kept.id_low, Kept.id_high, Kept.block},
                   Name.split('\0').first);
  }
  writeKept(Frames, Program.Format, CT_KEPT_OBJECT, Bytes.KeptObjects, sizeof(ct_kept_object));
  writeKept(Frames, Program.Format, CT_KEPT_PRIORITY, Bytes.KeptPriorities, sizeof(ct_kept));
}

} // namespace ct
