// Gathers the maps that the settings name.
#ifndef CT_INSTRUMENTER_DRIVER_MAPS_H
#define CT_INSTRUMENTER_DRIVER_MAPS_H

#include "formats/configuration/ProjectSettings.h"
#include "formats/configuration/WrapMap.h"
#include "llvm/ADT/StringSet.h"

namespace ct {

struct GeneratedFile {
  std::string Name, Text;
};

struct LoadedMaps {
  WrapMap Entries;       ///< Those with wrappers.
  WrapMap BlockingCalls; ///< Empty without --waits.
  std::vector<ErrorName> ErrorNames;
  /// From the descriptions in YAML: C files, and the maps that go with them.
  std::vector<GeneratedFile> Wrappers, GeneratedMaps;
  std::vector<std::string> Folders; ///< Of the other maps, but for the built-in one.
  std::string Texts;                ///< All that was read, to tell whether any of it has changed.
};

llvm::Expected<LoadedMaps> loadMaps(const ProjectSettings &Settings);

/// Writes the map, wrappers and error map of a description, as a folder of wrapmaps/ holds them.
llvm::Error generatePort(llvm::StringRef Description, llvm::StringRef Folder);

/// Prints a note for each of the user's entries that is not among `Used`.
void noteUnusedEntries(const LoadedMaps &Maps, const llvm::StringSet<> &Used);

} // namespace ct

#endif
