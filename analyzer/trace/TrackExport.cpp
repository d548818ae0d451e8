#include "analyzer/trace/TrackExport.h"
#include "analyzer/text/Escape.h"
#include "analyzer/trace/TraceWriters.h"
#include <cmath>
#include <utility>

namespace ct {

/// A tick of unknown length is shown as a microsecond.
constexpr double AssumedTicksPerSecond = 1e6;
constexpr char CallsSuffix[] = " calls";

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

/// Interrupts have one apart, since tasks are switched inside them.
TrackExport::Track &TrackExport::trackOfCore(uint32_t Core, ContextId Who) {
  const bool IsInterrupt = Reader.recording().Contexts[Who].Kind == Context::Interrupt;
  Track &T = CoreTracks[{Core, IsInterrupt}];
  if (T.OfCore.empty())
    TakenNames.insert(T.OfCore =
                          "(core " + std::to_string(Core) + (IsInterrupt ? " interrupts)" : ")"));
  return T;
}

/// Perfetto joins tracks of one name, so a later task of that name gets its ID, and then a number.
const std::string &TrackExport::nameOf(ContextId Task) {
  auto [Entry, IsNew] = Names.try_emplace(Task);
  std::string &Name = Entry->second;
  if (!IsNew)
    return Name;
  const Context &Who = Reader.recording().Contexts[Task];
  std::string Label = validUtf8(Who.plainLabel());
  std::string Id = Who.Kind == Context::Task ? hex(Who.Id) : std::to_string(Who.Id);
  Name = Label;
  for (unsigned Try = 1; TakenNames.contains(Name) || TakenNames.contains(Name + CallsSuffix);
       ++Try)
    Name = Label + " (" + Id + (Try > 1 ? ", " + std::to_string(Try) : "") + ")";
  TakenNames.insert(Name);
  TakenNames.insert(Name + CallsSuffix);
  return Name;
}

std::string TrackExport::sliceName(const Track &T, const OpenSlice &S) const {
  const Recording &Events = Reader.recording();
  if (T.ForCalls)
    return Events.Sites[S.Function].Function;
  const Context &Who = Events.Contexts[S.Task];
  return Who.plainLabel() + (Who.Kind == Context::Thread ? " (running or waiting)" : "");
}

void TrackExport::announce(const Track &T) {
  Writer.addTrack(T.Number,
                  T.OfCore.empty() ? nameOf(T.Task) + (T.ForCalls ? CallsSuffix : "") : T.OfCore,
                  /*CountsBytes=*/false);
}

uint32_t TrackExport::numberOf(Track &T) {
  if (!T.Number) {
    T.Number = ++TrackCount;
    announce(T);
  }
  return T.Number;
}

void TrackExport::renameTracks(ContextId Task) {
  if (auto Old = Names.extract(Task)) {
    TakenNames.erase(Old.mapped());
    TakenNames.erase(Old.mapped() + CallsSuffix);
  }
  for (bool ForCalls : {false, true})
    if (const Track &T = trackOf(Task, ForCalls); T.Number)
      announce(T);
}

uint64_t TrackExport::advance(Track &T, uint64_t Ticks) {
  T.Time = std::max({T.Time, Filter.from(), std::min(Ticks, Filter.to())});
  return nanoseconds(T.Time);
}

void TrackExport::catchUp(Track &T, uint64_t Ticks) {
  for (; Ticks >= Filter.from() && T.Begun < T.Open.size(); ++T.Begun)
    if (const OpenSlice &S = T.Open[T.Begun]; S.Wanted)
      Writer.begin(numberOf(T), advance(T, S.Begin), sliceName(T, S));
}

void TrackExport::open(Track &T, const OpenSlice &New) {
  T.Open.push_back(New);
  T.Open.back().Wanted &=
      New.Begin <= Filter.to() && Filter.wantsTask(New.Task) && Filter.wantsCore(Reader.now().Core);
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
  open(trackOf(Task, /*ForCalls=*/false), {ForeignSite, Time, true, Task});
  if (Reader.processors().cores().size() > 1)
    open(trackOfCore(Reader.now().Core, Task), {ForeignSite, Time, true, Task});
}

void TrackExport::sliceEnded(const Slice &Ended) {
  close(trackOf(Ended.Task, /*ForCalls=*/false), Ended.End);
  if (!CoreTracks.empty())
    close(trackOfCore(Ended.Core, Ended.Task), Ended.End);
}

void TrackExport::callWentOn(ContextId Task, CallPathId Path) {
  if (Filter.level() >= Detail::Function)
    open(trackOf(Task, /*ForCalls=*/true),
         {Reader.calls().paths()[Path].Function, Reader.now().Time, Filter.wantsCall(Task), Task});
}

void TrackExport::callPaused(ContextId Task, CallPathId) {
  close(trackOf(Task, /*ForCalls=*/true), Reader.now().Time);
}

void TrackExport::callEnded(const FinishedCall &Call) {
  if (Call.Paused)
    return;
  // The last event that was read says nothing about how long another thread went on.
  close(trackOf(Call.Task, /*ForCalls=*/true),
        Reader.processors().lastTimeOf(Call.Task).value_or(Reader.now().Time));
}

void TrackExport::event(const Event &E) {
  if (E.Kind == Event::TaskRename)
    renameTracks(E.Task);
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
