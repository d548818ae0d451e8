#include "analyzer/probe/Packets.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>
#include <numeric>

using namespace llvm;

namespace ct {

static std::string checksumOf(StringRef Payload) {
  const uint8_t Sum = std::accumulate(Payload.bytes_begin(), Payload.bytes_end(), 0U);
  return toHex(ArrayRef(Sum), /*LowerCase=*/true);
}

std::string framePacket(StringRef Payload) {
  return ("$" + Payload + "#" + checksumOf(Payload)).str();
}

std::string unescapeBinary(StringRef Payload) {
  std::string Bytes;
  for (size_t At = 0; At < Payload.size(); ++At)
    Bytes +=
        Payload[At] == '}' && At + 1 < Payload.size() ? char(Payload[++At] ^ 0x20) : Payload[At];
  return Bytes;
}

std::optional<std::string> bytesOfHex(StringRef Digits) {
  std::string Known = Digits.str(), Bytes;
  std::ranges::replace(Known, 'x', '0');
  if (Known.empty() || Known.size() % 2 || !tryGetFromHex(Known, Bytes))
    return std::nullopt;
  return Bytes;
}

/// "0* " is "0000": the character after the star is 29 more than the number of repeats.
static Packet expandRuns(StringRef Payload) {
  constexpr uint8_t NoRepeats = 29;
  Packet Result;
  for (size_t At = 0; At < Payload.size(); ++At) {
    if (Payload[At] != '*')
      Result.Payload += Payload[At];
    else if (At && ++At < Payload.size() && uint8_t(Payload[At]) >= NoRepeats)
      Result.Payload.append(uint8_t(Payload[At]) - NoRepeats, Result.Payload.back());
    else
      return {Packet::Damaged};
  }
  return Result;
}

std::optional<Packet> PacketSplitter::next() {
  constexpr size_t LongestPacket = 1 << 20;
  for (;;) {
    Unread.erase(0, Unread.find_first_of("+-$%"));
    if (Unread.empty())
      return std::nullopt;
    const char First = Unread[0];
    if (First == '+' || First == '-') {
      Unread.erase(0, 1);
      return Packet{First == '+' ? Packet::Ack : Packet::Nak};
    }
    const size_t End = Unread.find_first_of("#$", 1);
    if (End == std::string::npos ? Unread.size() > LongestPacket : Unread[End] == '$') {
      Unread.erase(0, End);
      continue;
    }
    if (End == std::string::npos || Unread.size() < End + 3)
      return std::nullopt;
    const std::string Payload = Unread.substr(1, End - 1), Sum = Unread.substr(End + 1, 2);
    Unread.erase(0, End + 3);
    if (First == '$')
      return StringRef(Sum).equals_insensitive(checksumOf(Payload)) ? expandRuns(Payload)
                                                                    : Packet{Packet::Damaged};
  }
}

} // namespace ct
