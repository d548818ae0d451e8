// The blocks that are allocated, by address. A pool may be carved from a block, so they nest.
#ifndef CT_ANALYZER_MEMORY_LIVEBLOCKS_H
#define CT_ANALYZER_MEMORY_LIVEBLOCKS_H

#include "analyzer/events/Event.h"
#include "analyzer/memory/MemoryResult.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <map>
#include <set>
#include <tuple>

namespace ct {

/// Allocators and the functions that may free their blocks. A set of them is an OR of these.
enum Family : uint8_t { LibcFamily = 1, NewFamily = 2, NewArrayFamily = 4, RtosFamily = 8 };
constexpr uint8_t CxxFamilies = NewFamily | NewArrayFamily;

Family familyOf(uint8_t FunctionType);

struct Block {
  /// The storage, which an array's cookie makes larger than what the program asked for.
  uint64_t Start = 0, Extent = 0;
  uint64_t Pointer = 0, Size = 0;
  uint64_t Heap = 0;
  MemoryAct Allocated;
  uint64_t Serial = 0; ///< Counts allocations; 0 in a block from before a fork.
  uint64_t Gaps = 0;   ///< How often events had been lost when it was allocated.
  CallPathId Path = 0;
  BacktraceId Backtrace = NoBacktrace;
  uint64_t BasePointer = 0;       ///< Inside it: the base class by which a virtual delete named it.
  uint64_t StorageOf = 0;         ///< The object that counts in its place, by Start; or 0.
  SiteId ClaimedBy = ForeignSite; ///< A virtual delete that is about to free it.
  uint8_t Type = 0;
  uint8_t Families = 0;    ///< Its own, and those of the instrumented calls that it came through.
  uint8_t InnerFrees = 0;  ///< How many of those calls there were; each will free it once more.
  uint8_t Level = 0;       ///< How many blocks lie around it.
  bool HoldsAPool = false; ///< Blocks have been carved from it.
  bool HasStorage = false; ///< An allocator was called for this object alone.
  bool OperatorIsSeen = false; ///< It came from an operator new that reports all its calls.

  bool isCxx() const { return family() & CxxFamilies; }
  bool isForeign() const { return Allocated.Site == ForeignSite; }
  Family family() const { return familyOf(Type); }
  /// An empty block still owns its address.
  bool holds(uint64_t Address) const { return Address - Start < std::max<uint64_t>(Extent, 1); }
};

class LiveBlocks {
public:
  using Visitor = llvm::function_ref<void(const Block &)>;

  /// The blocks that hold the address, outermost first.
  llvm::SmallVector<Block *, 2> around(uint64_t Address);

  /// Blocks that it overlaps, at its level or deeper, can no longer be live and go to `Displaced`.
  void insert(const Block &New, Visitor Displaced);
  /// The blocks that were carved from it end too, and go to `Carved`.
  Block remove(const Block &Old, Visitor Carved);
  /// Takes out the blocks of an RTOS's heap, with those carved from them.
  void removeHeap(uint64_t Heap, Visitor Ended);
  void removeAll(Visitor Ended);

private:
  void clearRange(size_t FromLevel, const Block &Range, Visitor Ended);

  /// By Start. The blocks of one level do not overlap.
  std::deque<std::map<uint64_t, Block>> Levels;
  /// The Heap, Level and Start of each block from an RTOS.
  std::set<std::tuple<uint64_t, uint8_t, uint64_t>> InHeaps;
};

} // namespace ct

#endif
