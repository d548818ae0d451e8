// One frame of a capture, as runtime/include/ct_wire.h lays it out.
#ifndef CT_FORMATS_CAPTURE_FRAME_H
#define CT_FORMATS_CAPTURE_FRAME_H

#include "runtime/include/ct_wire.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <bit>
#include <optional>

namespace ct {

inline uint64_t joinHalves(uint32_t Low, uint32_t High) { return uint64_t(High) << 32 | Low; }

/// A header's `format`.
struct WireFormat {
  uint8_t Bits = 0;

  static WireFormat of(unsigned WordBytes, bool BigEndian);
  unsigned version() const { return Bits >> CT_FORMAT_VERSION_SHIFT; }
  unsigned wordBytes() const { return 1U << (Bits & CT_FORMAT_WORD_MASK); }
  bool isBigEndian() const { return Bits & CT_FORMAT_BIG_ENDIAN; }
  bool isNumbered() const { return !(Bits & CT_FORMAT_UNNUMBERED); }
  llvm::endianness order() const {
    return isBigEndian() ? llvm::endianness::big : llvm::endianness::little;
  }
  /// Whether a run can have no dump before this one. A hosted program opens its own capture with
  /// dump 1, so the first that it sends anywhere else is 2.
  bool isFirstDump(uint32_t Number) const { return Number <= (isNumbered() ? 0U : 2U); }
  bool operator==(const WireFormat &) const = default;

  /// Takes a struct of 32-bit fields off the front of `Bytes`, if they are enough.
  template <typename Fields> std::optional<Fields> take(llvm::StringRef &Bytes) const {
    if (Bytes.size() < sizeof(Fields))
      return std::nullopt;
    std::array<uint32_t, sizeof(Fields) / 4> Words;
    for (uint32_t &Word : Words) {
      Word = llvm::support::endian::read32(Bytes.data(), order());
      Bytes = Bytes.drop_front(sizeof Word);
    }
    return std::bit_cast<Fields>(Words);
  }
};

constexpr size_t FrameOverhead = sizeof(ct_frame_header) + sizeof(uint32_t);

struct Frame {
  WireFormat Format;
  uint8_t Kind = 0;
  uint8_t Sequence = 0;
  llvm::StringRef Payload;

  const char *start() const { return Payload.data() - sizeof(ct_frame_header); }
  size_t size() const { return Payload.size() + FrameOverhead; }
  bool passesCheck() const;

  /// The fields that the payload starts with, if the frame is of that kind.
  template <typename Fields> std::optional<Fields> as(uint8_t Wanted) const {
    llvm::StringRef Rest = Payload;
    return Kind == Wanted ? Format.take<Fields>(Rest) : std::nullopt;
  }
  /// The number of the dump that the frame is part of, if it says.
  std::optional<uint32_t> dump() const;
};

uint32_t checkOf(llvm::StringRef Bytes, uint32_t Check = CT_CHECK_SEED);

/// The frame that `Bytes` starts with, if it is all there. Its check is not looked at.
std::optional<Frame> frameAt(llvm::StringRef Bytes);

class FrameWriter {
public:
  FrameWriter(llvm::raw_ostream &Out, WireFormat Format) : Out(Out), Format(Format) {}

  void write(uint8_t Kind, llvm::StringRef Rest = "") { writeWords(Kind, {}, Rest); }
  template <typename Fields> void write(uint8_t Kind, const Fields &Values, llvm::StringRef Rest) {
    writeWords(Kind, std::bit_cast<std::array<uint32_t, sizeof(Fields) / 4>>(Values), Rest);
  }
  /// In as many frames as it takes.
  void writeUnit(ct_unit_frame Unit, llvm::StringRef Counters);
  /// The same for those from `Unit.offset` on.
  void writeCounters(ct_unit_frame Unit, llvm::StringRef Counters);

private:
  void writeWords(uint8_t Kind, llvm::ArrayRef<uint32_t> Words, llvm::StringRef Rest);

  llvm::raw_ostream &Out;
  WireFormat Format;
  uint8_t Sequence = 0;
};

} // namespace ct

#endif
