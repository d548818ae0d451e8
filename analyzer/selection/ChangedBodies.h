// Compares two texts of a source token by token, before the preprocessor.
#ifndef CT_ANALYZER_SELECTION_CHANGEDBODIES_H
#define CT_ANALYZER_SELECTION_CHANGEDBODIES_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace ct {

struct BodyChanges {
  /// Of the bodies that differ: from the place of the function to that of its closing brace.
  std::vector<std::pair<Location, Location>> Extents;
  /// The first line of the built text at which a change may reach beyond one function, or 0.
  uint32_t OtherLine = 0;
  llvm::StringRef OtherReason;
};

/// `Functions` are those of `Built`. One whose body is not in plain sight, as where a macro holds
/// its braces, counts as text outside functions.
BodyChanges changedBodies(llvm::StringRef Built, llvm::StringRef Other,
                          llvm::ArrayRef<const Function *> Functions);

} // namespace ct

#endif
