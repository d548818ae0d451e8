#include "analyzer/events/EventReader.h"
#include "analyzer/text/Table.h"
#include "formats/capture/EventDecoder.h"
#include "runtime/include/ct_tags.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

/// No context has this many in flight, so they are left over.
constexpr size_t MostDataTags = 1 << 16;

EventReader::EventReader(const Project &Units, StringRef Program, NameMap Names)
    : Sites(Units, Events.Sites, Warnings), Tasks(Contexts, Warnings, std::move(Names)),
      Backtraces(Events.Backtraces, Warnings, Program, Units.root()), Handlers(Program, Warnings) {}

void EventReader::add(Analysis &Listener) {
  Analyses.push_back(&Listener);
  Wanted = std::max(Wanted, Listener.detail());
}

void EventReader::beginRun(const RunInfo &Info) {
  Run = Info;
  RunEvents = RuntimeTicks = 0;
  MeasuredCost = {};
  Cost.reset();
  CostOnCores.clear();
  RunHasTotals = TotalsHaveTime = false;
  Origin = Events.Runs.empty() ? 0 : Events.Runs.back().End;
  Now = {Origin, 0, static_cast<uint32_t>(Events.Runs.size())};
  Events.Runs.push_back({Origin, Origin, !Info.HasStamps});
  Contexts.beginRun();
  Sites.beginRun();
  Tasks.beginRun();
  Objects.beginRun();
  Backtraces.beginRun();
  Handlers.beginRun();
  for (Analysis *A : Analyses)
    A->beginRun(Info);
}

void EventReader::module(StringRef PathAndHash, uint64_t Bias) {
  const auto [Path, Hash] = PathAndHash.split('\0');
  Backtraces.addModule(Path, Bias, Hash);
  Handlers.addModule(Path, Hash);
}

void EventReader::stack(const ct_stack_frame &Found) {
  Event E = newEvent(Event::TaskStack);
  E.Task = Tasks.named(Make_64(Found.id_high, Found.id_low));
  E.Pointer = Make_64(Found.lowest_high, Found.lowest_low);
  E.Size = Found.size;
  send(E);
  E.Kind = Event::StackUsed;
  E.Size = Found.used;
  if (Found.used != CT_NO_MARK)
    send(E);
}

void EventReader::totals(uint64_t Stamp, ArrayRef<FunctionTotals> Rows) {
  for (const auto &[Index, Row] : enumerate(Rows)) {
    if (Row == FunctionTotals())
      continue;
    RunHasTotals = true;
    TotalsHaveTime |= Row.Total != 0;
    const SiteId Function = Sites.ofTotals(Stamp, Index);
    for (Analysis *A : Analyses)
      A->totals(Function, Row);
  }
}

void EventReader::totalsCost(const ct_totals_frame &Cost) {
  TotalsHaveTime |= (Cost.flags & CT_COST_CLOCK_MOVES) != 0;
  if (!Sites.hasDatabase() && Events.Warnings.empty())
    Warnings.add("no-database", Now, "there is no site database, so the totals cannot be read",
                 "name its folder with --db");
  for (Analysis *A : Analyses)
    A->totalsCost(Cost);
}

/// For a run with too few events to tell.
void EventReader::matchClockOfTotals() {
  matchClock(!Events.Events && !HasClockOfTotals);
  HasClockOfTotals = true;
  if (Run.HasTimes && !TotalsHaveTime) {
    Events.Timed = false;
    Warnings.add("clock-stopped", Now, "the clock never moved, so no time is shown",
                 "start the port's timer, or choose another; QEMU has no DWT cycle counter");
  }
}

