// Keeps the slices of every task and interrupt, ever more coarsely as they grow in number.
#ifndef CT_ANALYZER_TASKS_TIMELINEANALYSIS_H
#define CT_ANALYZER_TASKS_TIMELINEANALYSIS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/tasks/TaskResult.h"
#include <array>

namespace ct {

class TimelineAnalysis final : public Analysis {
public:
  /// Keeps at most `MostSlices`, or a few for each row if that is more.
  explicit TimelineAnalysis(EventReader &Reader, size_t MostSlices = 100'000)
      : MostSlices(MostSlices) {
    Reader.add(*this);
  }

  Timeline finish() const;

  Detail detail() const override { return Detail::Tasks; }
  void event(const Event &E) override;
  void sliceEnded(const Slice &Ended) override;

private:
  void append(std::vector<TimelineSlice> &Row, const TimelineSlice &Next);
  void coarsen();

  size_t MostSlices;
  Timeline Kept; ///< With a row for every context.
  size_t Slices = 0;
  std::array<size_t, TimelineNote::Lost + 1> Notes{};
};

} // namespace ct

#endif
