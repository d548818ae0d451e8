#include "analyzer/tasks/ResponseTimes.h"

using namespace llvm;

namespace ct {

ResponseTimes::Responder &ResponseTimes::responder(ContextId Task) {
  while (Task >= Tasks.size())
    Tasks.emplace_back().Phase = AfterGap ? Responder::Unsure : Responder::New;
  return Tasks[Task];
}

ResponseStats ResponseTimes::of(ContextId Task) const {
  if (Task >= Tasks.size())
    return {};
  ResponseStats Stats = Tasks[Task].Stats;
  if (const std::optional<Response> &Only = Tasks[Task].LongestStartUp; Only && !Stats.Worst) {
    Stats.Worst = Only;
    Stats.Responses.add(Only->length());
  }
  if (const std::optional<TimeSpan> &Only = Tasks[Task].ReadyAtStartUp;
      Only && !Stats.LongestReady) {
    Stats.LongestReady = Only;
    Stats.Ready.add(Only->length());
  }
  return Stats;
}

void ResponseTimes::release(Responder &Task, const Moment &At) {
  ResponseStats &Stats = Task.Stats;
  if (Task.LastRelease) {
    const TimeSpan Period{*Task.LastRelease, At};
    if (!Stats.Periods.Count || Period.length() < Stats.Periods.Min)
      Stats.ShortestPeriod = Period;
    keepLongest(Stats.LongestPeriod, Period);
    Stats.Periods.add(Period.length());
  }
  // A task's creation is no beat of its period.
  Task.LastRelease = Task.Phase == Responder::New ? std::nullopt : std::optional(At);
  Task.IsStartUp = !States.schedulerRuns();
  Task.Phase = Responder::Responds;
  Task.Began = At;
  Task.Others.clear();
  Task.Blocks.clear();
}

void ResponseTimes::complete(Responder &Task, const Moment &At) {
  const TimeSpan Whole{Task.Began, At};
  if (!Task.IsStartUp)
    Task.Stats.Responses.add(Whole.length());
  std::optional<Response> &Worst = Task.IsStartUp ? Task.LongestStartUp : Task.Stats.Worst;
  if (Worst && Worst->length() >= Whole.length())
    return;
  Worst = {Whole, Whole.length() - Task.Others.total(), Task.Others.byContext()};
  erase_if(Worst->Others, [](const TimeTaken &Part) { return !Part.Time; });
  for (const Block &Part : Task.Blocks) {
    Worst->OwnTime -= Part.Lock.Time;
    Worst->Locks.emplace_back(Part.Lock).Meanwhile = Part.Meanwhile.byContext();
  }
  stable_sort(Worst->Locks, [](auto &A, auto &B) { return A.Time > B.Time; });
}

void ResponseTimes::spanBegan(const TaskSpan &Span) {
  Responder &Task = responder(Span.Task);
  const bool Rests = Task.Phase == Responder::New || Task.Phase == Responder::AwaitsWork;
  if (Span.State == TaskState::Ready && Rests) {
    release(Task, Span.Begin);
  } else if (Span.State == TaskState::Running && Rests) {
    Task.Phase = Responder::Unsure;
    Task.LastRelease.reset();
  } else if (Span.State == TaskState::Waiting) {
    const std::optional<ObjectUse> &Holder = States.objects().holderOf(Span.Object);
    Task.Holder = Holder ? std::optional(Holder->Task) : std::nullopt;
    Task.DuringWait.clear();
    if (Holder || Span.ForRoom)
      Blocked.push_back(Span.Task);
  }
}

void ResponseTimes::readyEnded(Responder &Task, const TaskSpan &Span) {
  ResponseStats &Stats = Task.Stats;
  if (Span.Ended == TaskSpan::RunEnded && !Span.Preempted)
    keepLongest(Stats.OpenReady, Span);
  if (!Span.isWhole())
    return;
  if (!Span.Preempted && Task.IsStartUp && Span.Begin.Position == Task.Began.Position) {
    keepLongest(Task.ReadyAtStartUp, Span);
    return;
  }
  (Span.Preempted ? Stats.Preempted : Stats.Ready).add(Span.length());
  keepLongest(Span.Preempted ? Stats.LongestPreempted : Stats.LongestReady, Span);
}

/// Whether a semaphore serves as a lock may show only when it is given, so this is settled late.
void ResponseTimes::blockEnded(Responder &Task, const TaskSpan &Span) {
  Task.Stats.UnseenWakes += Span.Ended == TaskSpan::Unseen;
  erase(Blocked, Span.Task);
  // Some kernels create a task suspended.
  if (Task.Phase == Responder::New && Span.State == TaskState::Suspended)
    return;
  const ObjectStates &Objects = States.objects();
  const bool IsPartOfWork =
      Span.State == TaskState::Waiting &&
      (Span.ForRoom || Objects.isMutex(Span.Object) ||
       (Objects.isLockBy(Span.Ended, Span.Object) && Task.Holder && Task.Holder != Span.Task));
  if (!IsPartOfWork) {
    if (Task.Phase == Responder::Responds)
      complete(Task, Span.Begin);
    Task.Phase = Responder::AwaitsWork;
    return;
  }
  if (Task.Phase != Responder::Responds)
    return;
  auto Part = find_if(Task.Blocks, [&](const Block &Known) {
    return Known.Lock.Object == Span.Object && Known.Lock.Site == Span.Site;
  });
  if (Part == Task.Blocks.end())
    Part = Task.Blocks.insert(Part, Block{{Span.Object, Span.Site, 0, Task.Holder}});
  Part->Lock.Time += Span.length();
  Part->Meanwhile.add(Task.DuringWait);
}

void ResponseTimes::spanEnded(const TaskSpan &Span) {
  Responder &Task = responder(Span.Task);
  if (Span.State == TaskState::Ready) {
    readyEnded(Task, Span);
    if (Task.Phase == Responder::Responds)
      Task.Others.add(States.ranInstead(Span.Task));
  } else if (Span.State != TaskState::Running) {
    blockEnded(Task, Span);
  }
  if (Span.Ended == TaskSpan::RunEnded && Span.State != TaskState::Running &&
      Task.Phase == Responder::Responds && !States.recording().Runs.back().EndIsKnown) {
    Task.Stats.RespondsForUnknownTime = true;
    Task.Stats.ReadyForUnknownTime |= Span.State == TaskState::Ready && !Span.Preempted;
  }
}

void ResponseTimes::timePassed(uint64_t Ticks) {
  for (const Seat &S : States.seats())
    if (S.Task && !S.Interrupts.empty() && States[*S.Task].Span.State == TaskState::Running)
      responder(*S.Task).Others.add(S.running(), States[S.running()].Function, Ticks);
  for (ContextId Id : Blocked) {
    const std::optional<ObjectUse> &Holder = States.objects().holderOf(States[Id].Span.Object);
    const std::optional<SeatId> On = States[Holder ? Holder->Task : Id].Seat;
    const ContextId Other = On && States.seats()[*On].IsCore ? States.seats()[*On].running()
                                                             : firstRunning(States.seats());
    Tasks[Id].DuringWait.add(Other, States[Other].Function, Ticks);
  }
}

void ResponseTimes::eventComes(const Event &E) {
  if (E.Kind != Event::TaskCreate && E.Kind != Event::TaskDelete)
    return;
  Responder &Task = responder(E.Task);
  const TaskState State = States[E.Task].Span.State;
  // No period spans two lives.
  if (E.Kind == Event::TaskDelete || State == TaskState::Unknown)
    Task.LastRelease.reset();
  if (E.Kind == Event::TaskCreate && State == TaskState::Unknown) {
    Task.Phase = Responder::New;
  } else if (E.Kind == Event::TaskDelete &&
             (State == TaskState::Running || State == TaskState::Ready)) {
    if (Task.Phase == Responder::Responds && State == TaskState::Running)
      complete(Task, E.At);
    Task.Phase = Responder::Unsure;
  }
}

void ResponseTimes::statesForgotten(TaskSpan::Ending Why) {
  AfterGap = Why == TaskSpan::EventsLost;
  for (auto [Id, Task] : enumerate(Tasks)) {
    if (!AfterGap && Task.Phase == Responder::Responds && !States[Id].Deleted)
      keepLongest(Task.Stats.OpenResponse, {Task.Began, States.now()});
    Task.Phase = AfterGap ? Responder::Unsure : Responder::New;
    Task.LastRelease.reset();
  }
}

} // namespace ct
