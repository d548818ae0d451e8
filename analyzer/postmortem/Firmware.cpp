#include "analyzer/postmortem/Firmware.h"
#include "formats/support/Files.h"
#include "runtime/src/ct_state.h"
#include "llvm/ADT/StringMap.h"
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
  Error readSymbols();
  void findUnclearedCounters();

  const ELFObjectFileBase &Elf;
  StringMap<Variable> Symbols;
  Firmware Result;
};

Error FirmwareReader::readSymbols() {
  for (ELFSymbolRef Symbol : Elf.symbols()) {
    StringRef Name;
    uint64_t Address = 0;
    if (Error Failure = Symbol.getName().moveInto(Name))
      return Failure;
    if (!Name.contains("ct_"))
      continue;
    if (Error Failure = Symbol.getAddress().moveInto(Address))
      return Failure;
    // Link-time optimisation may add a suffix.
    Symbols[Name.split('.').first] = {Address - Result.DataSpace, Symbol.getSize()};
  }
  return Error::success();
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
  if (Error Failure = readSymbols())
    return Failure;
  Result.Signature = Symbols.lookup("ct_signature");
  Result.Recorder = Symbols.lookup("ct_recorder");
  Result.Buffer = Symbols.lookup("ct_buffer");
  Result.EventCounts = Symbols.lookup("ct_event_counts");
  Result.Names = Symbols.lookup("ct_names");
  Result.KeptObjects = Symbols.lookup("ct_kept_objects");
  Result.KeptPriorities = Symbols.lookup("ct_kept_priorities");
  Result.History = Symbols.lookup("ct_history");
  Result.ClockFacts = Symbols.lookup("ct_clock_facts");
  Result.Doubts = Symbols.lookup("ct_doubts");
  Result.Cost = Symbols.lookup("ct_cost");
  Result.TotalsCost = Symbols.lookup("ct_totals_cost");
  Result.Stacks = Symbols.lookup("ct_stacks");
  Result.Handovers = Symbols.lookup("ct_handovers");
  Result.Turn = Symbols.lookup("ct_turn");
  Result.HasCores = Result.Handovers || Result.Turn || Symbols.count("ct_lock_all");
  Result.SendsToBus = !Result.Recorder && (Symbols.count("ct_event") || Symbols.count("ct_port") ||
                                           Symbols.count("ct_ctrl_port"));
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
