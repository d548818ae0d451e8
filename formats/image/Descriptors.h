// The descriptors of runtime/include/ct_unit.h, as a linked ELF file holds them.
#ifndef CT_FORMATS_IMAGE_DESCRIPTORS_H
#define CT_FORMATS_IMAGE_DESCRIPTORS_H

#include "formats/capture/Frame.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm::object {
class ELFObjectFileBase;
} // namespace llvm::object

namespace ct {

/// Addresses are those that the program's own pointers hold.
struct Variable {
  uint64_t Address = 0, Size = 0;
  explicit operator bool() const { return Size != 0; }
  bool operator==(const Variable &) const = default;
};

/// Counters that lie side by side, in RAM as in their unit.
struct LinkedPiece {
  Variable Counters;
  uint32_t Offset = 0;
  bool HoldsFlags = false;

  /// Whether probes can have left these bytes. Garbage passes half the time for each byte, so one
  /// piece that fails casts doubt on all the others.
  bool mayHold(llvm::StringRef Bytes) const;
  bool operator==(const LinkedPiece &) const = default;
};

struct LinkedUnit {
  ct_unit_frame Fields = {};
  /// By offset. What lies between them was dropped with its code.
  std::vector<LinkedPiece> Pieces;
};

struct Descriptors {
  WireFormat Format;
  /// What the toolchain adds to RAM addresses where code and data have separate spaces.
  uint64_t DataSpace = 0;
  /// Those that it defines with "ct_" in their names, at the ELF file's own addresses.
  llvm::StringMap<Variable> Symbols;
  std::vector<LinkedUnit> Units;
  /// Zero once start-up has cleared the counters. There are none beside counters defined in C.
  std::vector<Variable> Guards;
  uint32_t Build = CT_CHECK_SEED; ///< As ct_start works it out.
  /// Whether some are in no loaded section, where the runtime would find them.
  bool OnlyInFile = false;
  /// Whether some are in a section of C's, which only a linker script can be sure to keep.
  bool NeedScript = false;

  bool definesAny(llvm::ArrayRef<llvm::StringRef> Names) const;
};

/// A copy of the descriptors in flash that ct-cc has made has this name.
constexpr llvm::StringLiteral DescriptorCopy = "ct_descriptor_copy";

/// The error names no file.
llvm::Expected<Descriptors> readDescriptors(const llvm::object::ELFObjectFileBase &Elf);

} // namespace ct

#endif
