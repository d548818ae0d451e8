// What gaps do to a gate.
#ifndef CT_ANALYZER_GAPS_GAPGATES_H
#define CT_ANALYZER_GAPS_GAPGATES_H

#include "analyzer/gaps/Gap.h"

namespace ct {

struct GateResult {
  bool Passed = false;
  /// Why it failed, and what its figure leaves out. Empty for a plain pass.
  std::string Message;
  std::vector<Gap> Causes; ///< The gaps that could have changed it, and that nobody asked for.
};

/// Completes the result of a gate on `Of`, which is called `Subject`. It fails if a whole source
/// is missing from that figure.
GateResult withGaps(GateResult Bare, llvm::StringRef Subject, Figures Of, llvm::ArrayRef<Gap> Gaps);

/// --fail-on-gap
GateResult checkNoGap(llvm::ArrayRef<Gap> Gaps);

} // namespace ct

#endif
