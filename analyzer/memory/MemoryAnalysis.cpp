#include "analyzer/memory/MemoryAnalysis.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

constexpr uint8_t CxxFamilies = NewFamily | NewArrayFamily;
constexpr size_t MostNestedPools = 8;
/// The most that a wrapper is taken to add to a size when it rounds it up.
constexpr uint64_t MostRounding = 64;

static MemoryAct actOf(const Event &E) { return {E.Site, E.Task, E.At}; }

static bool startsAt(const Block &B, uint64_t Pointer) {
  return Pointer == B.Pointer || Pointer == B.Start;
}

/// An RTOS's free may not know its heap, and then sends 0.
static bool mayFree(const Event &Free, const Block &B) {
  Family Own = familyOf(Free.Type);
  bool OtherPool = Own == RtosFamily && !B.InnerFrees && Free.Heap && B.Heap && Free.Heap != B.Heap;
  return (B.Families & Own) && !OtherPool;
}

/// Whether `Inner`, which lies inside `Outer`, comes from a pool that `Outer` holds. If one
/// allocator gave both, the outer one was freed unseen.
static bool isCarved(const Block &Inner, const Block &Outer) {
  if (Inner.Extent > Outer.Extent - (Inner.Start - Outer.Start))
    return false;
  if (Inner.family() == RtosFamily && Outer.family() == RtosFamily)
    return Inner.Heap != Outer.Heap || Inner.Type != Outer.Type;
  if (Inner.family() == RtosFamily || Outer.family() == RtosFamily)
    return true;
  return (Inner.family() & CxxFamilies) && Outer.family() == LibcFamily;
}

/// Whether `Pointer` could be the first element of an array that keeps its length before it.
static bool followsCookie(uint64_t Pointer, const Block &B) {
  uint64_t Offset = Pointer - B.Start;
  bool MayBeArray = B.family() == NewArrayFamily || (B.isForeign() && B.family() != RtosFamily);
  return MayBeArray && B.Pointer == B.Start && isPowerOf2_64(Offset) && Offset >= 2 &&
         (Offset <= 16 || Pointer % Offset == 0);
}

void MemoryAnalysis::event(const Event &E) {
  if (E.Kind == Event::Lost || E.Kind == Event::Damage)
    ++Gaps;
  if (E.detail() != Detail::Rtos)
    return;
  if (E.Task >= Tasks.size())
    Tasks.resize(E.Task + 1);
  TaskState &Task = Tasks[E.Task];

  if (E.Kind == Event::Allocate) {
    allocate(E, Task);
  } else if (E.Kind == Event::AllocatorError) {
    fail(E, Task);
  } else if (E.Kind == Event::HeapEnd) {
    Live.removeHeap(E.Heap, [&](const Block &B) { Ledger.freed(B, E.Task, E.At); });
  } else {
    // A realloc, or a new whose constructor throws, counts by its other event.
    if (const Site &Where = siteOf(E.Site);
        Where.File.empty() ? E.Type != CT_TYPE_REALLOC : Where.Frees)
      Ledger.called(E.Site);
    FreeInFlight Call{E};
    if (E.Pointer)
      free(Call);
    // The call inside a wrapper reports the same free again, and must not take its place.
    if (Call.Ended || !Task.Freeing || Task.Freeing->Sent.Pointer != E.Pointer ||
        Task.Freeing->Sent.Site == E.Site || Call.Reported)
      Task.Freeing = Call;
    Task.LastSerial = 0;
  }
}

