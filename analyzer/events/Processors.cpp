#include "analyzer/events/Processors.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

/// No processor nests deeper, so exit events are missing.
constexpr size_t MostNestedInterrupts = 256;

void Processors::beginSlice(ContextId Id, unsigned Nesting) {
  Clocks.resize(Contexts.size());
  Clock &C = Clocks[Id];
  C = {C.OwnTime, Now, Now->Time, C.OwnTime};
  for (Analysis *A : Analyses)
    A->sliceBegan(Id, Now->Time, Nesting);
}

void Processors::endSlice(ContextId Id, bool Whole) {
  if (Id >= Clocks.size() || !Clocks[Id].On)
    return;
  Clock &C = Clocks[Id];
  Slice Ended{Id, C.Begin, C.On->Time, C.OwnTime - C.OwnTimeAtBegin, Whole, C.On->Core};
  C.On = nullptr;
  for (Analysis *A : Analyses)
    A->sliceEnded(Ended);
}

void Processors::settle(Processor &On) {
  ContextId Next = On.Interrupts.empty() ? On.Task : On.Interrupts.back();
  if (Next != On.Running)
    On.RanBefore = {On.Running, On.RanBefore.front()};
  On.Charged = On.Running = Next;
}

void Processors::start(uint64_t Time) {
  Now->Started = true;
  Now->Time = Time;
  if (onThread())
    beginSlice(Now->Idle, 0);
}

void Processors::selectThread(uint64_t Id, StringRef Name) {
  auto [Entry, IsNew] = Threads.try_emplace(Id);
  Now = &Entry->second;
  if (IsNew) {
    Now->IsThread = SawThreads = true;
    Now->Idle = Now->Task = Contexts.nextLife(Context::Thread, Id, "");
    settle(*Now);
  }
  if (!Name.empty())
    Contexts.setName(Now->Idle, Name);
}

void Processors::selectCore(uint32_t Core) {
  auto [Entry, IsNew] = Cores.try_emplace(Core);
  Now = &Entry->second;
  if (!IsNew)
    return;
  Now->Core = Core;
  CoreNumbers.insert(Core);
  Now->Idle = Now->Task =
      Contexts.nextLife(Context::Outside, Core, "(no task on core " + std::to_string(Core) + ")");
  Clocks.resize(Contexts.size());
  settle(*Now);
}

bool Processors::runsElsewhere(ContextId Id) const {
  if (Id < Clocks.size() && Clocks[Id].On)
    return Clocks[Id].On != Now;
  return Cores.size() > 1 && any_of(make_second_range(Cores), [&](const Processor &On) {
           return &On != Now && !On.IsUnseen && (On.Idle == Id || On.Task == Id);
         });
}

bool Processors::seeCore() {
  UnseenCores -= Now->IsUnseen;
  return std::exchange(Now->IsUnseen, false);
}

/// A core that has sent nothing up to `Time` has gone on with what it did.
void Processors::catchUp(Processor &On, uint64_t Time) {
  if (On.IsThread || !On.Started || Time <= On.Time)
    return;
  Clocks[On.Charged].OwnTime += Time - On.Time;
  On.Time = Time;
}

void Processors::leaveTask(Processor &On, bool Whole) {
  if (On.Task != On.Idle)
    endSlice(On.Task, Whole);
  On.Task = On.Idle;
  settle(On);
}

void Processors::leaveInterrupts(Processor &On, size_t Keep) {
  for (; On.Interrupts.size() > Keep; On.Interrupts.pop_back())
    endSlice(On.Interrupts.back(), /*Whole=*/false);
  settle(On);
}

void Processors::takeFromProcessor(ContextId Task) {
  if (Processor *On = Task < Clocks.size() ? Clocks[Task].On : nullptr) {
    catchUp(*On, Now->Time);
    On->TakenAway = On == Now || On->IsThread ? NoTask : Task;
    leaveTask(*On, /*Whole=*/true);
  } else if (Now->Task == Now->Unknown) {
    leaveTask(*Now, /*Whole=*/false);
  }
}

void Processors::enterTask(ContextId Task) {
  takeFromProcessor(Task);
  Now->TakenAway = NoTask;
  leaveTask(*Now, /*Whole=*/true);
  Now->Task = Task;
  beginSlice(Task, 0);
  settle(*Now);
}

void Processors::exitTask(ContextId Task) {
  if (std::exchange(Now->TakenAway, NoTask) != Task)
    takeFromProcessor(Task);
}

