#include "analyzer/postmortem/PostMortem.h"
#include "analyzer/postmortem/MemoryImage.h"
#include "analyzer/postmortem/StackMarks.h"
#include "analyzer/postmortem/TargetData.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/PageReleaser.h"
#include "formats/support/Files.h"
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

Error DumpReader::writeEvents() {
  if (!Program.Recorder || !Program.Buffer)
    return Error::success();
  std::string Recorder;
  RecordedBytes Bytes;
  for (const auto &[Place, What, Into] :
       {std::tuple(Program.Recorder, "the recorder's state", &Recorder),
        {Program.Buffer, "the event buffer", &Bytes.Buffer},
        {Program.EventCounts, "the counts of events", &Bytes.EventCounts},
        {Program.Names, "the task names", &Bytes.Names},
        {Program.KeptObjects, "the kernel objects", &Bytes.KeptObjects},
        {Program.KeptPriorities, "the priorities", &Bytes.KeptPriorities},
        {Program.Cost, "the cost of events", &Bytes.Cost}})
    if (Error Failure = fetch(Place, What).moveInto(*Into))
      return Failure;
  const std::vector<RecorderState> States = recorderStates(Program, Recorder);
  if (States.empty())
    return refuse("the recorder's state in it makes no sense: it is from another build than " +
                  ElfPath + ", the program overwrote it, or the core ran while it was taken");
  for (const RecorderState &State : States)
    writeBlocks(Frames, Program, State, Bytes, {});
  writeEndOfEvents(Frames, Program, States, Bytes);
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
  std::string Cost;
  if (Error Failure = fetch(Program.TotalsCost, "the runtime's state").moveInto(Cost))
    return Failure;
  if (Program.TotalsCost)
    Frames.write(CT_FRAME_TOTALS, Cost);
  std::vector<std::string> Counters;
  for (const Variable Place : counterPlaces(Program))
    if (Error Failure = fetch(Place, "counters").moveInto(Counters.emplace_back()))
      return Failure;
  writeUnits(Frames, Program, Counters, 0, 0);
  if (Error Failure = writeEvents())
    return Failure;
  writeStacks(Frames, Program,
              [&](Variable Place) { return expectedToOptional(fetch(Place, "a stack")); });
  std::string Doubts;
  if (Error Failure = fetch(Program.Doubts, "the runtime's state").moveInto(Doubts))
    return Failure;
  Frames.write(CT_FRAME_END, StringRef(Doubts).rtrim('\0'));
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
  if (!Program->Signature)
    return errorIn(Elf.getBufferIdentifier(),
                   "it has no symbol ct_signature, so no dump can be matched to it; call "
                   "ct_start() at start-up, and do not strip the file");
  std::string Capture;
  raw_string_ostream Out(Capture);
  if (Error Failure = DumpReader(Dump, Elf.getBufferIdentifier(), *Program, Out).read(Base))
    return Failure;
  return readCapture(*MemoryBuffer::getMemBuffer(Capture, Dump.getBufferIdentifier()), Sink);
}

} // namespace ct
