#include "analyzer/coverage/NeverCompiled.h"
#include "analyzer/provenance/KnownBuilds.h"
#include "formats/database/Stamp.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// What all the builds that read one version of a file have removed from it.
struct RemovedByAll {
  /// For each line the innermost branch that some build did not take.
  std::map<uint32_t, std::pair<uint32_t, std::string>> Lines;
  bool IsChosen = false;

  void add(const FileOfBuild &File, bool IsFirst) {
    decltype(Lines) Left;
    for (const RemovedBranch &Branch : File.Removed)
      for (uint32_t Line : Branch.Lines) {
        const std::pair Cause(Branch.Directive, Branch.Condition);
        if (const auto Known = Lines.find(Line); IsFirst || Known != Lines.end())
          Left[Line] = IsFirst ? Cause : std::max(Cause, Known->second);
      }
    Lines = std::move(Left);
  }
};

class BuildsOfFiles {
public:
  explicit BuildsOfFiles(const Project &Sites) : Sites(Sites) {}

  /// A unit that is not in the report can only show that a line was compiled.
  void add(const UnitRecord &Unit, bool IsInReport) {
    if (!Layouts.insert(layoutOf(Unit.Stamp)).second)
      return;
    std::vector<KeptBuild> Builds;
    if (Error Failure = knownBuildsOf(Sites, Unit).moveInto(Builds))
      Damage.push_back(toString(std::move(Failure)));
    const auto IsBlind = [](const KeptBuild &Build) { return !Build.Facts.KnowsHeaders; };
    if (IsInReport && (Builds.empty() || any_of(Builds, IsBlind))) {
      Blind.insert(Unit.Source);
      Doubted.insert(Unit.Source);
      for (const SourceFile &File : Unit.Files)
        Doubted.insert(File.Path);
    }
    std::map<std::string, std::set<uint64_t>> Seen;
    for (const KeptBuild &Build : Builds) {
      Sources.insert(Build.Facts.Files.front().Path);
      for (const FileOfBuild &File : Build.Facts.Files) {
        if (!File.Hash) {
          Unread.insert(File.Path);
          continue;
        }
        const auto [Entry, IsFirst] = Files[File.Path].try_emplace(File.Hash);
        Entry->second.add(File, IsFirst);
        Entry->second.IsChosen |= IsInReport && File.IsChosen;
        Seen[File.Path].insert(File.Hash);
      }
    }
    if (IsInReport)
      for (auto &[Path, Hashes] : Seen)
        VersionsOfUnits[Path].insert(std::move(Hashes));
  }

  /// The version of a file that every unit which reads it was built from. Of several, today's.
  std::optional<uint64_t> agreedVersion(const std::string &Path) const {
    const auto Known = VersionsOfUnits.find(Path);
    if (Known == VersionsOfUnits.end())
      return std::nullopt;
    std::vector<uint64_t> Agreed;
    for (uint64_t Hash : *Known->second.begin())
      if (all_of(Known->second, [&](const auto &OfUnit) { return OfUnit.count(Hash); }))
        Agreed.push_back(Hash);
    for (uint64_t Hash : Agreed)
      if (Agreed.size() == 1 || Sites.readSource({Path, Hash}).State == SourceState::Current)
        return Hash;
    return std::nullopt;
  }

  /// Why another build may have compiled what the known ones removed; empty if none can have.
  std::string doubtOn(const std::string &Path) const {
    if (Unread.count(Path))
      return "some unit reads it as a system header, or comes preprocessed";
    if (Doubted.count(Path) || (!Blind.empty() && !Sources.count(Path)))
      return "it is not known what the build of " + *Blind.begin() + " compiled";
    return agreedVersion(Path) ? "" : "units were built from different versions of it";
  }

  std::map<std::string, std::map<uint64_t, RemovedByAll>> Files;
  std::vector<std::string> Damage;

private:
  const Project &Sites;
  std::set<uint64_t> Layouts;
  std::set<std::string> Sources, Blind, Doubted, Unread;
  std::map<std::string, std::set<std::set<uint64_t>>> VersionsOfUnits;
};

