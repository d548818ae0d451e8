// What a program's ELF file says about the runtime's data in RAM.
#ifndef CT_ANALYZER_POSTMORTEM_FIRMWARE_H
#define CT_ANALYZER_POSTMORTEM_FIRMWARE_H

#include "formats/image/Descriptors.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <string>

namespace ct {

struct Firmware : Descriptors {
  /// Named after those of runtime/src/ct_state.h. Any may be missing.
  Variable Signature, History, Recorder, Buffer, EventCounts, Names, ClockFacts, Doubts, Cost;
  Variable TotalsCost, Stacks;
  /// It sends events, and has no recorder for them.
  bool SendsToBus = false;
  /// A section of counters that start-up does not seem to clear, if there is one.
  std::string UnclearedSection;

  /// `Bytes` starts with a pointer of the target's.
  uint64_t pointerAt(llvm::StringRef Bytes) const;
};

llvm::Expected<Firmware> readFirmware(llvm::MemoryBufferRef Elf);

} // namespace ct

#endif
