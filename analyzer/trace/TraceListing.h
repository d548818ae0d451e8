// Picks the events of a listing: all that pass a filter, or those around a trigger.
#ifndef CT_ANALYZER_TRACE_TRACELISTING_H
#define CT_ANALYZER_TRACE_TRACELISTING_H

#include "analyzer/trace/TraceFilter.h"
#include <deque>
#include <functional>

namespace ct {

struct TraceLine {
  Event What;
  size_t Depth = 0;                     ///< The calls of its task around it.
  CallPathId Path = CallStacks::NoPath; ///< Of the innermost of those.
  bool IsTrigger = false;
  std::shared_ptr<const std::string> NewName; ///< That of `What`, in a line that has to wait.
};

class TraceWriter {
public:
  virtual ~TraceWriter() = default;
  virtual void write(const TraceLine &Line) = 0;
  virtual void finish() {}
};

struct Trigger {
  /// Sees every event, whatever the filter says.
  std::function<bool(const Event &)> Fires;
  Detail Needs = Detail::Tasks;
  uint64_t Occurrence = 1;
  uint64_t Before = 0, After = 0; ///< Lines on either side.
};

class TraceListing final : public Analysis {
public:
  TraceListing(EventReader &Reader, const TraceFilter &Filter, std::optional<Trigger> Window,
               TraceWriter &Writer)
      : Reader(Reader), Filter(Filter), Window(std::move(Window)), Writer(Writer) {
    Reader.add(*this);
  }

  uint64_t linesWritten() const { return Written; }
  /// How often the trigger's event came, up to the occurrence that was asked for.
  uint64_t occurrences() const { return Occurrences; }

  Detail detail() const override {
    return std::max(Filter.level(), Window ? Window->Needs : Detail::Tasks);
  }
  void event(const Event &E) override;

private:
  void write(const TraceLine &Line);

  const EventReader &Reader;
  const TraceFilter &Filter;
  std::optional<Trigger> Window;
  TraceWriter &Writer;
  std::deque<TraceLine> Recent;
  uint64_t Occurrences = 0, Written = 0;
};

} // namespace ct

#endif
