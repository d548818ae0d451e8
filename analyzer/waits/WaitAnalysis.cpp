#include "analyzer/waits/WaitAnalysis.h"

using namespace llvm;

namespace ct {

WaitAnalysis::WaitAnalysis(EventReader &Reader, std::optional<TimeBound> StarvedAfter)
    : HasDatabase(Reader.sites().hasDatabase()), States(Reader.shared<TaskStates>()),
      Starved(States, Inverted, Log, StarvedAfter) {
  States.add(*this);
  Reader.add(*this);
}

void WaitAnalysis::waitSettled(const TaskSpan &Wait) {
  if (Wait.Ended == TaskSpan::EventsLost) {
    ++WaitsCutOff;
    return;
  }
  WaitStats &Row = Waits
                       .try_emplace({Wait.Task, Wait.Object, Wait.Site, Wait.ForRoom},
                                    WaitStats{Wait.Task, Wait.Object, Wait.Site, Wait.ForRoom})
                       .first->second;
  if (!Row.Times.Count || Wait.length() > Row.Times.Max)
    Row.Longest = Wait;
  Row.Times.add(Wait.length());
  Row.Timeouts += Wait.TimedOut;
  if (Wait.Ended == TaskSpan::RunEnded) {
    ++Row.StillOpen;
    if (Wait.Object != NoObject)
      OpenWaits.push_back(Wait);
  }
  if (!Wait.WokenBy)
    return;
  auto Known = find_if(Row.Wakers, [&](const Waker &W) { return W.Task == Wait.WokenBy; });
  if (Known == Row.Wakers.end())
    Known = Row.Wakers.insert(Known, {*Wait.WokenBy});
  ++Known->Count;
}

void WaitAnalysis::followQueue(const Event &E) {
  const ObjectState &Now = States.objects()[E.Object];
  if (E.Kind == Event::ObjectRename && E.FormerObject != E.Object)
    if (const auto Former = Queues.find(E.FormerObject);
        Former != Queues.end() && !Former->second.Highest)
      Queues.erase(Former);
  QueueFill &Queue =
      Queues.try_emplace(E.Object, QueueFill{.Object = E.Object, .At = E.At}).first->second;
  if (Now.Capacity && (!Queue.Capacity || !Queue.Highest))
    Queue.Capacity = Now.Capacity;
  const bool Overflows = Now.Capacity && Now.Level > Now.Capacity;
  const uint64_t Level = Overflows ? Now.Capacity : Now.Level;
  Queue.Exact &= Now.LevelIsKnown && !Overflows;
  // The lives that share a row may differ in size.
  if (Now.Capacity && Queue.Capacity
          ? double(Level) / Now.Capacity > double(Queue.Highest) / Queue.Capacity
          : Level > Queue.Highest)
    Queue = {E.Object, Level, Now.Capacity, Queue.Exact, States.now(), E.Task, E.Site};
}

void WaitAnalysis::event(const Event &E) {
  const Recording &Events = States.recording();
  if (E.Kind == Event::TaskWait || E.Kind == Event::TaskWaitForRoom)
    WaitsCutOff += Events.Contexts[E.Task].Kind == Context::Outside;
  else if (Events.Objects[E.Object].Kind == CT_QUEUE && E.Kind != Event::ObjectDelete)
    followQueue(E);
  else if (E.Kind == Event::ObjectGive && States.objects().isMutex(E.Object) &&
           Events.Contexts[E.Task].Kind == Context::Interrupt)
    MutexesAsSignals.insert(E.Object);
}

WaitResult WaitAnalysis::finish() const {
  WaitResult Result{.SawWaits = States.sawWaits(),
                    .OpenWaits = OpenWaits,
                    .Findings = Log.findings(),
                    .WaitsCutOff = WaitsCutOff,
                    .WaitsWithoutPriority = Inverted.waitsWithoutPriority(),
                    .MutexesAsSignals = MutexesAsSignals.size(),
                    .FindingsLeftOut = Log.leftOut(),
                    .LockOrderIsPartial = Ordered.isPartial()};
  append_range(Result.Waits, make_second_range(Waits));
  for (WaitStats &Row : Result.Waits)
    stable_sort(Row.Wakers, [](const Waker &A, const Waker &B) { return A.Count > B.Count; });
  stable_sort(Result.Waits, [](const WaitStats &A, const WaitStats &B) {
    return std::pair(A.Object != NoObject, A.Times.Sum) >
           std::pair(B.Object != NoObject, B.Times.Sum);
  });
  append_range(Result.Queues, make_second_range(Queues));
  for (QueueFill &Queue : Result.Queues)
    Queue.Exact &= !States.sawLoss();
  for (WaitFinding &Found : Result.Findings)
    Found.Certain = !States.sawLoss();
  return Result;
}

} // namespace ct
