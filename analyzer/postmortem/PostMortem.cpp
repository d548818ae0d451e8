#include "analyzer/postmortem/PostMortem.h"
#include "analyzer/postmortem/Firmware.h"
#include "analyzer/postmortem/MemoryImage.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/PageReleaser.h"
#include "formats/support/Files.h"
#include "runtime/src/ct_encode.h"
#include "runtime/src/ct_state.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

struct FoundSignature {
  uint64_t Offset = 0;
  ct_signature Fields = {};
};

/// The magic words alone also stand in code; a signature has its format after them.
std::optional<FoundSignature> findSignature(StringRef Bytes, WireFormat Order, size_t From = 0) {
  char Magic[8];
  support::endian::write32(Magic, CT_SIGNATURE_FIRST, Order.order());
  support::endian::write32(Magic + 4, CT_SIGNATURE_SECOND, Order.order());
  for (size_t At = From; (At = Bytes.find(StringRef(Magic, sizeof Magic), At)) != Bytes.npos;
       ++At) {
    StringRef Rest = Bytes.substr(At);
    auto Fields = Order.take<ct_signature>(Rest);
    if (Fields && Fields->format >> CT_FORMAT_VERSION_SHIFT == CT_FORMAT_VERSION)
      return FoundSignature{At, *Fields};
  }
  return std::nullopt;
}

bool holdsSignature(StringRef Bytes) {
  return findSignature(Bytes, WireFormat::of(4, false)) ||
         findSignature(Bytes, WireFormat::of(4, true));
}

/// Checks a dump against the program, and writes what ct_dump would have sent.
class DumpReader {
public:
  DumpReader(MemoryBufferRef Dump, StringRef ElfPath, const Firmware &Program, raw_ostream &Out)
      : Dump(Dump), ElfPath(ElfPath), Program(Program), Frames(Out, Program.Format) {}

  Error read(std::optional<uint64_t> Base);

private:
  Error placeRawDump(std::optional<uint64_t> Base);
  Error checkSignature();
  Error writeEvents();
  Error writeEventCount(uint32_t Block, uint32_t Slot);
  Error writeNames();
  void writeTailLoss(uint32_t Block, uint32_t Lost);
  Expected<std::string> fetch(Variable Wanted, StringRef What) const;

  Error refuse(const Twine &Cause) const { return errorIn(Dump.getBufferIdentifier(), Cause); }
  Error otherBuild() const {
    return refuse("it is from another build than " + ElfPath + "; give --elf the program that ran");
  }
  Error notStarted() const {
    return refuse("it was taken before start-up cleared the RAM and called ct_start, or is not of "
                  "the RAM that holds the runtime's data; let the program run, and dump again");
  }

  MemoryBufferRef Dump;
  StringRef ElfPath;
  const Firmware &Program;
  FrameWriter Frames;
  MemoryImage Memory;
  ct_signature Signature = {};
};

Expected<std::string> DumpReader::fetch(Variable Wanted, StringRef What) const {
  for (uint64_t Space : {Program.DataSpace, uint64_t(0)})
    if (std::optional<std::string> Bytes = Memory.read(Wanted.Address + Space, Wanted.Size))
      return std::move(*Bytes);
  uint64_t Start = Wanted.Address + Program.DataSpace;
  return refuse(formatv("it is too short, or starts at the wrong address: it lacks {0} at {1:x} to "
                        "{2:x}; dump all of the RAM",
                        What, Start, Start + Wanted.Size));
}

/// RAM may also hold an earlier build's signature, or a mirror of this one's.
Error DumpReader::placeRawDump(std::optional<uint64_t> Base) {
  StringRef Bytes = Dump.getBuffer();
  std::optional<uint64_t> Implied;
  for (auto Found = findSignature(Bytes, Program.Format); Found;
       Found = findSignature(Bytes, Program.Format, Found->Offset + 1)) {
    if (Found->Fields.address != uint32_t(Program.Signature.Address))
      continue;
    uint64_t Start = Program.Signature.Address + Program.DataSpace - Found->Offset;
    if (!Base || *Base == Start || *Base + Program.DataSpace == Start) {
      Memory.add(Start, Bytes);
      return Error::success();
    }
    Implied = Implied.value_or(Start);
  }
  if (Implied)
    return refuse(formatv("the base address {0:x} is wrong: its own signature puts its first byte "
                          "at {1:x}",
                          *Base, *Implied));
  if (holdsSignature(Bytes))
    return otherBuild();
  if (!Base)
    return refuse("it holds no signature of ct_start: it is too short, was taken before start-up "
                  "cleared the RAM, or is no dump of the RAM at all");
  Memory.add(*Base, Bytes);
  return Error::success();
}

