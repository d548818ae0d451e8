// Which block a free ends, and whether it is an error. The first rule that applies decides.
#include "analyzer/memory/MemoryAnalysis.h"
#include "runtime/include/ct_tags.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

void MemoryAnalysis::free(FreeInFlight &Call) {
  using Self = MemoryAnalysis;
  FreeCase C = lookUp(Call);
  for (auto Rule :
       {&Self::foreignFree, &Self::placementDelete, &Self::virtualDelete, &Self::freeOfLiveBlock,
        &Self::deleteAfterUnseenNew, &Self::deletePastCookie, &Self::secondFree,
        &Self::freeInsideBlock, &Self::freeOfInheritedBlock, &Self::freeOutsideHeap})
    if ((this->*Rule)(C))
      return;
}

static bool isDelete(const Event &Free) { return familyOf(Free.Type) & CxxFamilies; }

/// Own family: a block goes back to the allocator, and the pool, that it came from. An RTOS's free
/// may not know its heap, and then sends 0.
///     free(malloc(1));  delete[] new int[2];  pool_put(pool_get(&a));
static bool mayFree(const Event &Free, const Block &B) {
  Family Own = familyOf(Free.Type);
  bool OtherPool = Own == RtosFamily && !B.InnerFrees && Free.Heap && B.Heap && Free.Heap != B.Heap;
  return (B.Families & Own) && !OtherPool;
}

/// Shared address: a pool's first piece starts where the pool does. A free means the innermost
/// that it may free, also if that is freed already; a delete never means a pool from malloc.
///     void *storage = malloc(4096), *first = pool_get(&pool);  pool_put(first);  free(storage);
MemoryAnalysis::FreeCase MemoryAnalysis::lookUp(FreeInFlight &Call) {
  const Event &E = Call.Sent;
  FreeCase C{Call, E, nullptr, nullptr, Freed.find(E.Pointer)};
  bool IsPlacement = siteOf(E.Site).Use == MemorySite::Placement;
  for (Block *B : Live.around(E.Pointer)) {
    C.Innermost = B;
    if ((E.Pointer != B->Pointer && E.Pointer != B->Start) ||
        (isDelete(E) && B->HoldsAPool && !B->isCxx()))
      continue;
    if (!C.Exact || !mayFree(E, *C.Exact) || (mayFree(E, *B) && isPlaced(*B) == IsPlacement))
      C.Exact = B;
  }
  if (C.Exact && C.Earlier && !mayFree(E, *C.Exact) && mayFree(E, C.Earlier->Was))
    C.Exact = nullptr;
  return C;
}

/// Foreign free: it ends a block of any family, and is never an error of its own.
///     std::unique_ptr<int> owner(new int);
/// It may show that a delete[] which was taken to follow a cookie did not.
///     delete[] (new long[4] + 1);
bool MemoryAnalysis::foreignFree(FreeCase &C) {
  const Event &E = C.E;
  if (E.Site != ForeignSite)
    return false;
  if (C.Exact && (familyOf(E.Type) != RtosFamily || mayFree(E, *C.Exact))) {
    C.Earlier = &end(C.Call, *C.Exact);
  } else if (!C.Earlier) {
    if (!C.Innermost)
      freeOfInheritedBlock(C);
  } else if (std::exchange(C.Earlier->AssumedCookie, false) && C.Earlier->Freed.Task == E.Task) {
    const Block &Was = C.Earlier->Was;
    Found.addError({MemoryError::InvalidFree, C.Earlier->Freed, 1, lostSince(Was.Gaps), E.Pointer,
                    Was.Size, Was.Allocated});
  }
  // An operator delete may pass the block on to instrumented code; the C library does not.
  if (C.Earlier && !isDelete(E))
    C.Earlier->Was.InnerFrees = 0;
  return true;
}

/// Placement delete: only its own form knows what it may be given, so it is never an error.
///     new (arena) Frame;    // whose constructor throws
bool MemoryAnalysis::placementDelete(FreeCase &C) {
  if (siteOf(C.E.Site).Use != MemorySite::Placement)
    return false;
  if (C.Exact && isPlaced(*C.Exact))
    ++end(C.Call, *C.Exact).Was.InnerFrees;
  return true;
}

