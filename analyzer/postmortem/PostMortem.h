// Reads counters and events out of a dump of the target's memory.
//
//   dump -> MemoryImage -> checked against the Firmware -> a capture -> CaptureSink
#ifndef CT_ANALYZER_POSTMORTEM_POSTMORTEM_H
#define CT_ANALYZER_POSTMORTEM_POSTMORTEM_H

#include "formats/capture/CaptureSink.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>

namespace ct {

/// Whether `File` is an ELF file, Intel HEX or S-records, or is raw memory that ct_start signed.
/// Ask this before holdsCapture: memory may hold stray frames.
bool isMemoryDump(llvm::MemoryBuffer &File);

/// `Elf` is the program that ran. `Base` is the address of a raw dump's first byte; without it,
/// the dump's own signature places it. Delivers nothing unless the dump is whole and of that build.
llvm::Error readMemoryDump(llvm::MemoryBufferRef Dump, llvm::MemoryBufferRef Elf,
                           std::optional<uint64_t> Base, CaptureSink &Sink);

} // namespace ct

#endif
