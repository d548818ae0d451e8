// What each kind of event does to the tasks, calls and objects, once its tags are together.
#include "analyzer/events/EventReader.h"
#include "runtime/include/ct_tags.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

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

/// An entry or exit is sent while its own call is open.
void EventReader::readEntry(uint32_t SiteNumber) {
  if (Wanted < Detail::Rtos)
    return;
  const SiteId Site = Sites.find(SiteNumber, Now);
  const ContextId Task = Running.running();
  if (LLVM_UNLIKELY(!Calls.enter(Task, Site, Running.ownTime(Task))))
    Warnings.add("calls-too-deep", Now,
                 Twine(CallStacks::MostFrames) + " calls are open, and are taken to be over",
                 "check that function exits reach the capture");
  if (Wanted >= Detail::Function)
    send({Event::FunctionEnter, Now, Task, Site});
}

void EventReader::readExit(uint32_t SiteNumber) {
  if (Wanted < Detail::Rtos)
    return;
  const SiteId Site = Sites.find(SiteNumber, Now);
  ContextId Task = Running.running();
  const bool IsOpen = Calls.isInnermost(Task, Site) || unwindTo(Site, Task);
  if (Wanted >= Detail::Function)
    send({Event::FunctionExit, Now, Task, Site});
  if (IsOpen)
    Calls.exit(Task, Running.ownTime(Task));
}

void EventReader::readInFunction(Event::Class Kind, uint32_t Tag) {
  if (Wanted < (Kind == Event::Probe ? Detail::Source : Detail::Rtos))
    return;
  SiteId Site = Sites.find(Tag & CT_TAG_SITE_MASK, Now);
  ContextId Task = Running.running();
  bool Listed = Wanted >= Detail::Function;
  switch (Kind) {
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
    Name = Symbols.ofInterrupt(Id, Now);

  if (E.Kind == Event::InterruptEnter) {
    E.Task = Running.enterInterrupt(Id, Name, Now);
    Calls.abandon(E.Task, Running.ownTime(E.Task));
  } else if (E.Kind == Event::InterruptExit) {
    E.Task = Running.exitInterrupt(Id, Name, Now);
    Pending.dropLeftOvers(E.Task);
  } else if (E.Kind == Event::TaskRename) {
    auto [Before, After] = Tasks.rename(Id, Name);
    Running.replaceTask(Before, After);
    E.Task = After;
    NewName = Name;
    E.NewName = &NewName;
  } else if (E.Kind == Event::TaskExit && Running.takenAway() != NoTask &&
             Running.takenAway() == Tasks.named(Id)) {
    // NuttX calls its hook outside its lock. The task's life has gone on meanwhile.
    E.Task = Running.takenAway();
  } else {
    E.Task = Tasks.follow(E.Kind, Id, Name);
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
    E.Object = Objects.create(Id, Tag >> CT_TAG_TYPE_SHIFT & CT_LAST_OBJECT_KIND,
                              Name.empty() ? Symbols.ofObject(Id, Now) : StringRef(Name));
  } else if (Kind == Event::ObjectRename) {
    E.FormerObject = Objects.find(Id);
    E.Object = Objects.rename(Id, Name);
  } else {
    E.Object = Objects.remove(Id);
  }
  send(E);
}

bool EventReader::followBlockingCall(Event &E, uint32_t SiteNumber) {
  // Who asks for tasks alone needs no database.
  if (Sites.hasDatabase() || Wanted > Detail::Tasks)
    E.Site = Sites.find(SiteNumber, Now);
  if (E.Kind == Event::BlockingCall || E.Kind == Event::BlockingCallOf) {
    Pending[E.Task].BlockingCall = E.Site;
    return false;
  }
  SiteId &Open = Pending[E.Sender].BlockingCall;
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
    E.Backtrace = std::exchange(Pending[E.Task].Backtrace, NoBacktrace);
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
    E.Site = Pending[E.Task].BlockingCall;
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
    Pending[E.Task].Backtrace = E.Backtrace;
    return;
  }
  const CallChain &Frames = Events.Backtraces[E.Backtrace];
  Warnings.add("fault", Now,
               Contexts[E.Task].title(Now) + " faulted" +
                   (Frames.empty() ? "" : " in " + describe(Frames.front())),
               "ct-report trace --trigger fault shows its backtrace and the last events");
  send(E);
}

} // namespace ct
