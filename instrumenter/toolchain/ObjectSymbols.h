// What --verify needs to know of an object file.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_OBJECTSYMBOLS_H
#define CT_INSTRUMENTER_TOOLCHAIN_OBJECTSYMBOLS_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>

namespace ct {

struct ObjectSymbol {
  enum Section : uint8_t {
    Undefined,
    Code,
    ReadOnly,
    Data,
    Zeroed,
    ThreadData,
    ThreadZeroed,
    Other
  };
  Section In = Undefined;
  /// Other objects may count on it, so no optimiser adds or drops it. A static or an inline
  /// function is there only if a call of it remains.
  bool IsFirm = false;
};

struct ObjectSymbols {
  std::map<std::string, ObjectSymbol> Symbols; ///< By the names that C gives them, or mangled.
  unsigned StartUpFunctions = 0;               ///< That run before main.
};

/// Gives nothing for another format, or for an object that leaves its code to the linker.
std::optional<ObjectSymbols> readElfObject(llvm::StringRef Bytes);

} // namespace ct

#endif
