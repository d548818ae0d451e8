// The stage that sees Clang's tree: from a parsed unit to a plan of plain values.
#ifndef CT_INSTRUMENTER_SITES_FINDSITES_H
#define CT_INSTRUMENTER_SITES_FINDSITES_H

#include "instrumenter/parse/Parse.h"
#include "instrumenter/plan/UnitPlan.h"

namespace ct {

/// Parses the unit and finds its sites. The plan's counts are not yet resolved.
llvm::Expected<UnitPlan> findSites(const UnitRequest &Request, SourceMap &Map);

} // namespace ct

#endif
