#include "analyzer/waits/LockOrders.h"

using namespace llvm;

namespace ct {

constexpr size_t MostOrders = 100'000, MostStepsOfASearch = 20'000, MostLateTasksOfAnOrder = 8;

DenseSet<ObjectId> LockOrders::leadingTo(ObjectId Goal) const {
  DenseSet<ObjectId> Found{Goal};
  for (SmallVector<ObjectId> Left{Goal}; !Left.empty();)
    if (const auto Earlier = HeldBefore.find(Left.pop_back_val()); Earlier != HeldBefore.end())
      for (ObjectId Id : Earlier->second)
        if (Found.insert(Id).second)
          Left.push_back(Id);
  return Found;
}

/// A cycle can deadlock only if all its steps can be under way at once: each in a task of its own,
/// and no two under the same mutex.
void LockOrders::closeCycles(Path &SoFar, const DenseSet<ObjectId> &Useful) {
  // The lives of one ID never meet.
  const auto IsOneTask = [&Contexts = States.recording().Contexts](ContextId A, ContextId B) {
    return Contexts[A].Kind == Contexts[B].Kind && Contexts[A].Id == Contexts[B].Id;
  };
  const ObjectId Wanted = SoFar.back()->first.Wanted;
  if (Wanted == SoFar.front()->second.Held) {
    const LockStep &Newest = SoFar.front()->second;
    WaitFinding Found{.Kind = WaitFinding::LockOrder,
                      .When = {Newest.HeldSince, Newest.WantedSince}};
    for (const Orders::value_type *Step : SoFar)
      Found.Steps.push_back(Step->second);
    return Log.add(std::move(Found));
  }
  const auto Onward = ByHeld.find(Wanted);
  if (!Useful.contains(Wanted) || Onward == ByHeld.end())
    return;
  for (const Orders::value_type &Next : Onward->second) {
    if (!StepsLeft) {
      Partial = true;
      return;
    }
    --StepsLeft;
    const auto Excludes = [&](const Orders::value_type *Step) {
      return IsOneTask(Step->first.Task, Next.first.Task) ||
             any_of(Step->first.AllHeld,
                    [&](ObjectId Id) { return is_contained(Next.first.AllHeld, Id); });
    };
    if (any_of(SoFar, Excludes))
      continue;
    SoFar.push_back(&Next);
    closeCycles(SoFar, Useful);
    SoFar.pop_back();
  }
}

/// A task with an order keeps its row, so of the tasks that come late only a few are taken for
/// each. A cycle needs only one of them that has no other step in it.
bool LockOrders::isWellKnown(const Orders &Known, const Order &Seen) const {
  if (const bool Is = Known.contains(Seen); Is || Seen.Task < SpareRows::OwnRows)
    return Is;
  const std::vector<Context> &Contexts = States.recording().Contexts;
  const auto Late = make_range(Known.lower_bound({Seen.Wanted, Seen.AllHeld, SpareRows::OwnRows}),
                               Known.upper_bound({Seen.Wanted, Seen.AllHeld, UINT32_MAX}));
  return range_size(Late) >= MostLateTasksOfAnOrder || any_of(Late, [&](const auto &Other) {
           return Contexts[Other.first.Task].Id == Contexts[Seen.Task].Id;
         });
}

void LockOrders::uncount(const Order &Gone) {
  --OrderCount;
  --OrdersOfTask[Gone.Task];
}

void LockOrders::wants(const Event &E) {
  const ObjectStates &Objects = States.objects();
  const ArrayRef<ObjectId> AllHeld = Objects.heldBy(E.Task);
  if (AllHeld.empty() || is_contained(AllHeld, E.Object))
    return;
  Order Seen{E.Object, AllHeld.vec(), E.Task};
  sort(Seen.AllHeld);
  for (ObjectId Held : AllHeld) {
    const std::optional<ObjectUse> &Take = Objects[Held].Holder;
    if (!Take || isWellKnown(ByHeld[Held], Seen))
      continue;
    if (OrderCount == MostOrders) {
      Partial = true;
      return;
    }
    ++OrderCount;
    ++OrdersOfTask[E.Task];
    HeldBefore[E.Object].insert(Held);
    const LockStep Step{E.Task, E.Object, E.Site, E.At, E.Task, Held, Take->Site, Take->At};
    Path SoFar{&*ByHeld[Held].emplace(Seen, Step).first};
    StepsLeft = MostStepsOfASearch;
    closeCycles(SoFar, leadingTo(Held));
  }
}

void LockOrders::forgetObject(ObjectId Id) {
  if (auto Later = ByHeld.extract(Id))
    for (const Order &Gone : make_first_range(Later.mapped())) {
      uncount(Gone);
      HeldBefore[Gone.Wanted].erase(Id);
    }
  if (auto Earlier = HeldBefore.extract(Id))
    for (ObjectId Held : Earlier.mapped())
      std::erase_if(ByHeld[Held], [&](auto &Known) {
        if (Known.first.Wanted == Id)
          uncount(Known.first);
        return Known.first.Wanted == Id;
      });
}

void LockOrders::eventComes(const Event &E) {
  if (E.Kind == Event::ObjectCreate || E.Kind == Event::ObjectDelete ||
      (E.Kind == Event::ObjectRename && E.FormerObject != E.Object))
    forgetObject(E.Object);
  else if ((E.Kind == Event::ObjectTake || E.Kind == Event::TaskWait) &&
           States.objects().isMutex(E.Object))
    wants(E);
}

void LockOrders::statesForgotten(TaskSpan::Ending Why) {
  if (Why != TaskSpan::RunEnded)
    return;
  ByHeld.clear();
  HeldBefore.clear();
  OrdersOfTask.clear();
  OrderCount = 0;
}

} // namespace ct
