// Logs every stay, wait and call, and in the end keeps as many as fit.
#ifndef CT_ANALYZER_TIMELINE_TIMELINEANALYSIS_H
#define CT_ANALYZER_TIMELINE_TIMELINEANALYSIS_H

#include "analyzer/tasks/TaskStates.h"
#include "analyzer/timeline/Thin.h"
#include <array>

namespace ct {

class TimelineAnalysis final : public Analysis, public StateListener {
public:
  /// Keeps about `Room` spans of tasks, and as many of calls.
  explicit TimelineAnalysis(EventReader &Reader, size_t Room = 100'000)
      : Reader(Reader), Room(Room) {
    Reader.shared<TaskStates>().add(*this);
    Reader.add(*this);
  }

  /// What other analyses have found comes in `Landmarks`. The longest spans are added to them.
  llvm::Expected<Timeline> finish(std::vector<Landmark> Landmarks = {}) const;

  Detail detail() const override { return Detail::Rtos; }
  void event(const Event &E) override;
  void sliceEnded(const Slice &Ended) override;
  void callBegan(ContextId Task, CallPathId, uint32_t) override { openCall(Task); }
  void callWentOn(ContextId Task, CallPathId) override { openCall(Task); }
  void callEnded(const FinishedCall &Call) override;
  void callPaused(ContextId Task, CallPathId Path) override;
  void spanEnded(const TaskSpan &Ended) override;
  void waitSettled(const TaskSpan &Wait) override { addState(Activity::Waiting, Wait); }

private:
  struct OpenCall {
    uint64_t Begin, OwnTime;
  };
  struct Extreme {
    uint64_t Time, Begin, End;
    uint64_t Place; ///< In its log.
  };
  struct Extremes {
    Extreme Longest, Shortest;
  };

  uint64_t timeOf(ContextId Task) const;
  void openCall(ContextId Task);
  /// Without a `Time`, it did not return.
  void closeCall(ContextId Task, CallPathId Path, std::optional<uint64_t> Time);
  void add(ContextId Task, Activity Kind, uint32_t Level, TimelineSpan Span);
  void addState(Activity Kind, const TaskSpan &State);
  void addOwnLandmarks(std::vector<Landmark> &Landmarks) const;

  const EventReader &Reader;
  size_t Room;
  Timeline Kept; ///< Its lanes are empty, and in order of appearance.
  SpanLog TaskLog, CallLog;
  llvm::DenseMap<std::tuple<ContextId, Activity, uint32_t>, uint32_t> LaneIds;
  std::vector<uint64_t> LaneEnds;
  /// By activity, and then by task, subject and site.
  std::array<llvm::DenseMap<std::tuple<ContextId, uint32_t, SiteId>, Extremes>,
             size_t(Activity::Calling) + 1>
      Records;
  std::vector<std::vector<OpenCall>> OpenCalls; ///< By task.
  std::array<size_t, TimelineNote::Lost + 1> Notes{};
};

} // namespace ct

#endif
