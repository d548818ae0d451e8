#include "analyzer/memory/MemoryReport.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

void writeMemoryCsv(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  // Without either, every live block is a leak.
  const bool SetsApart = Memory.Baseline || !Memory.Allowances.empty();
  std::vector<std::string> Titles{
      "file",  "line",  "column",     "function",   "allocator",   "calls",    "allocations",
      "frees", "bytes", "peak_bytes", "live_bytes", "live_blocks", "failures", "uncertain_blocks"};
  if (SetsApart)
    Titles.insert(Titles.end(),
                  {"leaked_bytes", "leaked_blocks", "accepted_bytes", "accepted_blocks"});
  writeCsvRow(Out, Titles);

  DenseMap<SiteId, Leak> Leaked, Accepted;
  for (auto [List, Sums] :
       {std::pair(&Memory.Leaks, &Leaked), std::pair(&Memory.Accepted, &Accepted)})
    for (const Leak &L : *List) {
      Leak &Sum = (*Sums)[L.Site];
      Sum.Bytes += L.Bytes;
      Sum.Blocks += L.Blocks;
      Sum.UncertainBlocks += L.UncertainBlocks;
    }
  for (const SiteUse &Row : Memory.Sites) {
    const Site &Where = Events.Sites[Row.Site];
    const MemoryUse &Use = Row.Use;
    const Leak Lost = Leaked.lookup(Row.Site), Known = Accepted.lookup(Row.Site);
    std::vector<std::string> Cells{Where.File, utostr(Where.Line), utostr(Where.Column),
                                   Where.Function, Where.What};
    for (uint64_t Figure : {Row.Calls, Use.Allocations, Use.Frees, Use.Bytes, Use.PeakBytes,
                            Use.LiveBytes, Use.LiveBlocks, Use.Failures, Lost.UncertainBlocks,
                            Lost.Bytes, Lost.Blocks, Known.Bytes, Known.Blocks})
      Cells.push_back(utostr(Figure));
    Cells.resize(Titles.size());
    writeCsvRow(Out, Cells);
  }
}

} // namespace ct
