// Plans a function's entry and exit events, for --calls.
#ifndef CT_INSTRUMENTER_SITES_CALLEVENTS_H
#define CT_INSTRUMENTER_SITES_CALLEVENTS_H

#include "instrumenter/sites/SiteContext.h"

namespace ct {

/// Gives the function its tag or its row of totals, and tells `Frame` to send the events, or lists
/// why it cannot.
void planCallEvents(const clang::FunctionDecl &F, change::Body &Frame, Scope &In);

/// Nothing may be put around such a statement's call, or after it.
bool isForcedTailCall(const clang::Stmt &S);

} // namespace ct

#endif
