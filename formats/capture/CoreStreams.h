// Joins the parts in which a core's blocks are sent, and notices which are missing.
#ifndef CT_FORMATS_CAPTURE_CORESTREAMS_H
#define CT_FORMATS_CAPTURE_CORESTREAMS_H

#include "formats/capture/EventDecoder.h"
#include "formats/capture/Frame.h"

namespace ct {

/// The stream and block of a frame that holds records, of one core or of several.
std::optional<ct_events_frame> blockOf(const Frame &Part);

/// Takes CT_FRAME_EVENTS, CT_FRAME_CORE_EVENTS and CT_FRAME_CUT, and returns false for any other.
bool addEvents(RunEvents &Events, const Frame &Part);

} // namespace ct

#endif
