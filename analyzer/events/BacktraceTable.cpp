#include "analyzer/events/BacktraceTable.h"
#include "analyzer/symbols/ImageHash.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

void BacktraceTable::beginRun() {
  Modules.clear();
  Loaded = 0;
  IsFirmware = false;
  Names = Symbolizer();
  Known.clear();
}

void BacktraceTable::addModule(StringRef Path, uint64_t LoadBias, StringRef Hash) {
  Modules.push_back(
      {Modules.empty() && !Program.empty() ? Program : Path.str(), LoadBias, Hash.str()});
  IsFirmware |= !Hash.empty();
}

void BacktraceTable::loadModules(const Moment &At) {
  if (Modules.empty() && !Program.empty()) {
    addModule(Program, 0, "");
    IsFirmware = true;
  }
  if (Modules.empty() && Known.size() == 1)
    Warnings.add("no-symbols", At, "backtraces are shown as addresses",
                 "name the program with --elf");
  for (; Loaded < Modules.size(); ++Loaded) {
    const NamedModule &Next = Modules[Loaded];
    if (Error Failure = checkImageHash(Next.Path, Next.Hash))
      Warnings.add("no-symbols", At, toString(std::move(Failure)),
                   "its frames are shown as addresses; name the file that ran with --elf");
    else if (Error Failure = Names.addModule(Next.Path, Next.LoadBias))
      Warnings.add("no-symbols", At, toString(std::move(Failure)),
                   "its frames are shown as addresses; --elf names a program that has moved");
  }
}

void BacktraceTable::noteUnreadStack(uint32_t Form, uint64_t StackPointer, const Moment &At) {
  if (Form == CT_FAULT_NO_STACK)
    Warnings.add("unread-stack", At,
                 "the fault's callers were not read: its stack pointer, " + hex(StackPointer) +
                     ", is in no known stack",
                 "if a stack lies there, define ct_stack_end");
  else if (Form == CT_FAULT_NO_REGISTERS)
    Warnings.add("unread-stack", At,
                 "the fault's registers could not be read at its stack pointer, " +
                     hex(StackPointer) + ", so its place is not known",
                 "a stack has overflowed, or the pointer was overwritten");
  else
    Warnings.add("unread-stack", At,
                 "the fault's registers were saved for TrustZone's other state, so its place is "
                 "not known",
                 "let the state that faulted handle its own faults");
}

BacktraceId BacktraceTable::intern(ArrayRef<uint64_t> Addresses, bool IsFault, const Moment &At) {
  if (Addresses.empty())
    return NoBacktrace;
  auto [Entry, IsNew] = Known.try_emplace({IsFault, Addresses.vec()}, Backtraces.size());
  if (!IsNew)
    return Entry->second;
  loadModules(At);
  // Only firmware has all its code in one file. A fault's pc may well lie outside it.
  if (IsFault && IsFirmware && Names.hasCode()) {
    const auto *Stray = find_if_not(Addresses.drop_front(),
                                    [&](uint64_t Address) { return Names.returnsToCode(Address); });
    if (Stray != Addresses.end())
      Warnings.add("unread-stack", At,
                   "the fault's backtrace is cut short at " + hex(*Stray) +
                       ", which is not in the program",
                   "the stack was overwritten, or the caller is in a ROM or another image");
    Addresses = Addresses.take_front(Stray - Addresses.begin());
  }
  for (StackFrame &Frame : Backtraces.emplace_back(Names.frames(Addresses, IsFault)))
    if (!Root.empty() && Frame.File.starts_with(Root + "/"))
      Frame.File.erase(0, Root.size() + 1);
  return Entry->second;
}

} // namespace ct
