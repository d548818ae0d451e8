// Builds that have the same sites, and differ in a macro or a declaration.
#ifndef CT_ANALYZER_COVERAGE_CARRY_OTHERTOKENS_H
#define CT_ANALYZER_COVERAGE_CARRY_OTHERTOKENS_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/input/Project.h"

namespace ct {

/// The files whose tokens outside functions differ. Nothing unless both records have those.
std::optional<std::set<std::string>> changedDeclarations(const UnitRecord &Old,
                                                         const UnitRecord &New);

/// A report without --carry-over counts the runs of such a build as the present one's. These say
/// what has changed since. `Captured` are stamps that `Sites` has admitted.
std::vector<Gap> gapsOfOtherTokens(const Project &Sites, const std::set<uint64_t> &Captured);

} // namespace ct

#endif
