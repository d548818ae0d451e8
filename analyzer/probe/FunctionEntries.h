// Where a function that the user names begins.
#ifndef CT_ANALYZER_PROBE_FUNCTIONENTRIES_H
#define CT_ANALYZER_PROBE_FUNCTIONENTRIES_H

#include "analyzer/probe/ProgramFile.h"

namespace ct {

struct FunctionEntry {
  uint64_t Address = 0;
  /// Not so where it was inlined, or in a copy that the compiler has fitted to its callers.
  bool HasArguments = true;
  /// The first that is a string, from 1, if the debug information shows one in a register.
  unsigned StringArgument = 0;
  bool HasDebugInformation = false;
};

/// `Name` is a symbol, or a C++ name with or without its scopes and parameters. Gives every
/// overload and copy, and with debug information every place where it was inlined.
llvm::Expected<std::vector<FunctionEntry>> findEntries(const ProgramFile &Program,
                                                       llvm::StringRef Name);

} // namespace ct

#endif
