#include "analyzer/waits/Inversions.h"
#include <utility>

using namespace llvm;

namespace ct {

/// Past this many the worst are kept, and a finding's count is too low.
constexpr size_t MostUndecided = 64;

void Inversions::Episode::settle(Loss &Part, bool Counts) {
  if (Counts) {
    Sure.By.add(Part.By);
    Sure.Time += Part.Time;
  }
  Part = {};
}

void Inversions::spanBegan(const TaskSpan &Span) {
  Delayed.erase(Span.Task);
  if (Span.State == TaskState::Waiting &&
      (States.objects().isLock(Span.Object) || States.objects().holderOf(Span.Object)))
    Waiters.try_emplace(Span.Task);
  const std::optional<SeatId> On = States[Span.Task].Seat;
  if (Span.State != TaskState::Running || !On)
    return;
  for (Waiter &Waits : make_second_range(Waiters))
    for (Episode &Part : Waits.Episodes)
      if (Part.Steps.back().Holder == Span.Task) {
        Part.settle(Part.Unsure, !Part.FreeSeats.contains(*On));
        Part.settle(Part.Elsewhere, States[Span.Task].HasMoved);
        Part.FreeSeats.clear();
      }
}

void Inversions::spanEnded(const TaskSpan &Span) {
  auto Ended = Waiters.extract(Span.Task);
  if (!Ended)
    return;
  WithoutPriority += Ended.mapped().LacksPriority && States.objects().isLock(Span.Object);
  for (Episode &Part : Ended.mapped().Episodes) {
    Part.settle(Part.Unsure, /*Counts=*/true);
    if (!Part.Sure.By.empty())
      Undecided.push_back({.Kind = WaitFinding::PriorityInversion,
                           .When = Span,
                           .StillOpen = Span.Ended == TaskSpan::RunEnded,
                           .Steps = std::move(Part.Steps),
                           .RanInstead = Part.Sure.By.byContext(),
                           .TimeLost = Part.Sure.Time});
  }
  decide(Span.Ended);
  if (Undecided.size() > MostUndecided)
    Undecided.erase(std::ranges::min_element(Undecided, {}, &WaitFinding::TimeLost));
}

void Inversions::decide(TaskSpan::Ending Why) {
  const ObjectStates &Objects = States.objects();
  for (WaitFinding &Found : std::exchange(Undecided, {}))
    if (all_of(Found.Steps, [&](const LockStep &S) { return Objects.isLockBy(Why, S.Held); }))
      Log.add(std::move(Found));
    else if (all_of(Found.Steps, [&](const LockStep &S) {
               return Objects.isLock(S.Held) || Objects.mayBeLock(S.Held);
             }))
      Undecided.push_back(std::move(Found));
}

void Inversions::statesForgotten(TaskSpan::Ending Why) {
  decide(Why);
  Undecided.clear();
}

Inversions::Episode &Inversions::episodeOf(Waiter &Waits, std::vector<LockStep> Steps) {
  for (Episode &Part : Waits.Episodes)
    if (std::ranges::equal(Part.Steps, Steps, [](const LockStep &A, const LockStep &B) {
          return A.Holder == B.Holder && A.Held == B.Held;
        }))
      return Part;
  return Waits.Episodes.emplace_back(Episode{std::move(Steps)});
}

void Inversions::charge(ContextId Task, Waiter &Waits, uint64_t Ticks) {
  if (States[Task].IsSeated)
    return;
  std::vector<LockStep> Steps = chainOfHolders(Task, States);
  if (Steps.empty() || States[Steps.back().Holder].Span.State != TaskState::Ready)
    return;
  const TaskStatus &Holder = States[Steps.back().Holder];
  const std::optional<uint64_t> High = States[Task].priority(), Low = Holder.priority();
  if (Holder.SeemsBlocked || (High && Low && *Low >= *High))
    return;

  SmallVector<SeatId, 2> Taken, Free;
  bool MayBeBound = false;
  for (auto [Id, S] : enumerate(States.seats())) {
    const std::optional<uint64_t> Middle = S.Task ? States[*S.Task].priority() : std::nullopt;
    if (!S.Task || (Middle && Middle < Low) || States.isIdle(*S.Task) ||
        any_of(Steps, [&](const LockStep &Step) { return Step.Task == S.Task; })) {
      if (S.IsCore)
        Free.push_back(Id);
    } else if (!High || !Middle || !Low) {
      Waits.LacksPriority = true;
    } else if (*Middle >= *High) {
      MayBeBound |= Id == Holder.Seat && !Holder.HasMoved;
    } else if (S.Interrupts.empty()) {
      Taken.push_back(Id);
    }
  }
  if (!Free.empty())
    erase_if(Taken, [&](SeatId Id) { return Id != Holder.Seat; });
  if (Taken.empty())
    return;

  Delayed.insert(Steps.back().Holder);
  Episode &Part = episodeOf(Waits, std::move(Steps));
  Loss &Lost = MayBeBound ? Part.Elsewhere : Free.empty() ? Part.Sure : Part.Unsure;
  Part.FreeSeats.insert(Free.begin(), Free.end());
  Lost.Time += Ticks;
  for (SeatId Id : Taken) {
    const ContextId Other = States.seats()[Id].running();
    Lost.By.add(Other, States[Other].Function, Ticks);
  }
}

void Inversions::timePassed(uint64_t Ticks) {
  if (!Undecided.empty())
    decide(TaskSpan::Changed);
  for (auto &[Task, Waits] : Waiters)
    charge(Task, Waits, Ticks);
}

} // namespace ct
