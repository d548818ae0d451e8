#include "analyzer/memory/MemoryLedger.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>
#include <utility>

using namespace llvm;

namespace ct {

constexpr size_t MostHeapPoints = 1024;

SmallVector<MemoryLedger::Account *, 4> MemoryLedger::accountsOf(const Block &B) {
  if (B.isForeign())
    return {&Heaps[B.Heap], &Foreign};
  Changed.insert(B.Allocated.Site);
  return {&Heaps[B.Heap], &Instrumented, &Sites[B.Allocated.Site], &Tasks[B.Allocated.Task]};
}

void MemoryLedger::takeChangedSites(SiteSet &Into) {
  Into.insert(Changed.begin(), Changed.end());
  Changed.clear();
}

static HeapPoint joined(const HeapPoint &First, const HeapPoint &Second) {
  return {std::max(First.Time, Second.Time), Second.Bytes,
          std::max(First.PeakBytes, Second.PeakBytes)};
}

void MemoryLedger::plot(uint64_t Id, const Moment &At) {
  HeapAccount &Heap = Heaps[Id];
  std::vector<HeapPoint> &Points = Heap.Points;
  // The clocks of two threads may disagree a little about events whose order is known.
  HeapPoint Point{std::max(At.Time, Points.empty() ? 0 : Points.back().Time), Heap.InUse,
                  Heap.InUse};
  if (HeapChanged)
    HeapChanged(Id, Point.Time, Point.Bytes);
  if (!Points.empty() && Heap.ChangesInLastPoint < Heap.ChangesInAPoint) {
    Points.back() = joined(Points.back(), Point);
    ++Heap.ChangesInLastPoint;
    return;
  }
  if (Points.size() == MostHeapPoints) {
    for (size_t I = 0; I < MostHeapPoints / 2; ++I)
      Points[I] = joined(Points[2 * I], Points[2 * I + 1]);
    Points.resize(MostHeapPoints / 2);
    Heap.ChangesInAPoint *= 2;
  }
  Points.push_back(Point);
  Heap.ChangesInLastPoint = 1;
}

void MemoryLedger::failed(const MemoryAct &Act) {
  if (Act.Site == ForeignSite) {
    ++Foreign.Use.Failures;
    return;
  }
  ++Instrumented.Use.Failures;
  ++Sites[Act.Site].Use.Failures;
  ++Tasks[Act.Task].Use.Failures;
}

void MemoryLedger::allocated(const Block &B) {
  for (Account *A : accountsOf(B)) {
    ++A->Use.Allocations;
    A->Use.Bytes += B.Size;
    A->InUse += B.Size;
    if (A->InUse > A->Use.PeakBytes) {
      A->EarlierPeak = std::exchange(A->Use.PeakBytes, A->InUse);
      A->PeakSerial = B.Serial;
    }
  }
  if (HeapAccount &Heap = Heaps[B.Heap]; Heap.PeakSerial == B.Serial)
    Heap.PeakAt = B.Allocated.At;
  plot(B.Heap, B.Allocated.At);
}

void MemoryLedger::superseded(const Block &B, const Moment &At) {
  for (Account *A : accountsOf(B)) {
    --A->Use.Allocations;
    A->Use.Bytes -= B.Size;
    A->InUse -= B.Size;
    if (A->PeakSerial == B.Serial)
      A->Use.PeakBytes = A->EarlierPeak;
  }
  HeapAccount &Heap = Heaps[B.Heap];
  if (Heap.ChangesInAPoint > 1 || Heap.Points.back().Time != B.Allocated.At.Time) {
    plot(B.Heap, At);
    return;
  }
  Heap.Points.pop_back();
  if (HeapChanged)
    HeapChanged(B.Heap, At.Time, Heap.InUse);
}

void MemoryLedger::freed(const Block &B, std::optional<ContextId> By, const Moment &At) {
  if (B.StorageOf)
    return;
  for (Account *A : accountsOf(B)) {
    ++A->Use.Frees;
    A->InUse -= B.Size;
  }
  if (By && !B.isForeign())
    ++Sites[B.Allocated.Site].Handovers[{B.Allocated.Task, *By}];
  plot(B.Heap, At);
}

void MemoryLedger::restored(const Block &B, ContextId By, const Moment &At) {
  if (B.StorageOf)
    return;
  for (Account *A : accountsOf(B)) {
    --A->Use.Frees;
    A->InUse += B.Size;
    A->Use.PeakBytes = std::max(A->Use.PeakBytes, A->InUse);
  }
  if (!B.isForeign())
    --Sites[B.Allocated.Site].Handovers[{B.Allocated.Task, By}];
  plot(B.Heap, At);
}

void MemoryLedger::stillLive(const Block &B) {
  if (B.StorageOf)
    return;
  for (Account *A : accountsOf(B)) {
    ++A->Use.LiveBlocks;
    A->Use.LiveBytes += B.Size;
    A->InUse -= B.Size;
  }
}

void MemoryLedger::summarise(const Recording &Events, MemoryResult &Result) const {
  Result.Instrumented = Instrumented.Use;
  Result.Foreign = Foreign.Use;
  for (const auto &[Id, Site] : Sites) {
    if (Id == ForeignSite)
      continue;
    SiteUse &Row = Result.Sites.emplace_back(SiteUse{Id, Site.Calls, Site.Use});
    for (const auto &[Between, Blocks] : Site.Handovers)
      if (Blocks)
        Row.Handovers.push_back({Between.first, Between.second, Blocks});
  }
  llvm::sort(Result.Sites, [&](const SiteUse &Left, const SiteUse &Right) {
    const Site &L = Events.Sites[Left.Site], &R = Events.Sites[Right.Site];
    return std::tie(L.File, L.Line, L.Column, Left.Site) <
           std::tie(R.File, R.Line, R.Column, Right.Site);
  });
  for (const auto &[Id, Task] : Tasks)
    Result.Tasks.push_back({Id, Task.Use});
  for (const auto &[Id, Heap] : Heaps)
    if (Heap.Use.Allocations)
      Result.Heaps.push_back({Id, Heap.Use, Heap.PeakAt, Heap.Points});
}

} // namespace ct
