// What the registers of a halted Arm or RISC-V core say.
#ifndef CT_ANALYZER_PROBE_HALTEDCORE_H
#define CT_ANALYZER_PROBE_HALTEDCORE_H

#include "analyzer/probe/CallGraph.h"
#include "llvm/ADT/StringMap.h"

namespace ct {

class HaltedCore {
public:
  HaltedCore(GdbClient &Client, const ProgramFile &Program)
      : Client(Client), Program(Program), Calls(Program) {}

  llvm::Error readDescription();
  /// After each halt, and before the other calls.
  llvm::Error refresh();
  /// Fails if the registers have changed since then.
  llvm::Error checkUnmoved();

  /// Which of several it is, in the words of the server.
  llvm::StringRef which() const { return Client.haltedThread(); }
  uint64_t pc() const { return Pc; }
  uint64_t stackPointer() const { return general(Program.IsArm ? 13 : 2); }
  uint64_t returnAddress() const { return general(Program.IsArm ? 14 : 1) & ~1ULL; }
  static unsigned argumentRegisters(const ProgramFile &Program) { return Program.IsArm ? 4 : 8; }
  /// At a function's entry. `Number` is from 1.
  uint64_t argument(unsigned Number) const {
    return general((Program.IsArm ? 0 : 10) + Number - 1);
  }

  /// Where faults go now, the most needed first. None if that is not known.
  llvm::Expected<std::vector<uint64_t>> faultHandlers();
  /// The fault that is being handled, or nothing. `AtHandler` if the core has just entered that.
  llvm::Expected<std::string> fault(bool AtHandler);
  /// That of a RISC-V core's last trap, if interrupts are off as they are in its handler.
  llvm::Expected<std::string> lastException();
  /// Whether the core is in start-up code, or in a function that this calls before main.
  llvm::Expected<bool> isStartingUp();
  /// Runs one instruction. Returns false if an interrupt was taken instead.
  llvm::Expected<bool> step();

private:
  uint64_t general(unsigned Number) const;
  llvm::Expected<std::optional<uint64_t>> named(llvm::StringRef Name);
  llvm::Expected<std::optional<uint32_t>> wordAt(uint64_t Address);
  llvm::Expected<std::optional<uint32_t>> faultingInstruction();
  llvm::Expected<std::string> armFault(bool AtHandler);
  llvm::Expected<std::string> exception(bool AtHandler);
  llvm::Expected<std::vector<uint64_t>> possibleReturns();

  GdbClient &Client;
  const ProgramFile &Program;
  const CallGraph Calls;
  llvm::StringMap<unsigned> Numbers;
  std::string Registers;
  uint64_t Pc = 0;
};

/// For a target that did not stay halted while it was read.
llvm::Error targetMoved();

} // namespace ct

#endif
