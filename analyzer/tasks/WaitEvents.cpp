// What the events of objects and waits do to the states of tasks.
#include "analyzer/tasks/TaskStates.h"
#include <utility>

using namespace llvm;

namespace ct {

/// Whether the last that happened to the object, since the wait began, is what the wait is for.
bool TaskStates::wasOffered(const Followed &Waiter) const {
  const ObjectState &Object = Objects[Waiter.Span.Object];
  return Object.LastSerial > Waiter.WaitSerial &&
         Object.LastKind != (Waiter.Span.ForRoom ? Event::ObjectGive : Event::ObjectTake);
}

/// Where the port reports timeouts, a wait that another task has ended without one is none.
bool TaskStates::wasCalledOff(const Followed &Waiter, const TaskSpan &Wait) const {
  return Waiter.SuspendedInWait ||
         (SawTimeouts && Wait.WokenBy && Events.Contexts[*Wait.WokenBy].Kind == Context::Task);
}

void TaskStates::settle(ContextId Id) {
  Followed &Task = followed(Id);
  std::optional<TaskSpan> Wait = std::exchange(Task.Unsettled, std::nullopt);
  if (!Wait)
    return;
  const ObjectState &Object = Objects[Wait->Object];
  const uint8_t Kind = Events.Objects[Wait->Object].Kind;
  const bool ByInterrupt =
      Wait->WokenBy && Events.Contexts[*Wait->WokenBy].Kind == Context::Interrupt;
  // Not every port reports timeouts, but each reports who gives or gets one of these.
  if (is_contained({CT_MUTEX, CT_SEMAPHORE, CT_QUEUE}, Kind) ||
      (Kind == CT_CONDITION && ByInterrupt))
    Wait->TimedOut |=
        Task.RanSinceWait && !Task.Served && !Object.Deleted && !wasCalledOff(Task, *Wait);
  if (Wait->TimedOut) {
    Wait->WokenBy.reset();
    Wait->WokenAt = ForeignSite;
  }
  if (Object.Heir && Object.Heir->Task == Id)
    Objects.setHeir(Wait->Object, std::nullopt);
  for (StateListener *Listener : Listeners)
    Listener->waitSettled(*Wait);
}

void TaskStates::beginWait(const Event &E) {
  if (!isTaskOrThread(Events.Contexts[E.Task]))
    return;
  Followed &Task = followed(E.Task);
  if (Task.Span.isWait())
    resume(E.Task);
  settle(E.Task);
  Task.WaitSerial = Serial;
  Task.Served = Task.WasHanded = Task.InDoubt = false;
  change(E.Task, {.State = E.Object == NoObject ? TaskState::Sleeping : TaskState::Waiting,
                  .Object = E.Object,
                  .Site = E.Site,
                  .ForRoom = E.Kind == Event::TaskWaitForRoom});
}

void TaskStates::makeReady(const Event &E) {
  Followed &Task = followed(E.Task);
  TaskSpan &Span = Task.Span;
  Task.SeemsBlocked = false;
  // A kernel may say so whenever it moves a task between its lists.
  if (Span.State == TaskState::Running || Span.State == TaskState::Ready || Task.Deleted)
    return;
  if (Span.State == TaskState::Waiting && !Span.TimedOut && wasOffered(Task)) {
    Task.Served = true;
    if (Objects.isLock(Span.Object))
      Objects.setHeir(Span.Object, ObjectUse{E.Task, Span.Site, Now});
  }
  Span.WokenBy = Span.TimedOut ? std::nullopt : std::optional(E.Sender);
  Span.WokenAt = Span.TimedOut ? ForeignSite : E.Site;
  change(E.Task, {.State = TaskState::Ready, .WokenBy = Span.WokenBy, .WokenAt = Span.WokenAt});
  if (Task.IsSeated)
    resume(E.Task);
}

void TaskStates::timeOut(ContextId Id) {
  Followed &Task = followed(Id);
  if (Task.Span.isWait())
    Task.Span.TimedOut = true;
  else if (Task.Unsettled && Task.Unsettled->State == TaskState::Waiting)
    Task.Unsettled->TimedOut = true;
}

/// A take, give or miss.
void TaskStates::useObject(const Event &E) {
  Followed &Task = followed(E.Task);
  TaskSpan &Span = Task.Span;
  const bool IsAwaited = Span.State == TaskState::Waiting && Span.Object == E.Object;
  if (IsAwaited && E.Sender != E.Task) {
    // In its name; it is made ready next.
    Task.Served = Task.WasHanded = true;
    Span.WokenBy = E.Sender;
    return;
  }
  // A task may give a mutex on its way into a wait for a condition. A thread has no other event
  // that says that it runs again.
  if (IsAwaited || (Span.isWait() && Events.Contexts[E.Task].Kind == Context::Thread &&
                    (E.Kind != Event::ObjectGive || Span.State == TaskState::Sleeping)))
    resume(E.Task);
  if (Task.Unsettled && Task.Unsettled->Object == E.Object) {
    Task.WasHanded |= E.Sender != E.Task;
    if (E.Kind == Event::ObjectMiss && !Task.WasHanded && !wasCalledOff(Task, *Task.Unsettled))
      timeOut(E.Task);
    Task.Served = true;
  }
  if (E.Sender == E.Task)
    settle(E.Task);
}

void TaskStates::deleteTask(ContextId Id) {
  Followed &Task = followed(Id);
  Task.Deleted = true;
  if (Task.Span.State != TaskState::Running)
    change(Id, {});
  settle(Id);
  if (SawWaits)
    Objects.taskDeleted(Id);
}

bool TaskStates::needsObject(ObjectId Id) const {
  return (Objects.isLock(Id) && Objects.holderOf(Id)) || any_of(Tasks, [&](const Followed &Task) {
           return Task.Span.Object == Id || (Task.Unsettled && Task.Unsettled->Object == Id);
         });
}

void TaskStates::taskReplaced(ContextId Id) {
  passTime();
  if (!followed(Id).Deleted)
    deleteTask(Id);
  followed(Id) = {};
}

void TaskStates::objectReplaced(ObjectId Id) {
  Objects.forget(Id);
  for (StateListener *Listener : Listeners)
    Listener->objectReplaced(Id);
}

void TaskStates::priorityKept(ContextId Id, uint64_t Priority) {
  follow({.Kind = Event::TaskPriority, .Task = Id, .Value = Priority});
}

void TaskStates::follow(const Event &E) {
  Followed &Task = followed(E.Task);
  switch (E.Kind) {
  case Event::TaskCreate:
    if (std::exchange(Task.Deleted, false))
      Task.Inherited.reset();
    return;
  case Event::TaskDelete:
    return deleteTask(E.Task);
  case Event::TaskWait:
  case Event::TaskWaitForRoom:
    beginWait(E);
    break;
  case Event::TaskReady:
    return makeReady(E);
  case Event::TaskTimeout:
    SawTimeouts = true;
    return timeOut(E.Task);
  case Event::TaskSuspend:
    if (Task.Span.State != TaskState::Suspended && !Task.Deleted)
      change(E.Task, {.State = TaskState::Suspended});
    return;
  case Event::TaskPriority:
    if (Task.Inherited <= std::max(Task.OwnPriority.value_or(0), E.Value))
      Task.Inherited.reset();
    Task.OwnPriority = E.Value;
    return;
  case Event::TaskInherit:
    // It may be below its own: NuttX starts a thread at the priority that it was created with.
    Task.Inherited = E.Value != Task.OwnPriority ? std::optional(E.Value) : std::nullopt;
    return;
  case Event::ObjectRename:
    for (Followed &Waiter : Tasks)
      if (Waiter.Span.Object == E.FormerObject)
        Waiter.Span.Object = E.Object;
    break;
  case Event::ObjectTake:
  case Event::ObjectGive:
  case Event::ObjectMiss:
    useObject(E);
    break;
  default:
    break;
  }
  Objects.follow(E, Serial);
}

} // namespace ct