void EventReader::endRun() {
  if (RunHasTotals && RunEvents <= 1)
    matchClockOfTotals();
  for (ContextId Task = 0; Task < Pending.size(); ++Task)
    dropLeftOvers(Task);
  Pending.clear();
  Running.catchUpCores();
  for (ContextId Task = 0; Task < Contexts.size(); ++Task)
    Calls.abandon(Task, Running.ownTime(Task));
  Running.endRun();
  const RunSpan &Span = Events.Runs.back();
  if (Run.HasTimes && RunEvents > 1 && Span.Begin == Span.End) {
    Events.Timed = false;
    Warnings.add("clock-stopped", Now,
                 "the clock never moved in " + plural(RunEvents, "event") + ", so no time is shown",
                 "start the port's timer, or choose another; QEMU has no DWT cycle counter");
  }
  for (Analysis *A : Analyses)
    A->endRun();
}

/// Settles how this run's times go on the recording's axis, where it follows the run before.
void EventReader::startClock(uint64_t Time) {
  FirstTime = Time;
  if (!Events.Events) {
    Origin = Time;
    for (RunSpan &Span : Events.Runs)
      Span.Begin = Span.End = Origin;
  }
  matchClock(!Events.Events && !HasClockOfTotals);
}

void EventReader::matchClock(bool IsFirst) {
  if (IsFirst)
    Events.TicksPerSecond = Run.TicksPerSecond;
  bool Comparable = !Run.TicksPerSecond == !Events.TicksPerSecond;
  if (!IsFirst && Events.Timed && !(Run.HasTimes && Comparable))
    Warnings.add("mixed-clocks", Now,
                 "this run's clock cannot be compared with the first's, so no time is shown",
                 "report on the runs one by one");
  Events.Timed &= Run.HasTimes && Comparable;
  TickScale = Comparable && Run.TicksPerSecond ? Events.TicksPerSecond / Run.TicksPerSecond : 1;
  Cost = ProbeCost::of(MeasuredCost, TickScale);
}

uint64_t EventReader::onAxis(uint64_t Time) const {
  // Another thread's events may be older than the run's first.
  uint64_t Distance = Time < FirstTime ? FirstTime - Time : Time - FirstTime;
  if (TickScale != 1)
    Distance = static_cast<uint64_t>(std::min(Distance * TickScale, 0x1p63));
  return Time < FirstTime ? Origin - std::min(Origin, Distance) : Origin + Distance;
}

void EventReader::holdTime() {
  uint64_t Step = Running.time() - Now.Time;
  Now.Time = Running.time();
  Warnings.add("time-backwards", Now,
               "time runs backwards by " + plural(Step, "tick") +
                   "; the event is taken to be at the time of the one before",
               "check that the clock counts up and that its wrapping is accounted for; if several "
               "cores record, set CT_CORES");
}

inline void EventReader::setTime(uint64_t Time) {
  if (!Run.HasTimes)
    Time = RunEvents;
  if (LLVM_UNLIKELY(!RunEvents))
    startClock(Time);
  Now.Time = Now.Run ? onAxis(Time) : Time;
  if (LLVM_UNLIKELY(Now.Time < Running.time()))
    holdTime();
  RunSpan &Span = Events.Runs.back();
  Span.Begin = std::min(Span.Begin, Now.Time);
  Span.End = std::max(Span.End, Now.Time);
}

/// To the call that had the time up to this event.
inline void EventReader::chargeCost(const EventSpec *Spec, uint32_t Tag) {
  const Event::Class Kind = Spec ? Spec->Kind : Event::Damage;
  const bool IsMeasured =
      Kind == Event::FunctionEnter || Kind == Event::FunctionExit || Kind == Event::Probe;
  const uint64_t Since = Now.Time - Running.time();
  const double Runtime = std::min<double>(std::exchange(RuntimeTicks, 0) * TickScale, Since);
  ProbeCost &OnCore = Now.Core ? CostOnCores.try_emplace(Now.Core, *Cost).first->second : *Cost;
  const double Probes =
      OnCore.upTo(TickScale == 1 ? Since : uint64_t(std::min(Since / TickScale, 0x1p60)),
                  IsMeasured ? std::optional<uint32_t>(Tag & CT_TAG_SITE_MASK) : std::nullopt);
  Calls.charge(Running.charged(),
               Runtime + Probes + (Kind == Event::FunctionEnter ? Cost->aroundCall() : 0));
  DearerEvents += !IsMeasured && Calls.depth(Running.charged());
}

