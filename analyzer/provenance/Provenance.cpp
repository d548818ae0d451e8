#include "analyzer/provenance/Provenance.h"
#include "analyzer/input/Inputs.h"
#include "analyzer/provenance/KnownBuilds.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/support/Files.h"
#include "formats/support/PortableText.h"
#include "formats/support/Sha256.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

class ProvenanceMaker {
public:
  explicit ProvenanceMaker(Inputs &In)
      : In(In), Asked(In.options().Report),
        Root(realPath(In.project().hasDatabase() ? In.project().root() : ".")) {}

  Provenance make() {
    addReport();
    std::map<uint64_t, const UnitRecord *> Units;
    for (const SiteDatabase &Database : In.project().databases())
      for (const UnitRecord &Unit : Database.Units)
        Units.emplace(*Current.insert(Unit.Stamp).first, &Unit);
    for (uint64_t Stamp : In.captures().stamps())
      if (const UnitRecord *Unit = In.findUnit(Stamp))
        Units.emplace(Stamp, Unit);
    for (const auto &[Stamp, Unit] : Units)
      addBuilds(Stamp, *Unit);
    putSourcesInOrder();
    sort(Result.Units);
    addLinks();
    return std::move(Result);
  }

private:
  std::string nameOf(StringRef Path) const {
    return Path == "-"        ? StreamedSource
           : Asked.WithPlaces ? absolutePath(Path)
                              : portableName(Path, Root);
  }

  void addReport() {
    Result.View = Asked.View;
    Result.Mcdc = "masking";
    std::set<std::string> Files = {joinPath(Root, ProjectFileName)};
    for (const UnitRecord *Unit : In.project().units())
      if (!Unit->ProjectFile.empty())
        Files.insert(absolutePath(Unit->ProjectFile, Root));
    for (const std::string &Word : Asked.Settings) {
      Result.Settings.push_back(Asked.WithPlaces ? Word : withoutAbsolutePaths(Word, {Root}));
      const auto [Name, Value] = StringRef(Word).split('=');
      if (Name == "--unique-cause" && !Value.equals_insensitive("false") && Value != "0")
        Result.Mcdc = "unique-cause";
      if (is_contained({"--config", "--diff", "--elf", "--before-elf", "--rtos-map"}, Name))
        Files.insert(absolutePath(Value));
    }
    for (const std::string &Path : Files)
      if (std::string Sum = sha256OfFile(Path); !Sum.empty())
        Result.SettingsFiles.push_back({nameOf(Path), std::move(Sum)});
    sort(Result.SettingsFiles);
    for (const auto &[Path, Sum] : In.captures().sums())
      Result.Captures.push_back({nameOf(Path), Sum});
    sort(Result.Captures);
    if (Asked.WithPlaces) {
      Result.Root = Root;
      const sys::UtcTime<std::chrono::seconds> Now = sys::toUtcTime(std::time(nullptr));
      Result.Time = formatv("{0:%Y-%m-%dT%H:%M:%S}Z", Now);
    }
  }

  uint32_t numberOf(HashedFile Source) {
    return Numbers.emplace(std::move(Source), Numbers.size()).first->second;
  }

  UnitProvenance describe(const BuildFacts &Facts) {
    const Invocation &Run = Asked.WithPlaces ? Facts.AsGiven : Facts.Portable;
    UnitProvenance Unit{.Source = {Facts.Files.front().Path, Facts.Files.front().Sha256},
                        .Known = true,
                        .Instrumenter = Facts.Instrumenter,
                        .Compiler = Run.Compiler,
                        .CompilerVersion = Facts.CompilerVersion,
                        .Options = Run.Options,
                        .Settings = Run.Settings};
    for (const FileOfBuild &File : Facts.SettingsFiles)
      Unit.SettingsFiles.push_back({File.Path, File.Sha256});
    for (const FileOfBuild &File : Facts.Files)
      if (!File.Sha256.empty())
        Unit.Sources.push_back(numberOf({File.Path, File.Sha256}));
    return Unit;
  }

  void addBuilds(uint64_t Stamp, const UnitRecord &Record) {
    std::vector<KeptBuild> Builds;
    if (Error Failure = knownBuildsOf(In.project(), Record).moveInto(Builds))
      In.warn(toString(std::move(Failure)));
    const bool Captured = In.captures().stamps().count(Stamp);
    std::map<UnitProvenance, bool> IsPresent; // Outputs that were built alike are one entry.
    for (const KeptBuild &Build : Builds)
      if (Build.Stamp == Stamp && (Captured || !Build.Replaced))
        IsPresent[describe(Build.Facts)] |= !Build.Replaced;
    if (IsPresent.empty())
      IsPresent[{{Record.Source}}] = true;
    for (const auto &[Build, Present] : IsPresent) {
      UnitProvenance &Unit = Result.Units.emplace_back(Build);
      Unit.Replaced = !Present || !Current.count(Stamp);
      Unit.Captured = Captured;
      Unit.Candidates = IsPresent.size();
    }
  }

  void addLinks() {
    for (const SiteDatabase &Database : In.project().databases()) {
      std::vector<LinkFacts> Links;
      if (Error Failure = readLinkFacts(Database.Folder).moveInto(Links))
        In.warn(toString(std::move(Failure)));
      for (const LinkFacts &Link : Links) {
        const Invocation &Run = Asked.WithPlaces ? Link.AsGiven : Link.Portable;
        Result.Links.push_back(
            {Link.Program, Link.Replaced, Run.Compiler, Link.LinkerVersion, Run.Options});
      }
    }
    sort(Result.Links);
    Result.Links.erase(unique(Result.Links), Result.Links.end());
  }

  /// They were numbered in the order of the stamps, which __FILE__ makes depend on the folder.
  void putSourcesInOrder() {
    std::vector<uint32_t> Places(Numbers.size());
    for (const auto &[Source, Number] : Numbers) {
      Places[Number] = Result.Sources.size();
      Result.Sources.push_back(Source);
    }
    for (UnitProvenance &Unit : Result.Units) {
      for (uint32_t &Number : Unit.Sources)
        Number = Places[Number];
      sort(Unit.Sources);
    }
  }

  Inputs &In;
  const ReportRequest &Asked;
  const std::string Root;
  std::set<uint64_t> Current;
  std::map<HashedFile, uint32_t> Numbers;
  Provenance Result{CT_VERSION};
};

} // namespace

Provenance provenanceOf(Inputs &In) { return ProvenanceMaker(In).make(); }

} // namespace ct
