#include "analyzer/tasks/TaskStates.h"
#include "analyzer/tasks/WaitHookCheck.h"
#include <utility>

using namespace llvm;

namespace ct {

TaskStates::Followed &TaskStates::followed(ContextId Id) {
  if (Id >= Tasks.size())
    Tasks.resize(Events.Contexts.size());
  return Tasks[Id];
}

SeatId TaskStates::currentSeat() {
  const ContextId Idle = Reader.processors().idle();
  const auto Found = find_if(Seats, [&](const Seat &S) { return S.Idle == Idle; });
  if (Found != Seats.end())
    return Found - Seats.begin();
  Seats.push_back({Idle, Now.Core, !Reader.processors().onThread()});
  return Seats.size() - 1;
}

ObjectId TaskStates::blockedOn(ContextId Task) const {
  const TaskSpan &Span = (*this)[Task].Span;
  return Span.State == TaskState::Waiting && !Span.TimedOut && !Tasks[Task].Served ? Span.Object
                                                                                   : NoObject;
}

bool TaskStates::isIdle(ContextId Task) const {
  return isIdleTask(Events.Contexts[Task]) && none_of(Tasks, [&](const Followed &Other) {
           return Other.OwnPriority && Other.OwnPriority < (*this)[Task].OwnPriority;
         });
}

const TimeTally &TaskStates::ranInstead(ContextId Task) const {
  const Followed &Who = Tasks[Task];
  const bool OnItsCore = Who.Seat && *Who.Seat < Who.OnSeat.size() && Seats[*Who.Seat].IsCore &&
                         Who.OnSeat[*Who.Seat].total() == Who.Anywhere.total();
  return OnItsCore ? Who.OnSeat[*Who.Seat] : Who.Anywhere;
}

/// Which core a ready task is waiting for shows only when it gets one.
void TaskStates::chargeReadyTasks(uint64_t Ticks) {
  const ContextId First = firstRunning(Seats);
  for (ContextId Id : ReadyTasks) {
    Followed &Task = Tasks[Id];
    Task.Anywhere.add(First, (*this)[First].Function, Ticks);
    if (Seats.size() < 2)
      continue;
    Task.OnSeat.resize(Seats.size());
    for (auto [Tally, S] : zip(Task.OnSeat, Seats))
      if (S.IsCore)
        Tally.add(S.running(), (*this)[S.running()].Function, Ticks);
  }
}

void TaskStates::passTime() {
  if (std::exchange(Serial, Events.Events) == Events.Events)
    return;
  const uint64_t Before = Now.Time;
  Now = Reader.now();
  Now.Time = std::max(Now.Time, Before);

  // A processor's gap lasts until its next event, so what others sent meanwhile lies in it too.
  const auto Ends = find_if(Silent, [&](auto &S) { return S.Idle == Reader.processors().idle(); });
  if (Ends != Silent.end()) {
    const bool OthersSent = Serial > Ends->Serial + 1;
    Silent.erase(Ends);
    if (OthersSent)
      forget(TaskSpan::EventsLost);
  }

  // With a clock that stands still, the order of events is all that there is.
  const uint64_t Ticks = Now.Time - Before;
  if (!SawWaits || (!Ticks && Now.Time != Events.Runs.back().Begin))
    return;
  chargeReadyTasks(Ticks);
  for (StateListener *Listener : Listeners)
    Listener->timePassed(Ticks);
}

void TaskStates::noteFunction(ContextId Id) {
  if (SawWaits)
    passTime();
  const CallStacks &Calls = Reader.calls();
  followed(Id).Function = Calls.depth(Id) ? Calls.paths()[Calls.current(Id)].Function : ForeignSite;
}

void TaskStates::change(ContextId Id, TaskSpan Next, TaskSpan::Ending How) {
  Followed &Task = followed(Id);
  TaskSpan &Span = Task.Span;
  Span.End = Now;
  Span.Ended = How;
  if (Span.TimedOut)
    Span.WokenBy.reset();
  Span.TimedOut &= Span.State == TaskState::Waiting; // A sleep is meant to.
  if (Span.State != TaskState::Unknown)
    for (StateListener *Listener : Listeners)
      Listener->spanEnded(Span);
  if (Span.isWait()) {
    Task.Unsettled = Span;
    Task.RanSinceWait = false;
    Task.SuspendedInWait = Next.State == TaskState::Suspended;
    Task.Served |= Task.SuspendedInWait;
  } else if (Span.State == TaskState::Ready) {
    erase(ReadyTasks, Id);
    Task.SeemsBlocked = false;
    Task.Anywhere.clear();
    for (TimeTally &Tally : Task.OnSeat)
      Tally.clear();
  }

  Next.Task = Id;
  Next.Begin = Next.End = Now;
  Next.Core = Task.Seat ? Seats[*Task.Seat].Core : 0;
  Span = Next;
  Task.RanSinceWait |= Span.State == TaskState::Running;
  if (Span.State == TaskState::Ready)
    ReadyTasks.push_back(Id);
  if (Span.State != TaskState::Unknown)
    for (StateListener *Listener : Listeners)
      Listener->spanBegan(Span);
}

/// The task runs, whatever it did before.
void TaskStates::resume(ContextId Id) {
  Followed &Task = followed(Id);
  TaskSpan &Span = Task.Span;
  if (Span.State == TaskState::Waiting && wasOffered(Task)) {
    Task.Served = true;
    if (const ObjectUse &Offer = Objects[Span.Object].Last; !Span.WokenBy) {
      Span.WokenBy = Offer.Task;
      Span.WokenAt = Offer.Site;
    }
  }
  const bool WasBlocked = Span.isWait() || Span.State == TaskState::Suspended;
  change(Id, {.State = TaskState::Running}, WasBlocked ? TaskSpan::Unseen : TaskSpan::Changed);
}

void TaskStates::sliceBegan(ContextId Id, uint64_t, unsigned) {
  passTime();
  const Context::Role Kind = Events.Contexts[Id].Kind;
  if (Kind == Context::Thread)
    return resume(Id);
  Followed &Task = followed(Id);
  const SeatId Here = currentSeat();
  Task.HasMoved |= Task.Seat && Task.Seat != Here;
  Task.Seat = Here;
  Task.IsSeated = true;
  Seat &On = Seats[*Task.Seat];
  if (Kind == Context::Interrupt)
    return On.Interrupts.push_back(Id);
  On.IsCore |= On.LastTask && On.LastTask != Id;
  On.Task = On.LastTask = Id;
  Task.Deleted = Task.InDoubt = false;
  SchedulerRuns = true;
  resume(Id);
  for (ContextId Ready : ReadyTasks)
    if (Followed &Other = Tasks[Ready]; Other.Span.Preempted && Other.Seat == Here)
      Other.SeemsBlocked |= Task.priority() && Task.priority() < Other.priority();
}

void TaskStates::sliceEnded(const Slice &Ended) {
  passTime();
  Followed &Task = followed(Ended.Task);
  if (!std::exchange(Task.IsSeated, false))
    return;
  Seat &On = Seats[*Task.Seat];
  if (On.Task != Ended.Task)
    return erase(On.Interrupts, Ended.Task);
  On.Task.reset();
  // A slice that is cut off is ended by endRun().
  if (Task.Span.State != TaskState::Running || !Ended.Whole)
    return;
  const bool IsReady = SawWaits && !Task.Deleted && !Task.InDoubt;
  change(Ended.Task,
         {.State = IsReady ? TaskState::Ready : TaskState::Unknown, .Preempted = IsReady});
}

void TaskStates::forget(TaskSpan::Ending Why) {
  for (auto [Id, Task] : enumerate(Tasks)) {
    if (Task.Span.State == TaskState::Running && Why == TaskSpan::EventsLost)
      Task.InDoubt = true;
    else if (Task.Span.State != TaskState::Unknown)
      change(Id, {}, Why);
    Task.Served |= Why == TaskSpan::EventsLost;
    settle(Id);
    Task.Inherited.reset();
  }
  Objects.eventsLost();
  for (StateListener *Listener : Listeners)
    Listener->statesForgotten(Why);
}

void TaskStates::eventsLost(const Event &E) {
  SawLoss = RunHasLoss = true;
  const ContextId Idle = Reader.processors().idle();
  if (E.Kind == Event::Lost) {
    for (const Seat &S : Seats)
      if (S.Idle == Idle && S.Task)
        change(*S.Task, {}, TaskSpan::EventsLost);
    if (none_of(Silent, [&](const Silence &S) { return S.Idle == Idle; }))
      Silent.push_back({Idle, Serial});
  }
  forget(TaskSpan::EventsLost);
}

void TaskStates::endRun() {
  passTime();
  // What a silent processor has lost may have ended any wait.
  if (!Silent.empty())
    forget(TaskSpan::EventsLost);
  forget(TaskSpan::RunEnded);
  Tasks.clear();
  Seats.clear();
  Silent.clear();
  Objects.endRun();
  RunHasLoss = SchedulerRuns = false;
}

static bool isOfWaits(Event::Class Kind) {
  return is_contained({Event::ObjectCreate, Event::ObjectRename, Event::ObjectDelete,
                       Event::ObjectLevel, Event::ObjectTake, Event::ObjectGive, Event::ObjectMiss,
                       Event::TaskWait, Event::TaskWaitForRoom, Event::TaskReady,
                       Event::TaskTimeout, Event::TaskSuspend, Event::TaskPriority,
                       Event::TaskInherit},
                      Kind);
}

void TaskStates::event(const Event &E) {
  passTime();
  if (E.Kind == Event::Lost || E.Kind == Event::Damage)
    return eventsLost(E);
  if (isOfWaits(E.Kind)) {
    if (!std::exchange(SawWaits, true) && Reader.sites().hasDatabase())
      Reader.followCalls();
  } else if (E.Kind != Event::TaskCreate && E.Kind != Event::TaskDelete) {
    return;
  }
  Event Ordered = E;
  Ordered.At = Now;
  if (!RunHasLoss)
    checkWaitHook(Ordered, *this, Reader.warnings());
  for (StateListener *Listener : Listeners)
    Listener->eventComes(Ordered);
  follow(Ordered);
}

} // namespace ct
