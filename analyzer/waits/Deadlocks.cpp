#include "analyzer/waits/Deadlocks.h"

using namespace llvm;

namespace ct {

/// Its creation may be among the lost events, as in a flight recorder.
static bool mayBeMutex(ObjectId Id, const TaskStates &States) {
  return States.objects().isMutex(Id) ||
         (States.sawLoss() && States.recording().Objects[Id].Kind == CT_OTHER_OBJECT);
}

void Deadlocks::spanBegan(const TaskSpan &Span) {
  if (Span.State != TaskState::Waiting || !mayBeMutex(Span.Object, States))
    return;
  std::vector<LockStep> Steps = chainOfHolders(Span.Task, States);
  // Anyone may give a semaphore.
  if (!Steps.empty() && Steps.back().Holder == Span.Task &&
      all_of(Steps, [&](const LockStep &Step) { return mayBeMutex(Step.Held, States); }))
    Open.push_back({.Kind = WaitFinding::Deadlock, .When = Span, .Steps = std::move(Steps)});
}

void Deadlocks::spanEnded(const TaskSpan &Span) {
  for (WaitFinding &Found : Open)
    if (!Found.BrokenBy &&
        any_of(Found.Steps, [&](const LockStep &Step) { return Step.Task == Span.Task; })) {
      Found.When.End = Span.End;
      Found.BrokenBy = Span.Task;
    }
}

void Deadlocks::waitSettled(const TaskSpan &Wait) {
  const auto Found = find_if(Open, [&](const WaitFinding &F) { return F.BrokenBy == Wait.Task; });
  if (Found == Open.end())
    return;
  Found->StillOpen = Wait.Ended == TaskSpan::RunEnded;
  Found->BrokenByTimeout = Wait.isWhole() && Wait.TimedOut;
  if (!Wait.isWhole())
    Found->BrokenBy.reset();
  // A task that waits for a queue that it last took from looks the same, until it goes on.
  if ((Found->StillOpen && Found->Steps.size() > 1) ||
      all_of(Found->Steps,
             [&](const LockStep &Step) { return States.objects().isMutex(Step.Held); }))
    Log.add(std::move(*Found));
  Open.erase(Found);
}

} // namespace ct
