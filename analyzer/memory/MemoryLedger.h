// Adds up blocks by site, task and heap. Storage that an object stands for is in no account.
#ifndef CT_ANALYZER_MEMORY_MEMORYLEDGER_H
#define CT_ANALYZER_MEMORY_MEMORYLEDGER_H

#include "analyzer/memory/LiveBlocks.h"
#include "llvm/ADT/SetVector.h"
#include <functional>

namespace ct {

using SiteSet = llvm::SmallSetVector<SiteId, 4>;

class MemoryLedger {
public:
  /// Is told each change in the use of a heap.
  std::function<void(uint64_t Heap, uint64_t Time, uint64_t Bytes)> HeapChanged;

  void called(SiteId Site) { ++Sites[Site].Calls; }
  void failed(const MemoryAct &Act);
  void allocated(const Block &B);
  /// An outer wrapper has reported the same block, which now counts as that wrapper's alone.
  void superseded(const Block &B, const Moment &At);
  /// `By` is empty if no event says who freed it.
  void freed(const Block &B, std::optional<ContextId> By, const Moment &At);
  /// Takes back freed(), since the call failed.
  void restored(const Block &B, ContextId By, const Moment &At);
  /// The run has ended with the block still allocated.
  void stillLive(const Block &B);

  /// What the site's blocks hold now.
  uint64_t inUse(SiteId Site) const { return Sites.at(Site).InUse; }
  /// Adds the sites for which that may have changed since the last call.
  void takeChangedSites(SiteSet &Into);

  /// Fills in all of `Result` but its leaks and errors.
  void summarise(const Recording &Events, MemoryResult &Result) const;

private:
  struct Account {
    MemoryUse Use;
    uint64_t InUse = 0;
    /// What Use.PeakBytes was before the block with this serial number raised it.
    uint64_t EarlierPeak = 0, PeakSerial = 0;
  };
  struct SiteAccount : Account {
    uint64_t Calls = 0;
    std::map<std::pair<ContextId, ContextId>, uint64_t> Handovers;
  };
  struct HeapAccount : Account {
    Moment PeakAt;
    std::vector<HeapPoint> Points;
    uint64_t ChangesInAPoint = 1, ChangesInLastPoint = 0;
  };

  llvm::SmallVector<Account *, 4> accountsOf(const Block &B);
  void plot(uint64_t Heap, const Moment &At);

  std::map<SiteId, SiteAccount> Sites;
  std::map<ContextId, Account> Tasks;
  std::map<uint64_t, HeapAccount> Heaps;
  Account Instrumented, Foreign;
  SiteSet Changed;
};

} // namespace ct

#endif
