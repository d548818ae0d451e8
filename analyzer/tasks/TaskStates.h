// Follows each task from running to ready, waiting and back, for all who need to know.
#ifndef CT_ANALYZER_TASKS_TASKSTATES_H
#define CT_ANALYZER_TASKS_TASKSTATES_H

#include "analyzer/events/EventReader.h"
#include "analyzer/tasks/TaskSpan.h"

namespace ct {

/// Joins with `Reader.shared<TaskStates>().add(*this)`.
class StateListener {
public:
  virtual ~StateListener() = default;

  /// Its end is not yet known.
  virtual void spanBegan(const TaskSpan &) {}
  /// The spans of a task come in order and do not overlap. Some have no length; none is Unknown.
  virtual void spanEnded(const TaskSpan &) {}
  /// Each wait or sleep once more, before the task's next: only what the task does after a wait
  /// shows whether that timed out, so `TimedOut` and `WokenBy` may have changed.
  virtual void waitSettled(const TaskSpan &) {}
};

class TaskStates final : public Analysis {
public:
  explicit TaskStates(EventReader &Reader) { Reader.add(*this); }

  void add(StateListener &Listener) { Listeners.push_back(&Listener); }

  Detail detail() const override { return Detail::Tasks; }

private:
  std::vector<StateListener *> Listeners;
};

} // namespace ct

#endif