Error DumpReader::checkSignature() {
  Expected<std::string> Bytes =
      fetch({Program.Signature.Address, sizeof(ct_signature)}, "the runtime's signature");
  if (std::optional<FoundSignature> Found =
          Bytes ? findSignature(*Bytes, Program.Format) : std::nullopt) {
    Signature = Found->Fields;
    if (Signature.address != uint32_t(Program.Signature.Address) ||
        Signature.build != Program.Build || Signature.format != Program.Format.Bits)
      return otherBuild();
    return Error::success();
  }

  // Records may split a signature, so pieces that adjoin are searched as one.
  Error Cause = Bytes ? notStarted() : Bytes.takeError();
  std::string Joined;
  uint64_t End = 0;
  for (const auto &[Address, Piece] : Memory.pieces()) {
    Joined = StringRef(Joined).take_back(Address == End ? sizeof(ct_signature) : 0).str();
    Joined += Piece;
    End = Address + Piece.size();
    if (std::optional<FoundSignature> Found = findSignature(Joined, Program.Format)) {
      consumeError(std::move(Cause));
      if (Found->Fields.address != uint32_t(Program.Signature.Address))
        return otherBuild();
      return refuse(formatv("its base address is wrong: it has at {0:x} what belongs at {1:x}",
                            End - Joined.size() + Found->Offset,
                            Program.Signature.Address + Program.DataSpace));
    }
  }
  return Cause;
}

void DumpReader::writeTailLoss(uint32_t Block, uint32_t Lost) {
  uint8_t Record[CT_SYNC_BYTES];
  ct_coder Coder;
  size_t Size = ct_put_sync(Record, &Coder, 0, 0, Lost) - Record;
  Frames.write(CT_FRAME_EVENTS, ct_events_frame{0, Block},
               StringRef(reinterpret_cast<char *>(Record), Size));
}

Error DumpReader::writeEventCount(uint32_t Block, uint32_t Slot) {
  std::string Counts;
  if (Error Failure = fetch(Program.EventCounts, "the counts of events").moveInto(Counts))
    return Failure;
  StringRef Rest = StringRef(Counts).substr(Slot * sizeof(uint32_t));
  if (std::optional<uint32_t> Events = Program.Format.take<uint32_t>(Rest))
    Frames.write(CT_FRAME_EVENT_COUNT, ct_event_count_frame{0, Block, *Events}, "");
  return Error::success();
}

Error DumpReader::writeEvents() {
  uint32_t Blocks = Program.Buffer.Size / CT_BLOCK_BYTES;
  if (!Program.Recorder || !Blocks)
    return Error::success();
  std::string State, Buffer;
  Variable Head = {Program.Recorder.Address, sizeof(ct_ring) + 2 * Program.Format.wordBytes()};
  if (Error Failure = fetch(Head, "the recorder's state").moveInto(State))
    return Failure;
  if (Error Failure = fetch(Program.Buffer, "the event buffer").moveInto(Buffer))
    return Failure;
  StringRef Rest = State;
  ct_ring Ring = *Program.Format.take<ct_ring>(Rest);
  uint64_t Cursor = Program.pointerAt(Rest);
  bool IsClosed = Cursor == Program.pointerAt(Rest.drop_front(Program.Format.wordBytes()));

  // A core that was halted while it opened a block still has its cursor in the one before.
  uint64_t Offset = Cursor - Program.Buffer.Address;
  uint32_t End = Ring.opened;
  auto EndsAtCursor = [&] { return End && Offset / CT_BLOCK_BYTES == (End - 1) % Blocks; };
  if (End && !EndsAtCursor())
    --End;
  if (End ? !EndsAtCursor() : Cursor != 0)
    return refuse("the recorder's state in it makes no sense: it is from another build than " +
                  ElfPath + ", the program overwrote it, or the core ran while it was taken");

  uint32_t First = Ring.opened - std::min(Ring.opened, Blocks);
  if (Error Failure = writeEventCount(First, First % Blocks))
    return Failure;
  for (uint32_t Number = First; Number < End; ++Number) {
    StringRef Block = StringRef(Buffer).substr(size_t(Number % Blocks) * CT_BLOCK_BYTES);
    size_t Size = Number + 1 == End ? Offset % CT_BLOCK_BYTES : uint8_t(Block[CT_BLOCK_ROOM]);
    Frames.write(CT_FRAME_EVENTS, ct_events_frame{0, Number}, Block.take_front(Size));
  }
  // Once a new block is open and has its SYNC, that holds the count.
  if (Ring.lost && (IsClosed || End != Ring.opened))
    writeTailLoss(End, Ring.lost);
  return writeNames();
}

