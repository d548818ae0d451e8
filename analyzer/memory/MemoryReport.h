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
/// Such as "grows by 1600.0 bytes a second (800 bytes in 500.000 ms) and holds 1280", and any
/// doubt.
std::string describe(const Growth &G, const Recording &Events);
/// Empty if the clock's rate is not known.
std::optional<double> bytesPerSecond(const Growth &G, const Recording &Events);
/// What was left from before it, as a sentence without its full stop.
std::string describe(const BaselineUse &Baseline, const Recording &Events);
/// Such as "over the limit of ct.yaml:7, which accepts 64 bytes and matches 96".
std::string describeExcess(const LeakAllowance &Entry);
constexpr llvm::StringLiteral BaselineAdvice =
    "This run did not end, so what start-up allocated is among the leaks. To set that apart, call "
    "ct_mark(1) when start-up is over and give --baseline mark:1, or a time such as --baseline 2s";
/// The error's message, how often it came, and any doubt.
std::string describe(const MemoryError &Error);

} // namespace ct

#endif
