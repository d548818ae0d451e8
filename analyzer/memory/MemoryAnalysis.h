// Follows each block from its allocation to its free. Each rule is a function with an example:
//   AllocationRules.cpp  what a new block is to those that lie around it
//   FreeRules.cpp        which block a free ends, and whether it is an error
//   MemoryAnalysis.cpp   calls that fail, and what is left at the end
// "Foreign" is what code without probes does.
#ifndef CT_ANALYZER_MEMORY_MEMORYANALYSIS_H
#define CT_ANALYZER_MEMORY_MEMORYANALYSIS_H

#include "analyzer/memory/Findings.h"
#include "analyzer/memory/FreedBlocks.h"
#include "analyzer/memory/Growth.h"
#include "analyzer/memory/MemoryLedger.h"
#include "llvm/ADT/DenseSet.h"

namespace ct {

class MemoryAnalysis final : public Analysis {
public:
  explicit MemoryAnalysis(EventReader &Reader, const LeakPolicy &Policy = {})
      : Reader(Reader), Found(Reader, Policy), Baseline(Reader.recording(), Policy.Baseline) {
    Reader.add(*this);
  }

  MemoryLedger &ledger() { return Ledger; }
  uint64_t errorCount() const { return Found.errorCount(); }
  MemoryResult finish() const;

  Detail detail() const override { return Detail::Rtos; }
  void beginRun(const RunInfo &Info) override { Run = Info; }
  void endRun() override;
  void event(const Event &E) override;

private:
  /// A free is sent before its call, which may yet fail.
  struct FreeInFlight {
    Event Sent;
    std::optional<Block> Ended;
    bool Reported = false;
  };
  struct TaskState {
    uint64_t LastSerial = 0; ///< Of its last allocation, if that was its last memory event.
    std::optional<FreeInFlight> Freeing;
    bool InRealloc = false;
    SiteSet Changed; ///< By its call in progress.
  };
  /// What is known of a pointer that is being freed.
  struct FreeCase {
    FreeInFlight &Call;
    const Event &E;
    Block *Exact = nullptr;     ///< The live block that it names.
    Block *Innermost = nullptr; ///< Of the live blocks that hold it.
    FreedBlock *Earlier = nullptr;
  };

  // AllocationRules.cpp
  void allocate(const Event &E, TaskState &Task);
  bool isSameBlock(const Block &New, const Block &Inner, bool JustBefore) const;
  void takeOver(Block &New, const Block &Inner);
  bool isCarved(const Block &New, const Block &Pool) const;
  void carve(Block &New, Block &Pool, bool JustBefore);
  void insert(const Block &New, const Moment &At);
  Block *objectIn(const Block &Storage);

  // FreeRules.cpp. A rule returns whether it applies.
  void free(FreeInFlight &Call);
  FreeCase lookUp(FreeInFlight &Call);
  bool foreignFree(FreeCase &C);
  bool placementDelete(FreeCase &C);
  bool virtualDelete(FreeCase &C);
  bool freeOfLiveBlock(FreeCase &C);
  bool deleteAfterUnseenNew(FreeCase &C);
  bool deletePastCookie(FreeCase &C);
  bool secondFree(FreeCase &C);
  bool freeInsideBlock(FreeCase &C);
  bool freeOfInheritedBlock(FreeCase &C);
  bool freeOutsideHeap(FreeCase &C);
  const Block *mismatchedBlock(const FreeCase &C);
  bool mayBeAllocatedAgainUnseen(const FreeCase &C) const;
  FreedBlock &end(FreeInFlight &Call, const Block &B);
  void report(FreeInFlight &Call, MemoryError::Class Kind, const Block *B);

  // MemoryAnalysis.cpp
  void follow(const Event &E, TaskState &Task);
  void watchGrowth(TaskState &Task, const Moment &Now);
  GrowthSpan growthSpan(const Moment &End) const;
  void beginFree(const Event &E, TaskState &Task);
  void fail(const Event &E, TaskState &Task);

  static MemoryAct actOf(const Event &E) { return {E.Site, E.Task, E.At}; }
  const Site &siteOf(SiteId Id) const { return Reader.recording().Sites[Id]; }
  bool isPlaced(const Block &B) const {
    return siteOf(B.Allocated.Site).Use == MemorySite::Placement;
  }
  bool seesEveryCall() const { return Run.SeesWholeHeap || Run.InheritsHeap; }
  /// Of what happened when events had been lost so often.
  DoubtSet lostSince(uint64_t Then) const { return Then == Gaps ? 0 : LostEventsDoubt; }

  const EventReader &Reader;
  RunInfo Run;
  LiveBlocks Live;
  FreedBlocks Freed;
  MemoryLedger Ledger;
  Findings Found;
  BaselineWatch Baseline;
  GrowthWatch Floors;
  std::optional<Moment> StartedUp; ///< When this run first did more than set things up.
  bool HasThreads = false, HasTasks = false, NeverEnded = false; ///< The first two, of this run.
  std::vector<TaskState> Tasks;
  llvm::DenseSet<SiteId> ServesNew;    ///< An operator new has had its storage from these.
  llvm::DenseSet<SiteId> DeletedForms; ///< Placement news of which an object was deleted.
  uint64_t Serial = 0;
  uint64_t Gaps = 0; ///< How often events have been lost in this run.
  uint64_t UncheckedFrees = 0;
};

} // namespace ct

#endif
