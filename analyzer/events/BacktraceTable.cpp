#include "analyzer/events/BacktraceTable.h"

using namespace llvm;

namespace ct {

void BacktraceTable::beginRun() {
  Modules.clear();
  Loaded = 0;
  Names = Symbolizer();
  Known.clear();
}

void BacktraceTable::addModule(StringRef Path, uint64_t LoadBias) {
  Modules.emplace_back(Modules.empty() && !Program.empty() ? Program : Path.str(), LoadBias);
}

void BacktraceTable::loadModules(const Moment &At) {
  if (Modules.empty() && !Program.empty())
    addModule(Program, 0);
  if (Modules.empty() && Known.size() == 1)
    Warnings.add("no-symbols", At, "backtraces are shown as addresses",
                 "name the program with --elf");
  for (; Loaded < Modules.size(); ++Loaded)
    if (Error Failure = Names.addModule(Modules[Loaded].first, Modules[Loaded].second))
      Warnings.add("no-symbols", At, toString(std::move(Failure)),
                   "its frames are shown as addresses; --elf names a program that has moved");
}

BacktraceId BacktraceTable::intern(ArrayRef<uint64_t> Addresses, bool IsFault, const Moment &At) {
  if (Addresses.empty())
    return NoBacktrace;
  auto [Entry, IsNew] = Known.try_emplace({IsFault, Addresses.vec()}, Backtraces.size());
  if (!IsNew)
    return Entry->second;
  loadModules(At);
  for (StackFrame &Frame : Backtraces.emplace_back(Names.frames(Addresses, IsFault)))
    if (!Root.empty() && Frame.File.starts_with(Root + "/"))
      Frame.File.erase(0, Root.size() + 1);
  return Entry->second;
}

} // namespace ct
