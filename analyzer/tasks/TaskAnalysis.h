// Adds up the entries and run time of each task and interrupt.
#ifndef CT_ANALYZER_TASKS_TASKANALYSIS_H
#define CT_ANALYZER_TASKS_TASKANALYSIS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/tasks/TaskResult.h"

namespace ct {

class TaskAnalysis final : public Analysis {
public:
  explicit TaskAnalysis(EventReader &Reader) : Reader(Reader) { Reader.add(*this); }

  TaskResult finish() const;

  Detail detail() const override { return Detail::Tasks; }
  void endRun() override { LastEntered.reset(); }
  void event(const Event &E) override;
  void sliceBegan(ContextId Task, uint64_t Time, unsigned Nesting) override;
  void sliceEnded(const Slice &Ended) override;

private:
  TaskStats &statsOf(ContextId Task);

  const EventReader &Reader;
  std::vector<TaskStats> Stats;
  std::optional<ContextId> LastEntered;
  uint64_t Switches = 0;
};

} // namespace ct

#endif