EventReader::Unfinished &EventReader::unfinished(ContextId Task) {
  if (Task >= Pending.size())
    Pending.resize(Task + 1);
  return Pending[Task];
}

void EventReader::dataTag(uint64_t Value) {
  Unfinished &Own = unfinished(Running.running());
  if (Own.Data.size() == MostDataTags)
    dropLeftOvers(Running.running());
  if (Own.Data.empty())
    Own.Since = {Now.Time, Now.Position + 1, Now.Run, Now.Core};
  Own.Data.push_back(Value);
}

bool EventReader::popData(uint32_t Tag, size_t Count) {
  std::vector<uint64_t> &Data = unfinished(Running.running()).Data;
  if (Data.size() < Count) {
    Warnings.add("missing-data", Now,
                 "control tag " + hex(Tag) + " needs " + plural(Count, "data tag") + " and has " +
                     Twine(Data.size()) + ", so its event is left out",
                 "send all of an event's data tags before its control tag");
    Data.clear();
    send(newEvent(Event::Damage));
    return false;
  }
  Operands.assign(Data.end() - Count, Data.end());
  Data.resize(Data.size() - Count);
  return true;
}

void EventReader::dropLeftOvers(ContextId Task) {
  Unfinished &Own = unfinished(Task);
  if (Own.Data.empty())
    return;
  Warnings.add("leftover-data", Own.Since,
               "no control tag takes " + plural(Own.Data.size(), "data tag") + " from " +
                   Contexts[Task].title() + "; the first is " + hex(Own.Data.front()),
               "check how many data tags each hook and wrapper sends, unless the capture began or "
               "ended inside an event");
  Own.Data.clear();
}

/// It may have run unseen. A call that was open may have returned, and its caller too.
void EventReader::forget(ContextId Task) {
  Calls.abandon(Task, Running.ownTime(Task));
  unfinished(Task).BlockingCall = ForeignSite;
}

void EventReader::forgetAllButOtherCores() {
  for (ContextId Task = 0; Task < Contexts.size(); ++Task)
    if (!Running.runsElsewhere(Task))
      forget(Task);
}

/// Before each event that comes while a core's are being lost, and before the one that ends that.
void EventReader::noteUnseenCore(const EventSpec *Spec) {
  if (Running.seeCore())
    forgetAllButOtherCores();
  else if (Spec && Spec->Level >= Detail::Function)
    return;
  Tasks.eventsLost();
  Event E = newEvent(Event::Damage);
  E.Value = 1;
  send(E);
}

void EventReader::send(const Event &E) {
  Events.Complete &= E.Kind != Event::Lost && E.Kind != Event::Damage;
  for (Analysis *A : Analyses)
    if (A->detail() >= E.detail())
      A->event(E);
}

void EventReader::lostEvents(uint64_t Count) {
  Events.LostEvents = SaturatingAdd(Events.LostEvents, std::max<uint64_t>(Count, 1));
  Events.UncountedLosses += !Count;
  Warnings.add("lost-events", Now,
               "lost " + (Count ? plural(Count, "event") : "events") +
                   " here, so counts and times may be too low",
               "enlarge the event buffer, drain it more often, or record less");
  Event E = newEvent(Event::Lost);
  E.Value = Count;
  send(E);
  // Threads lose only their own events.
  if (Running.onThread())
    forget(E.Task);
  else
    forgetAllButOtherCores();
  unfinished(E.Task).Backtrace = NoBacktrace;
  Running.eventsLost(Tasks.any());
  Tasks.eventsLost();
}

void EventReader::caveat(StringRef Message) {
  Warnings.add(DamagedCapture, Now, Message);
  Events.MayLackTime |= Message.contains(MayLackTimeWords);
}

