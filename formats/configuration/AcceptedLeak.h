// An entry of `accepted-leaks` in ct.yaml, which docs/leaks.md defines.
#ifndef CT_FORMATS_CONFIGURATION_ACCEPTEDLEAK_H
#define CT_FORMATS_CONFIGURATION_ACCEPTEDLEAK_H

#include "formats/configuration/ProjectSettings.h"
#include "formats/support/Diagnostic.h"

namespace ct {

/// A block must fit each list that is not empty.
struct AcceptedLeakRule {
  Selection Where;
  std::vector<std::pair<uint32_t, uint32_t>> Lines; ///< First and last.
  std::vector<std::string> Allocators, Tasks;
  std::optional<uint64_t> MostBytes, MostBlocks; ///< Of all that it takes in one run.
  std::string Reason;
  Place Written;
};

/// Checks the whole file, as parseProjectFile does.
llvm::Expected<std::vector<AcceptedLeakRule>> parseAcceptedLeaks(llvm::StringRef Text,
                                                                 llvm::StringRef Path);

} // namespace ct

#endif
