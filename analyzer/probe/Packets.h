// The framing of GDB's remote protocol: "$", a payload, "#" and two digits of checksum.
#ifndef CT_ANALYZER_PROBE_PACKETS_H
#define CT_ANALYZER_PROBE_PACKETS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace ct {

/// `Payload` holds no character that needs an escape.
std::string framePacket(llvm::StringRef Payload);

/// Undoes the escapes of a reply that holds binary data.
std::string unescapeBinary(llvm::StringRef Payload);

/// The bytes of a reply in hex. Digits that a server marks as unknown, with "x", read as zero.
std::optional<std::string> bytesOfHex(llvm::StringRef Digits);

struct Packet {
  enum { Whole, Damaged, Ack, Nak } Kind = Whole;
  std::string Payload; ///< With its runs spelled out.
};

/// Passes over notifications, and any bytes between packets.
class PacketSplitter {
public:
  void add(llvm::StringRef Bytes) { Unread += Bytes; }
  /// Nothing until a whole one has come.
  std::optional<Packet> next();

private:
  std::string Unread;
};

} // namespace ct

#endif
