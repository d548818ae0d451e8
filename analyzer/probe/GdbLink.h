// Requests and replies between us and a GDB server, whatever they mean.
#ifndef CT_ANALYZER_PROBE_GDBLINK_H
#define CT_ANALYZER_PROBE_GDBLINK_H

#include "analyzer/probe/Packets.h"
#include "analyzer/server/ByteSource.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

/// Whether `Reply` says that the target has halted.
bool isStopReply(llvm::StringRef Reply);

class GdbLink {
public:
  using Clock = std::chrono::steady_clock;

  /// What the server prints goes to `Console`. It has `Patience` for each reply.
  GdbLink(Connection &Server, llvm::raw_ostream &Console, std::chrono::milliseconds Patience)
      : Server(Server), Console(Console), Patience(Patience) {}

  std::string name() const { return "the GDB server at " + Server.name(); }
  /// After this, nothing more can be asked.
  bool isLost() const { return !Loss.empty(); }

  /// Returns once the server has taken the packet.
  llvm::Error send(llvm::StringRef Payload);
  llvm::Error sendInterrupt();
  /// Stop replies that come unasked are passed over. Text goes to `Output`, if that is given.
  llvm::Expected<std::string> ask(llvm::StringRef Request, std::string *Output = nullptr);
  /// The next packet that is not text. It is an error if none comes.
  llvm::Expected<std::string> receive(std::string *Output = nullptr);
  /// The same, but with nothing once `Deadline` has passed.
  llvm::Expected<std::optional<std::string>> receiveBy(Clock::time_point Deadline,
                                                       std::string *Output = nullptr);

private:
  llvm::Expected<std::optional<Packet>> nextPacket(Clock::time_point Deadline);
  llvm::Error write(llvm::StringRef Bytes);
  llvm::Error lose(const llvm::Twine &Cause);
  llvm::Error silence();

  Connection &Server;
  llvm::raw_ostream &Console;
  std::chrono::milliseconds Patience;
  PacketSplitter Incoming;
  std::string Loss;
};

} // namespace ct

#endif
