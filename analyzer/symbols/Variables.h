// Reads where a program's variables lie.
#ifndef CT_ANALYZER_SYMBOLS_VARIABLES_H
#define CT_ANALYZER_SYMBOLS_VARIABLES_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace ct {

/// By the address of their first byte.
using VariableNames = std::map<uint64_t, std::string>;

/// Those that can be written. There are none if the file cannot be read, or can be loaded anywhere.
VariableNames variableNames(llvm::StringRef Program);

} // namespace ct

#endif