void Processors::replaceTask(ContextId Before, ContextId After) {
  if (Before != After && Now->Task == Before)
    enterTask(After);
}

ContextId Processors::interruptContext(uint64_t Number, StringRef Name, unsigned Level) {
  SmallVectorImpl<ContextId> &Levels = InterruptLevels[{Now->Core, Number}];
  if (Level == Levels.size()) {
    std::string Label = Name.str();
    if (Level)
      Label = Contexts[Levels.front()].label() + " (level " + std::to_string(Level + 1) + ")";
    else if (Now->Core)
      Label = Context{Context::Interrupt, Number, Label}.label() + " on core " +
              std::to_string(Now->Core);
    Levels.push_back(Contexts.nextLife(Context::Interrupt, Number, Label));
    Clocks.resize(Contexts.size());
  }
  return Levels[Level];
}

ContextId Processors::enterInterrupt(uint64_t Number, StringRef Name, const Moment &At) {
  auto HasNumber = [&](ContextId Id) { return Contexts[Id].Id == Number; };
  if (Now->Interrupts.size() == MostNestedInterrupts ||
      count_if(Now->Interrupts, HasNumber) == ContextTable::MostLives) {
    Warnings.add("isr-never-exits", At,
                 "interrupt " + Twine(Number) + " comes on top of " +
                     Twine(Now->Interrupts.size()) +
                     " that have not exited, so their times hold that of tasks",
                 "send an exit event on every way out of each handler");
    leaveInterrupts(*Now, 0);
  }
  unsigned Level = 0;
  while (Clocks[interruptContext(Number, Name, Level)].On)
    ++Level;
  ContextId Id = interruptContext(Number, Name, Level);
  Now->Interrupts.push_back(Id);
  beginSlice(Id, Now->Interrupts.size());
  settle(*Now);
  return Id;
}

ContextId Processors::exitInterrupt(uint64_t Number, StringRef Name, const Moment &At) {
  size_t Depth = Now->Interrupts.size();
  while (Depth && Contexts[Now->Interrupts[Depth - 1]].Id != Number)
    --Depth;
  if (!Depth) {
    if (!Now->LostEvents)
      Warnings.add("isr-exit-without-enter", At,
                   "interrupt " + Twine(Number) + " exits without having been entered",
                   "send one enter and one exit event, with the same number, from each handler");
    return interruptContext(Number, Name, 0);
  }
  if (Depth != Now->Interrupts.size())
    Warnings.add("isr-never-exits", At,
                 "interrupt " + Twine(Number) + " exits while " +
                     Contexts[Now->Interrupts.back()].label() + " is still on top of it",
                 "send an exit event on every way out of each handler");
  ContextId Id = Now->Interrupts[Depth - 1];
  leaveInterrupts(*Now, Depth);
  endSlice(Id, /*Whole=*/true);
  leaveInterrupts(*Now, Depth - 1);
  return Id;
}

void Processors::eventsLost(bool HasTasks) {
  leaveInterrupts(*Now, 0);
  leaveTask(*Now, /*Whole=*/false);
  Now->LostEvents = true;
  if (onThread())
    return;
  if (Now->Core && Now->Unknown == UnknownTask) {
    Now->Unknown = Contexts.nextLife(Context::Outside, Now->Core,
                                     "(unknown task on core " + std::to_string(Now->Core) + ")");
    Unknowns.insert(Now->Unknown);
    Clocks.resize(Contexts.size());
  }
  if (HasTasks || !Now->Started)
    Now->Running = Now->Task = Now->Unknown;
  Now->Charged = Now->Unknown;
  if (Cores.size() > 1)
    UnseenCores += !std::exchange(Now->IsUnseen, true);
}

void Processors::catchUpCores() {
  uint64_t Latest = 0;
  for (const Processor &On : make_second_range(Cores))
    Latest = std::max(Latest, On.Time);
  for (Processor &On : make_second_range(Cores))
    catchUp(On, Latest);
}

void Processors::endRun() {
  auto Stop = [&](Processor &On) {
    leaveInterrupts(On, 0);
    leaveTask(On, /*Whole=*/false);
    endSlice(On.Idle, /*Whole=*/true);
  };
  for (auto &Entry : Cores)
    Stop(Entry.second);
  for (auto &Entry : Threads)
    Stop(Entry.second);
  Threads.clear();
  InterruptLevels.clear();
  Cores.clear();
  UnseenCores = 0;
  Now = &Cores[0];
}

} // namespace ct
