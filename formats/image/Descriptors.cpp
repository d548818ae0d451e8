#include "formats/image/Descriptors.h"
#include "runtime/include/ct_unit.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/DataExtractor.h"
#include <map>

using namespace llvm;
using namespace llvm::object;

namespace ct {

bool LinkedPiece::mayHold(StringRef Bytes) const {
  return !HoldsFlags || all_of(Bytes, [](char Flag) { return !Flag || Flag & 1; });
}

bool Descriptors::definesAny(ArrayRef<StringRef> Names) const {
  return any_of(Names, [&](StringRef Name) { return Symbols.contains(Name); });
}

namespace {

constexpr uint64_t AvrDataSpace = 0x800000;

struct PlacedBytes {
  uint64_t Address = 0;
  StringRef Bytes;
};

/// Sorts them, drops a second descriptor of the same counters, and joins neighbours.
void tidyPieces(std::vector<LinkedPiece> &Pieces) {
  stable_sort(Pieces, [](auto &A, auto &B) { return A.Offset < B.Offset; });
  Pieces.erase(unique(Pieces), Pieces.end());
  std::vector<LinkedPiece> Joined;
  for (const LinkedPiece &Next : Pieces) {
    LinkedPiece *Last = Joined.empty() ? nullptr : &Joined.back();
    if (Last && Next.HoldsFlags == Last->HoldsFlags &&
        Next.Offset == Last->Offset + Last->Counters.Size &&
        Next.Counters.Address == Last->Counters.Address + Last->Counters.Size)
      Last->Counters.Size += Next.Counters.Size;
    else
      Joined.push_back(Next);
  }
  Pieces = std::move(Joined);
}

class DescriptorReader {
public:
  explicit DescriptorReader(const ELFObjectFileBase &Elf) : Elf(Elf) {}
  Expected<Descriptors> read();

private:
  Error readSections();
  Error readSymbols();
  Error readTable(uint64_t Address);
  Error readRows();
  Error readRow(PlacedBytes Row);
  /// From `Address` to the end of its section.
  StringRef bytesFrom(uint64_t Address) const;
  DataExtractor extractor(StringRef Bytes) const {
    return {Bytes, Elf.isLittleEndian(), uint8_t(Result.Format.wordBytes())};
  }
  static Error senseless() { return createStringError("its units' descriptors make no sense"); }

