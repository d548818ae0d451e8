#include "instrumenter/driver/UnitFacts.h"
#include "formats/support/Files.h"
#include "formats/support/PortableText.h"
#include "formats/support/Sha256.h"
#include "formats/support/Text.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/source/RemovedBranches.h"
#include "instrumenter/source/SourceMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {
namespace {

/// Those that decide what is measured, whether ct.yaml or an option gave them, then the other
/// options.
Words settingsInForce(const Setup &With) {
  constexpr StringLiteral Levels[] = {"none", "function", "statement", "decision", "mcdc"};
  constexpr StringLiteral Probes[] = {"flag", "bit", "count", "atomic", "tag"};
  constexpr StringLiteral Calls[] = {"false", "true", "switchable", "totals"};
  const ProjectSettings &S = With.Settings;
  const FunctionSettings Usual;
  Words All, Said = {"--db", "--root", "--config"};
  const auto Add = [&](StringRef Name, StringRef Value) {
    Said.push_back("--" + Name.str());
    if (Value != "false")
      All.push_back(Said.back() + (Value == "true" ? "" : "=" + Value.str()));
  };
  Add("coverage", Levels[size_t(S.Defaults.Level.value_or(Usual.Level))]);
  Add("probe", Probes[size_t(S.Defaults.Probe.value_or(Usual.Probe))]);
  Add("calls", Calls[size_t(S.Defaults.Calls.value_or(Usual.Calls))]);
  for (const auto &[Name, IsOn] : {std::pair("lean", S.Defaults.Lean.value_or(Usual.Lean)),
                                   {"call-coverage", S.CallCoverage},
                                   {"unique-cause", S.UniqueCause},
                                   {"memory", S.Memory},
                                   {"waits", S.Waits},
                                   {"strict", S.Strict}})
    Add(Name, IsOn ? "true" : "false");
  for (const MapChoice &Map : S.Maps)
    Add("map", Map.Name);
  for (const std::string &Name : S.LeftOutMacros)
    Add("leave-out-macro", Name);
  copy_if(With.Given, std::back_inserter(All),
          [&](StringRef Word) { return !is_contained(Said, Word.split('=').first); });
  return All;
}

Invocation invocationOf(const UnitSteps &Steps) {
  const CompilerCommand &Command = Steps.command().Command;
  Invocation Given{Command.Compiler, {}, settingsInForce(Steps.setup())};
  for (const Argument &A : Command.Arguments)
    if (!is_contained({Role::Input, Role::Output, Role::Stage, Role::Dependency}, A.Use))
      append(Given.Options, A.Text);
  return Given;
}

Invocation madePortable(Invocation Given, const UnitSteps &Steps) {
  const KnownFolders Folders{Steps.setup().Database.root(),
                             buildFolder(realPath(Steps.command().Command.Directory),
                                         realPath(Steps.sourcePath()),
                                         Steps.setup().Database.root())};
  Given.Compiler = sys::path::filename(Given.Compiler).str();
  for (std::string &Word : concat<std::string>(Given.Options, Given.Settings))
    Word = withoutAbsolutePaths(Word, Folders);
  return Given;
}

std::vector<FileOfBuild> settingsFilesOf(const Setup &With) {
  Words Paths = {With.ProjectFile, With.Settings.PartPlan};
  append(Paths, With.Settings.SkipCovered);
  for (const MapChoice &Map : With.Settings.Maps)
    Paths.push_back(absolutePath(Map.Name, Map.Base));
  std::vector<FileOfBuild> Files;
  for (const std::string &Path : Paths)
    if (std::string Sum = sha256OfFile(Path); !Sum.empty())
      Files.push_back({portableName(Path, With.Database.root()), 0, std::move(Sum)});
  return Files;
}

/// Returns the file's bytes.
std::string hashInto(FileOfBuild &File, StringRef Path) {
  std::optional<std::string> Bytes;
  if (sys::fs::is_regular_file(Path) && (Bytes = expectedToOptional(readFile(Path)))) {
    File.Hash = xxh3_64bits(*Bytes);
    File.Sha256 = sha256Of(*Bytes);
  }
  return std::move(Bytes).value_or("");
}

void addFilesRead(const UnitSteps &Steps, StringRef Preprocessed, BuildFacts &Facts) {
  std::vector<FileOfBuild> &Files = Facts.Files;
  const ProjectFiles Project = Steps.projectFiles();
  SourceMap Map(Preprocessed, Project, {});
  for (const SourceMap::FileRead &Read : Map.filesRead()) {
    const std::string Path = relativePath(Read.Names.Real, Project.Root);
    const bool IsSource = Path == Files.front().Path;
    if (!IsSource && (!sys::fs::is_regular_file(Read.Names.Real) || isShippedFile(Read.Names.Real)))
      continue;
    Facts.KnowsHeaders = true; // Not so if the text has no line markers.
    FileOfBuild &File = IsSource ? Files.front() : Files.emplace_back(FileOfBuild{Path});
    // Text that came preprocessed may be of other versions of the files that it names.
    if (!Read.IsOwn || isPreprocessed(Steps.command().Source))
      continue;
    File.IsChosen = !Steps.setup().Settings.leavesOut(Read.Names);
    std::string Text = hashInto(File, Read.Names.Real);
    if (std::optional<std::string> Utf8 = convertToUtf8(Text, Project.Charset))
      Text = std::move(*Utf8);
    if (!Read.IsNamedByAnother)
      File.Removed =
          findRemovedBranches(Text, Map.macros(), [&] { return Map.printedLines(Read); });
  }
}

} // namespace

BuildFacts gatherFacts(const UnitSteps &Steps, StringRef Preprocessed) {
  const Setup &With = Steps.setup();
  BuildFacts Facts{CT_VERSION, With.Asked->version(Steps.command().Command, Steps.facts().IsCxx),
                   invocationOf(Steps)};
  Facts.Portable = madePortable(Facts.AsGiven, Steps);
  Facts.SettingsFiles = settingsFilesOf(With);
  Facts.Files = {{Steps.sourceName()}};
  addFilesRead(Steps, Preprocessed, Facts);
  if (FileOfBuild &Source = Facts.Files.front(); !Source.Hash && Source.Path != StreamedSource)
    hashInto(Source, Steps.sourcePath());
  return Facts;
}

Error storeBuild(DatabaseWriter &Database, UnitRecord &Record, StringRef Output,
                 const BuildFacts &Facts) {
  if (Error Failure = Database.store(Record, Output))
    return Failure;
  return keepBuildFacts(Database.folder(), Record.Stamp, relativePath(Output, Database.root()),
                        Facts);
}

} // namespace ct
