// Measures each task from being woken to running, and to its next wait for work.
#ifndef CT_ANALYZER_TASKS_RESPONSETIMES_H
#define CT_ANALYZER_TASKS_RESPONSETIMES_H

#include "analyzer/tasks/TaskResult.h"
#include "analyzer/tasks/TaskStates.h"

namespace ct {

class ResponseTimes final : public StateListener {
public:
  explicit ResponseTimes(TaskStates &States) : States(States) { States.add(*this); }

  ResponseStats of(ContextId Task) const;

  void spanBegan(const TaskSpan &Span) override;
  void spanEnded(const TaskSpan &Span) override;
  void timePassed(uint64_t Ticks) override;
  void eventComes(const Event &E) override;
  void statesForgotten(TaskSpan::Ending Why) override;

private:
  struct Block {
    TimeBlocked Lock;
    TimeTally Meanwhile;
  };
  struct Responder {
    enum : uint8_t {
      New, ///< It has done nothing yet.
      AwaitsWork,
      Responds,
      Unsure ///< It is at work, and the start of that was not seen.
    } Phase = New;
    bool IsStartUp = false; ///< The response began before any task had run.
    Moment Began;
    TimeTally Others;
    std::vector<Block> Blocks;
    TimeTally DuringWait;
    std::optional<ContextId> Holder; ///< Of what it waits for, when the wait began.
    std::optional<Moment> LastRelease;
    std::optional<Response> LongestStartUp;
    std::optional<TimeSpan> ReadyAtStartUp;
    ResponseStats Stats;
  };

  Responder &responder(ContextId Task);
  void release(Responder &Task, const Moment &At);
  static void complete(Responder &Task, const Moment &At);
  static void readyEnded(Responder &Task, const TaskSpan &Span);
  void blockEnded(Responder &Task, const TaskSpan &Span);

  const TaskStates &States;
  std::vector<Responder> Tasks;
  std::vector<ContextId> Blocked; ///< In a wait that may lie inside a response.
  bool AfterGap = false;
};

} // namespace ct

#endif
