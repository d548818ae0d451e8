// Who holds each lock, and how full each queue is.
#ifndef CT_ANALYZER_TASKS_OBJECTSTATES_H
#define CT_ANALYZER_TASKS_OBJECTSTATES_H

#include "analyzer/events/Event.h"
#include "analyzer/tasks/TaskSpan.h"
#include "llvm/ADT/SmallVector.h"

namespace ct {

/// Who did something, where and when.
struct ObjectUse {
  ContextId Task = NoTask;
  SiteId Site = ForeignSite;
  Moment At;
};

struct ObjectState {
  std::optional<ObjectUse> Holder; ///< With its outermost take.
  /// The waiter that was woken when it was given. Some kernels have then handed it over.
  std::optional<ObjectUse> Heir;
  uint32_t Depth = 0;
  bool HolderIsKnown = false; ///< So it is free if it has none.
  bool Deleted = false;

  /// A semaphore is a lock as long as each give comes from the task that took it last.
  enum : uint8_t { Untried, Taken, LikeLock, LikeSignal } Use = Untried;
  /// A task has waited for it while no other held it, as a worker does for a job.
  bool WasAwaitedAsWork = false;

  uint64_t Level = 0; ///< At least, unless it is known.
  bool LevelIsKnown = false;
  uint64_t Capacity = 0; ///< 0 if it is not known.

  /// The last take, give or level, and the number of its event.
  ObjectUse Last;
  Event::Class LastKind = Event::ObjectCreate;
  uint64_t LastSerial = 0;
};

class ObjectStates {
public:
  explicit ObjectStates(const Recording &Events) : Events(Events) {}

  const ObjectState &operator[](ObjectId Id) const {
    return Id < States.size() ? States[Id] : Unseen;
  }
  bool isMutex(ObjectId Id) const { return Events.Objects[Id].Kind == CT_MUTEX; }
  /// A mutex, or what has so far been used as one.
  bool isLock(ObjectId Id) const { return isMutex(Id) || (*this)[Id].Use == ObjectState::LikeLock; }
  /// A semaphore that its first taker still has.
  bool mayBeLock(ObjectId Id) const {
    return (*this)[Id].Use == ObjectState::Taken && !(*this)[Id].WasAwaitedAsWork &&
           Events.Objects[Id].Kind == CT_SEMAPHORE;
  }
  /// As isLock, at the end of a wait. A semaphore whose first taker kept it for good counts too.
  bool isLockBy(TaskSpan::Ending Why, ObjectId Id) const {
    return isLock(Id) || (Why == TaskSpan::RunEnded && mayBeLock(Id));
  }
  /// Or else its heir.
  const std::optional<ObjectUse> &holderOf(ObjectId Id) const {
    return (*this)[Id].Holder ? (*this)[Id].Holder : (*this)[Id].Heir;
  }
  /// The mutexes, in the order taken.
  llvm::ArrayRef<ObjectId> heldBy(ContextId Task) const {
    return Task < Held.size() ? Held[Task] : llvm::ArrayRef<ObjectId>();
  }

  /// Any event of an object. `Serial` grows with each event.
  void follow(const Event &E, uint64_t Serial);
  void setHeir(ObjectId Id, std::optional<ObjectUse> Heir) { stateOf(Id).Heir = Heir; }
  /// Kernels differ in what becomes of its locks.
  void taskDeleted(ContextId Task);
  void forget(ObjectId Id);
  void eventsLost();
  void endRun();

private:
  ObjectState &stateOf(ObjectId Id);
  void release(ObjectId Id);
  void take(const Event &E);
  void give(const Event &E);
  void rename(ObjectId From, ObjectId To);

  const Recording &Events;
  std::vector<ObjectState> States;
  std::vector<llvm::SmallVector<ObjectId, 2>> Held;
  const ObjectState Unseen{};
};

/// Whether it can wait, and hold a lock.
inline bool isTaskOrThread(const Context &Who) {
  return Who.Kind == Context::Task || Who.Kind == Context::Thread;
}

} // namespace ct

#endif
