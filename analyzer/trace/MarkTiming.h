// The time from one mark to another.
#ifndef CT_ANALYZER_TRACE_MARKTIMING_H
#define CT_ANALYZER_TRACE_MARKTIMING_H

#include "analyzer/trace/TraceFilter.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

struct MarkInterval {
  uint32_t From = 0, To = 0; ///< The same mark twice gives its period.
  Spread Times;              ///< With whatever else ran in between.
  Moment LongestAt;          ///< Where the longest began.
  uint64_t Starts = 0, Ends = 0;
};

/// An end closes its own task's last start or, failing that, the last start of any task. A thread's
/// end closes only its own, since the order of marks across threads is not known.
class MarkTiming final : public Analysis {
public:
  MarkTiming(EventReader &Reader, const TraceFilter &Filter, std::vector<MarkInterval> Wanted)
      : Reader(Reader), Filter(Filter), Intervals(std::move(Wanted)), Open(Intervals.size()) {
    Reader.add(*this);
  }

  const std::vector<MarkInterval> &intervals() const { return Intervals; }

  Detail detail() const override { return Detail::Tasks; }
  void endRun() override { forgetStarts(); }
  void event(const Event &E) override;

private:
  using Starts = std::map<ContextId, Moment>;
  void forgetStarts() { Open.assign(Intervals.size(), {}); }
  void close(MarkInterval &Interval, Starts &Begun, const Event &End) const;

  const EventReader &Reader;
  const TraceFilter &Filter;
  std::vector<MarkInterval> Intervals;
  std::vector<Starts> Open;
};

using MarkIntervals = llvm::ArrayRef<MarkInterval>;
void writeIntervalsText(llvm::raw_ostream &Out, MarkIntervals Intervals, const Recording &Events);
void writeIntervalsJson(llvm::raw_ostream &Out, MarkIntervals Intervals, const Recording &Events);
void writeIntervalsCsv(llvm::raw_ostream &Out, MarkIntervals Intervals, const Recording &Events);

} // namespace ct

#endif
