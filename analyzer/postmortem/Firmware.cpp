#include "analyzer/postmortem/Firmware.h"
#include "analyzer/postmortem/MemoryImage.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace llvm::object;

namespace ct {

uint64_t Firmware::pointerAt(StringRef Bytes) const {
  uint64_t Offset = 0;
  return DataExtractor(Bytes, !Format.isBigEndian(), Format.wordBytes()).getAddress(&Offset);
}

namespace {

constexpr uint64_t AvrDataSpace = 0x800000;

/// struct ct_unit after its pointer.
struct DescriptorFields {
  uint32_t Size, FirstTag, StampLow, StampHigh;
};

class FirmwareReader {
public:
  explicit FirmwareReader(const ELFObjectFileBase &Elf) : Elf(Elf) {}
  Expected<Firmware> read();

private:
  Error readSectionsAndSymbols();
  Error readUnits();
  Error addUnit(uint64_t Address);
  void findUnclearedCounters();
  size_t descriptorBytes() const { return Result.Format.wordBytes() + sizeof(DescriptorFields); }

  const ELFObjectFileBase &Elf;
  MemoryImage Constants;
  StringMap<Variable> Symbols;
  Firmware Result;
};

Error FirmwareReader::readSectionsAndSymbols() {
  for (ELFSectionRef Section : Elf.sections())
    if (Section.getFlags() & ELF::SHF_ALLOC && Section.getType() != ELF::SHT_NOBITS) {
      Expected<StringRef> Bytes = Section.getContents();
      if (!Bytes)
        return Bytes.takeError();
      Constants.add(Section.getAddress(), *Bytes);
    }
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

Error FirmwareReader::addUnit(uint64_t Address) {
  std::optional<std::string> Bytes = Constants.read(Address + Result.DataSpace, descriptorBytes());
  if (!Bytes)
    return createStringError("the descriptors of its units are not in it");
  StringRef Rest = StringRef(*Bytes).drop_front(Result.Format.wordBytes());
  DescriptorFields Fields = *Result.Format.take<DescriptorFields>(Rest);
  if (Fields.Size > CT_MAX_UNIT_BYTES)
    return createStringError("the descriptors of its units make no sense");
  uint64_t Counters = Result.pointerAt(*Bytes);
  Result.Build = checkOf(*Bytes, Result.Build);
  Result.Units.push_back({{Counters, Fields.Size},
                          {.stamp_low = Fields.StampLow,
                           .stamp_high = Fields.StampHigh,
                           .first_tag = Fields.FirstTag,
                           .instance = uint32_t(Counters)}});
  return Error::success();
}

Error FirmwareReader::readUnits() {
  size_t Word = Result.Format.wordBytes();
  if (Variable Table = Symbols.lookup("ct_unit_table")) {
    for (uint64_t At = Table.Address + Result.DataSpace;; At += Word) {
      uint64_t Descriptor = Result.pointerAt(Constants.read(At, Word).value_or(""));
      if (!Descriptor)
        return Error::success();
      if (Error Failure = addUnit(Descriptor))
        return Failure;
    }
  }
  uint64_t Stop = Symbols.lookup("__stop_ct_units").Address;
  for (uint64_t At = Symbols.lookup("__start_ct_units").Address; At < Stop; At += descriptorBytes())
    if (Error Failure = addUnit(At))
      return Failure;
  return Error::success();
}

void FirmwareReader::findUnclearedCounters() {
  for (ELFSectionRef Section : Elf.sections()) {
    auto Holds = [&](Variable V) {
      return V && V.Address + Result.DataSpace - Section.getAddress() < Section.getSize();
    };
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if (Section.isBSS() && !Name.contains_insensitive("bss") && !Holds(Result.Signature) &&
        any_of(Result.Units, [&](const FirmwareUnit &Unit) { return Holds(Unit.Counters); }))
      Result.UnclearedSection = Name;
  }
}

Expected<Firmware> FirmwareReader::read() {
  bool IsAvr = Elf.getEMachine() == ELF::EM_AVR;
  Result.Format = WireFormat::of(IsAvr ? 2 : Elf.getBytesInAddress(), !Elf.isLittleEndian());
  Result.DataSpace = IsAvr ? AvrDataSpace : 0;
  if (Elf.getEType() != ELF::ET_EXEC)
    return createStringError("it is not a program linked at fixed addresses; give --elf the "
                             "firmware that ran");
  if (Error Failure = readSectionsAndSymbols())
    return Failure;
  Result.Signature = Symbols.lookup("ct_signature");
  Result.Recorder = Symbols.lookup("ct_recorder");
  Result.Buffer = Symbols.lookup("ct_buffer");
  Result.EventCounts = Symbols.lookup("ct_event_counts");
  Result.Names = Symbols.lookup("ct_names");
  if (!Result.Signature)
    return createStringError("it has no symbol ct_signature, so no dump can be matched to it; "
                             "call ct_start() at start-up, and do not strip the file");
  if (Error Failure = readUnits())
    return Failure;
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
