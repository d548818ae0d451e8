// All that the options, ct.yaml and the maps settle before the first unit is instrumented.
#ifndef CT_INSTRUMENTER_DRIVER_SETUP_H
#define CT_INSTRUMENTER_DRIVER_SETUP_H

#include "formats/configuration/ProjectSettings.h"
#include "formats/database/DatabaseWriter.h"
#include "formats/database/PartPlan.h"
#include "instrumenter/driver/Compilers.h"
#include "instrumenter/driver/EarlierRuns.h"
#include "instrumenter/driver/Maps.h"

namespace ct {

class Options;

/// The macro that --waits defines as 1, and that the ports test.
constexpr llvm::StringLiteral WaitsMacro = "CT_WAITS";

struct Setup {
  ProjectSettings Settings;
  Words Given;             ///< The options.
  std::string ProjectFile; ///< Empty if there is none.
  PartPlan Planned;
  LoadedMaps Maps;
  EarlierRuns Covered;
  DatabaseWriter Database;
  Compilers *Asked = nullptr;
  /// Changes with anything here that may change what a unit becomes.
  uint64_t Fingerprint = 0;
};

/// `SourceFolder` is absolute, and holds the sources. Writes nothing in the project.
llvm::Expected<Setup> loadSetup(const Options &Given, llvm::StringRef SourceFolder,
                                Compilers &Asked);

/// Only the settings and the maps, for a command that must leave the database alone.
llvm::Expected<Setup> loadOnlySettings(const Options &Given, llvm::StringRef SourceFolder);

/// Adds the macros that the settings define. Returns the words that were added.
Words addSettingsMacros(CompilerCommand &Command, const ProjectSettings &Settings);

} // namespace ct

#endif
