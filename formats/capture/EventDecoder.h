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
  uint32_t Size : 30 = 0;
  uint32_t GoesOn : 1 = false;      ///< It is a further part of the block before.
  uint32_t FollowsHole : 1 = false; ///< The block before lacks its end.
  uint32_t Number = 0;

  EventBlock(const uint8_t *Records, uint32_t Size, uint32_t Number = 0, bool GoesOn = false,
             bool FollowsHole = false)
      : Records(Records), Size(Size), GoesOn(GoesOn), FollowsHole(FollowsHole), Number(Number) {}
};

/// How a stream ends whose blocks come in parts.
struct PartsSoFar {
  uint32_t Bytes = 0;     ///< Of the last block.
  bool IsOpen = false;    ///< More of it may follow.
  bool LacksEnd = false;  ///< Records were sent after those that are here.
  uint32_t LostAtEnd = 0; ///< Events that no record counts yet.
  size_t BlocksAtCut = 0; ///< For any after these, the capture may lack what other cores did.
};

struct EventStream {
  std::deque<EventBlock> Blocks;             ///< By rising number.
  std::map<uint32_t, uint32_t> EventsBefore; ///< By block, where the target says.
  std::vector<ct_halt_frame> Halts;          ///< In order.
  std::multimap<uint32_t, std::pair<ct_kept_frame, llvm::StringRef>> Kept; ///< By block.
  std::optional<uint64_t> Thread;
  llvm::StringRef ThreadName;
  std::optional<uint32_t> Core;
  std::optional<PartsSoFar> Parts;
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
