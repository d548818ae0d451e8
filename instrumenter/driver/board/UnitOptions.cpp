#include "instrumenter/driver/board/UnitOptions.h"
#include "formats/support/Files.h"
#include "instrumenter/toolchain/GnuOptions.h"

using namespace llvm;

namespace ct {
/// These add calls that the runtime must not make, or hide its symbols from a debugger.
static bool harmsTheRuntime(const Argument &Option) {
  return isOneOf(Option.Name, "-flto* -fwhole-program -ffat-lto-objects -finstrument-functions* "
                              "-pg -p -fprofile-* -fcoverage-* -fcondition-coverage -fsanitize* "
                              "-fstack-protector* -fpatchable-function-entry* -frandom-seed=*");
}

UnitOptions UnitOptions::of(const Setup &With, const CompilerCommand &Command, bool IsCxx) {
  UnitOptions Options{{Command.Compiler},
                      Command.Directory,
                      IsCxx,
                      With.Settings.tracksMemory(),
                      With.Maps.Folders};
  const ProjectSettings &Settings = With.Settings;
  const auto Note = [&](std::optional<CallEvents> Calls, std::optional<ProbeKind> Probe) {
    Options.KeepsTotals |= Calls == CallEvents::Totals;
    Options.NeedsTaskEvents |= Settings.Memory || Calls == CallEvents::On ||
                               Calls == CallEvents::Switchable || Probe == ProbeKind::Tag;
  };
  Note(Settings.Defaults.Calls, Settings.Defaults.Probe);
  for (const auto &Rule : Settings.Rules)
    Note(Rule.Calls, Rule.Probe);
  for (const Argument &A : Command.Arguments)
    if (is_contained({Role::Preprocessor, Role::Target, Role::Dialect, Role::Other}, A.Use) &&
        !harmsTheRuntime(A))
      append(Options.Line, A.Text);
  for (const GeneratedFile &File : With.Maps.Wrappers)
    Options.Wrappers.push_back(joinPath(With.Database.folder(), File.Name));
  Options.Runtime = Settings.Runtime;
  Options.Waits = Settings.Waits;
  return Options;
}

} // namespace ct
