#include "analyzer/probe/GdbClient.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace ct {

static std::string threadIn(StringRef StopReply) {
  return StopReply.split("thread:").second.split(';').first.str();
}

Error GdbClient::attach() {
  std::string Features, StepBits;
  if (Error Failure = Link.ask("qSupported:swbreak+;hwbreak+").moveInto(Features))
    return Failure;
  // Two digits a byte, and room for the request. Renode's "1024" is meant as decimal.
  if (uint64_t Size = 0;
      !StringRef(Features).split("PacketSize=").second.split(';').first.getAsInteger(16, Size))
    BytesInPacket = std::clamp<uint64_t>(alignDown(Size / 2, 32), 48, 1056) - 32;
  if (Error Failure = Link.ask("qqemu.sstepbits").moveInto(StepBits))
    return Failure;
  IsQemu = StringRef(StepBits).starts_with("ENABLE");
  const bool IsPyocd = StringRef(Features).starts_with("qXfer:features:read+;QStartNoAckMode+");
  RunsOnDetach = IsQemu || IsPyocd;
  if (Error Failure = Link.send("?"))
    return Failure;
  std::optional<std::string> Stop;
  if (Error Failure = Link.receive().moveInto(Stop))
    return Failure;
  Thread = threadIn(Stop.value_or(""));
  return makeSureOfHalt();
}

/// A server can be told not to halt for a new client. An interrupt is not sent without need,
/// since probe-rs would keep it for the next time that the target runs.
Error GdbClient::makeSureOfHalt() {
  std::string First, Second;
  if (Error Failure = Link.ask("g").moveInto(First))
    return Failure;
  if (Error Failure = Link.ask("g").moveInto(Second))
    return Failure;
  if (First == Second && bytesOfHex(First))
    return Error::success();
  if (Error Failure = Link.sendInterrupt())
    return Failure;
  return Link.receiveBy(GdbLink::Clock::now() + 1s).takeError();
}

/// OpenOCD and probe-rs leave the target halted at "D", so "c" comes first. But QEMU halts it
/// again at the next byte, and pyOCD would never read that.
Error GdbClient::leave() {
  if (!RunsOnDetach)
    if (Error Failure = Link.send("c"))
      return Failure;
  if (Error Failure = Link.send("D"); Failure && RunsOnDetach)
    return Failure;
  else
    consumeError(std::move(Failure));
  if (!Link.isLost())
    consumeError(Link.receiveBy(GdbLink::Clock::now() + 500ms).takeError());
  return Error::success();
}

Expected<std::optional<std::string>> GdbClient::read(uint64_t Address, uint64_t Size) {
  std::string Bytes, Reply;
  while (Bytes.size() < Size) {
    const uint64_t Wanted = std::min(Size - Bytes.size(), BytesInPacket);
    if (Error Failure = Link.ask(formatv("m{0:x-},{1:x-}", Address + Bytes.size(), Wanted).str())
                            .moveInto(Reply))
      return Failure;
    const std::optional<std::string> Part = bytesOfHex(Reply);
    if (!Part || Part->size() > Wanted || StringRef(Reply).contains('x'))
      return std::nullopt;
    Bytes += *Part;
  }
  return Bytes;
}

Expected<bool> GdbClient::write(uint64_t Address, StringRef Bytes) {
  if (RefusesWrites)
    return false;
  for (uint64_t At = 0; At < Bytes.size(); At += BytesInPacket) {
    const StringRef Part = Bytes.substr(At, BytesInPacket);
    Expected<std::string> Reply =
        Link.ask(formatv("M{0:x-},{1:x-}:{2}", Address + At, Part.size(), toHex(Part, true)).str());
    if (!Reply)
      return Reply.takeError();
    if (*Reply != "OK")
      return false;
  }
  return true;
}

Expected<std::string> GdbClient::registers() {
  Expected<std::string> Reply = Link.ask("g");
  if (!Reply)
    return Reply;
  if (std::optional<std::string> Bytes = bytesOfHex(*Reply))
    return std::move(*Bytes);
  return createStringError(name() + " cannot read the target's registers; check that the target "
                                    "has power, and is not asleep or held in reset");
}

Expected<std::optional<std::string>> GdbClient::oneRegister(unsigned Number) {
  Expected<std::string> Reply = Link.ask(formatv("p{0:x-}", Number).str());
  if (!Reply)
    return Reply.takeError();
  return StringRef(*Reply).contains('x') ? std::nullopt : bytesOfHex(*Reply);
}

