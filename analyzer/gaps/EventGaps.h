// The gaps that reading and analysing the events bring to light.
#ifndef CT_ANALYZER_GAPS_EVENTGAPS_H
#define CT_ANALYZER_GAPS_EVENTGAPS_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/input/FileChoice.h"
#include "analyzer/memory/MemoryResult.h"
#include "analyzer/profile/ProfileResult.h"
#include "analyzer/tasks/TaskResult.h"
#include "analyzer/timeline/Timeline.h"

namespace ct {

/// All but damage to a capture, which Inputs has.
std::vector<Gap> gapsOf(const Recording &Events);

std::vector<Gap> gapsOf(const MemoryResult &Memory, const Recording &Events);
std::vector<Gap> gapsOf(const ProfileResult &Profile, const Recording &Events);
std::vector<Gap> gapsOf(const Timeline &Slices, const Recording &Events);
inline std::vector<Gap> gapsOf(const TaskResult &, const Recording &) { return {}; }

/// Takes out the leaks and errors in files that are not chosen, and gives a gap for each.
std::vector<Gap> excludeFindings(MemoryResult &Memory, const Recording &Events,
                                 const FileChoice &Files);

} // namespace ct

#endif