/// Virtual delete: the object may go to its class's own operator delete, which need not free
/// anything. So the block is left for the real free to end, if that will be seen.
///     struct Frame : Base { static void operator delete(void *p) { spare = p; } };
///     delete static_cast<Base *>(frame);
bool MemoryAnalysis::virtualDelete(FreeCase &C) {
  if (siteOf(C.E.Site).Use != MemorySite::VirtualDelete)
    return false;
  if (C.Exact) {
    if (seesEveryCall() || C.Exact->OperatorIsSeen)
      C.Exact->ClaimedBy = C.E.Site;
    else if (C.Exact->family() == NewFamily)
      ++end(C.Call, *C.Exact).Was.InnerFrees;
  } else if (C.Innermost) {
    if (C.Innermost->family() == NewFamily)
      C.Innermost->BasePointer = C.E.Pointer;
  } else if (C.Earlier &&
             (C.Earlier->Was.family() == NewFamily || C.Earlier->Was.ClaimedBy != ForeignSite)) {
    C.Earlier->Was.InnerFrees = 0;
    secondFree(C);
  }
  return true;
}

/// Mismatch: the block is of another family.
///     free(new int);
/// That is not known of a foreign block, nor of one that an operator new may have handed to foreign
/// code; and what frees the object of a placement new is the form's own affair.
const Block *MemoryAnalysis::mismatchedBlock(const FreeCase &C) {
  const Block *B = C.Exact;
  if (const Block *Object = B->isForeign() ? objectIn(*B) : nullptr)
    B = Object;
  bool Excused =
      B->isForeign() ||
      (isDelete(C.E) ? ServesNew.contains(B->Allocated.Site) && !B->isCxx() : isPlaced(*B));
  return Excused || mayFree(C.E, *B) ? nullptr : B;
}

/// Live block: it ends, even if the wrong function frees it.
///     free(malloc(1));
bool MemoryAnalysis::freeOfLiveBlock(FreeCase &C) {
  if (!C.Exact)
    return false;
  if (const Block *Wrong = mismatchedBlock(C))
    report(C.Call, MemoryError::MismatchedFree, Wrong);
  end(C.Call, *C.Exact);
  return true;
}

/// Unseen new: an operator without probes may have given foreign code a pointer into its storage.
///     delete std::make_unique<int>().release();    // and operator new puts a header first
bool MemoryAnalysis::deleteAfterUnseenNew(FreeCase &C) {
  const Block *B = C.Innermost;
  return isDelete(C.E) && !seesEveryCall() && B && !B->isCxx() &&
         (B->isForeign() || ServesNew.contains(B->Allocated.Site)) &&
         (!C.Earlier || C.Earlier->Was.Serial < B->Serial);
}

static bool followsCookie(uint64_t Pointer, const Block &B) {
  uint64_t Offset = Pointer - B.Start;
  bool MayBeArray = B.family() == NewArrayFamily || (B.isForeign() && B.family() != RtosFamily);
  return MayBeArray && B.Pointer == B.Start && isPowerOf2_64(Offset) && Offset >= 2 &&
         (Offset <= 16 || Pointer % Offset == 0);
}

/// Cookie: an array with destructors keeps its length before its first element.
///     delete[] new std::string[3];
bool MemoryAnalysis::deletePastCookie(FreeCase &C) {
  if (!isDelete(C.E))
    return false;
  // The cookie of an empty array is the whole block.
  SmallVector<Block *, 2> Before = Live.around(C.E.Pointer - 1);
  Block *Array = Before.empty() ? nullptr : Before.back();
  bool Mismatched = C.E.Type == CT_TYPE_DELETE;
  if (!Array || Array->StorageOf || !followsCookie(C.E.Pointer, *Array) ||
      (Mismatched && Array->isForeign()) || (C.Earlier && C.Earlier->Was.Serial >= Array->Serial))
    return false;
  if (Mismatched)
    report(C.Call, MemoryError::MismatchedFree, Array);
  end(C.Call, *Array).AssumedCookie = !Mismatched;
  return true;
}

/// Unseen reuse: the templates of a library allocate, and hand over. That shows only if the
/// operator has probes, or if it asks a heap that is seen for each object.
///     delete new int;  delete std::make_unique<int>().release();
bool MemoryAnalysis::mayBeAllocatedAgainUnseen(const FreeCase &C) const {
  const Block &Was = C.Earlier->Was;
  return isDelete(C.E) && Was.isCxx() && !seesEveryCall() && !Was.OperatorIsSeen &&
         (!Was.HasStorage || C.Innermost);
}

