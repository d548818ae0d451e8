// What the rows of --calls=totals leave out.
#ifndef CT_ANALYZER_GAPS_TOTALSGAPS_H
#define CT_ANALYZER_GAPS_TOTALSGAPS_H

#include "analyzer/profile/ProfileResult.h"

namespace ct {

std::vector<Gap> gapsOfTotals(const ProfileResult &Profile, const Recording &Events);

} // namespace ct

#endif
