// Makes frames of the counters and events in a halted target's RAM, however that is read.
#ifndef CT_ANALYZER_POSTMORTEM_TARGETDATA_H
#define CT_ANALYZER_POSTMORTEM_TARGETDATA_H

#include "analyzer/postmortem/Firmware.h"
#include "runtime/src/ct_state.h"

namespace ct {

/// One for each piece of each unit.
std::vector<Variable> counterPlaces(const Firmware &Program);

/// `Counters` has the bytes of each of those places, or none at all. Leaves out units that hold
/// what no probe writes, and returns the warning for that, which it has also written.
std::string writeUnits(FrameWriter &Frames, const Firmware &Program,
                       llvm::ArrayRef<std::string> Counters, uint32_t Dump, uint32_t Resets);

struct RecorderState {
  uint32_t Core = 0;
  ct_ring Ring = {};
  uint32_t Blocks = 0;      ///< That have records, from the first of the run.
  uint32_t NewestBytes = 0; ///< Of the last of those.
  uint32_t LostAtEnd = 0;   ///< Events that no record counts yet.
};

/// One for each core. `Bytes` are those of ct_recorder. Gives none if they make no sense.
std::vector<RecorderState> recorderStates(const Firmware &Program, llvm::StringRef Bytes);

/// The bytes of ct_buffer, ct_event_counts, ct_names, ct_cost and the two ct_kept_...
struct RecordedBytes {
  std::string Buffer, EventCounts, Names, Cost, KeptObjects, KeptPriorities;
};

struct BlockRange {
  uint32_t From = 0, To = UINT32_MAX;
  uint32_t SentBytes = 0; ///< Of the block `From`, by a runtime for several cores.
};

/// Writes those of the blocks that a core's buffer still holds, and what events cost.
void writeBlocks(FrameWriter &Frames, const Firmware &Program, const RecorderState &State,
                 const RecordedBytes &Bytes, BlockRange Range);

/// What goes after the last block: the count of events lost since, and all that is kept apart.
void writeEndOfEvents(FrameWriter &Frames, const Firmware &Program,
                      llvm::ArrayRef<RecorderState> States, const RecordedBytes &Bytes);

} // namespace ct

#endif
