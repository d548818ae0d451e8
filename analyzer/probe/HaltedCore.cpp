#include "analyzer/probe/HaltedCore.h"
#include "analyzer/probe/TargetDescription.h"

using namespace llvm;

namespace ct {

/// By the number of the exception, from 3.
constexpr StringLiteral ArmFaults[] = {"a HardFault", "a MemManage fault", "a BusFault",
                                       "a UsageFault", "a SecureFault"};
constexpr unsigned FirstArmFault = 3;

Error targetMoved() {
  return createStringError("the target was reset, or ran, while it was being read; if a watchdog "
                           "did that, have it stop while the core is halted");
}

Error HaltedCore::readDescription() {
  return readRegisterNumbers([&](StringRef File) { return Client.description(File); })
      .moveInto(Numbers);
}

uint64_t HaltedCore::general(unsigned Number) const {
  const size_t Offset = size_t(Number) * Program.Data.Format.wordBytes();
  return Program.Data.pointerAt(StringRef(Registers).substr(Offset));
}

Expected<std::optional<uint64_t>> HaltedCore::named(StringRef Name) {
  std::optional<std::string> Bytes;
  if (const auto Number = Numbers.find(Name); Number != Numbers.end())
    if (Error Failure = Client.oneRegister(Number->second).moveInto(Bytes))
      return Failure;
  return Bytes ? std::optional(Program.Data.pointerAt(*Bytes)) : std::nullopt;
}

/// Servers agree on the general registers and the pc, and on nothing after them.
Error HaltedCore::refresh() {
  const unsigned PcNumber = Program.IsArm ? 15 : 32;
  if (Error Failure = Client.registers().moveInto(Registers))
    return Failure;
  std::optional<uint64_t> Found = general(PcNumber);
  // RV32E has half the registers.
  if (Registers.size() <= size_t(PcNumber) * Program.Data.Format.wordBytes())
    if (Error Failure = named("pc").moveInto(Found))
      return Failure;
  if (!Found)
    return createStringError("the core behind " + Client.name() + " is not of the kind that " +
                             Program.Path + " is for");
  Pc = *Found & ~1ULL;
  return Error::success();
}

Error HaltedCore::checkUnmoved() {
  // Some servers send timers too, after these.
  const size_t Steady = size_t(Program.IsArm ? 16 : 33) * Program.Data.Format.wordBytes();
  const std::string Before = Registers.substr(0, Steady);
  if (Error Failure = refresh())
    return Failure;
  return Before == Registers.substr(0, Steady) ? Error::success() : targetMoved();
}

Expected<unsigned> HaltedCore::activeException() {
  constexpr uint64_t Icsr = 0xe000ed04, VectorActive = 0x1ff;
  std::optional<std::string> Bytes;
  if (!Program.Vectors.empty())
    if (Error Failure = Client.read(Icsr, 4).moveInto(Bytes))
      return Failure;
  return Bytes ? support::endian::read32le(Bytes->data()) & VectorActive : 0;
}

Expected<std::vector<uint64_t>> HaltedCore::faultHandlers() {
  std::optional<uint64_t> TrapVector;
  if (Error Failure = named("mtvec").moveInto(TrapVector))
    return Failure;
  // Its low bits are a mode, and in the CLIC's more of them are.
  if (TrapVector && Program.isCode(*TrapVector & ~3ULL))
    return std::vector<uint64_t>{*TrapVector & (*TrapVector % 4 == 3 ? ~63ULL : ~3ULL)};
  std::vector<uint64_t> Handlers;
  for (size_t Index = 0; Index < std::size(ArmFaults) && !Program.Vectors.empty(); ++Index)
    if (const uint32_t Vector = Program.Vectors[FirstArmFault + Index];
        Vector % 2 && Program.isCode(Vector - 1) && !is_contained(Handlers, Vector - 1))
      Handlers.push_back(Vector - 1);
  return Handlers;
}

Expected<std::string> HaltedCore::fault(bool AtHandler) {
  if (Program.IsArm) {
    unsigned Number = 0;
    if (Error Failure = activeException().moveInto(Number))
      return Failure;
    return Number - FirstArmFault < std::size(ArmFaults) ? ArmFaults[Number - FirstArmFault].str()
                                                         : "";
  }
  constexpr uint64_t CodeMask = 0xfff, FirstCall = 8, LastCall = 11;
  std::optional<uint64_t> Cause, Place;
  if (!AtHandler)
    return "";
  if (Error Failure = named("mcause").moveInto(Cause))
    return Failure;
  if (Error Failure = named("mepc").moveInto(Place))
    return Failure;
  const uint64_t Code = Cause.value_or(0) & CodeMask;
  if (!Cause || *Cause >> (8 * Program.Data.Format.wordBytes() - 1) ||
      (Code >= FirstCall && Code <= LastCall))
    return "";
  return "exception " + std::to_string(Code) + (Place ? " at " + Program.describe(*Place) : "");
}

Expected<bool> HaltedCore::step() {
  const uint64_t From = Pc, Stack = stackPointer();
  if (Error Failure = Client.step())
    return Failure;
  if (Error Failure = refresh())
    return Failure;
  if (Pc > From && Pc <= From + 4)
    return true;
  // No jump moves the stack pointer, and a Cortex-M's interrupt does.
  if (Program.IsArm)
    return stackPointer() == Stack;
  std::optional<uint64_t> Interrupted;
  if (Error Failure = named("mepc").moveInto(Interrupted))
    return Failure;
  return Interrupted != From;
}

} // namespace ct
