#include "analyzer/trace/TrackExport.h"
#include "analyzer/trace/TraceWriters.h"
#include <cmath>
#include <utility>

namespace ct {

/// A tick of unknown length is shown as a microsecond.
constexpr double AssumedTicksPerSecond = 1e6;

uint64_t TrackExport::nanoseconds(uint64_t Ticks) const {
  double Rate = Reader.recording().TicksPerSecond;
  long double Time = Ticks * 1e9L / (Rate ? Rate : AssumedTicksPerSecond);
  return std::llround(std::min(Time, 0x1p62L));
}

TrackExport::Track &TrackExport::trackOf(ContextId Task, bool ForCalls) {
  size_t Index = size_t{Task} * 2 + ForCalls;
  while (Tracks.size() <= Index)
    Tracks.push_back({static_cast<ContextId>(Tracks.size() / 2), Tracks.size() % 2 == 1});
  return Tracks[Index];
}

uint32_t TrackExport::numberOf(Track &T) {
  if (!T.Number) {
    T.Number = ++TrackCount;
    std::string Label = Reader.recording().Contexts[T.Task].label();
    Writer.addTrack(T.Number, T.ForCalls ? Label + " calls" : Label, /*CountsBytes=*/false);
  }
  return T.Number;
}

uint64_t TrackExport::advance(Track &T, uint64_t Ticks) {
  T.Time = std::max({T.Time, Filter.from(), std::min(Ticks, Filter.to())});
  return nanoseconds(T.Time);
}

void TrackExport::catchUp(Track &T, uint64_t Ticks) {
  const Recording &Events = Reader.recording();
  for (; Ticks >= Filter.from() && T.Begun < T.Open.size(); ++T.Begun)
    if (const OpenSlice &S = T.Open[T.Begun]; S.Wanted)
      Writer.begin(numberOf(T), advance(T, S.Begin),
                   T.ForCalls ? Events.Sites[S.Function].Function
                              : Events.Contexts[T.Task].label());
}

void TrackExport::open(Track &T, const OpenSlice &New) {
  T.Open.push_back(New);
  T.Open.back().Wanted &= New.Begin <= Filter.to() && Filter.wantsTask(T.Task);
  catchUp(T, New.Begin);
}

void TrackExport::close(Track &T, uint64_t Ticks) {
  if (T.Open.empty())
    return;
  catchUp(T, Ticks);
  if (T.Begun == T.Open.size() && T.Open[--T.Begun].Wanted)
    Writer.end(T.Number, advance(T, Ticks));
  T.Open.pop_back();
}

void TrackExport::sliceBegan(ContextId Task, uint64_t Time, unsigned) {
  open(trackOf(Task, /*ForCalls=*/false), {ForeignSite, Time, true});
}

void TrackExport::sliceEnded(const Slice &Ended) {
  close(trackOf(Ended.Task, /*ForCalls=*/false), Ended.End);
}

void TrackExport::callBegan(ContextId Task, CallPathId Path, uint32_t) {
  if (Filter.level() >= Detail::Function)
    open(trackOf(Task, /*ForCalls=*/true),
         {Reader.calls().paths()[Path].Function, Reader.now().Time, Filter.wantsCall(Task)});
}

void TrackExport::callEnded(const FinishedCall &Call) {
  Track &T = trackOf(Call.Task, /*ForCalls=*/true);
  // The last event that was read says nothing about how long another thread went on.
  bool CutOff = !Call.Returned && !T.Open.empty() &&
                Reader.recording().Contexts[Call.Task].Kind == Context::Thread;
  close(T, CutOff ? T.Open.back().Begin + Call.TotalTime : Reader.now().Time);
}

void TrackExport::event(const Event &E) {
  bool IsSlice = E.Kind == Event::TaskEnter || E.Kind == Event::TaskExit ||
                 E.Kind == Event::InterruptEnter || E.Kind == Event::InterruptExit ||
                 E.Kind == Event::FunctionEnter || E.Kind == Event::FunctionExit;
  if (IsSlice || E.Kind == Event::Allocate || E.Kind == Event::Free || !Filter.wants(E))
    return;
  Track &T = trackOf(E.Task, E.detail() >= Detail::Function);
  catchUp(T, E.At.Time);
  std::string Name = describe(E, Reader);
  if (E.Site != ForeignSite)
    Name += " (" + Reader.recording().Sites[E.Site].place() + ")";
  Writer.instant(numberOf(T), advance(T, E.At.Time), Name);
}

void TrackExport::count(uint64_t Heap, uint64_t Ticks, uint64_t Bytes) {
  Counter &C = Counters[Heap];
  if (!C.Number) {
    C.Number = ++TrackCount;
    Writer.addTrack(C.Number, "heap " + hex(Heap), /*CountsBytes=*/true);
  }
  Writer.count(C.Number, nanoseconds(Ticks), Bytes);
}

void TrackExport::heapChanged(uint64_t Heap, uint64_t Time, uint64_t Bytes) {
  std::optional<uint64_t> &Before = Counters[Heap].BytesBeforeWindow;
  if (Time < Filter.from()) {
    Before = Bytes;
    return;
  }
  if (Before)
    count(Heap, Filter.from(), *std::exchange(Before, std::nullopt));
  if (Time <= Filter.to())
    count(Heap, Time, Bytes);
}

void TrackExport::endRun() {
  for (auto &[Heap, C] : Counters)
    if (C.BytesBeforeWindow && Reader.recording().Runs.back().End >= Filter.from())
      count(Heap, Filter.from(), *std::exchange(C.BytesBeforeWindow, std::nullopt));
}

} // namespace ct