/// Whether both events report one allocation, the inner one from a call that the outer one made.
bool MemoryAnalysis::supersedes(const Block &Outer, const Block &Inner,
                                const TaskState &Task) const {
  uint64_t Offset = Outer.Start - Inner.Start;
  if (Inner.HoldsAPool || Outer.Size > Inner.Extent - Offset)
    return false;
  uint64_t Slack = Inner.Extent - Offset - Outer.Size;
  bool Fits = Offset ? !Slack : !Slack || Slack < std::min(Outer.Size, MostRounding);
  bool JustBefore = Task.LastSerial == Inner.Serial;
  if (Inner.isForeign() && !Outer.isForeign()) {
    // An aligned or empty request may be padded by any amount, and only an RTOS carves pools.
    bool Padded = !Offset && JustBefore && Outer.family() != RtosFamily;
    return Offset ? Fits && JustBefore : Fits || Padded;
  }
  bool SameAllocator = Outer.Type == Inner.Type &&
                       siteOf(Outer.Allocated.Site).What == siteOf(Inner.Allocated.Site).What;
  return JustBefore && Fits && !Offset && !SameAllocator &&
         !(Outer.family() == LibcFamily && Inner.family() == LibcFamily);
}

void MemoryAnalysis::insert(const Block &New, const Moment &At) {
  Live.insert(New, [&](const Block &B) { Ledger.freed(B, std::nullopt, At); });
  Freed.forget(New.Start);
  Freed.forget(New.Pointer);
}

void MemoryAnalysis::allocate(const Event &E, TaskState &Task) {
  Ledger.called(E.Site);
  if (Task.Freeing && (E.Site != ForeignSite || Task.Freeing->Sent.Site == ForeignSite))
    Task.Freeing.reset();
  if (!E.Pointer) {
    // A wrapper that never sends the error event.
    if (E.Size && E.Site != ForeignSite) {
      Ledger.failed(actOf(E));
      Found.addError({MemoryError::OutOfMemory, actOf(E), 1, true, 0, E.Size}, E.Backtrace);
    }
    return;
  }
  Block New{E.Pointer,  E.Size, E.Pointer,
            E.Size,     E.Heap, actOf(E),
            ++Serial,   Gaps,   Reader.calls().current(E.Task),
            E.Backtrace};
  New.Type = E.Type;
  New.Families = New.family();

  SmallVector<Block *, 2> Around = Live.around(E.Pointer);
  if (!Around.empty() && supersedes(New, *Around.back(), Task)) {
    Block Inner = Live.remove(*Around.back(), [](const Block &) {});
    Ledger.superseded(Inner, E.At);
    New.Start = Inner.Start;
    New.Extent = Inner.Extent;
    New.Level = Inner.Level;
    New.InnerFrees = Inner.InnerFrees + !Inner.isForeign();
    New.Families |= New.InnerFrees ? Inner.Families : 0;
    if (New.Backtrace == NoBacktrace)
      New.Backtrace = Inner.Backtrace;
  } else {
    while (New.Level < std::min(Around.size(), MostNestedPools) &&
           isCarved(New, *Around[New.Level]))
      Around[New.Level++]->HoldsAPool = true;
  }
  insert(New, E.At);
  Ledger.allocated(New);
  Task.LastSerial = New.Serial;
}

FreedBlock &MemoryAnalysis::end(FreeInFlight &Call, const Block &B) {
  const Event &E = Call.Sent;
  Call.Ended = Live.remove(B, [&](const Block &Carved) { Ledger.freed(Carved, E.Task, E.At); });
  const Block &Was = *Call.Ended;
  Ledger.freed(Was, E.Task, E.At);
  FreedBlock Record{Was, {E.Site == ForeignSite ? Was.ClaimedBy : E.Site, E.Task, E.At}, Gaps};
  for (uint64_t Alias : {Was.Pointer, Was.BasePointer})
    if (Alias && Alias != E.Pointer)
      Freed.remember(Alias, Record);
  Freed.remember(E.Pointer, Record);
  return *Freed.find(E.Pointer);
}

void MemoryAnalysis::report(FreeInFlight &Call, MemoryError::Class Kind, const Block *B) {
  MemoryError Error{Kind, actOf(Call.Sent), 1, (B ? B->Gaps : 0) == Gaps, Call.Sent.Pointer};
  if (B) {
    Error.Size = B->Size;
    Error.Allocated = B->Allocated;
  }
  Found.addError(std::move(Error));
  Call.Reported = true;
}

