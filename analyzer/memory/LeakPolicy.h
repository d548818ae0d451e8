// Which of the blocks that are left at the end are no leaks, or are known ones.
#ifndef CT_ANALYZER_MEMORY_LEAKPOLICY_H
#define CT_ANALYZER_MEMORY_LEAKPOLICY_H

#include "analyzer/input/FileChoice.h"
#include "analyzer/memory/Baseline.h"
#include "formats/configuration/AcceptedLeak.h"

namespace ct {

struct LeakPolicy {
  std::optional<BaselineChoice> Baseline;
  std::vector<AcceptedLeakRule> Accepted;
  std::string Root; ///< That the sites' paths start from.

  /// The last of `Accepted` that fits.
  std::optional<size_t> ruleFor(const Site &Where, const Context &Task) const;
};

/// Fails if the baseline never came. Else drops the growth in files that are not chosen, and gives
/// what there is to say of the baseline and of the entries that accepted nothing.
llvm::Expected<std::vector<Gap>> settleLeaks(MemoryResult &Memory, const Recording &Events,
                                             const FileChoice &Files);

} // namespace ct

#endif
