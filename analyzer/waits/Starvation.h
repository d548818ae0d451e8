// Finds tasks that were ready, and did not run for long.
#ifndef CT_ANALYZER_WAITS_STARVATION_H
#define CT_ANALYZER_WAITS_STARVATION_H

#include "analyzer/trace/TraceFilter.h"
#include "analyzer/waits/Inversions.h"

namespace ct {

class Starvation final : public StateListener {
public:
  /// `Limit` takes the place of the default rule, which docs/waits.md gives.
  Starvation(TaskStates &States, const Inversions &Inverted, FindingLog &Log,
             std::optional<TimeBound> Limit)
      : States(States), Inverted(Inverted), Log(Log), Limit(Limit) {
    States.add(*this);
  }

  void spanBegan(const TaskSpan &Span) override;
  void spanEnded(const TaskSpan &Span) override;
  void statesForgotten(TaskSpan::Ending Why) override;

private:
  struct Candidate {
    uint64_t EntriesBefore = 0; ///< Of all tasks, when it became ready.
    bool WasWoken = false;      ///< Ever. An idle task never is.
    /// The longest that will count if it turns out to be half of the run.
    std::optional<WaitFinding> Longest;
  };

  bool isIdle(ContextId Task) const;
  bool wasPassedOver(const TaskSpan &Span) const;
  bool isOverLimit(uint64_t Ticks) const;

  const TaskStates &States;
  const Inversions &Inverted;
  FindingLog &Log;
  std::optional<TimeBound> Limit;
  std::vector<Candidate> Tasks;
  uint64_t Entries = 0;
};

} // namespace ct

#endif
