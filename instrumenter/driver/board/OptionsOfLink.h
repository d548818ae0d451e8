// Finds the compiles that made a link's objects, among those of all builds in a database.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_OPTIONSOFLINK_H
#define CT_INSTRUMENTER_DRIVER_BOARD_OPTIONSOFLINK_H

#include "instrumenter/driver/board/KeptCommands.h"

namespace ct {

struct OptionsOfLink {
  /// Each set once: those of units with probes first, then those of C, then the most used.
  std::vector<UnitOptions> Units;
  /// No object was known, so these are of all objects that are still as they were compiled.
  bool IsGuess = false;
};

/// An object is known by its bytes. One that was changed since, as by `ld -r`, is known by the
/// stamps of its units.
OptionsOfLink optionsOfLink(llvm::ArrayRef<NotedCompile> All, const Words &Files);

} // namespace ct

#endif
