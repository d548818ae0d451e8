// What the analysis of waits could not check, or cannot vouch for.
#ifndef CT_ANALYZER_GAPS_WAITGAPS_H
#define CT_ANALYZER_GAPS_WAITGAPS_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/waits/WaitResult.h"

namespace ct {

std::vector<Gap> gapsOf(const WaitResult &Waits, const Recording &Events);

} // namespace ct

#endif
