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
  Variable KeptObjects, KeptPriorities;
  Variable TotalsCost, Stacks;
  Variable Handovers, Turn; ///< Of a runtime for several cores.
  /// It sends events, and has no recorder for them.
  bool SendsToBus = false;
  /// Its runtime is for several cores, whether or not it records events.
  bool HasCores = false;
  /// A section of counters that start-up does not seem to clear, if there is one.
  std::string UnclearedSection;

  /// How many rings there are.
  uint32_t cores() const;
  /// A core's part of a variable that has one for each.
  Variable ofCore(Variable Whole, uint32_t Core) const {
    return {Whole.Address + Whole.Size / cores() * Core, Whole.Size / cores()};
  }
  llvm::StringRef ofCore(llvm::StringRef Whole, uint32_t Core) const {
    return Whole.substr(Whole.size() / cores() * Core, Whole.size() / cores());
  }
  /// `Bytes` starts with a pointer of the target's.
  uint64_t pointerAt(llvm::StringRef Bytes) const;
};

llvm::Expected<Firmware> readFirmware(llvm::MemoryBufferRef Elf);

} // namespace ct

#endif
