// Reads a Cortex-M program's vector table.
#ifndef CT_ANALYZER_SYMBOLS_VECTORTABLE_H
#define CT_ANALYZER_SYMBOLS_VECTORTABLE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace llvm::object {
class ELFObjectFileBase;
} // namespace llvm::object

namespace ct {

/// The stack pointer, then at least 15 vectors; or nothing, if an Arm program has no such table.
std::vector<uint32_t> vectorTable(const llvm::object::ELFObjectFileBase &File);

/// The handler of each exception number. A name is empty where the handler serves other vectors
/// too. There are none if the file cannot be read, or holds no such table.
std::vector<std::string> handlerNames(llvm::StringRef Program);

} // namespace ct

#endif
