// Adds up the entries and run time of each task and interrupt.
#ifndef CT_ANALYZER_TASKS_TASKANALYSIS_H
#define CT_ANALYZER_TASKS_TASKANALYSIS_H

#include "analyzer/tasks/ResponseTimes.h"

namespace ct {

class TaskAnalysis final : public Analysis {
public:
  explicit TaskAnalysis(EventReader &Reader) : Reader(Reader) { Reader.add(*this); }

  TaskResult finish() const;

  Detail detail() const override { return Detail::Tasks; }
  void endRun() override { LastEntered.clear(); }
  void event(const Event &E) override;
  void priorityKept(ContextId Task, uint64_t To) override { statsOf(Task).Priority = To; }
  void sliceBegan(ContextId Task, uint64_t Time, unsigned Nesting) override;
  void sliceEnded(const Slice &Ended) override;

private:
  TaskStats &statsOf(ContextId Task);
  std::vector<CoreLoad> coreLoads() const;

  EventReader &Reader;
  TaskStates &States = Reader.shared<TaskStates>();
  ResponseTimes Responses{States};
  std::vector<TaskStats> Stats;
  std::vector<Moment> SliceBegan;            ///< By context.
  std::map<uint32_t, ContextId> LastEntered; ///< By core.
  uint64_t Switches = 0;
};

} // namespace ct

#endif
