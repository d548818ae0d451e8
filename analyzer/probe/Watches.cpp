#include "analyzer/probe/Watches.h"
#include "analyzer/text/Table.h"

using namespace llvm;

namespace ct {

Expected<bool> Watches::add(const Watch &New) {
  if (any_of(Active, [&](auto &Old) { return Old.Is == New.Is && Old.Address == New.Address; }))
    return true;
  Expected<bool> IsSet = Points.set(New.Address);
  if (IsSet && *IsSet)
    Active.insert(upper_bound(Active, New, [](auto &A, auto &B) { return A.Is < B.Is; }), New);
  return IsSet;
}

Error Watches::addOrSay(const Watch &New, StringRef Loss) {
  Expected<bool> IsSet = add(New);
  if (IsSet && !*IsSet)
    Status << "ct-server: warning: the target has no breakpoint left, so " << Loss << "\n";
  return IsSet.takeError();
}

Error Watches::watchFromStart(ArrayRef<Watch> Asked, bool Drains) {
  for (const Watch &Next : Asked) {
    Expected<bool> IsSet = add(Next);
    if (!IsSet)
      return IsSet.takeError();
    if (!*IsSet)
      return createStringError("the target gives no breakpoint for " + Next.Function + " at " +
                               Program.describe(Next.Address) + ", after " +
                               plural(Points.size(), "other") +
                               "; name fewer functions, or ones that are not inlined");
  }
  for (const ProgramSymbol &Symbol : Program.Symbols)
    if (Drains && Symbol.Name.split('.').first == "ct_buffer_full")
      if (Error Failure = addOrSay({Watch::BufferFull, Symbol.Place.Address},
                                   "events are lost once the buffer is full"))
        return Failure;
  return addOrSay({Watch::Reset, Program.ResetEntry}, "a reset may go unnoticed");
}

Error Watches::watchFaults() {
  std::vector<uint64_t> Handlers;
  if (Error Failure = Core.faultHandlers().moveInto(Handlers))
    return Failure;
  for (const uint64_t Handler : Handlers)
    if (TriedHandlers.insert(Handler).second)
      if (Error Failure =
              addOrSay({Watch::Fault, Handler},
                       "faults that go to " + Program.describe(Handler) + " are not watched"))
        return Failure;
  return Error::success();
}

Expected<bool> Watches::watchMain() {
  const ProgramSymbol *Main = Program.firstFunction();
  if (!Main || (Program.IsArm && !Program.Data.Recorder))
    return false;
  return add({Watch::Main, Main->Place.Address});
}

Error Watches::watchExit() {
  // In NuttX and RT-Thread it ends one task, and the program goes on.
  if (Program.symbol("g_nx_initstate") || Program.symbol("__rt_libc_exit"))
    return Error::success();
  const ProgramSymbol *Exit = Program.symbol("_exit");
  return Exit ? add({Watch::Exit, Exit->Place.Address, "_exit"}).takeError() : Error::success();
}

Error Watches::drop(const Watch &Old) {
  erase_if(Active, [&](const Watch &W) { return W.Is == Old.Is && W.Address == Old.Address; });
  return has(Old.Address) ? Error::success() : Points.clear(Old.Address);
}

Error Watches::dropDispatcher(const Watch &Handler) {
  Status << "ct-server: warning: faults that go to " << Program.describe(Handler.Address)
         << " are not watched, since it handles more than faults; give --until a function that "
            "only a fault reaches\n";
  return drop(Handler);
}

bool Watches::sayIfFaultsUnwatched() {
  if (TriedHandlers.empty())
    Status << "ct-server: warning: faults were not watched, since "
           << (Program.IsArm ? "the program has no Cortex-M vector table"
                             : "the server showed no handler in mtvec at any halt before the last")
           << "; give --until the fault handler\n";
  return TriedHandlers.empty();
}

bool Watches::has(uint64_t Address) const {
  return any_of(Active, [&](const Watch &W) { return W.Address == Address; });
}

std::vector<Watch> Watches::hits() {
  std::vector<Watch> Hits;
  const bool IsRepeat = Repeats.erase({Core.pc(), Core.stackPointer()});
  copy_if(Active, std::back_inserter(Hits), [&](const Watch &W) {
    return W.Address == Core.pc() &&
           !(IsRepeat && (W.Is == Watch::TestStart || W.Is == Watch::TestEnd));
  });
  // Every core may start at the reset entry. Only one that comes again shows another reset.
  if (Program.Data.HasCores && !Hits.empty() && Hits.front().Is == Watch::Reset) {
    if (StartedCores.empty() || StartedCores.contains(Core.which()))
      StartedCores.clear();
    else
      Hits.erase(Hits.begin());
    StartedCores.insert(Core.which());
  }
  return Hits;
}

Error Watches::stepOff() {
  const std::pair Call(Core.pc(), Core.stackPointer());
  bool HasRun = false;
  if (Error Failure = Points.clear(Call.first))
    return Failure;
  if (Error Failure = Core.step().moveInto(HasRun))
    return Failure;
  if (!HasRun)
    Repeats.insert(Call);
  Expected<bool> IsSet = Points.set(Call.first);
  if (!IsSet || *IsSet)
    return IsSet.takeError();
  return createStringError("the server did not put back the breakpoint at " +
                           Program.describe(Call.first));
}

} // namespace ct
