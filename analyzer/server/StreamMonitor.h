// Counts what a stream has brought and lost so far, without keeping it.
#ifndef CT_ANALYZER_SERVER_STREAMMONITOR_H
#define CT_ANALYZER_SERVER_STREAMMONITOR_H

#include "formats/capture/Frame.h"
#include <string>

namespace ct {

struct StreamCounts {
  uint64_t Bytes = 0;
  uint64_t Frames = 0;
  uint64_t LostEvents = 0; ///< That the target says it dropped.
  uint64_t LostFrames = 0; ///< Damaged or missing; at least this many.
  bool EndsWhole = false;  ///< The last thing to come was the end of a dump.
};

class StreamMonitor {
public:
  void take(llvm::StringRef Bytes);

  /// A frame that has only partly come counts neither as whole nor as lost.
  const StreamCounts &counts();

private:
  void count(const Frame &Next, size_t Damaged);

  StreamCounts Counts;
  std::string Unread; ///< All since the last whole frame.
  std::optional<uint8_t> NextSequence;
};

} // namespace ct

#endif