Error DumpReader::writeNames() {
  std::string Table;
  if (Error Failure = fetch(Program.Names, "the task names").moveInto(Table))
    return Failure;
  for (StringRef Rest = Table; Rest.size() >= sizeof(ct_kept_name);) {
    StringRef Name = Rest.slice(offsetof(ct_kept_name, name), sizeof(ct_kept_name));
    ct_kept_name Kept = *Program.Format.take<ct_kept_name>(Rest);
    if (Kept.use != CT_NAME_FREE)
      Frames.write(CT_FRAME_TASK_NAME, ct_task_name_frame{Kept.id_low, Kept.id_high, Kept.block},
                   Name.split('\0').first);
  }
  return Error::success();
}

Error DumpReader::read(std::optional<uint64_t> Base) {
  bool IsRaw = !givesAddresses(Dump.getBuffer());
  if (Error Failure = IsRaw ? placeRawDump(Base) : readMemoryImage(Dump).moveInto(Memory))
    return Failure;
  if (Error Failure = checkSignature())
    return Failure;
  if (!Program.UnclearedSection.empty() && !(Signature.flags & CT_RUN_KEEPS_COUNTERS))
    return refuse("its counters are in " + Program.UnclearedSection +
                  ", which nothing has cleared; compile the runtime with CT_NOINIT_SECTION");

  Frames.write(CT_FRAME_BEGIN, ct_begin_frame{.flags = Signature.flags, .hz_low = Signature.hz},
               "");
  for (const LinkedUnit &Unit : Program.Units) {
    ct_unit_frame Fields = Unit.Fields;
    if (Unit.Pieces.empty())
      Frames.writeCounters(Fields, "");
    for (const LinkedPiece &Piece : Unit.Pieces) {
      Expected<std::string> Counters = fetch(Piece.Counters, "counters");
      if (!Counters)
        return Counters.takeError();
      Fields.offset = Piece.Offset;
      Frames.writeCounters(Fields, *Counters);
    }
  }
  if (Error Failure = writeEvents())
    return Failure;
  Frames.write(CT_FRAME_END);
  return Error::success();
}

} // namespace

bool isMemoryDump(MemoryBuffer &File) {
  StringRef Bytes = File.getBuffer();
  // A capture may be long, and need not be searched.
  if (std::optional<Frame> First = frameAt(Bytes); First && First->passesCheck())
    return false;
  return givesAddresses(Bytes) || anyPartOf(File, holdsSignature);
}

Error readMemoryDump(MemoryBufferRef Dump, MemoryBufferRef Elf, std::optional<uint64_t> Base,
                     CaptureSink &Sink) {
  Expected<Firmware> Program = readFirmware(Elf);
  if (!Program)
    return Program.takeError();
  std::string Capture;
  raw_string_ostream Out(Capture);
  if (Error Failure = DumpReader(Dump, Elf.getBufferIdentifier(), *Program, Out).read(Base))
    return Failure;
  return readCapture(*MemoryBuffer::getMemBuffer(Capture, Dump.getBufferIdentifier()), Sink);
}

} // namespace ct
