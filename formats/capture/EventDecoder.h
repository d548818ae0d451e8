// Turns the records of a run back into tags.
#ifndef CT_FORMATS_CAPTURE_EVENTDECODER_H
#define CT_FORMATS_CAPTURE_EVENTDECODER_H

#include "formats/capture/CaptureSink.h"
#include "runtime/include/ct_wire.h"
#include "llvm/Support/MemoryBuffer.h"
#include <deque>
#include <map>
#include <optional>
#include <vector>

namespace ct {

struct EventBlock {
  const uint8_t *Records = nullptr;
  uint32_t Size = 0;
  uint32_t Number = 0;
};

struct EventStream {
  std::deque<EventBlock> Blocks;             ///< By rising number.
  std::map<uint32_t, uint32_t> EventsBefore; ///< By block, where the target says.
  std::vector<ct_halt_frame> Halts;          ///< In order.
  std::optional<uint64_t> Thread;
  llvm::StringRef ThreadName;
  std::optional<uint32_t> Core;
};

struct KeptName {
  uint64_t Task = 0;
  uint32_t FromBlock = 0;
  llvm::StringRef Name;
};

/// Where a run's events lie in the file; they are not copied.
struct RunEvents {
  std::map<uint32_t, EventStream> Streams;
  std::vector<KeptName> Names;
  std::optional<ct_cost_frame> Cost;
  bool MayLackBlocks = false; ///< At the end of a stream, where no later number would show it.
};

void decodeEvents(const RunEvents &Events, llvm::MemoryBuffer &File, CaptureSink &Sink);

} // namespace ct

#endif
