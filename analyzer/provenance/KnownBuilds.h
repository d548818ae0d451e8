// What the databases of a project know of a unit's builds.
#ifndef CT_ANALYZER_PROVENANCE_KNOWNBUILDS_H
#define CT_ANALYZER_PROVENANCE_KNOWNBUILDS_H

#include "analyzer/input/Project.h"
#include "formats/database/BuildFacts.h"

namespace ct {

/// All with the layout of `Unit`, present or replaced. Their paths start from the project's root.
llvm::Expected<std::vector<KeptBuild>> knownBuildsOf(const Project &Sites, const UnitRecord &Unit);

} // namespace ct

#endif
