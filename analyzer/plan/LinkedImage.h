// What a plan needs to know of a linked program.
#ifndef CT_ANALYZER_PLAN_LINKEDIMAGE_H
#define CT_ANALYZER_PLAN_LINKEDIMAGE_H

#include "analyzer/plan/Size.h"
#include "formats/database/UnitRecord.h"
#include "formats/image/Descriptors.h"

namespace ct {

struct LinkedImage {
  Size Sections; ///< Their sum, less the RAM of the heap and the stack.
  Size Padded;   ///< With the gaps that align them.
  std::vector<LinkedUnit> Units;
  bool HasRuntime = false;
  bool Overflows = false; ///< The linker wrote it only because it was forced to.

  /// The error names no file.
  static llvm::Expected<LinkedImage> read(llvm::StringRef Path);

  Excess over(const LinkedImage &Plain) const;

  /// Null if the linker has left the unit out.
  const LinkedUnit *find(const UnitRecord &Unit) const;
};

} // namespace ct

#endif