void EventReader::warning(StringRef Message) {
  Warnings.add(DamagedCapture, Now, Message);
  Events.Complete = false;
  // Only a listing's warnings stand where the damage is. Other readers report gaps as lost events.
  if (!Run.HasStamps)
    send(newEvent(Event::Damage));
  else if (!Events.Runs.empty())
    Events.Runs.back().MayLackEnd = true;
}

void EventReader::controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) {
  Now.Position = Position;
  if (Tag == CT_TAG_LOST) {
    // Its time is at the far side of the gap, which no task is known to have had.
    if (popData(Tag, 1))
      lostEvents(Operands[0]);
    return;
  }
  const EventSpec *Spec = findEvent(Tag);
  std::optional<size_t> Count = Spec ? Spec->dataTags(Tag) : std::nullopt;
  if (Count && Spec->Kind == Event::OnCore) {
    Now.Core = Tag & CT_TAG_SITE_MASK;
    Running.selectCore(Now.Core);
    return;
  }
  setTime(Time);
  Events.Runs.back().EndIsKnown = Tag == CT_TAG_STILL_RUNNING;
  ++RunEvents;
  ++Events.Events;
  if (Cost)
    chargeCost(Spec, Tag);
  Running.advance(Now.Time);
  if (LLVM_UNLIKELY(Running.isAnyCoreUnseen()))
    noteUnseenCore(Spec);
  if (!Spec && isReservedTag(Tag))
    return passOver(Tag);
  if (!Count)
    return skipSenseless(Tag);
  if (Spec->Operand == TagOperand::OwnSite && !*Count)
    return readFunction(Spec->Kind, Tag);
  if (!popData(Tag, *Count))
    return;
  if (Spec->Operand == TagOperand::OwnSite)
    readFunction(Spec->Kind, Tag);
  else if (Spec->isScheduling())
    readTask(Spec->Kind, Tag);
  else if (Spec->namesObject())
    readObject(Spec->Kind, Tag);
  else if (Spec->Operand == TagOperand::Frames)
    readBacktrace(Spec->Kind == Event::Fault, Tag & CT_TAG_FORM_MASK);
  else
    readFields(*Spec, Tag);
}

/// An event of a later version. It takes the data tags that its context has waiting.
void EventReader::passOver(uint32_t Tag) {
  unfinished(Running.running()).Data.clear();
  if (UnknownKinds.insert(Tag >> CT_TAG_TYPE_SHIFT).second)
    Warnings.add("unknown-event", Now,
                 "events like control tag " + hex(Tag) +
                     " are not known to this version, and are passed over",
                 "to see them, use the tools that came with the runtime");
}

void EventReader::skipSenseless(uint32_t Tag) {
  Warnings.add("unknown-tag", Now, "control tag " + hex(Tag) + " means nothing, and is left out",
               "check the hook or wrapper that sent it, and that C and D are not swapped");
  send(newEvent(Event::Damage));
}

/// Makes a call of `Function` the innermost of `Task`, which it may change. Fails for an exit with
/// no entry, as a probe that is switched on in mid-call gives.
bool EventReader::unwindTo(SiteId Function, ContextId &Task) {
  if (Calls.unwindTo(Task, Function, Running.ownTime(Task)))
    return true;
  // A function that calls a hook is entered in one context and returns in the next.
  for (ContextId Earlier : Running.ranBefore())
    if (Calls.isInnermost(Earlier, Function)) {
      Task = Earlier;
      return true;
    }
  Calls.strangerRan(Task);
  return false;
}

