#include "analyzer/postmortem/Firmware.h"
#include "formats/support/Files.h"
#include "runtime/src/ct_state.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace llvm::object;

namespace ct {

uint32_t Firmware::cores() const {
  return std::clamp<uint64_t>(Handovers.Size / sizeof(ct_handover), 1, CT_MOST_CORES);
}

uint64_t Firmware::pointerAt(StringRef Bytes) const {
  uint64_t Offset = 0;
  return DataExtractor(Bytes, !Format.isBigEndian(), Format.wordBytes()).getAddress(&Offset);
}

namespace {

class FirmwareReader {
public:
  explicit FirmwareReader(const ELFObjectFileBase &Elf) : Elf(Elf) {}
  Expected<Firmware> read();

private:
  Variable variable(StringRef Name) const;
  void findUnclearedCounters();

  const ELFObjectFileBase &Elf;
  Firmware Result;
};

Variable FirmwareReader::variable(StringRef Name) const {
  const Variable Found = Result.Symbols.lookup(Name);
  return Found ? Variable{Found.Address - Result.DataSpace, Found.Size} : Variable();
}

void FirmwareReader::findUnclearedCounters() {
  for (ELFSectionRef Section : Elf.sections()) {
    auto Holds = [&](Variable V) {
      return V && V.Address + Result.DataSpace - Section.getAddress() < Section.getSize();
    };
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if (Section.isBSS() && !Name.contains_insensitive("bss") && !Holds(Result.Signature) &&
        any_of(Result.Units, [&](const LinkedUnit &Unit) {
          return !Unit.Pieces.empty() && Holds(Unit.Pieces[0].Counters);
        }))
      Result.UnclearedSection = Name;
  }
}

Expected<Firmware> FirmwareReader::read() {
  if (Elf.getEType() != ELF::ET_EXEC)
    return createStringError("it is not a program linked at fixed addresses; give --elf the "
                             "firmware that ran");
  if (Error Failure = readDescriptors(Elf).moveInto(static_cast<Descriptors &>(Result)))
    return Failure;
  Result.Signature = variable("ct_signature");
  Result.Recorder = variable("ct_recorder");
  Result.Buffer = variable("ct_buffer");
  Result.EventCounts = variable("ct_event_counts");
  Result.Names = variable("ct_names");
  Result.KeptObjects = variable("ct_kept_objects");
  Result.KeptPriorities = variable("ct_kept_priorities");
  Result.History = variable("ct_history");
  Result.ClockFacts = variable("ct_clock_facts");
  Result.Doubts = variable("ct_doubts");
  Result.Cost = variable("ct_cost");
  Result.TotalsCost = variable("ct_totals_cost");
  Result.Stacks = variable("ct_stacks");
  Result.Handovers = variable("ct_handovers");
  Result.Turn = variable("ct_turn");
  Result.HasCores = Result.Handovers || Result.Turn || Result.definesAny({"ct_lock_all"});
  Result.SendsToBus =
      !Result.Recorder && Result.definesAny({"ct_event", "ct_port", "ct_ctrl_port"});
  findUnclearedCounters();
  return std::move(Result);
}

} // namespace

Expected<Firmware> readFirmware(MemoryBufferRef Elf) {
  StringRef Path = Elf.getBufferIdentifier();
  if (!Elf.getBuffer().starts_with(ELF::ElfMagic))
    return errorIn(Path, "it is not an ELF file; give --elf the linker's output");
  auto Object = ObjectFile::createELFObjectFile(Elf);
  Expected<Firmware> Result =
      Object ? FirmwareReader(cast<ELFObjectFileBase>(**Object)).read() : Object.takeError();
  if (!Result)
    return errorIn(Path, toString(Result.takeError()));
  return Result;
}

} // namespace ct
