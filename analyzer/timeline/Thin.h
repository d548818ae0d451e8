// Fits any number of spans into a fixed room: exact near the landmarks, and joined elsewhere.
#ifndef CT_ANALYZER_TIMELINE_THIN_H
#define CT_ANALYZER_TIMELINE_THIN_H

#include "analyzer/timeline/SpanLog.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace ct {

/// The spans that stay exact wherever they are, by their place in the log, with flags to add.
using PinnedSpans = std::map<uint64_t, uint8_t>;

/// Fills the lanes that the log names. If it has more than `Room` spans, half the room goes to
/// those nearest the landmarks' ends, and half to the rest. Pinned spans come on top of that, and a
/// few for each lane and landmark.
llvm::Expected<Thinning> fillLanes(std::vector<TimelineLane> &Lanes, const SpanLog &Log,
                                   const PinnedSpans &Pinned, llvm::ArrayRef<Landmark> Landmarks,
                                   size_t Room);

} // namespace ct

#endif
