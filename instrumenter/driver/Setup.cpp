#include "instrumenter/driver/Setup.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "instrumenter/driver/Options.h"
#include "instrumenter/driver/Places.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static Expected<DatabaseWriter> openDatabase(const ProjectSettings &Settings, StringRef Here,
                                             StringRef SourceFolder, StringRef ProjectFile) {
  if (!Settings.Root.empty() && !sys::fs::is_directory(Settings.Root))
    return errorIn(Settings.Root, "the root is not a folder");
  Expected<DatabaseWriter> Database = DatabaseWriter::open(
      Settings.Database.empty() ? defaultDatabase(Here, ProjectFile) : Settings.Database,
      Settings.Root.empty() ? defaultRoot(Here, SourceFolder, ProjectFile) : Settings.Root);
  if (Database && !Settings.Root.empty() && Database->root() != Settings.Root)
    return errorIn(Database->folder(), "this database has the root " + Database->root() +
                                           "; delete it and build again, or give another --db");
  return Database;
}

/// Sets the settings and the maps. `Text` is that of the project file, if there is one.
static Error readSettings(const Options &Given, const std::string &ProjectFile, std::string &Text,
                          Setup &Result) {
  if (!ProjectFile.empty()) {
    if (Error Failure = readTextFile(ProjectFile).moveInto(Text))
      return Failure;
    if (Error Failure = parseProjectFile(Text, ProjectFile).moveInto(Result.Settings))
      return Failure;
  }
  if (Error Failure = Given.applyTo(Result.Settings, absolutePath(".")))
    return Failure;
  return loadMaps(Result.Settings).moveInto(Result.Maps);
}

static Expected<PartPlan> loadPartPlan(const ProjectSettings &Settings) {
  if (Settings.PartPlan.empty())
    return PartPlan();
  Expected<PartPlan> Plan = readPartPlan(Settings.PartPlan);
  if (Plan && Plan->Keys.size() != Settings.Parts)
    return errorIn(Settings.PartPlan, "this plan has " + Twine(Plan->Keys.size()) +
                                          " parts; give --part K/" + Twine(Plan->Keys.size()));
  return Plan;
}

static std::string chooseProjectFile(const Options &Given, StringRef Home, StringRef SourceFolder) {
  return Given.projectFile().empty() ? findProjectFile(Home, SourceFolder)
                                     : absolutePath(Given.projectFile());
}

Expected<Setup> loadOnlySettings(const Options &Given, StringRef SourceFolder) {
  Setup Result;
  std::string Text;
  if (Error Failure = readSettings(
          Given, chooseProjectFile(Given, homeOfBuild(absolutePath(".")), SourceFolder), Text,
          Result))
    return Failure;
  return Result;
}

Expected<Setup> loadSetup(const Options &Given, StringRef SourceFolder, Compilers &Asked) {
  Setup Result;
  std::string Here = absolutePath("."), Text;
  const std::string Home = homeOfBuild(Here);
  const std::string ProjectFile = chooseProjectFile(Given, Home, SourceFolder);
  if (Error Failure = readSettings(Given, ProjectFile, Text, Result))
    return Failure;
  if (Error Failure =
          openDatabase(Result.Settings, Home, SourceFolder, ProjectFile).moveInto(Result.Database))
    return Failure;
  if (Error Failure = Result.Covered.read(Result.Settings, Result.Database))
    return Failure;
  if (Error Failure = loadPartPlan(Result.Settings).moveInto(Result.Planned))
    return Failure;
  Result.Given = Given.words();
  Result.ProjectFile = ProjectFile;
  Result.Asked = &Asked;
  Asked.fallBackOn(joinPath(Result.Database.folder(), "cache"));

  Text += '\0' + joinWords(Result.Given) + '\0' + Result.Maps.Texts + Here + '\0' + ProjectFile +
          '\0' + Result.Database.root() + '\0' + fileIdentity(ownProgram());
  for (const std::string &Capture : Result.Settings.SkipCovered)
    Text += fileIdentity(Capture);
  if (!Result.Settings.PartPlan.empty())
    Text += fileIdentity(Result.Settings.PartPlan);
  Result.Fingerprint = xxh3_64bits(Text);
  return Result;
}

Words addSettingsMacros(CompilerCommand &Command, const ProjectSettings &Settings) {
  if (Command.isPlainAssembly())
    return {};
  Words Added;
  if (Settings.Waits)
    Added.push_back(Command.prependPreprocessorOption("-D", (WaitsMacro + "=1").str()));
  Added.insert(Added.begin(), Command.prependPreprocessorOption("-D", "CT_INSTRUMENTED_BUILD=1"));
  return Added;
}

} // namespace ct
