// The records of sources that are built without probes, so that no source vanishes.
#ifndef CT_INSTRUMENTER_DRIVER_UNPROBED_H
#define CT_INSTRUMENTER_DRIVER_UNPROBED_H

#include "instrumenter/driver/UnitSteps.h"

namespace ct {

/// For a source that the settings leave out. Nothing is recorded of the runtime's own.
std::optional<UnitRecord> recordOfExcluded(const UnitSteps &Steps);

/// For one that should have had probes. Adds a warning, or fails under --strict.
llvm::Expected<UnitRecord> recordOfLeftAlone(const UnitSteps &Steps, llvm::StringRef Reason,
                                             std::vector<Diagnostic> &Warnings);

/// The reason why this input cannot even be read, or nothing.
llvm::StringRef whyUnreadable(const Argument &Input, llvm::StringRef Directory);

/// Takes a LeftAlone out of `Failure`, and gives its reason. Any other error remains one.
llvm::Expected<std::string> reasonToLeaveAlone(llvm::Error Failure);

} // namespace ct

#endif
