// Notes a board's compiles and links in the database, and reads the compiles back for a link.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_KEPTCOMMANDS_H
#define CT_INSTRUMENTER_DRIVER_BOARD_KEPTCOMMANDS_H

#include "instrumenter/driver/UnitSteps.h"
#include "instrumenter/driver/board/LinkLine.h"
#include "instrumenter/driver/board/UnitOptions.h"

namespace ct {

struct NotedCompile {
  UnitOptions Options;
  std::string Object;      ///< Absolute.
  uint64_t Stamp = 0;      ///< Zero for a source without probes.
  uint64_t ObjectHash = 0; ///< Zero if an early release made the note.
};

/// After `Object` has been made. `Output` is what the user's command makes of the source.
llvm::Error noteCompile(const UnitSteps &Steps, llvm::StringRef Object, llvm::StringRef Output,
                        uint64_t Stamp);

/// Those of every build that the database has seen. It warns of any that it cannot read.
std::vector<NotedCompile> notedCompiles(const Setup &With);

/// A link needs no database that can be written, so this never fails.
void noteLink(const Setup &With, const LinkLine &Link);

} // namespace ct

#endif
