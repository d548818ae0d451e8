// Whether the target holds the program that the user says it does.
#ifndef CT_ANALYZER_PROBE_IMAGECHECK_H
#define CT_ANALYZER_PROBE_IMAGECHECK_H

#include "analyzer/probe/ProgramFile.h"

namespace ct {

/// The load addresses of the sections and variables with these names.
llvm::Expected<std::vector<Variable>> findPatched(const ProgramFile &Program,
                                                  llvm::ArrayRef<std::string> Names);

/// Compares all code, and all else that the file loads and the program does not write, but for
/// `Patched`. With a build ID, it compares that and the start of each section. `Pc` matters only
/// if some are mapped.
///
/// qCRC would be quicker, but OpenOCD answers it by running code in the program's RAM.
llvm::Error checkImage(GdbClient &Client, const ProgramFile &Program, uint64_t Pc,
                       llvm::ArrayRef<Variable> Patched, llvm::function_ref<bool()> IsCancelled);

} // namespace ct

#endif
