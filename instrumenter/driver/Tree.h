// ct-instrument: writes an instrumented copy of each source of a tree.
#ifndef CT_INSTRUMENTER_DRIVER_TREE_H
#define CT_INSTRUMENTER_DRIVER_TREE_H

#include "instrumenter/driver/TreeJobs.h"

namespace ct {

/// Goes on past a unit that fails, and leaves no output or record of it. `Threads` of 0 means one
/// for each core.
llvm::Error instrumentTree(const TreeRequest &Request, const Options &Given, unsigned Threads);

} // namespace ct

#endif