/// Double free.
///     free(p);  free(p);
/// Not if it is the first one being passed on, by another call in the same task.
///     void pool_put(void *p) { give(p); }    // and give calls free(p)
bool MemoryAnalysis::secondFree(FreeCase &C) {
  if (!C.Earlier)
    return false;
  const Event &E = C.E;
  FreedBlock &Earlier = *C.Earlier;
  Block &Was = Earlier.Was;
  const Site &First = siteOf(Earlier.Freed.Site), &Second = siteOf(E.Site);
  bool SameCall = E.Site == Earlier.Freed.Site ||
                  (!First.What.empty() && First.What == Second.What && First.Use == Second.Use);
  if (Was.InnerFrees && !SameCall && Earlier.Freed.Task == E.Task) {
    --Was.InnerFrees;
    return true;
  }
  // The address has since passed to another kind of allocator, whose calls may not be seen.
  if ((familyOf(E.Type) == RtosFamily) != (Was.family() == RtosFamily) && !mayFree(E, Was))
    return true;
  DoubtSet Doubts = lostSince(Earlier.Gaps) | (mayBeAllocatedAgainUnseen(C) ? UnseenNewDoubt : 0);
  Found.addError({MemoryError::DoubleFree, actOf(E), 1, Doubts, E.Pointer, Was.Size,
                  Was.Serial ? std::optional(Was.Allocated) : std::nullopt, Earlier.Freed});
  Earlier.AssumedCookie = false;
  C.Call.Reported = true;
  return true;
}

/// Pointer inside a block: an error, unless a pool in it may have given that to foreign code.
///     free((char *)malloc(8) + 1);
bool MemoryAnalysis::freeInsideBlock(FreeCase &C) {
  if (!C.Innermost)
    return false;
  const Block &B = *C.Innermost;
  Family Own = familyOf(C.E.Type);
  bool MayBePool =
      Own == RtosFamily ? B.HoldsAPool || !mayFree(C.E, B) : B.HoldsAPool && Own != LibcFamily;
  if (!MayBePool)
    report(C.Call, MemoryError::InvalidFree, &B);
  return true;
}

/// Inherited block: a child may free what its parent allocated, but only once.
///     char *p = malloc(1);  if (!fork()) free(p);
bool MemoryAnalysis::freeOfInheritedBlock(FreeCase &C) {
  if (!Run.InheritsHeap || familyOf(C.E.Type) == RtosFamily)
    return false;
  Block Was{C.E.Pointer, 0, C.E.Pointer};
  Was.InnerFrees = isDelete(C.E);
  Freed.remember(C.E.Pointer, {Was, actOf(C.E), Gaps});
  UncheckedFrees += C.E.Site != ForeignSite;
  return true;
}

/// Pointer outside the heap: an error only where every allocation is seen.
///     int local;  free(&local);
bool MemoryAnalysis::freeOutsideHeap(FreeCase &C) {
  if (Run.SeesWholeHeap && familyOf(C.E.Type) != RtosFamily)
    report(C.Call, MemoryError::InvalidFree, nullptr);
  else
    ++UncheckedFrees;
  return true;
}

/// Storage takes its object with it, and is remembered as that object.
FreedBlock &MemoryAnalysis::end(FreeInFlight &Call, const Block &B) {
  const Event &E = Call.Sent;
  if (const Block *Object = objectIn(B))
    end(Call, *Object);
  Call.Ended = Live.remove(B, [&](const Block &Carved) { Ledger.freed(Carved, E.Task, E.At); });
  const Block &Was = *Call.Ended;
  Ledger.freed(Was, E.Task, E.At);
  if (FreedBlock *Object = Was.StorageOf ? Freed.find(E.Pointer) : nullptr) {
    Object->Was.InnerFrees = Was.InnerFrees;
    return *Object;
  }
  if (isPlaced(Was) && isDelete(E) && E.Site != Was.Allocated.Site)
    DeletedForms.insert(Was.Allocated.Site);
  FreedBlock Record{Was, {E.Site == ForeignSite ? Was.ClaimedBy : E.Site, E.Task, E.At}, Gaps};
  // The operator delete has yet to free what was its storage.
  Record.Was.InnerFrees += isDelete(E) && !Was.isCxx();
  for (uint64_t Alias : {Was.Pointer, Was.BasePointer})
    if (Alias && Alias != E.Pointer)
      Freed.remember(Alias, Record);
  Freed.remember(E.Pointer, Record);
  return *Freed.find(E.Pointer);
}

void MemoryAnalysis::report(FreeInFlight &Call, MemoryError::Class Kind, const Block *B) {
  MemoryError Error{Kind, actOf(Call.Sent), 1, lostSince(B ? B->Gaps : 0), Call.Sent.Pointer};
  if (B) {
    Error.Size = B->Size;
    Error.Allocated = B->Allocated;
  }
  Found.addError(std::move(Error));
  Call.Reported = true;
}

} // namespace ct
