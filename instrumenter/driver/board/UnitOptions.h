// What a link needs to know of the compile of a board's unit.
//
// The runtime and an RTOS's port need the program's include paths and definitions, which a link
// command seldom has.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_UNITOPTIONS_H
#define CT_INSTRUMENTER_DRIVER_BOARD_UNITOPTIONS_H

#include "instrumenter/driver/Setup.h"

namespace ct {

struct UnitOptions {
  Words Line; ///< The compiler, and the options that suit another source too.
  std::string Directory;
  bool IsCxx = false, TracksMemory = false;
  Words MapFolders;
  Words Wrappers;          ///< The paths of those that were generated from descriptions.
  RuntimeSettings Runtime; ///< A link in another folder may not find ct.yaml.
  bool KeepsTotals = false, NeedsTaskEvents = false; ///< By its settings, for any function.
  bool Waits = false;

  static UnitOptions of(const Setup &With, const CompilerCommand &Command, bool IsCxx);
  auto operator<=>(const UnitOptions &) const = default;
};

} // namespace ct

#endif
