// What the memory analysis finds.
#ifndef CT_ANALYZER_MEMORY_MEMORYRESULT_H
#define CT_ANALYZER_MEMORY_MEMORYRESULT_H

#include "analyzer/events/Recording.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace ct {

/// Where, by whom and when a block was allocated or freed.
struct MemoryAct {
  SiteId Site = ForeignSite;
  ContextId Task = NoTask;
  Moment At;
};

/// Why a finding is not certain.
enum Doubt : uint8_t {
  LostEventsDoubt = 1,
  UnseenEndDoubt = 2, ///< The capture stops before the program's end.
  PlacementDoubt = 4,
  UnseenNewDoubt = 8
};
using DoubtSet = unsigned;

/// Such as "lost events could explain it"; empty if there is no doubt.
std::string explain(DoubtSet Doubts);

struct MemoryUse {
  uint64_t Allocations = 0, Frees = 0, Failures = 0;
  uint64_t Bytes = 0; ///< Allocated in all.
  uint64_t PeakBytes = 0;
  uint64_t LiveBytes = 0, LiveBlocks = 0; ///< At the end of the runs.
};

/// Blocks that one task allocated and one task, which may be the same, freed.
struct Handover {
  ContextId From = NoTask, To = NoTask;
  uint64_t Blocks = 0;
};

struct SiteUse {
  SiteId Site = ForeignSite;
  uint64_t Calls = 0; ///< Of this site, whether it allocates or frees.
  MemoryUse Use;      ///< Of the blocks that it allocated.
  std::vector<Handover> Handovers;
};

struct TaskUse {
  ContextId Task = NoTask;
  MemoryUse Use; ///< Of the blocks that its instrumented code allocated.
};

/// A heap's use at `Time`, and its highest since the point before.
struct HeapPoint {
  uint64_t Time = 0, Bytes = 0, PeakBytes = 0;
};

struct HeapUse {
  uint64_t Id = 0;
  MemoryUse Use; ///< With the blocks of code that was not instrumented.
  Moment PeakAt;
  std::vector<HeapPoint> OverTime; ///< At most 1,024 points, by time.
};

/// The blocks of a leak that have their task, heap and call chain in common.
struct LeakOrigin {
  ContextId Task = NoTask;
  uint64_t Heap = 0;
  CallChain Chain; ///< From a backtrace or from --calls; empty without either.
  uint64_t Bytes = 0, Blocks = 0;
  Moment At;            ///< Of the first block.
  uint64_t Pointer = 0; ///< Of the first block.
};

/// What one site allocated and nothing had freed when the run ended.
struct Leak {
  SiteId Site = ForeignSite;
  uint64_t Bytes = 0, Blocks = 0;
  uint64_t UncertainBlocks = 0;
  DoubtSet Doubts = 0;             ///< Of those blocks.
  std::vector<LeakOrigin> Origins; ///< Largest first; past 100, joined and without chains.
  /// Index into MemoryResult::Allowances: the entry that accepts it or, for one of `Leaks`, the
  /// entry whose limit it is over.
  std::optional<size_t> Allowance;
};

/// An entry of ct.yaml's accepted-leaks.
struct LeakAllowance {
  std::string File; ///< From the project's root.
  uint32_t Line = 0;
  std::string Reason;
  std::optional<uint64_t> MostBytes, MostBlocks;
  uint64_t Bytes = 0, Blocks = 0; ///< The most that it matched in one run.
};

struct BaselineUse {
  std::string Name; ///< As it was given, such as "mark:1".
  Moment At;        ///< In the first run that has it.
  uint64_t Runs = 0, RunsWithout = 0;
  uint64_t Bytes = 0, Blocks = 0; ///< Allocated before it and never freed.
  bool MayBeLate = false;         ///< Events were lost before its mark.
  std::string Problem;            ///< Why it is in no run; the result is then not to be shown.
};

/// A site whose live bytes kept growing, in the run where they grew fastest.
struct Growth {
  SiteId Site = ForeignSite;
  uint64_t Bytes = 0, Length = 0; ///< It gained so much in so long.
  bool InTicks = true;            ///< Else the length is in events, as there was no clock.
  uint64_t LiveBytes = 0;         ///< At the end of that run.
  uint32_t Run = 0;
  DoubtSet Doubts = 0;
  std::optional<size_t> Allowance; ///< That accepts it, if all the site's leaks are accepted.

  double bytesPerUnit() const { return static_cast<double>(Bytes) / Length; }
};

/// Errors of one kind with the same sites. The details are those of the first.
struct MemoryError {
  enum Class : uint8_t { DoubleFree, InvalidFree, MismatchedFree, OutOfMemory, FailedFree };
  Class Kind = DoubleFree;
  MemoryAct Act;
  uint64_t Count = 1;
  DoubtSet Doubts = 0;
  uint64_t Pointer = 0;
  uint64_t Size = 0; ///< Of the block, or of the request that failed.
  std::optional<MemoryAct> Allocated, FirstFreed;
  std::optional<int64_t> Code; ///< What the allocator answered.
  std::string CodeName;        ///< From the error map, or empty.
  std::string Message;         ///< One sentence, with the places of the other acts.
  CallChain Chain;
  bool Certain = true; ///< There are no Doubts.
};

/// Such as "double-free".
llvm::StringRef kindName(MemoryError::Class Kind);

struct MemoryResult {
  std::vector<Leak> Leaks;         ///< Largest first.
  std::vector<MemoryError> Errors; ///< In order of first occurrence.
  std::vector<SiteUse> Sites;      ///< By place.
  std::vector<TaskUse> Tasks;
  std::vector<HeapUse> Heaps; ///< By ID.
  MemoryUse Instrumented;     ///< The sites together.
  MemoryUse Foreign;          ///< What only code that was not instrumented allocated.
  /// By instrumented calls, of pointers whose allocation was not seen. Any of them may be invalid.
  uint64_t UncheckedFrees = 0;

  std::optional<BaselineUse> Baseline;
  std::vector<LeakAllowance> Allowances; ///< As ct.yaml lists them.
  std::vector<Leak> Accepted;            ///< Largest first. They are not among `Leaks`.
  std::vector<Growth> Growing;           ///< Fastest first.
  bool NeverEnded = false; ///< A run is of firmware or of a kernel's tasks, or was cut short.

  /// Whether to tell the user of --baseline.
  bool wantsBaseline() const { return NeverEnded && !Baseline && !Leaks.empty(); }
};

} // namespace ct

#endif