  const ELFObjectFileBase &Elf;
  std::vector<PlacedBytes> Loaded;
  PlacedBytes Unloaded, Orphans;
  Descriptors Result;
};

Error DescriptorReader::readSections() {
  for (ELFSectionRef Section : Elf.sections()) {
    PlacedBytes Own{Section.getAddress()};
    StringRef Name;
    if (Section.getType() == ELF::SHT_NOBITS)
      continue;
    if (Error Failure = Section.getContents().moveInto(Own.Bytes))
      return Failure;
    if (Error Failure = Section.getName().moveInto(Name))
      return Failure;
    if (Section.getFlags() & ELF::SHF_ALLOC)
      Loaded.push_back(Own);
    // The linker script's line makes a section of the second name, which only the runtime loads.
    else if (!Own.Bytes.empty() && (Name == CT_DESCRIPTOR_SECTION || Name == ".ct_units"))
      Unloaded = Own;
    if (Name == "ct_units")
      Orphans = Own;
  }
  return Error::success();
}

Error DescriptorReader::readSymbols() {
  for (ELFSymbolRef Symbol : Elf.symbols()) {
    StringRef Name;
    uint64_t Address = 0;
    uint32_t Flags = 0;
    if (Error Failure = Symbol.getName().moveInto(Name))
      return Failure;
    if (!Name.contains("ct_"))
      continue;
    if (Error Failure = Symbol.getAddress().moveInto(Address))
      return Failure;
    if (Error Failure = Symbol.getFlags().moveInto(Flags))
      return Failure;
    // A source's name, such as ct_recorder.c, is a symbol too.
    if (Flags & SymbolRef::SF_Undefined || Symbol.getELFType() == ELF::STT_FILE)
      continue;
    // Link-time optimisation may add a suffix.
    Result.Symbols[Name.split('.').first] = {Address, Symbol.getSize()};
    if (Name.starts_with(CT_GUARD_PREFIX))
      Result.Guards.push_back({Address, CT_GUARD_BYTES});
  }
  return Error::success();
}

StringRef DescriptorReader::bytesFrom(uint64_t Address) const {
  for (const PlacedBytes &Section : Loaded)
    if (Address - Section.Address < Section.Bytes.size())
      return Section.Bytes.drop_front(Address - Section.Address);
  return "";
}

Error DescriptorReader::readRow(PlacedBytes Row) {
  const DataExtractor Fields = extractor(Row.Bytes);
  std::map<uint64_t, size_t> UnitAt;
  std::vector<std::pair<uint64_t, LinkedPiece>> Pieces;
  DataExtractor::Cursor At(0);
  while (At && At.tell() < Row.Bytes.size()) {
    const uint64_t Address = Row.Address + At.tell(), Counters = Fields.getAddress(At);
    const uint32_t Second = Fields.getU32(At);
    if (Second & CT_PIECE) {
      At.seek(alignTo(At.tell(), Result.Format.wordBytes()));
      Pieces.emplace_back(Fields.getAddress(At),
                          LinkedPiece{{Counters, CT_PIECE_SIZE(Second)},
                                      uint32_t(Second & CT_PIECE_OFFSET_MASK),
                                      (Second & CT_PIECE_HOLDS_FLAGS) != 0});
      continue;
    }
    UnitAt[Address] = Result.Units.size();
    LinkedUnit &Unit = Result.Units.emplace_back();
    Unit.Fields = {.first_tag = Fields.getU32(At), .size = Second, .instance = uint32_t(Counters)};
    Unit.Fields.stamp_low = Fields.getU32(At);
    Unit.Fields.stamp_high = Fields.getU32(At);
    if (Counters)
      Unit.Pieces.push_back({{Counters, Second}});
  }
  if (errorToBool(At.takeError()))
    return senseless();
  for (const auto &[Address, Piece] : Pieces) {
    const auto Unit = UnitAt.find(Address);
    if (Unit == UnitAt.end() ||
        Piece.Offset + Piece.Counters.Size > Result.Units[Unit->second].Fields.size)
      return senseless();
    Result.Units[Unit->second].Pieces.push_back(Piece);
  }
  return Error::success();
}

Error DescriptorReader::readTable(uint64_t Address) {
  const size_t UnitBytes = Result.Format.wordBytes() + 4 * sizeof(uint32_t);
  const DataExtractor Table = extractor(bytesFrom(Address));
  for (uint64_t At = 0; const uint64_t Unit = Table.getAddress(&At);) {
    const StringRef Bytes = bytesFrom(Unit + Result.DataSpace).take_front(UnitBytes);
    if (Bytes.empty())
      return createStringError("the descriptors of its units are not in it");
    Result.Build = checkOf(Bytes, Result.Build);
    if (Error Failure = readRow({Unit, Bytes}))
      return Failure;
  }
  return Error::success();
}

Error DescriptorReader::readRows() {
  const uint64_t Start = Result.Symbols.lookup("__start_ct_units").Address;
  const uint64_t Size = Result.Symbols.lookup("__stop_ct_units").Address - Start;
  const bool HasCopy = Result.Symbols.contains(DescriptorCopy);
  PlacedBytes Walked{Start, bytesFrom(Start).take_front(Size)};
  // The line's padding comes before the first descriptor.
  if (Size && Start + Size == Unloaded.Address + Unloaded.Bytes.size() && !HasCopy &&
      Start >= Unloaded.Address) {
    Unloaded = {Start, Unloaded.Bytes.take_back(Size)};
    Walked = {};
  }
  Result.Build = checkOf(Walked.Bytes);
  if (Walked.Bytes.empty() || HasCopy)
    Walked = Orphans;
  Result.OnlyInFile = !Unloaded.Bytes.empty();
  Result.NeedScript = !Orphans.Bytes.empty();
  if (Error Failure = readRow(Walked))
    return Failure;
  return readRow(Unloaded);
}

Expected<Descriptors> DescriptorReader::read() {
  const bool IsAvr = Elf.getEMachine() == ELF::EM_AVR;
  Result.Format = WireFormat::of(IsAvr ? 2 : Elf.getBytesInAddress(), !Elf.isLittleEndian());
  Result.DataSpace = IsAvr ? AvrDataSpace : 0;
  if (Error Failure = readSections())
    return Failure;
  if (Error Failure = readSymbols())
    return Failure;
  const auto Table = Result.Symbols.find("ct_unit_table");
  if (Error Failure = Table == Result.Symbols.end() ? readRows() : readTable(Table->second.Address))
    return Failure;
  for (LinkedUnit &Unit : Result.Units) {
    if (Unit.Fields.size > CT_MAX_UNIT_BYTES)
      return senseless();
    tidyPieces(Unit.Pieces);
  }
  return std::move(Result);
}

} // namespace

Expected<Descriptors> readDescriptors(const ELFObjectFileBase &Elf) {
  return DescriptorReader(Elf).read();
}

} // namespace ct
