#include "analyzer/events/EventReader.h"
#include "analyzer/text/Table.h"
#include "runtime/include/ct_tags.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

EventReader::EventReader(const Project &Units, StringRef Program, NameMap Names)
    : Sites(Units, Events.Sites, Warnings),
      Tasks(Contexts, Warnings, Analyses, Now, std::move(Names)),
      Backtraces(Events.Backtraces, Warnings, Program, Units.root()), Symbols(Program, Warnings) {}

void EventReader::add(Analysis &Listener) {
  Analyses.push_back(&Listener);
  Wanted = std::max(Wanted, Listener.detail());
}

void EventReader::beginRun(const RunInfo &Info) {
  IsListing = !Info.HasStamps;
  RuntimeTicks = 0;
  MeasuredCost = {};
  Cost.reset();
  CostOnCores.clear();
  Axis.beginRun(Info);
  Contexts.beginRun();
  Sites.beginRun();
  Tasks.beginRun();
  Objects.beginRun();
  Backtraces.beginRun();
  Symbols.beginRun();
  for (Analysis *A : Analyses)
    A->beginRun(Info);
}

void EventReader::module(StringRef PathAndHash, uint64_t Bias) {
  const auto [Path, Hash] = PathAndHash.split('\0');
  Backtraces.addModule(Path, Bias, Hash);
  Symbols.addModule(Path, Hash);
}

void EventReader::kept(const ct_kept_frame &Kept, StringRef Name) {
  // The events themselves say it better.
  if (Events.Complete)
    return;
  const uint64_t Id = Make_64(Kept.id_high, Kept.id_low);
  if (Kept.subject == CT_KEPT_OBJECT)
    Objects.describe(Id, Kept.value & CT_LAST_OBJECT_KIND,
                     Name.empty() ? Symbols.ofObject(Id, Now) : Name);
  else if (Kept.subject == CT_KEPT_PRIORITY)
    Tasks.priority(Id, Kept.value);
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
    Axis.noteTotals();
    if (Row.Total)
      Axis.noteTimeInTotals();
    const SiteId Function = Sites.ofTotals(Stamp, Index);
    for (Analysis *A : Analyses)
      A->totals(Function, Row);
  }
}

void EventReader::totalsCost(const ct_totals_frame &Cost) {
  if (Cost.flags & CT_COST_CLOCK_MOVES)
    Axis.noteTimeInTotals();
  if (!Sites.hasDatabase() && Events.Warnings.empty())
    Warnings.add("no-database", Now, "there is no site database, so the totals cannot be read",
                 "name its folder with --db");
  for (Analysis *A : Analyses)
    A->totalsCost(Cost);
}

void EventReader::endRun() {
  Pending.endRun();
  Running.catchUpCores();
  for (ContextId Task = 0; Task < Contexts.size(); ++Task)
    Calls.abandon(Task, Running.ownTime(Task));
  Running.endRun();
  Axis.endRun();
  for (Analysis *A : Analyses)
    A->endRun();
}

/// To the call that had the time up to this event.
LLVM_ATTRIBUTE_ALWAYS_INLINE void EventReader::chargeCost(Event::Class Kind, uint32_t Tag) {
  const bool IsMeasured =
      Kind == Event::FunctionEnter || Kind == Event::FunctionExit || Kind == Event::Probe;
  const double Scale = Axis.scale();
  const uint64_t Since = Now.Time - Running.time();
  ProbeCost &OnCore = LLVM_UNLIKELY(Now.Core) ? costOnOtherCore() : *Cost;
  double Ours =
      OnCore.upTo(LLVM_LIKELY(Scale == 1) ? Since : uint64_t(std::min(Since / Scale, 0x1p60)),
                  IsMeasured ? std::optional<uint32_t>(Tag & CT_TAG_SITE_MASK) : std::nullopt);
  if (LLVM_UNLIKELY(RuntimeTicks))
    Ours += std::min<double>(std::exchange(RuntimeTicks, 0) * Scale, Since);
  Calls.charge(Running.charged(), Kind == Event::FunctionEnter ? Ours + Cost->aroundCall() : Ours);
  DearerEvents += !IsMeasured && Calls.depth(Running.charged());
}

ProbeCost &EventReader::costOnOtherCore() {
  return CostOnCores.try_emplace(Now.Core, *Cost).first->second;
}

