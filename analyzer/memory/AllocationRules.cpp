// What a new block is to the live blocks around it: the same block, an object in its storage, or a
// piece of a pool. Any other block that it overlaps was freed unseen.
#include "analyzer/memory/MemoryAnalysis.h"

using namespace llvm;

namespace ct {

constexpr size_t MostNestedPools = 8;
/// The most that a wrapper is taken to add to a size when it rounds it up.
constexpr uint64_t MostRounding = 64;
/// The most that an operator new is taken to add for a header, guards and alignment.
constexpr uint64_t MostBookkeeping = 256;

/// Same block: two calls report one allocation, since one made the other. It counts at the outer.
///     void *pool_get(size_t n) { return take(n); }    // and take calls malloc(n)
bool MemoryAnalysis::isSameBlock(const Block &New, const Block &Inner, bool JustBefore) const {
  uint64_t Offset = New.Start - Inner.Start;
  if (Inner.HoldsAPool || New.Size > Inner.Extent - Offset || (New.isCxx() && !Inner.isCxx()))
    return false;
  uint64_t Slack = Inner.Extent - Offset - New.Size;
  bool Fits = Offset ? !Slack : !Slack || Slack < std::min(New.Size, MostRounding);
  if (Inner.isForeign() && (!New.isForeign() || New.isCxx())) {
    // An aligned or empty request may be padded by any amount.
    bool Padded = !Offset && JustBefore && New.family() == LibcFamily;
    return Offset ? Fits && JustBefore : Fits || Padded;
  }
  bool SameAllocator = New.Type == Inner.Type &&
                       siteOf(New.Allocated.Site).What == siteOf(Inner.Allocated.Site).What;
  return JustBefore && Fits && !Offset && !SameAllocator &&
         !(New.family() == LibcFamily && Inner.family() == LibcFamily);
}

void MemoryAnalysis::takeOver(Block &New, const Block &Old) {
  Block Inner = Live.remove(Old, [](const Block &) {});
  Ledger.superseded(Inner, New.Allocated.At);
  New.Start = Inner.Start;
  New.Extent = Inner.Extent;
  New.Level = Inner.Level;
  New.InnerFrees = Inner.InnerFrees + !Inner.isForeign();
  New.Families |= New.InnerFrees ? Inner.Families : 0;
  New.HasStorage = Inner.HasStorage || !isPlaced(Inner);
  New.OperatorIsSeen |= Inner.OperatorIsSeen;
  if (New.Backtrace == NoBacktrace)
    New.Backtrace = Inner.Backtrace;
}

/// Piece of a pool: another allocator hands out parts of a live block. Both count.
///     pool_create(&pool, malloc(4096));  pool_get(&pool);
///     Arena arena(new char[4096]);       new (arena) Frame;
bool MemoryAnalysis::isCarved(const Block &New, const Block &Pool) const {
  if (New.Extent > Pool.Extent - (New.Start - Pool.Start))
    return false;
  if (New.family() == RtosFamily && Pool.family() == RtosFamily)
    return New.Heap != Pool.Heap || New.Type != Pool.Type;
  if (New.family() == RtosFamily || Pool.family() == RtosFamily)
    return true;
  if (New.isCxx() && Pool.isCxx())
    return isPlaced(New) && (New.Extent < Pool.Extent || !isPlaced(Pool)) &&
           siteOf(New.Allocated.Site).What != siteOf(Pool.Allocated.Site).What;
  return New.isCxx();
}

/// Storage of a new: the operator has just allocated the block around its result. Only the object
/// counts, but each has a free of its own, since the operator delete may keep the storage. If a
/// second object then comes from it, it was a pool after all.
///     void *operator new(size_t n) { return (char *)malloc(n + 16) + 16; }
void MemoryAnalysis::carve(Block &New, Block &Pool, bool JustBefore) {
  bool IsStorage =
      New.isCxx() && JustBefore && !Pool.HoldsAPool &&
      (Pool.isForeign() || isPlaced(New) || Pool.Extent - New.Extent <= MostBookkeeping);
  if (IsStorage) {
    Ledger.superseded(Pool, New.Allocated.At);
    Pool.StorageOf = New.Start;
    New.HasStorage = !isPlaced(Pool) || Pool.HasStorage;
    if (!isPlaced(New))
      ServesNew.insert(Pool.Allocated.Site);
  } else if (Pool.StorageOf) {
    if (Block *First = objectIn(Pool))
      First->HasStorage = false;
    Pool.StorageOf = 0;
    Ledger.allocated(Pool);
  }
}

Block *MemoryAnalysis::objectIn(const Block &Storage) {
  if (!Storage.StorageOf)
    return nullptr;
  SmallVector<Block *, 2> Around = Live.around(Storage.StorageOf);
  return Around.size() > Storage.Level + 1u ? Around[Storage.Level + 1] : nullptr;
}

void MemoryAnalysis::insert(const Block &New, const Moment &At) {
  Live.insert(New, [&](const Block &B) { Ledger.freed(B, std::nullopt, At); });
  Freed.forget(New.Start);
  Freed.forget(New.Pointer);
}

void MemoryAnalysis::allocate(const Event &E, TaskState &Task) {
  Block New{E.Pointer,  E.Size, E.Pointer,
            E.Size,     E.Heap, actOf(E),
            ++Serial,   Gaps,   Reader.calls().current(E.Task),
            E.Backtrace};
  New.Type = E.Type;
  New.Families = New.family();
  New.OperatorIsSeen = New.isForeign() && New.isCxx();

  SmallVector<Block *, 2> Around = Live.around(E.Pointer);
  auto JustBefore = [&](const Block *B) { return Task.LastSerial == B->Serial; };
  if (!Around.empty() && isSameBlock(New, *Around.back(), JustBefore(Around.back()))) {
    takeOver(New, *Around.back());
  } else {
    while (New.Level < std::min(Around.size(), MostNestedPools) &&
           isCarved(New, *Around[New.Level]))
      ++New.Level;
    if (Block *Pool = New.Level ? Around[New.Level - 1] : nullptr) {
      carve(New, *Pool, JustBefore(Pool));
      Pool->HoldsAPool = true;
    }
  }
  insert(New, E.At);
  Ledger.allocated(New);
  Task.LastSerial = New.Serial;
}

} // namespace ct
