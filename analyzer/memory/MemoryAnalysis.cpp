#include "analyzer/memory/MemoryAnalysis.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/StringSet.h"
#include <utility>

using namespace llvm;

namespace ct {

/// Until then a program that only allocates may still be starting up.
static bool showsWork(const Event &E) {
  return E.Kind == Event::TaskEnter || E.Kind == Event::Mark || E.Kind == Event::MarkValue ||
         (E.Kind == Event::Free && E.Site != ForeignSite && E.Pointer);
}

void MemoryAnalysis::event(const Event &E) {
  Baseline.event(E);
  if (!StartedUp && showsWork(E))
    StartedUp = E.At;
  HasThreads |= Reader.processors().onThread();
  HasTasks |= E.Kind == Event::TaskEnter;
  if (E.Kind == Event::Lost || E.Kind == Event::Damage)
    ++Gaps;
  if (E.detail() != Detail::Rtos)
    return;
  if (E.Task >= Tasks.size())
    Tasks.resize(E.Task + 1);
  TaskState &Task = Tasks[E.Task];
  follow(E, Task);
  // A realloc is sent as a free and an allocation, and its site does not shrink in between.
  if (E.Site != ForeignSite)
    Task.InRealloc = E.Kind == Event::Free && E.Type == CT_TYPE_REALLOC && E.Pointer;
  Ledger.takeChangedSites(Task.Changed);
  if (!Task.InRealloc)
    watchGrowth(Task, E.At);
}

GrowthSpan MemoryAnalysis::growthSpan(const Moment &End) const {
  const RunSpan &Span = Reader.recording().Runs.back();
  return {Baseline.moment().value_or(StartedUp.value_or(End)), End,
          Run.HasTimes && Span.Begin != Span.End};
}

void MemoryAnalysis::watchGrowth(TaskState &Task, const Moment &Now) {
  // The latest time, which does not step back as that of two threads' events may.
  const Moment Latest{Reader.recording().Runs.back().End, Now.Position, Now.Run};
  for (SiteId Site : Task.Changed)
    Floors.sample(Site, Ledger.inUse(Site), growthSpan(Latest));
  Task.Changed.clear();
}

void MemoryAnalysis::follow(const Event &E, TaskState &Task) {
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
  const RunSpan &Span = Reader.recording().Runs.back();
  const Moment End{Span.End, Reader.now().Position, Reader.now().Run};
  Baseline.settleRun(End);
  for (TaskState &Task : Tasks)
    watchGrowth(Task, End);
  std::vector<Growth> Growing = Floors.endRun(growthSpan(End));
  for (Growth &G : Growing)
    G.Doubts = lostSince(0);

  DoubtSet OfRun = Span.MayLackEnd ? UnseenEndDoubt : 0;
  StringSet<> Deleted;
  for (SiteId Form : DeletedForms)
    Deleted.insert(siteOf(Form).What);
  Live.removeAll([&](const Block &B) {
    Ledger.stillLive(B);
    if (B.isForeign() || B.StorageOf || Baseline.takes(B.Allocated.At, B.Size))
      return;
    bool MayStay = isPlaced(B) && !B.HasStorage && !Deleted.contains(siteOf(B.Allocated.Site).What);
    Found.addLeak(B, OfRun | lostSince(B.Gaps) | (MayStay ? PlacementDoubt : 0));
  });
  Found.endRun(std::move(Growing));
  NeverEnded |= Span.MayLackEnd || HasTasks || (!HasThreads && !Tasks.empty());
  HasThreads = HasTasks = false;
  StartedUp.reset();
  Baseline.forgetRun();
  SiteSet Emptied;
  Ledger.takeChangedSites(Emptied);
  Freed = {};
  Tasks.clear();
  Gaps = 0;
}

MemoryResult MemoryAnalysis::finish() const {
  MemoryResult Result;
  Ledger.summarise(Reader.recording(), Result);
  Found.summarise(Result);
  Result.UncheckedFrees = UncheckedFrees;
  Result.Baseline = Baseline.finish();
  Result.NeverEnded = NeverEnded;
  return Result;
}

} // namespace ct
