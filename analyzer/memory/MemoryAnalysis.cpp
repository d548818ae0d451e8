#include "analyzer/memory/MemoryAnalysis.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/StringSet.h"
#include <utility>

using namespace llvm;

namespace ct {

void MemoryAnalysis::event(const Event &E) {
  if (E.Kind == Event::Lost || E.Kind == Event::Damage)
    ++Gaps;
  if (E.detail() != Detail::Rtos)
    return;
  if (E.Task >= Tasks.size())
    Tasks.resize(E.Task + 1);
  TaskState &Task = Tasks[E.Task];

  if (E.Kind == Event::Allocate) {
    Ledger.called(E.Site);
    if (Task.Freeing && (E.Site != ForeignSite || Task.Freeing->Sent.Site == ForeignSite))
      Task.Freeing.reset();
    if (E.Pointer) {
      allocate(E, Task);
    } else if (E.Size && E.Site != ForeignSite) { // A wrapper that never sends the error event.
      Ledger.failed(actOf(E));
      Found.addError({MemoryError::OutOfMemory, actOf(E), 1, 0, 0, E.Size}, E.Backtrace);
    }
  } else if (E.Kind == Event::AllocatorError) {
    fail(E, Task);
  } else if (E.Kind == Event::HeapEnd) {
    Live.removeHeap(E.Heap, [&](const Block &B) { Ledger.freed(B, E.Task, E.At); });
  } else if (E.Kind == Event::Free) {
    beginFree(E, Task);
  }
}

void MemoryAnalysis::beginFree(const Event &E, TaskState &Task) {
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

/// Failed call: if it had announced a free, the block is live again.
///     realloc(p, SIZE_MAX);  pool_put(p) == POOL_BUSY;
void MemoryAnalysis::fail(const Event &E, TaskState &Task) {
  MemoryError Error{MemoryError::OutOfMemory, actOf(E), 1, 0, E.Pointer, E.Size};
  Error.Code = static_cast<int64_t>(E.Value);
  Error.CodeName = Reader.sites().errorName(E.Site, E.Value);

  std::optional<FreeInFlight> Call;
  if (Task.Freeing && Task.Freeing->Sent.Site == E.Site)
    Call = std::exchange(Task.Freeing, std::nullopt);
  if (Call && (Call->Ended || !Call->Reported))
    Freed.forget(Call->Sent.Pointer);
  if (Call && Call->Ended) {
    insert(*Call->Ended, E.At);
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

/// Leak: an instrumented call's block is live at the end. The object of a placement new may need no
/// delete, unless it had storage of its own or another of its form was deleted.
///     new (__FILE__, __LINE__) Frame;    // leaks
///     new (arena) Frame;                 // may not
void MemoryAnalysis::endRun() {
  DoubtSet OfRun = Reader.recording().Runs.back().MayLackEnd ? UnseenEndDoubt : 0;
  StringSet<> Deleted;
  for (SiteId Form : DeletedForms)
    Deleted.insert(siteOf(Form).What);
  Live.removeAll([&](const Block &B) {
    Ledger.stillLive(B);
    if (B.isForeign() || B.StorageOf)
      return;
    bool MayStay = isPlaced(B) && !B.HasStorage && !Deleted.contains(siteOf(B.Allocated.Site).What);
    Found.addLeak(B, OfRun | lostSince(B.Gaps) | (MayStay ? PlacementDoubt : 0));
  });
  Freed = {};
  Tasks.clear();
  Gaps = 0;
}

MemoryResult MemoryAnalysis::finish() const {
  MemoryResult Result;
  Ledger.summarise(Reader.recording(), Result);
  Found.summarise(Result);
  Result.UncheckedFrees = UncheckedFrees;
  return Result;
}

} // namespace ct
