// Allocators described in YAML, from which a map and its wrappers are generated.
#ifndef CT_FORMATS_CONFIGURATION_ALLOCATORSPEC_H
#define CT_FORMATS_CONFIGURATION_ALLOCATORSPEC_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ct {

struct GeneratedAllocators {
  /// A ctrtosnamewrap.map.
  std::string Map;
  /// The wrappers: one C file, to be compiled with the program's own flags and not instrumented.
  std::string Wrappers;
  /// A cterror.map; empty if the description names no errors.
  std::string ErrorMap;
};

/// Reads the description in `Yaml`, which docs/porting.md defines. Errors are given as
/// "Path:line:column: error: cause". Only the file name of `Path` appears in what is generated.
llvm::Expected<GeneratedAllocators> generateAllocators(llvm::StringRef Yaml, llvm::StringRef Path);

} // namespace ct

#endif
