#include "formats/capture/Frame.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"
#include <cstddef>

using namespace llvm;

namespace ct {

WireFormat WireFormat::of(unsigned WordBytes, bool BigEndian) {
  return {uint8_t(CT_FORMAT_VERSION << CT_FORMAT_VERSION_SHIFT | Log2_32(WordBytes) |
                  (BigEndian ? CT_FORMAT_BIG_ENDIAN : 0))};
}

uint32_t checkOf(StringRef Bytes, uint32_t Check) {
  for (char Byte : Bytes)
    Check = ct_check_step(Check, Byte);
  return Check;
}

bool Frame::passesCheck() const {
  return checkOf(StringRef(start(), Payload.end() - start())) ==
         support::endian::read32(Payload.end(), Format.order());
}

std::optional<uint32_t> Frame::dump() const {
  if (auto Begin = as<ct_begin_frame>(CT_FRAME_BEGIN))
    return Begin->dump;
  if (auto Unit = as<ct_unit_frame>(CT_FRAME_UNIT))
    return Unit->dump;
  return std::nullopt;
}

std::optional<Frame> frameAt(StringRef Bytes) {
  if (Bytes.size() < FrameOverhead || uint8_t(Bytes[0]) != CT_FRAME_SYNC)
    return std::nullopt;
  WireFormat Format{uint8_t(Bytes[offsetof(ct_frame_header, format)])};
  uint32_t Length =
      support::endian::read32(Bytes.data() + offsetof(ct_frame_header, length), Format.order());
  if (Length > CT_MAX_PAYLOAD || Length > Bytes.size() - FrameOverhead)
    return std::nullopt;
  return Frame{Format, uint8_t(Bytes[offsetof(ct_frame_header, kind)]),
               uint8_t(Bytes[offsetof(ct_frame_header, sequence)]),
               Bytes.substr(sizeof(ct_frame_header), Length)};
}

void FrameWriter::writeWords(uint8_t Kind, ArrayRef<uint32_t> Words, StringRef Rest) {
  SmallString<64> Head;
  raw_svector_ostream HeadOut(Head);
  support::endian::Writer Fields(HeadOut, Format.order());
  Fields.write<uint8_t>({CT_FRAME_SYNC, Format.Bits, Kind, Sequence++});
  Fields.write<uint32_t>(Words.size() * sizeof(uint32_t) + Rest.size());
  Fields.write(Words);
  Out << Head << Rest;
  support::endian::write(Out, checkOf(Rest, checkOf(Head)), Format.order());
}

void FrameWriter::writeUnit(ct_unit_frame Unit, StringRef Counters) {
  Unit.size = Counters.size();
  Unit.offset = 0;
  writeCounters(Unit, Counters);
}

void FrameWriter::writeCounters(ct_unit_frame Unit, StringRef Counters) {
  constexpr size_t FrameBytes = 4096;
  do {
    write(CT_FRAME_UNIT, Unit, Counters.take_front(FrameBytes));
    Unit.offset += FrameBytes;
    Counters = Counters.substr(FrameBytes);
  } while (!Counters.empty());
}

} // namespace ct
