// Follows each task from running to ready, waiting and back, for all who need to know.
#ifndef CT_ANALYZER_TASKS_TASKSTATES_H
#define CT_ANALYZER_TASKS_TASKSTATES_H

#include "analyzer/events/EventReader.h"
#include "analyzer/tasks/ObjectStates.h"
#include "analyzer/tasks/Seats.h"
#include "analyzer/tasks/TimeTally.h"

namespace ct {

/// Joins with `Reader.shared<TaskStates>().add(*this)`.
class StateListener {
public:
  virtual ~StateListener() = default;

  /// Its end is not yet known.
  virtual void spanBegan(const TaskSpan &) {}
  /// The spans of a task come in order and do not overlap. Some have no length; none is Unknown.
  virtual void spanEnded(const TaskSpan &) {}
  /// Each wait or sleep once more, before the task's next: only what the task does after a wait
  /// shows whether that timed out, so `TimedOut` and `WokenBy` may have changed.
  virtual void waitSettled(const TaskSpan &) {}

  /// All has been as it is now for so long. Only once the capture has shown events of waits.
  virtual void timePassed(uint64_t /*Ticks*/) {}
  /// Before an event of objects or waits, or a task's creation or deletion, has changed anything.
  virtual void eventComes(const Event &) {}
  virtual void objectReplaced(ObjectId) {}
  /// Events were lost or the run is over. Comes after the spans that this has ended.
  virtual void statesForgotten(TaskSpan::Ending) {}
};

/// What is known of one task or interrupt now.
struct TaskStatus {
  TaskSpan Span;
  std::optional<SeatId> Seat; ///< On which it runs, or last ran.
  bool IsSeated = false;      ///< A task that waits is, until it is switched out.
  bool HasMoved = false;      ///< From one seat to another.
  /// It counts as preempted, but a less urgent task has since had its core. So it has blocked in a
  /// call that has no hook.
  bool SeemsBlocked = false;
  bool Deleted = false;
  SiteId Function = ForeignSite;
  std::optional<uint64_t> OwnPriority, Inherited;

  std::optional<uint64_t> priority() const { return Inherited ? Inherited : OwnPriority; }
};

class TaskStates final : public Analysis {
public:
  explicit TaskStates(EventReader &Reader) : Reader(Reader) { Reader.add(*this); }

  void add(StateListener &Listener) { Listeners.push_back(&Listener); }

  const Recording &recording() const { return Events; }
  const TaskStatus &operator[](ContextId Id) const { return Id < Tasks.size() ? Tasks[Id] : None; }
  const ObjectStates &objects() const { return Objects; }
  llvm::ArrayRef<Seat> seats() const { return Seats; }
  /// Unlike the reader's, its time never goes back when another core's event comes late.
  const Moment &now() const { return Now; }
  /// What the task waits for, unless it has been given that or has timed out.
  ObjectId blockedOn(ContextId Task) const;
  /// Who ran in the place of a task that has been ready, while that span ends.
  const TimeTally &ranInstead(ContextId Task) const;
  /// Whether its last wait was for this object, and it has done nothing since.
  bool cameFromWaitFor(ContextId Task, ObjectId Object) const {
    return Task < Tasks.size() && Tasks[Task].Unsettled && Tasks[Task].Unsettled->Object == Object;
  }
  /// It is named so, and no task is less urgent.
  bool isIdle(ContextId Task) const;
  bool sawWaits() const { return SawWaits; }
  bool sawLoss() const { return SawLoss; }
  /// Whether a task has been entered in this run.
  bool schedulerRuns() const { return SchedulerRuns; }

  Detail detail() const override { return Detail::Tasks; }
  void beginRun(const RunInfo &) override { Now = Reader.now(); }
  void endRun() override;
  void event(const Event &E) override;
  void sliceBegan(ContextId Id, uint64_t Time, unsigned Nesting) override;
  void sliceEnded(const Slice &Ended) override;
  bool needsObject(ObjectId Id) const override;
  void taskReplaced(ContextId Id) override;
  void objectReplaced(ObjectId Id) override;
  void priorityKept(ContextId Id, uint64_t Priority) override;
  void callBegan(ContextId Id, CallPathId, uint32_t) override { noteFunction(Id); }
  void callEnded(const FinishedCall &Call) override { noteFunction(Call.Task); }
  void callPaused(ContextId Id, CallPathId) override { noteFunction(Id); }
  void callWentOn(ContextId Id, CallPathId) override { noteFunction(Id); }

private:
  struct Followed : TaskStatus {
    std::optional<TaskSpan> Unsettled; ///< Its last wait, which is over.
    uint64_t WaitSerial = 0;           ///< Of the event that began that.
    bool Served = false;               ///< It has, or was offered, what it waited for.
    bool WasHanded = false; ///< The kernel took or gave in its name, so a miss is of a later try.
    bool RanSinceWait = false;
    bool SuspendedInWait = false;
    bool InDoubt = false; ///< It runs, and the event of a wait may have been lost.
    /// While it is ready: who ran on the first busy seat, and on each if there are several.
    TimeTally Anywhere;
    std::vector<TimeTally> OnSeat;
  };

  // Spans and time, in TaskStates.cpp.
  Followed &followed(ContextId Id);
  SeatId currentSeat();
  void passTime();
  void chargeReadyTasks(uint64_t Ticks);
  void noteFunction(ContextId Id);
  void change(ContextId Id, TaskSpan Next, TaskSpan::Ending How = TaskSpan::Changed);
  void resume(ContextId Id);
  void forget(TaskSpan::Ending Why);
  void eventsLost(const Event &E);

  // What each event of waits means, in WaitEvents.cpp.
  void follow(const Event &E);
  void beginWait(const Event &E);
  void makeReady(const Event &E);
  void useObject(const Event &E);
  void timeOut(ContextId Id);
  void deleteTask(ContextId Id);
  bool wasOffered(const Followed &Waiter) const;
  bool wasCalledOff(const Followed &Waiter, const TaskSpan &Wait) const;
  void settle(ContextId Id);

  EventReader &Reader;
  const Recording &Events = Reader.recording();
  std::vector<StateListener *> Listeners;
  std::vector<Followed> Tasks;
  const TaskStatus None{};
  std::vector<ContextId> ReadyTasks;
  std::vector<Seat> Seats;
  ObjectStates Objects{Events};
  Moment Now;
  uint64_t Serial = 0; ///< The reader's count of events, as of Now.
  /// The processors, by their idle contexts, that have lost events and have sent none since.
  struct Silence {
    ContextId Idle;
    uint64_t Serial;
  };
  std::vector<Silence> Silent;
  bool SawWaits = false, SawLoss = false, RunHasLoss = false, SchedulerRuns = false;
  bool SawTimeouts = false;
};

} // namespace ct

#endif
