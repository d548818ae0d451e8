// ctrtosnamewrap.map: which calls go to which wrappers, and which may block.
#ifndef CT_FORMATS_CONFIGURATION_WRAPMAP_H
#define CT_FORMATS_CONFIGURATION_WRAPMAP_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>
#include <vector>

namespace ct {

struct WrapEntry {
  std::string Function;
  std::string Wrapper;
  bool Frees = false;  ///< Subtype 4.
  bool Blocks = false; ///< Subtype 5, which has no wrapper, type or prototype.
  uint8_t Type = 0;
  std::string Prototype; ///< As written, without a comment; may be empty.
  std::string MapFile;
  unsigned Line = 0;
  bool BuiltIn = false;
};

/// For each function name, at most one entry with a wrapper and one that blocks.
using WrapMap = std::vector<WrapEntry>;

/// `Text` is as readTextFile gives it; `Path` names it in messages and in the entries.
llvm::Expected<WrapMap> parseWrapMap(llvm::StringRef Text, llvm::StringRef Path);

/// Adds entries to a map. They replace built-in ones, and must agree with all others.
llvm::Error addEntries(WrapMap &Map, const WrapMap &Entries);

} // namespace ct

#endif