void MemoryAnalysis::free(FreeInFlight &Call) {
  const Event &E = Call.Sent;
  // A pool's first block may have the address of the block that holds the pool.
  Block *Exact = nullptr;
  for (Block *B : Live.around(E.Pointer))
    if (startsAt(*B, E.Pointer) && (!Exact || mayFree(E, *B) || !mayFree(E, *Exact)))
      Exact = B;
  FreedBlock *Earlier = Freed.find(E.Pointer);
  if (Exact && Earlier && !mayFree(E, *Exact) && mayFree(E, Earlier->Was))
    Exact = nullptr;

  if (E.Site == ForeignSite)
    return freeByForeignCode(Call, Exact, Earlier);
  if (siteOf(E.Site).Use == MemorySite::VirtualDelete)
    return freeByVirtualDelete(Call, Exact, Earlier);
  if (Exact) {
    if (!Exact->isForeign() && !mayFree(E, *Exact))
      report(Call, MemoryError::MismatchedFree, Exact);
    end(Call, *Exact);
    return;
  }

  if (familyOf(E.Type) & CxxFamilies) {
    // The cookie of an empty array is the whole block.
    SmallVector<Block *, 2> Before = Live.around(E.Pointer - 1);
    Block *Array = Before.empty() ? nullptr : Before.back();
    bool Mismatched = Array && E.Type == CT_TYPE_DELETE;
    if (Array && followsCookie(E.Pointer, *Array) && !(Mismatched && Array->isForeign()) &&
        (!Earlier || Earlier->Was.Serial < Array->Serial)) {
      if (Mismatched)
        report(Call, MemoryError::MismatchedFree, Array);
      end(Call, *Array).AssumedCookie = !Mismatched;
      return;
    }
  }
  if (Earlier)
    freeAgain(Call, *Earlier);
  else
    freeUnknown(Call);
}

void MemoryAnalysis::freeByForeignCode(FreeInFlight &Call, Block *Exact, FreedBlock *Earlier) {
  const Event &E = Call.Sent;
  if (Exact && (familyOf(E.Type) != RtosFamily || mayFree(E, *Exact))) {
    end(Call, *Exact).Was.InnerFrees = 0;
  } else if (Earlier && std::exchange(Earlier->AssumedCookie, false) &&
             Earlier->Freed.Task == E.Task) {
    // The delete expression passed the pointer on as it was, so there was no cookie before it.
    Found.addError({MemoryError::InvalidFree, Earlier->Freed, 1, Earlier->Was.Gaps == Gaps,
                    E.Pointer, Earlier->Was.Size, Earlier->Was.Allocated});
  }
}

/// The object may go to its class's own operator delete, which need not free anything.
void MemoryAnalysis::freeByVirtualDelete(FreeInFlight &Call, Block *Exact, FreedBlock *Earlier) {
  if (!Exact) {
    if (SmallVector<Block *, 2> Around = Live.around(Call.Sent.Pointer); !Around.empty()) {
      if (Around.back()->family() == NewFamily)
        Around.back()->BasePointer = Call.Sent.Pointer;
    } else if (Earlier &&
               (Earlier->Was.family() == NewFamily || Earlier->Was.ClaimedBy != ForeignSite)) {
      Earlier->Was.InnerFrees = 0;
      freeAgain(Call, *Earlier);
    }
  } else if (Run.SeesWholeHeap && Exact->Level == 0) {
    Exact->ClaimedBy = Call.Sent.Site;
  } else if (Exact->family() == NewFamily) {
    ++end(Call, *Exact).Was.InnerFrees;
  }
}