/// Brings all clocks up to an event. A tag that means nothing is `Damage`.
LLVM_ATTRIBUTE_ALWAYS_INLINE void EventReader::arriveAt(Event::Class Kind, uint32_t Tag,
                                                        uint64_t Time) {
  Axis.advance(Time, Running.time());
  if (LLVM_UNLIKELY(Axis.events() == 1))
    Cost = ProbeCost::of(MeasuredCost, Axis.scale());
  Events.Runs.back().EndIsKnown = Tag == CT_TAG_STILL_RUNNING;
  if (Cost)
    chargeCost(Kind, Tag);
  Running.advance(Now.Time);
  if (LLVM_UNLIKELY(Running.isAnyCoreUnseen()))
    noteUnseenCore(specOf(Kind).Level);
}

bool EventReader::popData(uint32_t Tag, size_t Count) {
  if (Pending.take(Running.running(), Tag, Count, Now, Operands))
    return true;
  send(newEvent(Event::Damage));
  return false;
}

/// It may have run unseen. A call that was open may have returned, and its caller too.
void EventReader::forget(ContextId Task) {
  Calls.abandon(Task, Running.ownTime(Task));
  Pending[Task].BlockingCall = ForeignSite;
}

void EventReader::forgetAllButOtherCores() {
  for (ContextId Task = 0; Task < Contexts.size(); ++Task)
    if (!Running.runsElsewhere(Task))
      forget(Task);
}

bool EventReader::vacateTask(ContextId Task) {
  if (Running.lastTimeOf(Task) || any_of(Analyses, [&](Analysis *A) { return A->needsTask(Task); }))
    return false;
  forget(Task);
  Pending.dropLeftOvers(Task);
  for (Analysis *A : Analyses)
    A->taskReplaced(Task);
  return true;
}

bool EventReader::vacateObject(ObjectId Object) {
  if (any_of(Analyses, [&](Analysis *A) { return A->needsObject(Object); }))
    return false;
  for (Analysis *A : Analyses)
    A->objectReplaced(Object);
  return true;
}

/// Before each event that comes while a core's are being lost, and before the one that ends that.
void EventReader::noteUnseenCore(Detail Level) {
  if (Running.seeCore())
    forgetAllButOtherCores();
  else if (Level >= Detail::Function)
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
  Pending[E.Task].Backtrace = NoBacktrace;
  Running.eventsLost(Tasks.any());
  Objects.eventsLost();
  Tasks.eventsLost();
}

void EventReader::warning(StringRef Message) {
  Warnings.add(DamagedCapture, Now, Message);
  Events.Complete = false;
  // Only a listing's warnings stand where the damage is. Other readers report gaps as lost events.
  if (IsListing)
    send(newEvent(Event::Damage));
  else if (!Events.Runs.empty())
    Events.Runs.back().MayLackEnd = true;
}

void EventReader::controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) {
  Axis.setPosition(Position);
  // Nearly all of a long capture is these two, so they do without the table.
  const uint32_t Site = Tag & CT_TAG_SITE_MASK;
  if (Site && Tag - Site == CT_TAG_FUNCTION_ENTER) {
    arriveAt(Event::FunctionEnter, Tag, Time);
    readEntry(Site);
  } else if (Site && Tag - Site == CT_TAG_FUNCTION_EXIT) {
    arriveAt(Event::FunctionExit, Tag, Time);
    readExit(Site);
  } else {
    readByTable(Tag, Time);
  }
}

LLVM_ATTRIBUTE_NOINLINE void EventReader::readByTable(uint32_t Tag, uint64_t Time) {
  if (Tag == CT_TAG_LOST) {
    // Its time is at the far side of the gap, which no task is known to have had.
    if (popData(Tag, 1))
      lostEvents(Operands[0]);
    return;
  }
  const EventSpec *Spec = findEvent(Tag);
  std::optional<size_t> Count = Spec ? Spec->dataTags(Tag) : std::nullopt;
  if (Count && Spec->Kind == Event::OnCore) {
    Axis.setCore(Tag & CT_TAG_SITE_MASK);
    Running.selectCore(Now.Core);
    return;
  }
  arriveAt(Spec ? Spec->Kind : Event::Damage, Tag, Time);
  if (!Spec && isReservedTag(Tag))
    return passOver(Tag);
  if (!Count)
    return skipSenseless(Tag);
  if (Spec->Operand == TagOperand::OwnSite && !*Count)
    return readInFunction(Spec->Kind, Tag);
  if (!popData(Tag, *Count))
    return;
  if (Spec->Operand == TagOperand::OwnSite)
    readInFunction(Spec->Kind, Tag);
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
  Pending.discardData(Running.running());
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

} // namespace ct
