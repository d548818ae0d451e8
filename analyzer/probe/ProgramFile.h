// What a debugger needs to know of the ELF file that the target runs.
#ifndef CT_ANALYZER_PROBE_PROGRAMFILE_H
#define CT_ANALYZER_PROBE_PROGRAMFILE_H

#include "analyzer/postmortem/Firmware.h"
#include "analyzer/probe/GdbClient.h"
#include "llvm/Object/ELFObjectFile.h"

namespace ct {

struct ProgramSymbol {
  llvm::StringRef Name;
  Variable Place; ///< Without the bit that marks Thumb code.
  bool IsFunction = false, IsThumb = false;
};

struct ProgramSection {
  llvm::StringRef Name, Bytes;
  uint64_t Address = 0, LoadAddress = 0;
  bool IsCode = false;
  bool IsWritable = false; ///< It is flagged so, and does not seem to lie in flash.
  /// It moves with the code at the reset entry, so no start-up code copies it: an MMU or an alias
  /// shows the loaded bytes at `Address`.
  bool IsMapped = false;
};

struct ProgramFile {
  std::string Path;
  llvm::object::OwningBinary<llvm::object::ObjectFile> Owner;
  Firmware Data;
  bool IsArm = false; ///< Or else RISC-V.
  std::vector<ProgramSymbol> Symbols;
  std::vector<ProgramSection> Sections; ///< Those that are loaded from the file.
  std::vector<uint32_t> Vectors;        ///< Of a Cortex-M.
  uint64_t ResetEntry = 0;

  const ProgramSymbol *symbol(llvm::StringRef Name) const;
  /// What start-up code calls once it has cleared the RAM: `main`, unless a kernel comes first.
  const ProgramSymbol *firstFunction() const;
  const ProgramSymbol *functionAt(uint64_t Address) const;
  /// From `Address` to the end of its section.
  llvm::StringRef bytesAt(uint64_t Address) const;
  bool isCode(uint64_t Address) const;
  /// Also of a section that is not loaded from the file.
  llvm::StringRef sectionNameAt(uint64_t Address) const;
  /// Whether the core may be there before the RAM has been cleared.
  bool isStartUp(uint64_t Address) const;
  BreakpointPlace breakpointAt(uint64_t Address) const;
  /// "0x1f4 in main".
  std::string describe(uint64_t Address) const;
};

/// Fails unless it is an instrumented program for Arm or RISC-V, with its symbols.
llvm::Expected<ProgramFile> readProgramFile(llvm::StringRef Path);

} // namespace ct

#endif