void MemoryAnalysis::freeAgain(FreeInFlight &Call, FreedBlock &Earlier) {
  const Event &E = Call.Sent;
  Block &Was = Earlier.Was;
  const Site &First = siteOf(Earlier.Freed.Site), &Second = siteOf(E.Site);
  bool SameCall = E.Site == Earlier.Freed.Site ||
                  (!First.What.empty() && First.What == Second.What && First.Use == Second.Use);
  if (Was.InnerFrees && !SameCall && Earlier.Freed.Task == E.Task) {
    --Was.InnerFrees;
    return;
  }
  // The address has since passed to another kind of allocator, whose calls may not be seen.
  if ((familyOf(E.Type) == RtosFamily) != (Was.family() == RtosFamily) && !mayFree(E, Was))
    return;
  Found.addError({MemoryError::DoubleFree, actOf(E), 1, Earlier.Gaps == Gaps, E.Pointer, Was.Size,
                  Was.Allocated, Earlier.Freed});
  Earlier.AssumedCookie = false;
  Call.Reported = true;
}

void MemoryAnalysis::freeUnknown(FreeInFlight &Call) {
  Family Own = familyOf(Call.Sent.Type);
  SmallVector<Block *, 2> Around = Live.around(Call.Sent.Pointer);
  if (Around.empty()) {
    if (Run.SeesWholeHeap && Own != RtosFamily)
      report(Call, MemoryError::InvalidFree, nullptr);
    return;
  }
  // A pool in that block may have given the pointer to code that was not instrumented.
  const Block &B = *Around.back();
  bool MayBePool = Own == RtosFamily ? B.HoldsAPool || !mayFree(Call.Sent, B)
                                     : B.HoldsAPool && Own != LibcFamily;
  if (!MayBePool)
    report(Call, MemoryError::InvalidFree, &B);
}

void MemoryAnalysis::fail(const Event &E, TaskState &Task) {
  MemoryError Error{MemoryError::OutOfMemory, actOf(E), 1, true, E.Pointer, E.Size};
  Error.Code = static_cast<int64_t>(E.Value);
  Error.CodeName = Reader.sites().errorName(E.Site, E.Value);

  std::optional<FreeInFlight> Call;
  if (Task.Freeing && Task.Freeing->Sent.Site == E.Site)
    Call = std::exchange(Task.Freeing, std::nullopt);
  if (Call && Call->Ended) {
    insert(*Call->Ended, E.At);
    Freed.forget(Call->Sent.Pointer);
    Ledger.restored(*Call->Ended, E.Task, E.At);
  }
  // A realloc that fails says how much it was asked for.
  if (Call && Call->Sent.Type != CT_TYPE_REALLOC && (siteOf(E.Site).Frees || !E.Size)) {
    Error.Kind = MemoryError::FailedFree;
    Error.Pointer = Call->Sent.Pointer;
    if (Call->Ended) {
      Error.Size = Call->Ended->Size;
      Error.Allocated = Call->Ended->Allocated;
    }
    if (Call->Reported)
      return;
  } else if (siteOf(E.Site).Frees) {
    Error.Kind = MemoryError::FailedFree;
  } else {
    Ledger.called(E.Site);
    Ledger.failed(Error.Act);
  }
  if (E.Site != ForeignSite)
    Found.addError(std::move(Error), E.Backtrace);
}

void MemoryAnalysis::endRun() {
  bool SawEnd = !Reader.recording().Runs.back().MayLackEnd;
  Live.removeAll([&](const Block &B) {
    Ledger.stillLive(B);
    if (!B.isForeign())
      Found.addLeak(B, /*Certain=*/SawEnd && B.Gaps == Gaps);
  });
  Freed = {};
  Tasks.clear();
  Gaps = 0;
}

MemoryResult MemoryAnalysis::finish() const {
  MemoryResult Result;
  Ledger.summarise(Reader.recording(), Result);
  Found.summarise(Result);
  return Result;
}

} // namespace ct
