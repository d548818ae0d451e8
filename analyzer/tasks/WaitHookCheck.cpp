#include "analyzer/tasks/WaitHookCheck.h"

using namespace llvm;

namespace ct {

void checkWaitHook(const Event &E, const TaskStates &Before, WarningLog &Warnings) {
  const Recording &Events = Before.recording();
  const Context &Who = Events.Contexts[E.Task];
  const ObjectState &Object = Before.objects()[E.Object];
  const auto Warn = [&](StringRef Mistake, const Twine &What, StringRef Advice) {
    Warnings.add(Mistake, E.At, Who.title(E.At) + " " + What, Advice);
  };
  const auto Title = [&](ObjectId Id) { return Events.Objects[Id].title(E.At); };
  const bool Takes = E.Kind == Event::ObjectTake, Gives = E.Kind == Event::ObjectGive;
  const bool Waits = E.Kind == Event::TaskWait || E.Kind == Event::TaskWaitForRoom;

  // Its delete may be what woke the task.
  if (Object.Deleted && Takes && Before.cameFromWaitFor(E.Task, E.Object))
    return;
  if (Object.Deleted && (Takes || Gives || Waits))
    return Warn("object-after-delete", "uses " + Title(E.Object) + " after its delete",
                "send the delete event once the object can no longer be used; if this is a new "
                "object with an old ID, send its create event");
  if (E.Kind == Event::TaskReady && Before[E.Task].Deleted)
    return Warn("ready-after-delete", "is made ready after its delete",
                "if this is a new task with an old ID, send its create event first");

  if (Waits && Who.Kind == Context::Interrupt)
    return Warn("wait-in-interrupt", "waits, which no handler can, so the wait is left out",
                "send the wait event from the task that blocks, and an exit event on every way "
                "out of each handler");
  if (Waits && Who.Kind == Context::Outside &&
      any_of(Before.seats(), [&](const Seat &S) { return S.Idle == E.Task && S.LastTask; }))
    return Warn("wait-outside-task", "waits, so the wait is left out",
                "send the wait event before the task's exit event");
  if (Waits && Who.Kind == Context::Task && Before[E.Task].Span.isWait())
    return Warn("double-wait", "waits twice, and was neither woken nor switched out between",
                "send one wait event each time the task blocks, and a ready event when it can run "
                "again");

  if (Takes && Events.Objects[E.Object].Kind == CT_QUEUE && Object.LevelIsKnown && !Object.Level)
    return Warn("take-from-empty", "takes from " + Title(E.Object) + ", which is empty",
                "send a give event for each item before its take event, or the queue's level");
  if (!Before.objects().isMutex(E.Object) || !isTaskOrThread(Who))
    return;
  if ((Takes || Gives) && Object.Holder && Object.Holder->Task != E.Task)
    return Warn(Takes ? "take-while-held" : "give-without-take",
                (Takes ? "takes " : "gives ") + Title(E.Object) + ", which " +
                    Events.Contexts[Object.Holder->Task].title(E.At) + " holds",
                Takes ? "send the take event once the task has the mutex, and the give event "
                        "before another can have it"
                      : "create it as a semaphore if one task may give what another took");
  if (Gives && !Object.Holder && Object.HolderIsKnown)
    Warn("give-without-take", "gives " + Title(E.Object) + ", which nobody holds",
         "send a take event each time a task gets the mutex, also after a wait");
}

} // namespace ct