BuildsOfFiles gatherBuilds(const Project &Sites, const CollectedTallies &Tallies) {
  BuildsOfFiles Builds(Sites);
  for (const PlanTallies &Plan : Tallies.Plans)
    Builds.add(*Plan.Unit, /*IsInReport=*/true);
  for (const std::vector<PlanTallies> &Program : Tallies.Earlier)
    for (const PlanTallies &Plan : Program)
      Builds.add(*Plan.Unit, /*IsInReport=*/false);
  for (const SiteDatabase &Database : Sites.databases())
    for (const UnitRecord &Unit :
         concat<const UnitRecord>(Database.Units, Database.EarlierBuilds, Database.Dormant))
      Builds.add(Unit, /*IsInReport=*/false);
  return Builds;
}

bool isAmong(const LinesByFile &Lines, const std::string &Path, uint32_t Line) {
  const auto Found = Lines.find(Path);
  return Found != Lines.end() && Found->second.count(Line);
}

/// Adds a gap for each branch, and returns the lines that the report is about.
std::vector<LineRange> listLines(const std::string &Path, const RemovedByAll &Removed,
                                 const CoverageOptions &Options, std::vector<Gap> &Gaps) {
  std::vector<LineRange> Ranges;
  std::map<uint32_t, std::vector<uint32_t>> ByBranch;
  for (uint32_t Line : make_first_range(Removed.Lines)) {
    if (Options.OnlyLines && !isAmong(*Options.OnlyLines, Path, Line) &&
        !isAmong(Options.ChangedWithoutSites, Path, Line))
      continue;
    if (Ranges.empty() || Ranges.back().Last + 1 != Line)
      Ranges.push_back({Line});
    Ranges.back().Last = Line;
    ByBranch[Removed.Lines.at(Line).first].push_back(Line);
  }
  for (const std::vector<uint32_t> &Lines : make_second_range(ByBranch))
    Gaps.push_back({Gap::NeverCompiled, figure::Coverage, Path, Lines.front(),
                    Lines.size() > 1 ? "through line " + utostr(Lines.back()) : "",
                    "removed by " + Removed.Lines.at(Lines.front()).second, Lines.size()});
  return Ranges;
}

} // namespace

void addNeverCompiled(Coverage &Result, const Project &Sites, const CollectedTallies &Tallies,
                      const CoverageOptions &Options) {
  const BuildsOfFiles Builds = gatherBuilds(Sites, Tallies);
  for (const std::string &Message : Builds.Damage)
    Result.Gaps.push_back({Gap::Remark, figure::Coverage, "", 0, "", Message});
  const auto HasLines = [](const RemovedByAll &R) { return R.IsChosen && !R.Lines.empty(); };
  for (const auto &[Path, Versions] : Builds.Files) {
    if (none_of(make_second_range(Versions), HasLines) || !Options.Files.takes(Path))
      continue;
    if (const std::string Doubt = Builds.doubtOn(Path); !Doubt.empty()) {
      if (!Options.OnlyLines || Options.OnlyLines->count(Path))
        Result.Gaps.push_back({Gap::Remark, figure::Coverage, Path, 0,
                               "the lines that #if removed are not listed", Doubt});
      continue;
    }
    const SourceFile Version{Path, *Builds.agreedVersion(Path)};
    if (!HasLines(Versions.at(Version.Hash)))
      continue;
    std::vector<LineRange> Ranges =
        listLines(Path, Versions.at(Version.Hash), Options, Result.Gaps);
    if (Ranges.empty())
      continue;
    auto File =
        partition_point(Result.Files, [&](const FileCoverage &F) { return F.Path < Version.Path; });
    if (File == Result.Files.end() || File->Path != Path) {
      if (!Options.ListsFilesWithoutSites)
        continue;
      File = Result.Files.insert(File, {Path, Sites.readSource(Version)});
    }
    File->NeverCompiled = std::move(Ranges);
  }
  putInOrder(Result.Gaps);
}

} // namespace ct
