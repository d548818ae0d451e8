// What a program's ELF file says about the runtime's data in RAM.
#ifndef CT_ANALYZER_POSTMORTEM_FIRMWARE_H
#define CT_ANALYZER_POSTMORTEM_FIRMWARE_H

#include "formats/capture/Frame.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <string>
#include <vector>

namespace ct {

struct Variable {
  uint64_t Address = 0, Size = 0;
  explicit operator bool() const { return Size != 0; }
};

struct FirmwareUnit {
  Variable Counters;
  ct_unit_frame Fields = {};
};

/// Addresses are those that the program's own pointers hold.
struct Firmware {
  WireFormat Format;
  /// What the toolchain adds to RAM addresses where code and data have separate spaces.
  uint64_t DataSpace = 0;
  std::vector<FirmwareUnit> Units;
  uint32_t Build = CT_CHECK_SEED; ///< As ct_start works it out.
  /// Named after those of runtime/src/ct_state.h. Only the signature is sure to be there.
  Variable Signature, Recorder, Buffer, EventCounts, Names;
  /// A section of counters that start-up does not seem to clear, if there is one.
  std::string UnclearedSection;

  /// `Bytes` starts with a pointer of the target's.
  uint64_t pointerAt(llvm::StringRef Bytes) const;
};

llvm::Expected<Firmware> readFirmware(llvm::MemoryBufferRef Elf);

} // namespace ct

#endif
