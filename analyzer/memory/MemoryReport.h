// The formats of the memory view.
#ifndef CT_ANALYZER_MEMORY_MEMORYREPORT_H
#define CT_ANALYZER_MEMORY_MEMORYREPORT_H

#include "analyzer/memory/MemoryResult.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

void writeMemoryText(llvm::raw_ostream &Out, const MemoryResult &Memory, const Recording &Events);
void writeMemoryMarkdown(llvm::raw_ostream &Out, const MemoryResult &Memory,
                         const Recording &Events);
/// One row for each site.
void writeMemoryCsv(llvm::raw_ostream &Out, const MemoryResult &Memory, const Recording &Events);
void writeMemoryJson(llvm::raw_ostream &Out, const MemoryResult &Memory, const Recording &Events);
/// SARIF 2.1.0, with paths relative to the project's root.
void writeMemorySarif(llvm::raw_ostream &Out, const MemoryResult &Memory, const Recording &Events);

/// Such as "24 bytes in 1 block from malloc in main", and any doubt.
std::string describe(const Leak &L, const Recording &Events);
/// The error's message, how often it came, and any doubt.
std::string describe(const MemoryError &Error);

} // namespace ct

#endif
