#include "analyzer/probe/Reset.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace ct {

/// A plain "reset" is last, since it lets the target run on all but J-Link.
constexpr StringLiteral ResetCommands[] = {
    "reset halt",    // OpenOCD, pyOCD, probe-rs
    "machine Reset", // Renode
    "reset"          // J-Link
};

static Error runThroughBootCode(GdbClient &Client, const ProgramFile &Program, HaltedCore &Core,
                                Breakpoints &Points) {
  Expected<bool> IsSet = Points.set(Program.ResetEntry);
  if (!IsSet || !*IsSet)
    return IsSet.takeError();
  const auto Deadline = GdbLink::Clock::now() + 10s;
  if (Error Failure = Client.run([&] { return GdbLink::Clock::now() > Deadline; }).takeError())
    return Failure;
  if (Error Failure = Points.clear(Program.ResetEntry))
    return Failure;
  return Core.refresh();
}

Error resetTarget(GdbClient &Client, const ProgramFile &Program, HaltedCore &Core,
                  Breakpoints &Points, StringRef Command) {
  SmallVector<StringRef> Commands(std::begin(ResetCommands), std::end(ResetCommands));
  if (!Command.empty() || Client.isQemu())
    Commands = {Command.empty() ? "system_reset" : Command};
  std::string Output;
  for (const StringRef Next : Commands) {
    if (Error Failure = Client.monitor(Next).moveInto(Output))
      return Failure;
    // QEMU answers first and resets afterwards, so it is given one more request's time.
    if (Error Failure = Client.registers().takeError())
      return Failure;
    if (Error Failure = Core.refresh())
      return Failure;
    if (!Program.isCode(Core.pc()))
      if (Error Failure = runThroughBootCode(Client, Program, Core, Points))
        return Failure;
    if (Core.pc() == Program.ResetEntry)
      return Error::success();
  }
  const StringRef Answer = StringRef(Output).trim().split('\n').first.trim();
  return createStringError(formatv(
      "after 'monitor {0}'{1} the core is at {2}, and not at the reset entry {3}; give the command "
      "that resets and halts it with --reset-command",
      Commands.back(), Answer.empty() ? "" : (" (" + Answer + ")").str(),
      Program.describe(Core.pc()), Program.describe(Program.ResetEntry)));
}

} // namespace ct
