// --verify: gets the two objects of a unit, and judges their differences.
#ifndef CT_INSTRUMENTER_DRIVER_VERIFICATION_H
#define CT_INSTRUMENTER_DRIVER_VERIFICATION_H

#include "instrumenter/driver/UnitSteps.h"

namespace ct {

struct VerifiedSide {
  llvm::StringRef Text;                 ///< Preprocessed.
  std::optional<ObjectSymbols> Symbols; ///< If a pass has made its object anyway.
};

/// Unless the settings say, it is done wherever the original's symbols are at hand.
inline bool wantsVerifying(const UnitSteps &Steps, const std::optional<ObjectSymbols> &Original) {
  return Steps.setup().Settings.Verify.value_or(Original.has_value());
}

/// Fails with an error for each difference, or with LeftAlone if the instrumented text does not
/// compile. What the optimiser alone makes different goes to `Warnings`.
llvm::Error verifyUnit(const UnitSteps &Steps, VerifiedSide Original, VerifiedSide Instrumented,
                       std::vector<Diagnostic> &Warnings);

} // namespace ct

#endif
