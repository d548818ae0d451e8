// The options of a board's units, kept from their compiles for the link.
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

/// Notes in the database that the absolute path `Object` was built so.
llvm::Error keepOptions(const Setup &With, const UnitOptions &Options, llvm::StringRef Object,
                        uint64_t Stamp);

/// The options of the units in a link's `Files` or in its `Output`, each set once: those of C
/// first, and then the most used. Failing files that are known, it goes by the units' stamps, and
/// failing those it gives all.
std::vector<UnitOptions> optionsOfLink(const Setup &With, const Words &Files,
                                       llvm::StringRef Output);

} // namespace ct

#endif