Expected<std::string> GdbClient::description(StringRef File) {
  constexpr size_t LongestFile = 4 << 20;
  std::string Text, Reply;
  do {
    if (Error Failure = Link.ask(formatv("qXfer:features:read:{0}:{1:x-},{2:x-}", File, Text.size(),
                                         BytesInPacket)
                                     .str())
                            .moveInto(Reply))
      return Failure;
    if (Reply.size() < 2 || (Reply[0] != 'm' && Reply[0] != 'l'))
      break;
    Text += unescapeBinary(StringRef(Reply).drop_front());
  } while (Reply[0] == 'm' && Text.size() < LongestFile);
  return Text;
}

Expected<std::string> GdbClient::monitor(StringRef Command) {
  std::string Output;
  Expected<std::string> Reply = Link.ask("qRcmd," + toHex(Command, true), &Output);
  if (!Reply)
    return Reply;
  return Output + bytesOfHex(*Reply).value_or("");
}

Expected<bool> GdbClient::setBreakpoint(const BreakpointPlace &Place, bool InHardware, bool On) {
  Expected<std::string> Reply = Link.ask(
      formatv("{0}{1},{2:x-},{3}", On ? 'Z' : 'z', int(InHardware), Place.Address, Place.Kind)
          .str());
  if (!Reply)
    return Reply.takeError();
  return *Reply == "OK";
}

/// The program may write to its console. It gets none of the host's files.
Error GdbClient::answerFileRequest(StringRef Request, bool Interrupt) {
  SmallVector<StringRef> Fields;
  Request.split(Fields, ',');
  auto Number = [&](size_t Index) {
    uint64_t Value = 0;
    return Index < Fields.size() && !Fields[Index].getAsInteger(16, Value) ? Value : UINT64_MAX;
  };
  constexpr StringLiteral Refusal = "F-1,1";
  std::string Answer = Refusal.str();
  if (Fields[0] == "Fisatty" && Number(1) <= 2) {
    Answer = "F1,0";
  } else if (Fields[0] == "Fwrite" && (Number(1) == 1 || Number(1) == 2)) {
    std::optional<std::string> Text;
    if (Error Failure = read(Number(2), std::min<uint64_t>(Number(3), 1 << 16)).moveInto(Text))
      return Failure;
    if (Text) {
      Console << *Text;
      Answer = formatv("F{0:x-},0", Text->size());
    }
  }
  if (Answer == Refusal && TellRefusal && RefusedCalls.insert(Fields[0]).second)
    TellRefusal(Fields[0].drop_front());
  return Link.send(Interrupt ? Answer + ",C" : Answer);
}

Expected<bool> GdbClient::awaitStop(function_ref<bool()> IsOver) {
  for (bool Interrupted = false;;) {
    std::optional<std::string> Reply;
    if (Error Failure = Interrupted ? Link.receive().moveInto(Reply)
                                    : Link.receiveBy(GdbLink::Clock::now() + 10ms).moveInto(Reply))
      return Failure;
    const char Kind = Reply && !Reply->empty() ? Reply->front() : 0;
    if (Reply && isStopReply(*Reply)) {
      Thread = threadIn(*Reply);
      return Interrupted;
    }
    HasEnded = Kind == 'W' || Kind == 'X';
    if (HasEnded)
      return createStringError("the program ended, and its memory is gone; give --until a "
                               "function that it calls before it ends");
    if (Kind == 'E')
      return createStringError(name() + " cannot run the target; see its own messages");
    if (Kind == 'F') {
      Interrupted |= IsOver();
      if (Error Failure = answerFileRequest(*Reply, Interrupted))
        return Failure;
    } else if (!Interrupted && IsOver()) {
      Interrupted = true;
      if (Error Failure = Link.sendInterrupt())
        return Failure;
    }
  }
}

Expected<bool> GdbClient::run(function_ref<bool()> IsOver) {
  if (Error Failure = Link.send("c"))
    return Failure;
  return awaitStop(IsOver);
}

Error GdbClient::step(bool Alone) {
  if (Alone && !StepsOneThread) {
    std::string Actions;
    if (Error Failure = Link.ask("vCont?").moveInto(Actions))
      return Failure;
    StepsOneThread = StringRef(Actions).contains(";s");
  }
  Alone = Alone && *StepsOneThread && !Thread.empty();
  if (Error Failure = Link.send(Alone ? "vCont;s:" + Thread : "s"))
    return Failure;
  // An instruction that waits for an interrupt may never end.
  const auto Deadline = GdbLink::Clock::now() + 2s;
  return awaitStop([&] { return GdbLink::Clock::now() > Deadline; }).takeError();
}

} // namespace ct
