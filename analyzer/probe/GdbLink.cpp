#include "analyzer/probe/GdbLink.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

bool isStopReply(StringRef Reply) {
  return Reply.size() >= 3 && (Reply[0] == 'S' || Reply[0] == 'T') && isHexDigit(Reply[1]) &&
         isHexDigit(Reply[2]);
}

Error GdbLink::lose(const Twine &Cause) {
  if (Loss.empty())
    Loss = Cause.str();
  return createStringError(Loss);
}

Error GdbLink::silence() {
  return lose(name() + " does not answer; check that this is its port for GDB, and that no "
                       "debugger is connected to it");
}

Error GdbLink::write(StringRef Bytes) {
  if (isLost() || !Server.write(Bytes))
    return lose(name() + " closed the connection");
  return Error::success();
}

Error GdbLink::sendInterrupt() { return write("\x03"); }

Expected<std::optional<Packet>> GdbLink::nextPacket(Clock::time_point Deadline) {
  std::array<char, 8192> Buffer;
  for (bool IsLate = false; !IsLate;) {
    const auto Left = std::chrono::ceil<std::chrono::milliseconds>(Deadline - Clock::now());
    IsLate = Left.count() <= 0;
    if (std::optional<Packet> Next = Incoming.next()) {
      // A server may close as soon as it has spoken, which the next read will show.
      if (Next->Kind == Packet::Whole || Next->Kind == Packet::Damaged)
        Server.write(Next->Kind == Packet::Whole ? "+" : "-");
      return Next;
    }
    if (IsLate)
      break;
    Expected<std::optional<size_t>> Length = Server.read(Buffer, Left);
    if (!Length)
      return lose(toString(Length.takeError()));
    if (!*Length)
      return lose(name() + " closed the connection");
    Incoming.add(StringRef(Buffer.data(), **Length));
  }
  return std::nullopt;
}

Error GdbLink::send(StringRef Payload) {
  constexpr unsigned MostTries = 5;
  const Clock::time_point Deadline = Clock::now() + Patience;
  for (unsigned Try = 0; Try < MostTries; ++Try) {
    if (Error Failure = write(framePacket(Payload)))
      return Failure;
    // What comes before the acknowledgement is no reply to this packet.
    std::optional<Packet> Next;
    do {
      if (Error Failure = nextPacket(Deadline).moveInto(Next))
        return Failure;
      if (!Next || Clock::now() > Deadline + Patience)
        return silence();
      if (Next->Kind == Packet::Ack)
        return Error::success();
    } while (Next->Kind != Packet::Nak);
  }
  return lose(name() + " takes every packet for damaged");
}

Expected<std::optional<std::string>> GdbLink::receiveBy(Clock::time_point Deadline,
                                                        std::string *Output) {
  do {
    std::optional<Packet> Next;
    if (Error Failure = nextPacket(Deadline).moveInto(Next))
      return Failure;
    if (!Next || Next->Kind != Packet::Whole)
      continue;
    StringRef Payload = Next->Payload;
    if (Payload == "OK" || !Payload.consume_front("O"))
      return std::move(Next->Payload);
    const std::string Text = bytesOfHex(Payload).value_or("");
    if (Output)
      *Output += Text;
    else
      Console << Text;
  } while (Clock::now() < Deadline);
  return std::nullopt;
}

Expected<std::string> GdbLink::receive(std::string *Output) {
  std::optional<std::string> Reply;
  if (Error Failure = receiveBy(Clock::now() + Patience, Output).moveInto(Reply))
    return Failure;
  if (!Reply)
    return silence();
  return std::move(*Reply);
}

Expected<std::string> GdbLink::ask(StringRef Request, std::string *Output) {
  if (Error Failure = send(Request))
    return Failure;
  for (const Clock::time_point Deadline = Clock::now() + Patience; Clock::now() < Deadline;)
    if (Expected<std::string> Reply = receive(Output); !Reply || !isStopReply(*Reply))
      return Reply;
  return silence();
}

} // namespace ct
