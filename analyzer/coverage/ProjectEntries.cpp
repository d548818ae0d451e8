#include "analyzer/coverage/ProjectEntries.h"
#include "formats/configuration/ExemptionPlaces.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {

std::string ProjectEntries::fileOf(const UnitRecord &Unit) const {
  if (!Named.empty())
    return Named;
  return Unit.ProjectFile.empty() ? ProjectFileName.str() : Unit.ProjectFile;
}

Expected<ProjectEntries> readProjectEntries(const Project &Sites, StringRef Named) {
  ProjectEntries Entries{.WereSought = true};
  if (!Named.empty())
    Entries.Named = nameOfProjectFile(absolutePath(Named), Sites.root());
  std::set<std::string> Names;
  for (const UnitRecord *Unit : Sites.units())
    Names.insert(Entries.fileOf(*Unit));
  for (const std::string &Name : Names) {
    const std::string Path = absolutePath(Name, realPath(Sites.root()));
    if (Named.empty() && !sys::fs::exists(Path))
      continue;
    Expected<std::string> Text = readTextFile(Path);
    Expected<ProjectSettings> Settings = Text ? parseProjectFile(*Text, Path) : Text.takeError();
    if (!Settings)
      return Settings.takeError();
    Entries.ByFile[Name] = std::move(Settings->Exemptions);
  }
  return Entries;
}

} // namespace ct
