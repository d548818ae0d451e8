// A target behind a GDB server. docs/probe.md says how the servers differ.
#ifndef CT_ANALYZER_PROBE_GDBCLIENT_H
#define CT_ANALYZER_PROBE_GDBCLIENT_H

#include "analyzer/probe/GdbLink.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace ct {

struct BreakpointPlace {
  uint64_t Address = 0;
  unsigned Kind = 2;    ///< The protocol's: the bytes of a breakpoint instruction there.
  bool IsInRam = false; ///< Where a software breakpoint will do.
};

/// A request that the server refuses gives nothing, or false. An error ends the session.
class GdbClient {
public:
  /// What the program writes by semihosting goes to `Console`.
  GdbClient(GdbLink &Link, llvm::raw_ostream &Console) : Link(Link), Console(Console) {}

  /// The target is halted after this.
  llvm::Error attach();
  /// Lets the target run on without us.
  llvm::Error leave();
  bool isQemu() const { return IsQemu; }
  /// The program has exited, and there is no target left to be halted.
  bool hasEnded() const { return HasEnded; }
  std::string name() const { return Link.name(); }
  uint64_t bytesInPacket() const { return BytesInPacket; }
  /// `Listener` gets the name of each semihosting call that is failed, such as "open", once.
  void onRefusedCall(std::function<void(llvm::StringRef)> Listener) {
    TellRefusal = std::move(Listener);
  }

  llvm::Expected<std::optional<std::string>> read(uint64_t Address, uint64_t Size);
  llvm::Expected<bool> write(uint64_t Address, llvm::StringRef Bytes);
  /// While this is on, write() gives false and sends nothing.
  void refuseWrites(bool On) { RefusesWrites = On; }
  /// The general registers, one after another.
  llvm::Expected<std::string> registers();
  llvm::Expected<std::optional<std::string>> oneRegister(unsigned Number);
  /// A file of the target's description; empty if there is none.
  llvm::Expected<std::string> description(llvm::StringRef File);
  /// Gives what the command printed.
  llvm::Expected<std::string> monitor(llvm::StringRef Command);
  llvm::Expected<bool> setBreakpoint(const BreakpointPlace &Place, bool InHardware, bool On);

  /// Runs until the target halts, or is halted because `IsOver`. Returns whether it was that.
  llvm::Expected<bool> run(llvm::function_ref<bool()> IsOver);
  /// With `Alone`, other cores stay halted, if the server can do that.
  llvm::Error step(bool Alone);
  /// The thread that the last halt was reported for, if any. Servers show cores as threads.
  llvm::StringRef haltedThread() const { return Thread; }

private:
  llvm::Expected<bool> awaitStop(llvm::function_ref<bool()> IsOver);
  llvm::Error answerFileRequest(llvm::StringRef Request, bool Interrupt);
  llvm::Error makeSureOfHalt();

  GdbLink &Link;
  llvm::raw_ostream &Console;
  std::function<void(llvm::StringRef)> TellRefusal;
  llvm::StringSet<> RefusedCalls;
  std::string Thread;
  std::optional<bool> StepsOneThread;
  uint64_t BytesInPacket = 128;
  bool IsQemu = false, RunsOnDetach = false, HasEnded = false, RefusesWrites = false;
};

} // namespace ct

#endif
