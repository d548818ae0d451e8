#include "analyzer/postmortem/MemoryImage.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include <numeric>

using namespace llvm;

namespace ct {

bool MemoryImage::add(uint64_t Address, StringRef Bytes) {
  if (Bytes.empty())
    return true;
  auto After = Pieces.lower_bound(Address);
  if (Address + Bytes.size() < Address ||
      (After != Pieces.end() && After->first - Address < Bytes.size()) ||
      (After != Pieces.begin() &&
       Address - std::prev(After)->first < std::prev(After)->second.size()))
    return false;
  Pieces.emplace_hint(After, Address, Bytes);
  return true;
}

std::optional<std::string> MemoryImage::read(uint64_t Address, uint64_t Size) const {
  std::string Bytes;
  while (Bytes.size() < Size) {
    uint64_t At = Address + Bytes.size();
    auto Piece = Pieces.upper_bound(At);
    if (Piece == Pieces.begin())
      return std::nullopt;
    --Piece;
    if (At - Piece->first >= Piece->second.size())
      return std::nullopt;
    Bytes += Piece->second.substr(At - Piece->first, Size - Bytes.size());
  }
  return Bytes;
}

namespace {

bool isElf(StringRef Bytes) { return Bytes.starts_with(ELF::ElfMagic); }

bool isRecordLine(StringRef Line) {
  return Line.size() >= 10 && (Line[0] == ':' || toUpper(Line[0]) == 'S') &&
         all_of(Line.drop_front(), isHexDigit);
}

uint64_t bigEndian(StringRef Bytes) {
  return std::accumulate(Bytes.bytes_begin(), Bytes.bytes_end(), uint64_t(0),
                         [](uint64_t Value, uint8_t Byte) { return Value << 8 | Byte; });
}

/// One line of Intel HEX or S-records at a time. Each method returns what is wrong, or null.
class RecordReader {
public:
  const char *read(StringRef Line) {
    if (!isRecordLine(Line))
      return "this line is neither Intel HEX nor an S-record";
    bool IsIntel = Line[0] == ':';
    StringRef Digits = Line.drop_front(IsIntel ? 1 : 2);
    std::string Bytes = fromHex(Digits);
    if (Digits.size() != 2 * (uint8_t(Bytes[0]) + (IsIntel ? 5U : 1U)))
      return "this record is not as long as it says";
    if (uint8_t(std::accumulate(Bytes.begin(), Bytes.end(), 0)) != (IsIntel ? 0 : 0xff))
      return "this record's checksum is wrong";
    StringRef Fields = StringRef(Bytes).drop_front().drop_back();
    return IsIntel ? readIntel(Fields) : readMotorola(Line[1], Fields);
  }

  MemoryImage Image;

private:
  const char *add(uint64_t Address, StringRef Data) {
    return Image.addCopy(Address, Data) ? nullptr : "this record overlaps an earlier one";
  }

  const char *readIntel(StringRef Fields) {
    enum { Data, End, Segment, SegmentStart, Linear, LinearStart };
    uint8_t Type = Fields[2];
    StringRef Content = Fields.drop_front(3);
    if (Type == Data)
      return add(Base + bigEndian(Fields.take_front(2)), Content);
    if (Type == Segment || Type == Linear)
      Base = bigEndian(Content.take_front(2)) << (Type == Segment ? 4 : 16);
    else if (Type == End)
      Base = 0;
    return Type <= LinearStart ? nullptr : "this record's type is not known";
  }

  const char *readMotorola(char Type, StringRef Fields) {
    if (Type < '1' || Type > '3')
      return isDigit(Type) ? nullptr : "this record's type is not known";
    size_t AddressBytes = Type - '0' + 1;
    return add(bigEndian(Fields.take_front(AddressBytes)), Fields.substr(AddressBytes));
  }

  uint64_t Base = 0;
};

Expected<MemoryImage> readRecords(MemoryBufferRef File) {
  RecordReader Reader;
  std::string Storage;
  StringRef Rest = decodeText(File.getBuffer(), Storage);
  for (unsigned Number = 1; !Rest.empty(); ++Number) {
    StringRef Line = takeLine(Rest);
    if (Line.trim().empty())
      continue;
    if (const char *Cause = Reader.read(Line.trim()))
      return errorAt(File.getBufferIdentifier(), Number, 0, Twine(Cause) + "; save the dump again");
  }
  return std::move(Reader.Image);
}

template <typename Layout> Expected<MemoryImage> readCore(MemoryBufferRef File) {
  StringRef Path = File.getBufferIdentifier();
  auto Elf = object::ELFFile<Layout>::create(File.getBuffer());
  if (!Elf)
    return errorIn(Path, toString(Elf.takeError()));
  const typename Layout::Ehdr &Header = Elf->getHeader();
  if (Header.e_type != ELF::ET_CORE)
    return errorIn(Path, "it is a program, not a dump of memory; a program goes after --elf");
  if (Header.e_phoff % alignof(typename Layout::Phdr))
    return errorIn(Path, "its program headers are misplaced; save the dump again");
  auto Segments = Elf->program_headers();
  if (!Segments)
    return errorIn(Path, toString(Segments.takeError()));
  MemoryImage Image;
  for (const auto &Segment : *Segments)
    if (Segment.p_type == ELF::PT_LOAD) {
      // QEMU gives only physical addresses. A segment that repeats another adds nothing.
      Image.add(Segment.p_vaddr ? Segment.p_vaddr : Segment.p_paddr,
                File.getBuffer().substr(Segment.p_offset, Segment.p_filesz));
    }
  return Image;
}

} // namespace

bool givesAddresses(StringRef Bytes) {
  constexpr size_t LongestRecord = 600;
  std::string Storage;
  StringRef Start = decodeText(Bytes.take_front(4 * LongestRecord), Storage).ltrim();
  return isElf(Bytes) || isRecordLine(takeLine(Start).rtrim());
}

Expected<MemoryImage> readMemoryImage(MemoryBufferRef File) {
  if (!isElf(File.getBuffer()))
    return readRecords(File);
  auto [Class, Order] = object::getElfArchType(File.getBuffer());
  if (Order == ELF::ELFDATA2MSB)
    return Class == ELF::ELFCLASS64 ? readCore<object::ELF64BE>(File)
                                    : readCore<object::ELF32BE>(File);
  return Class == ELF::ELFCLASS64 ? readCore<object::ELF64LE>(File)
                                  : readCore<object::ELF32LE>(File);
}

} // namespace ct
