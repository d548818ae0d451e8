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

Expected<std::optional<uint32_t>> HaltedCore::wordAt(uint64_t Address) {
  std::optional<std::string> Bytes;
  if (Error Failure = Client.read(Address, sizeof(uint32_t)).moveInto(Bytes))
    return Failure;
  return Bytes ? std::optional(support::endian::read32le(Bytes->data())) : std::nullopt;
}

/// At the entry of a Cortex-M's handler. Nothing unless the stacked frame is sure to show it.
Expected<std::optional<uint32_t>> HaltedCore::faultingInstruction() {
  constexpr uint64_t Cfsr = 0xe000ed28, StackedPc = 24;
  constexpr uint32_t StackingFailed = 1 << 4 | 1 << 12 | 1 << 20, Imprecise = 1 << 10;
  constexpr uint32_t PlainFrame = 0xff000020, OnProcessStack = 4;
  const uint32_t Return = general(14);
  const bool ChangesSecurityState = (Return ^ Return >> 6) & 1;
  if ((Return & PlainFrame) != PlainFrame || ChangesSecurityState ||
      Program.Data.Format.isBigEndian())
    return std::nullopt;
  std::optional<uint32_t> Causes;
  std::optional<uint64_t> Frame = stackPointer();
  if (Error Failure = wordAt(Cfsr).moveInto(Causes))
    return Failure;
  if (Error Failure = Return & OnProcessStack ? named("psp").moveInto(Frame) : Error::success())
    return Failure;
  if (!Frame || Causes.value_or(0) & (StackingFailed | Imprecise))
    return std::nullopt;
  return wordAt(*Frame + StackedPc);
}

Expected<std::string> HaltedCore::armFault(bool AtHandler) {
  constexpr uint64_t Icsr = 0xe000ed04, VectorActive = 0x1ff;
  std::optional<uint32_t> State, Place;
  if (Error Failure = Program.Vectors.empty() ? Error::success() : wordAt(Icsr).moveInto(State))
    return Failure;
  const uint64_t Index = (State.value_or(0) & VectorActive) - FirstArmFault;
  if (Index >= std::size(ArmFaults))
    return "";
  if (Error Failure = AtHandler ? faultingInstruction().moveInto(Place) : Error::success())
    return Failure;
  return ArmFaults[Index].str() + (Place ? " at " + Program.describe(*Place) : "");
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

Expected<std::string> HaltedCore::lastException() {
  constexpr uint64_t InterruptsOn = 8;
  std::optional<uint64_t> State;
  if (Error Failure = named("mstatus").moveInto(State))
    return Failure;
  return State.value_or(0) & InterruptsOn ? std::string() : exception(/*AtHandler=*/false);
}

Expected<std::string> HaltedCore::fault(bool AtHandler) {
  if (Program.IsArm)
    return armFault(AtHandler);
  if (AtHandler)
    return exception(AtHandler);
  std::vector<uint64_t> Handlers;
  if (Error Failure = faultHandlers().moveInto(Handlers))
    return Failure;
  // mcause outlasts the handler, so it says nothing by itself.
  if (none_of(Handlers, [&](uint64_t Handler) { return Calls.leadsTo(Handler, Pc); }))
    return "";
  return lastException();
}

Expected<std::string> HaltedCore::exception(bool AtHandler) {
  constexpr uint64_t CodeMask = 0xfff, FirstCall = 8, LastCall = 11;
  std::optional<uint64_t> Cause, Place;
  if (Error Failure = named("mcause").moveInto(Cause))
    return Failure;
  if (Error Failure = named("mepc").moveInto(Place))
    return Failure;
  const uint64_t Code = Cause.value_or(0) & CodeMask;
  if (!Cause || *Cause >> (8 * Program.Data.Format.wordBytes() - 1) ||
      (Code >= FirstCall && Code <= LastCall) || (!AtHandler && !Code && !Place.value_or(0)))
    return "";
  return "exception " + std::to_string(Code) + (Place ? " at " + Program.describe(*Place) : "");
}

/// The link register and the words at the top of the stack, innermost first.
Expected<std::vector<uint64_t>> HaltedCore::possibleReturns() {
  constexpr uint64_t Deepest = 512, Step = 128;
  const uint64_t Stack = stackPointer(), Word = Program.Data.Format.wordBytes();
  uint64_t End = Stack + Deepest;
  if (!Program.Vectors.empty() && Stack <= Program.Vectors[0])
    End = std::min<uint64_t>(End, Program.Vectors[0]);
  std::vector<uint64_t> Words = {returnAddress()};
  // In steps, since the RAM may end before that.
  for (uint64_t At = Stack; At < End; At = alignTo(At + 1, Step)) {
    std::optional<std::string> Bytes;
    if (Error Failure = Client.read(At, std::min(End - At, Step - At % Step)).moveInto(Bytes))
      return Failure;
    if (!Bytes)
      break;
    for (StringRef Rest = *Bytes; Rest.size() >= Word; Rest = Rest.drop_front(Word))
      Words.push_back(Program.Data.pointerAt(Rest) & ~1ULL);
  }
  return Words;
}

Expected<bool> HaltedCore::isStartingUp() {
  auto NameAt = [&](uint64_t Address) {
    const ProgramSymbol *Function = Program.functionAt(Address);
    return Function ? Function->Name : "";
  };
  const StringRef Name = NameAt(Pc);
  const bool FillsRam =
      Name.contains("memset") || Name.contains("memclr") || Name.contains("memcpy");
  if (Program.isStartUp(FillsRam ? returnAddress() : Pc) || Calls.isOnWayToMain(Pc))
    return true;
  std::vector<uint64_t> Returns;
  for (const CallGraph::Call &Early : Calls.callsBeforeMain()) {
    const StringRef First = Program.firstFunction()->Name;
    // A word on the stack may be left from a call that is long over.
    if (Name == First || !Calls.leadsTo(Early.Callee, Pc))
      continue;
    if (Error Failure = Returns.empty() ? possibleReturns().moveInto(Returns) : Error::success())
      return Failure;
    const auto Found = find(Returns, Early.Return);
    if (Found != Returns.end() &&
        std::none_of(Returns.begin(), Found, [&](uint64_t At) { return NameAt(At - 1) == First; }))
      return true;
  }
  return false;
}

Expected<bool> HaltedCore::step() {
  const uint64_t From = Pc, Stack = stackPointer();
  if (Error Failure = Client.step(/*Alone=*/Program.Data.HasCores))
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
