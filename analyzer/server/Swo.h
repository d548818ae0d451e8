// Takes one stimulus port's bytes out of the ITM packets that a Cortex-M sends on its SWO pin.
#ifndef CT_ANALYZER_SERVER_SWO_H
#define CT_ANALYZER_SERVER_SWO_H

#include "analyzer/server/ByteSource.h"
#include "llvm/ADT/SmallString.h"
#include <set>
#include <vector>

namespace ct {

/// May start anywhere in the stream. Packets are not marked, so the first few can be misread; the
/// checks of the frames catch that.
class ItmDecoder {
public:
  static constexpr unsigned PortsInPage = 32;

  explicit ItmDecoder(unsigned Port) : Port(Port) {}

  /// Gives the port's bytes from the packets that `Bytes` complete.
  std::string take(llvm::StringRef Bytes);

  /// What was lost, and unless the port's bytes held frames, what the cause may be.
  std::vector<std::string> warnings(bool SawFrames) const;

private:
  void finishPacket(std::string &Out);

  unsigned Port, Page = 0;
  llvm::SmallString<8> Packet;
  uint64_t Recent = ~uint64_t(0); ///< The last eight bytes, the newest lowest.
  uint64_t Taken = 0, Overflows = 0;
  bool SawFormatter = false;
  std::set<unsigned> PortsSeen;
};

/// What `Wire` carries for the stimulus port `Port`, which is below 32.
std::unique_ptr<ByteSource> readSwo(std::unique_ptr<ByteSource> Wire, unsigned Port);

} // namespace ct

#endif
