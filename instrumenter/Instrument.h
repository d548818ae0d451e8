// The instrumenter proper: one unit's preprocessed text in, its sites and new text out.
//
//   text -> parse -> find sites and plan probes -> UnitRecord + edits -> render
//
// The driver runs the user's compiler before and after, and gives out tag ranges in between.
#ifndef CT_INSTRUMENTER_INSTRUMENT_H
#define CT_INSTRUMENTER_INSTRUMENT_H

#include "formats/database/UnitRecord.h"
#include "formats/support/Diagnostic.h"
#include "instrumenter/plan/LeftAlone.h"
#include "instrumenter/plan/UnitRequest.h"

namespace ct {

struct InstrumentedUnit {
  UnitRecord Record;                  ///< Stamped. FirstTag and ErrorNames are left to the caller.
  std::vector<std::string> ReachedAs; ///< The other name of each of its files.
  std::vector<Diagnostic> Warnings;   ///< A function left as it was draws one.
  /// The functions of Record that should have been instrumented and are not.
  std::vector<uint32_t> Failures;
  std::vector<std::string> WrappersUsed; ///< WrapEntry::Function of each entry that matched.
  /// The new text, once the database has settled these. It is preprocessed, with line markers.
  std::function<llvm::Expected<std::string>(uint32_t FirstTag, uint64_t Stamp)> Render;
};

/// Fails with LeftAlone if the text cannot be read, and otherwise if the settings do not fit it.
/// Safe to call from several threads; it brings its own stack.
llvm::Expected<InstrumentedUnit> instrumentUnit(UnitRequest Request);

} // namespace ct

#endif
