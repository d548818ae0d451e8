#include "analyzer/waits/Starvation.h"

using namespace llvm;

namespace ct {

constexpr double StarvedSeconds = 1;
/// In a shorter run, half of it is enough, if that is so long or sees so many switches.
constexpr double LeastStarvedSeconds = 0.1;
constexpr uint64_t LeastStarvedEntries = 100;

void Starvation::spanBegan(const TaskSpan &Span) {
  Tasks.resize(std::max<size_t>(Tasks.size(), Span.Task + 1));
  Entries += Span.State == TaskState::Running;
  Tasks[Span.Task].EntriesBefore = Entries;
  Tasks[Span.Task].WasWoken |= Span.State == TaskState::Ready && !Span.Preempted;
}

bool Starvation::isIdle(ContextId Task) const {
  return States.isIdle(Task) ||
         (!Tasks[Task].WasWoken && States[Task].OwnPriority.value_or(0) == 0);
}

/// A task that is switched out with no wait event may still have blocked, in a call that has no
/// hook. It has, if its processor then went mostly to those that it would have displaced.
bool Starvation::wasPassedOver(const TaskSpan &Span) const {
  uint64_t Spare = 0;
  for (const TimeTaken &Other : States.ranInstead(Span.Task).byContext()) {
    const Context &Who = States.recording().Contexts[Other.By];
    const std::optional<uint64_t> Priority = States[Other.By].priority();
    if (Who.Kind == Context::Outside || Who.Kind == Context::Thread || States.isIdle(Other.By) ||
        (Span.Preempted && Priority && Priority < States[Span.Task].priority()))
      Spare += Other.Time;
  }
  return Spare <= Span.length() / 2;
}

bool Starvation::isOverLimit(uint64_t Ticks) const {
  const TimeBound Bound = Limit.value_or(TimeBound{StarvedSeconds, true});
  const double Rate = Bound.InSeconds ? States.recording().TicksPerSecond : 1;
  return Rate && States.recording().Timed && Ticks > Bound.Value * Rate;
}

void Starvation::spanEnded(const TaskSpan &Span) {
  if (Span.State != TaskState::Ready)
    return;
  Candidate &Task = Tasks[Span.Task];
  const Recording &Events = States.recording();
  const bool IsOver = isOverLimit(Span.length());
  const bool MayBeHalf =
      !Limit && Span.length() * 2 > Span.End.Time - Events.Runs.back().Begin &&
      !Inverted.explainsDelayOf(Span.Task) &&
      (Entries - Task.EntriesBefore >= LeastStarvedEntries ||
       (Events.TicksPerSecond && Span.length() >= LeastStarvedSeconds * Events.TicksPerSecond));
  if ((!IsOver && !MayBeHalf) || isIdle(Span.Task) || !wasPassedOver(Span))
    return;
  WaitFinding Found{.Kind = WaitFinding::Starvation,
                    .When = Span,
                    .StillOpen = Span.Ended == TaskSpan::RunEnded,
                    .Tasks = {Span.Task},
                    .RanInstead = States.ranInstead(Span.Task).byContext(),
                    .TimeLost = Span.length()};
  if (IsOver)
    Log.add(std::move(Found));
  else
    Task.Longest = std::move(Found);
}

void Starvation::statesForgotten(TaskSpan::Ending Why) {
  if (Why != TaskSpan::RunEnded)
    return;
  const RunSpan &Run = States.recording().Runs.back();
  for (Candidate &Task : Tasks)
    if (Task.Longest && Task.Longest->TimeLost * 2 > Run.End - Run.Begin)
      Log.add(std::move(*Task.Longest));
  Tasks.clear();
}

} // namespace ct