void EventReader::readFunction(Event::Class Kind, uint32_t Tag) {
  if (Wanted < (Kind == Event::Probe ? Detail::Source : Detail::Rtos))
    return;
  SiteId Site = Sites.find(Tag & CT_TAG_SITE_MASK, Now);
  ContextId Task = Running.running();
  bool Listed = Wanted >= Detail::Function;
  // An entry or exit is sent while its own call is open.
  switch (Kind) {
  case Event::FunctionEnter:
    if (!Calls.enter(Task, Site, Running.ownTime(Task)))
      Warnings.add("calls-too-deep", Now,
                   Twine(CallStacks::MostFrames) + " calls are open, and are taken to be over",
                   "check that function exits reach the capture");
    if (Listed)
      send({Event::FunctionEnter, Now, Task, Site});
    break;
  case Event::FunctionExit: {
    bool IsOpen = Calls.isInnermost(Task, Site) || unwindTo(Site, Task);
    if (Listed)
      send({Event::FunctionExit, Now, Task, Site});
    if (IsOpen)
      Calls.exit(Task, Running.ownTime(Task));
    break;
  }
  case Event::FunctionResume: {
    size_t Depth = Calls.depth(Task);
    Calls.unwindTo(Task, Site, Running.ownTime(Task));
    if (Listed && Calls.depth(Task) != Depth)
      send({Event::FunctionResume, Now, Task, Site});
    break;
  }
  case Event::Probe:
    send({Kind, Now, Task, Site});
    break;
  default:
    if (Calls.follow({.Kind = Kind, .Task = Task, .Site = Site, .Pointer = Operands[0]},
                     Running.ranBefore(), Running.ownTime(Task)) &&
        Listed)
      send({Event::FunctionResume, Now, Task, Site});
  }
}

/// `Words` holds four bytes each, the first byte highest and the last word first.
static std::string unpackName(ArrayRef<uint64_t> Words) {
  std::string Name;
  for (uint64_t Word : reverse(Words))
    for (int Shift = 24; Shift >= 0; Shift -= 8) {
      char Byte = static_cast<char>(Word >> Shift);
      if (!Byte)
        return Name;
      Name += Byte;
    }
  return Name;
}

void EventReader::readTask(Event::Class Kind, uint32_t Tag) {
  Event E = newEvent(Kind);
  bool Form = Tag & CT_TAG_FORM_MASK;
  uint64_t Id = Form ? Operands.back() : Tag & CT_TAG_SITE_MASK;
  std::string Name = Form ? unpackName(ArrayRef(Operands).drop_back()) : "";

  if (Name.empty() && E.spec().Operand == TagOperand::Interrupt)
    Name = Handlers.nameOf(Id, Now);

  if (E.Kind == Event::InterruptEnter) {
    E.Task = Running.enterInterrupt(Id, Name, Now);
    Calls.abandon(E.Task, Running.ownTime(E.Task));
  } else if (E.Kind == Event::InterruptExit) {
    E.Task = Running.exitInterrupt(Id, Name, Now);
    dropLeftOvers(E.Task);
  } else if (E.Kind == Event::TaskRename) {
    auto [Before, After] = Tasks.rename(Id, Name);
    Running.replaceTask(Before, After);
    E.Task = After;
    E.NewName = &*NewNames.insert(Name).first;
  } else {
    E.Task = Tasks.follow(E.Kind, Id, Name, Now);
  }
  if (E.Kind == Event::TaskEnter && Running.isAnyCoreUnseen())
    forget(E.Task);
  if (E.Kind == Event::TaskEnter)
    Running.enterTask(E.Task);
  else if (E.Kind == Event::TaskExit)
    Running.exitTask(E.Task);
  else if (E.Kind == Event::TaskCreate && E.Task != Running.running() &&
           !Running.runsElsewhere(E.Task))
    forget(E.Task); // What an earlier life in its context left.
  send(E);
}

void EventReader::readObject(Event::Class Kind, uint32_t Tag) {
  Event E = newEvent(Kind);
  E.Sender = E.Task;
  const uint64_t Id = Operands.back();
  const std::string Name = unpackName(ArrayRef(Operands).drop_back());
  if (Kind == Event::ObjectCreate) {
    E.Object = Objects.create(Id, Tag >> CT_TAG_TYPE_SHIFT & CT_LAST_OBJECT_KIND, Name);
  } else if (Kind == Event::ObjectRename) {
    E.FormerObject = Objects.find(Id);
    E.Object = Objects.rename(Id, Name);
  } else {
    E.Object = Objects.find(Id);
  }
  send(E);
}

