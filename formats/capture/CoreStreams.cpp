#include "formats/capture/CoreStreams.h"

using namespace llvm;

namespace ct {

std::optional<ct_events_frame> blockOf(const Frame &Part) {
  return Part.as<ct_events_frame>(Part.Kind == CT_FRAME_CORE_EVENTS ? Part.Kind : CT_FRAME_EVENTS);
}

static EventStream &streamOfCore(RunEvents &Events, uint32_t Core) {
  EventStream &Stream = Events.Streams[Core];
  Stream.Core = Core;
  if (!Stream.Parts)
    Stream.Parts.emplace();
  return Stream;
}

static bool endsInBlock(const EventStream &Stream, uint32_t Block) {
  return !Stream.Blocks.empty() && Stream.Blocks.back().Number == Block;
}

static void addPart(EventStream &Stream, const ct_core_events_frame &Part, StringRef Records) {
  PartsSoFar &Parts = *Stream.Parts;
  const bool GoesOn = endsInBlock(Stream, Part.block);
  const uint32_t Known = GoesOn ? Parts.Bytes : 0;
  // Records say only what has changed, so they cannot be read without those before.
  if (Part.offset > Known) {
    Parts.IsOpen = Parts.LacksEnd = true;
    return;
  }
  // A fault handler's dump repeats the part that a drain was just sending.
  Records = Records.substr(Known - Part.offset);
  if (!GoesOn || !Records.empty())
    Stream.Blocks.push_back({Records.bytes_begin(), uint32_t(Records.size()), Part.block, GoesOn,
                             !GoesOn && Parts.IsOpen});
  Parts.Bytes = Known + Records.size();
  Parts.IsOpen = !Part.is_last;
  Parts.LacksEnd = false;
  if (!GoesOn)
    Parts.LostAtEnd = 0;
}

static void addCut(EventStream &Stream, const ct_core_cut &Cut) {
  PartsSoFar &Parts = *Stream.Parts;
  Parts.LacksEnd = Cut.bytes && !(endsInBlock(Stream, Cut.block) && Parts.Bytes >= Cut.bytes);
  Parts.IsOpen |= Parts.LacksEnd;
  Parts.LostAtEnd = Cut.lost;
  Parts.BlocksAtCut = Stream.Blocks.size();
}

bool addEvents(RunEvents &Events, const Frame &Part) {
  StringRef Rest = Part.Payload;
  switch (Part.Kind) {
  case CT_FRAME_EVENTS:
    // A fault handler's dump repeats the block that a drain was just sending.
    if (auto Block = Part.Format.take<ct_events_frame>(Rest))
      if (EventStream &Stream = Events.Streams[Block->stream]; !endsInBlock(Stream, Block->block))
        Stream.Blocks.push_back({Rest.bytes_begin(), uint32_t(Rest.size()), Block->block});
    return true;
  case CT_FRAME_CORE_EVENTS:
    if (auto Fields = Part.Format.take<ct_core_events_frame>(Rest))
      addPart(streamOfCore(Events, Fields->core), *Fields, Rest);
    return true;
  case CT_FRAME_CUT:
    for (uint32_t Core = 0; Core < CT_MOST_CORES; ++Core)
      if (auto Cut = Part.Format.take<ct_core_cut>(Rest))
        addCut(streamOfCore(Events, Core), *Cut);
    return true;
  default:
    return false;
  }
}

} // namespace ct
