#include "analyzer/tasks/ObjectStates.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

namespace ct {

ObjectState &ObjectStates::stateOf(ObjectId Id) {
  if (Id >= States.size())
    States.resize(Events.Objects.size());
  return States[Id];
}

void ObjectStates::release(ObjectId Id) {
  ObjectState &Object = stateOf(Id);
  if (Object.Holder && Object.Holder->Task < Held.size())
    llvm::erase(Held[Object.Holder->Task], Id);
  Object.Holder.reset();
  Object.Heir.reset();
  Object.Depth = 0;
}

void ObjectStates::take(const Event &E) {
  ObjectState &Object = stateOf(E.Object);
  Object.LevelIsKnown &= Object.Level != 0;
  Object.Level -= Object.Level != 0;
  const uint8_t Kind = Events.Objects[E.Object].Kind;
  if (Kind == CT_MUTEX && Object.Holder && Object.Holder->Task == E.Task) {
    ++Object.Depth;
    return;
  }
  const Context &Who = Events.Contexts[E.Task];
  if (Kind == CT_SEMAPHORE || Kind == CT_OTHER_OBJECT) {
    if (Object.Holder || Who.Kind == Context::Interrupt)
      Object.Use = ObjectState::LikeSignal;
    else if (Object.Use == ObjectState::Untried && isTaskOrThread(Who))
      Object.Use = ObjectState::Taken;
  } else if (Kind != CT_MUTEX) {
    return;
  }
  release(E.Object);
  Object.HolderIsKnown &= isTaskOrThread(Who);
  if (!isTaskOrThread(Who) || Object.Use == ObjectState::LikeSignal)
    return;
  Object.Holder = {E.Task, E.Site, E.At};
  Object.Depth = 1;
  if (Kind != CT_MUTEX)
    return;
  Held.resize(std::max<size_t>(Held.size(), E.Task + 1));
  Held[E.Task].push_back(E.Object);
}

void ObjectStates::give(const Event &E) {
  ObjectState &Object = stateOf(E.Object);
  ++Object.Level;
  const bool ByHolder = Object.Holder && Object.Holder->Task == E.Task;
  if (ByHolder && --Object.Depth)
    return;
  if (Object.Use == ObjectState::Taken && ByHolder)
    Object.Use = ObjectState::LikeLock;
  else if (Events.Contexts[E.Task].Kind == Context::Interrupt ||
           (Object.Use != ObjectState::Untried && !ByHolder &&
            (Object.Holder || Object.HolderIsKnown)))
    Object.Use = ObjectState::LikeSignal;
  release(E.Object);
  Object.HolderIsKnown &= Object.Use != ObjectState::LikeSignal;
}

void ObjectStates::rename(ObjectId From, ObjectId To) {
  if (From == To)
    return;
  release(To);
  const ObjectState Moved = std::exchange(stateOf(From), {});
  if (Moved.Holder && Moved.Holder->Task < Held.size())
    std::ranges::replace(Held[Moved.Holder->Task], From, To);
  stateOf(To) = Moved;
}

void ObjectStates::follow(const Event &E, uint64_t Serial) {
  if (E.Object == NoObject)
    return;
  switch (E.Kind) {
  case Event::ObjectCreate:
    release(E.Object);
    stateOf(E.Object) = {.HolderIsKnown = true, .LevelIsKnown = true};
    return;
  case Event::ObjectDelete:
    release(E.Object);
    stateOf(E.Object).Deleted = true;
    stateOf(E.Object).HolderIsKnown = stateOf(E.Object).LevelIsKnown = false;
    return;
  case Event::ObjectRename:
    return rename(E.FormerObject, E.Object);
  case Event::ObjectLevel:
    stateOf(E.Object).Level = E.Value;
    stateOf(E.Object).LevelIsKnown = true;
    if (E.Size)
      stateOf(E.Object).Capacity = E.Size;
    break;
  case Event::TaskWait: {
    ObjectState &Object = stateOf(E.Object);
    const std::optional<ObjectUse> &Holder = holderOf(E.Object);
    Object.WasAwaitedAsWork |= Holder ? Holder->Task == E.Task : Object.HolderIsKnown;
    return;
  }
  case Event::ObjectTake:
    take(E);
    break;
  case Event::ObjectGive:
    give(E);
    break;
  default:
    return;
  }
  ObjectState &Object = stateOf(E.Object);
  Object.Last = {E.Task, E.Site, E.At};
  Object.LastKind = E.Kind;
  Object.LastSerial = Serial;
}

void ObjectStates::taskDeleted(ContextId Task) {
  for (ObjectId Id = 0; Id < States.size(); ++Id)
    if (const std::optional<ObjectUse> &Holder = holderOf(Id); Holder && Holder->Task == Task) {
      release(Id);
      States[Id].HolderIsKnown = false;
    }
}

void ObjectStates::forget(ObjectId Id) {
  release(Id);
  stateOf(Id) = {};
}

void ObjectStates::eventsLost() {
  Held.clear();
  for (ObjectState &Object : States)
    Object = {.Use = Object.Use,
              .WasAwaitedAsWork = Object.WasAwaitedAsWork,
              .Capacity = Object.Capacity};
}

void ObjectStates::endRun() {
  Held.clear();
  States.clear();
}

} // namespace ct
