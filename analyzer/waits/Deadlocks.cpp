#include "analyzer/waits/Deadlocks.h"

using namespace llvm;

namespace ct {

void Deadlocks::spanBegan(const TaskSpan &Span) {
  if (Span.State != TaskState::Waiting || !States.objects().isMutex(Span.Object))
    return;
  std::vector<LockStep> Steps = chainOfHolders(Span.Task, States);
  // Anyone may give a semaphore.
  if (!Steps.empty() && Steps.back().Holder == Span.Task &&
      all_of(Steps, [&](const LockStep &Step) { return States.objects().isMutex(Step.Held); }))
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
  Log.add(std::move(*Found));
  Open.erase(Found);
}

} // namespace ct
