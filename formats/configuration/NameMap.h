// Files of `number, name` lines: error maps and RTOS maps.
#ifndef CT_FORMATS_CONFIGURATION_NAMEMAP_H
#define CT_FORMATS_CONFIGURATION_NAMEMAP_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <map>
#include <string>

namespace ct {

/// A negative number is held as its 64-bit two's complement.
using NameMap = std::map<uint64_t, std::string>;

/// `Text` is as readTextFile gives it; `Path` names it in messages.
llvm::Expected<NameMap> parseNameMap(llvm::StringRef Text, llvm::StringRef Path);
llvm::Expected<NameMap> readNameMap(llvm::StringRef Path);

} // namespace ct

#endif
