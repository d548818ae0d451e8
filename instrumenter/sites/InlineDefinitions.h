// Keeps a C function that is only ever declared `inline` from needing an external definition.
//
// Many have none, and link because the optimiser inlines every call. With probes in it, it may not.
// As a static function it is inlined just as before, and is there if it is not.
#ifndef CT_INSTRUMENTER_SITES_INLINEDEFINITIONS_H
#define CT_INSTRUMENTER_SITES_INLINEDEFINITIONS_H

#include "instrumenter/sites/SiteContext.h"

namespace ct {

/// Makes `F` static if it is such a function, and the program cannot tell.
void keepInlineLinking(const clang::FunctionDecl &F, SiteContext &Unit);

} // namespace ct

#endif
