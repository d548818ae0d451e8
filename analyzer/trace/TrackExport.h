// Lays events out on tracks. A task has one for when it ran and one for its calls, which last
// across switches and so could not nest on the first. A heap has a counter. Each of several
// cores has a track of who ran on it.
#ifndef CT_ANALYZER_TRACE_TRACKEXPORT_H
#define CT_ANALYZER_TRACE_TRACKEXPORT_H

#include "analyzer/trace/Perfetto.h"
#include "analyzer/trace/TraceFilter.h"
#include "llvm/ADT/StringSet.h"

namespace ct {

class TrackExport final : public Analysis {
public:
  TrackExport(EventReader &Reader, const TraceFilter &Filter, PerfettoWriter &Writer)
      : Reader(Reader), Filter(Filter), Writer(Writer) {
    Reader.add(*this);
  }

  void heapChanged(uint64_t Heap, uint64_t Time, uint64_t Bytes);

  Detail detail() const override { return Filter.level(); }
  void endRun() override;
  void event(const Event &E) override;
  /// Each has tracks of its own.
  bool needsTask(ContextId) const override { return true; }
  void sliceBegan(ContextId Task, uint64_t Time, unsigned Nesting) override;
  void sliceEnded(const Slice &Ended) override;
  void callBegan(ContextId Task, CallPathId Path, uint32_t) override { callWentOn(Task, Path); }
  void callEnded(const FinishedCall &Call) override;
  void callPaused(ContextId Task, CallPathId Path) override;
  void callWentOn(ContextId Task, CallPathId Path) override;

private:
  struct OpenSlice {
    SiteId Function; ///< ForeignSite for a stay on the processor.
    uint64_t Begin;
    bool Wanted;
    ContextId Task = NoTask;
  };
  struct Track {
    ContextId Task = NoTask;
    bool ForCalls = false;
    uint32_t Number = 0; ///< 0 until something is written on it.
    uint64_t Time = 0;
    std::vector<OpenSlice> Open;
    size_t Begun = 0;   ///< Open slices above these have not yet reached the window of time.
    std::string OfCore; ///< The name of a core's track.
  };
  struct Counter {
    uint32_t Number = 0;
    std::optional<uint64_t> BytesBeforeWindow;
  };

  Track &trackOf(ContextId Task, bool ForCalls);
  Track &trackOfCore(uint32_t Core, ContextId Who);
  const std::string &nameOf(ContextId Task);
  std::string sliceName(const Track &T, const OpenSlice &S) const;
  void announce(const Track &T);
  uint32_t numberOf(Track &T);
  void renameTracks(ContextId Task);
  /// Moves the track's time on to `Ticks`, kept inside the window, and returns it in nanoseconds.
  uint64_t advance(Track &T, uint64_t Ticks);
  uint64_t nanoseconds(uint64_t Ticks) const;
  void catchUp(Track &T, uint64_t Ticks);
  void open(Track &T, const OpenSlice &New);
  void close(Track &T, uint64_t Ticks);
  void count(uint64_t Heap, uint64_t Ticks, uint64_t Bytes);

  const EventReader &Reader;
  const TraceFilter &Filter;
  PerfettoWriter &Writer;
  std::vector<Track> Tracks;
  std::map<std::pair<uint32_t, bool>, Track> CoreTracks;
  std::map<ContextId, std::string> Names;
  llvm::StringSet<> TakenNames;
  std::map<uint64_t, Counter> Counters;
  uint32_t TrackCount = 0;
};

} // namespace ct

#endif
