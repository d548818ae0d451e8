#include "analyzer/waits/FindingLog.h"

using namespace llvm;

namespace ct {

static bool isWorse(const WaitFinding &A, const WaitFinding &B) {
  if (A.Kind == WaitFinding::PriorityInversion)
    return A.TimeLost > B.TimeLost;
  if (A.Kind == WaitFinding::Deadlock && A.StillOpen != B.StillOpen)
    return A.StillOpen;
  return A.Kind != WaitFinding::LockOrder && A.When.length() > B.When.length();
}

void FindingLog::add(WaitFinding Found) {
  const auto AddOnce = [](std::vector<uint32_t> &Ids, uint32_t Id) {
    if (!is_contained(Ids, Id))
      Ids.push_back(Id);
  };
  for (const LockStep &Step : Found.Steps) {
    AddOnce(Found.Tasks, Step.Task);
    AddOnce(Found.Tasks, Step.Holder);
    AddOnce(Found.Objects, Step.Held);
    AddOnce(Found.Objects, Step.Wanted);
  }
  Key Same{Found.Objects, Found.Tasks};
  sort(Same.first);
  // A cycle may be closed by any of its tasks.
  if (Found.Kind != WaitFinding::PriorityInversion)
    sort(Same.second);
  if (Found.Kind == WaitFinding::PriorityInversion)
    for (const TimeTaken &Other : Found.RanInstead)
      AddOnce(Found.Tasks, Other.By);

  std::map<Key, WaitFinding> &OfKind = Kept[Found.Kind];
  const auto Earlier = OfKind.find(Same);
  if (Earlier != OfKind.end()) {
    Found.Count = ++Earlier->second.Count;
    if (isWorse(Found, Earlier->second))
      Earlier->second = std::move(Found);
  } else if (OfKind.size() < MostOfAKind) {
    NamedObjects.insert(Same.first.begin(), Same.first.end());
    NamedTasks.insert(Same.second.begin(), Same.second.end());
    OfKind.emplace(std::move(Same), std::move(Found));
  } else {
    ++LeftOut;
  }
}

std::vector<WaitFinding> FindingLog::findings() const {
  std::vector<WaitFinding> All;
  const auto Deadlocks = Kept.find(WaitFinding::Deadlock);
  for (const auto &[Kind, OfKind] : Kept) {
    const size_t First = All.size();
    for (const auto &[Same, Found] : OfKind)
      if (Kind != WaitFinding::LockOrder || Deadlocks == Kept.end() ||
          !Deadlocks->second.contains(Same))
        All.push_back(Found);
    std::stable_sort(All.begin() + First, All.end(), isWorse);
  }
  return All;
}

const Moment &WaitFinding::momentOfTask(ContextId Id) const {
  for (const LockStep &Step : Steps)
    if (Step.Holder == Id || Step.Task == Id)
      return Step.Holder == Id ? Step.HeldSince : Step.WantedSince;
  return When.Begin;
}

const Moment &WaitFinding::momentOfObject(ObjectId Id) const {
  const auto Step = find_if(Steps, [&](const LockStep &S) { return S.Wanted == Id; });
  return Step == Steps.end() ? When.Begin : Step->WantedSince;
}

std::vector<LockStep> chainOfHolders(ContextId Waiter, const TaskStates &States) {
  std::vector<LockStep> Steps;
  while (none_of(Steps, [&](const LockStep &Step) { return Step.Task == Waiter; })) {
    const ObjectId Lock = States.blockedOn(Waiter);
    const std::optional<ObjectUse> &Holder = States.objects().holderOf(Lock);
    if (!Holder)
      break;
    const TaskSpan &Wait = States[Waiter].Span;
    Steps.push_back(
        {Waiter, Lock, Wait.Site, Wait.Begin, Holder->Task, Lock, Holder->Site, Holder->At});
    Waiter = Holder->Task;
  }
  return Steps;
}

} // namespace ct