bool EventReader::followBlockingCall(Event &E, uint32_t SiteNumber) {
  // Who asks for tasks alone needs no database.
  if (Sites.hasDatabase() || Wanted > Detail::Tasks)
    E.Site = Sites.find(SiteNumber, Now);
  if (E.Kind == Event::BlockingCall || E.Kind == Event::BlockingCallOf) {
    unfinished(E.Task).BlockingCall = E.Site;
    return false;
  }
  SiteId &Open = unfinished(E.Sender).BlockingCall;
  // The recorder does not know of interrupts, so the site may be that of the task below.
  if (E.Site == ForeignSite || Contexts[E.Sender].Kind == Context::Interrupt)
    E.Site = Open;
  else if (E.Kind == Event::TaskWait || E.Kind == Event::TaskWaitForRoom)
    Open = E.Site;
  return true;
}

void EventReader::setField(Event &E, EventField Field, uint64_t Value) {
  switch (Field) {
  case EventField::Absent:
    break;
  case EventField::Heap:
    E.Heap = Value;
    break;
  case EventField::Pointer:
    E.Pointer = Value;
    break;
  case EventField::Size:
    E.Size = Value;
    break;
  case EventField::Value:
    E.Value = Value;
    break;
  case EventField::Object:
    E.Object = Objects.find(Value);
    break;
  case EventField::Subject:
    E.Task = Tasks.named(Value);
    break;
  case EventField::Code:
    E.Value = isUInt<32>(Value) ? SignExtend64<32>(Value) : Value;
  }
}

/// Any event that needs no more than its row of the table.
void EventReader::readFields(const EventSpec &Spec, uint32_t Tag) {
  Event E = newEvent(Spec.Kind);
  if (is_contained({Event::Allocate, Event::AllocatorError, Event::Mark, Event::MarkValue}, E.Kind))
    E.Backtrace = std::exchange(unfinished(E.Task).Backtrace, NoBacktrace);
  // Until a task is entered, the recorder has no ID for whoever calls.
  if (Wanted < Spec.Level || (E.Kind == Event::BlockingCallOf && !Tasks.knows(Operands[0])))
    return;
  if (Spec.Operand == TagOperand::Number)
    E.Number = Tag & CT_TAG_SITE_MASK;
  else if (Spec.Operand != TagOperand::None && Spec.Operand != TagOperand::CallSite)
    E.Site = Sites.find(Tag & CT_TAG_SITE_MASK, Now);
  if (Spec.Operand == TagOperand::TypedSite)
    E.Type = (Tag >> CT_TAG_TYPE_SHIFT) & 0xf;
  E.Sender = E.Task;
  for (auto [Field, Value] : zip(Spec.Fields, Operands))
    setField(E, Field, Value);
  if (Spec.Operand == TagOperand::CallSite && !followBlockingCall(E, Tag & CT_TAG_SITE_MASK))
    return;
  if (E.Kind == Event::ObjectTakeFor || E.Kind == Event::ObjectGiveFor) {
    E.Kind = E.Kind == Event::ObjectTakeFor ? Event::ObjectTake : Event::ObjectGive;
    E.Site = unfinished(E.Task).BlockingCall;
  }
  send(E);
}

void EventReader::readBacktrace(bool IsFault, uint32_t Form) {
  Event E = newEvent(Event::Fault);
  if (IsFault && Form) {
    Backtraces.noteUnreadStack(Form, Operands.back(), Now);
    Operands.pop_back();
  }
  E.Backtrace = Backtraces.intern(Operands, IsFault, Now);
  if (!IsFault) {
    unfinished(E.Task).Backtrace = E.Backtrace;
    return;
  }
  const CallChain &Frames = Events.Backtraces[E.Backtrace];
  Warnings.add("fault", Now,
               Contexts[E.Task].title() + " faulted" +
                   (Frames.empty() ? "" : " in " + describe(Frames.front())),
               "ct-report trace --trigger fault shows its backtrace and the last events");
  send(E);
}

} // namespace ct
