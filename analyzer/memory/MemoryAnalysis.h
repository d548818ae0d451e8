// Follows each block from its allocation to its free. docs/memory.md gives the rules.
#ifndef CT_ANALYZER_MEMORY_MEMORYANALYSIS_H
#define CT_ANALYZER_MEMORY_MEMORYANALYSIS_H

#include "analyzer/memory/Findings.h"
#include "analyzer/memory/FreedBlocks.h"
#include "analyzer/memory/MemoryLedger.h"

namespace ct {

class MemoryAnalysis final : public Analysis {
public:
  explicit MemoryAnalysis(EventReader &Reader) : Reader(Reader), Found(Reader) {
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
  };

  void allocate(const Event &E, TaskState &Task);
  bool supersedes(const Block &Outer, const Block &Inner, const TaskState &Task) const;
  void insert(const Block &New, const Moment &At);

  void free(FreeInFlight &Call);
  void freeByForeignCode(FreeInFlight &Call, Block *Exact, FreedBlock *Earlier);
  void freeByVirtualDelete(FreeInFlight &Call, Block *Exact, FreedBlock *Earlier);
  void freeAgain(FreeInFlight &Call, FreedBlock &Earlier);
  void freeUnknown(FreeInFlight &Call);
  FreedBlock &end(FreeInFlight &Call, const Block &B);
  void report(FreeInFlight &Call, MemoryError::Class Kind, const Block *B);

  void fail(const Event &E, TaskState &Task);

  const Site &siteOf(SiteId Id) const { return Reader.recording().Sites[Id]; }

  const EventReader &Reader;
  RunInfo Run;
  LiveBlocks Live;
  FreedBlocks Freed;
  MemoryLedger Ledger;
  Findings Found;
  std::vector<TaskState> Tasks;
  uint64_t Serial = 0;
  uint64_t Gaps = 0; ///< How often events have been lost in this run.
};

} // namespace ct

#endif
