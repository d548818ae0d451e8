#include "analyzer/selection/Edits.h"
#include "analyzer/coverage/ChangedLines.h"
#include "analyzer/coverage/UnifiedDiff.h"
#include "analyzer/provenance/KnownBuilds.h"
#include "analyzer/text/Table.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {
namespace {

using TextLines = std::vector<StringRef>;

/// Nothing unless `Lines` are the side `From` of each hunk.
std::optional<TextLines> applyHunks(const TextLines &Lines, ArrayRef<Hunk> Hunks,
                                    HunkSide Hunk::*From, HunkSide Hunk::*To) {
  TextLines Result;
  size_t Next = 0;
  for (const Hunk &H : Hunks) {
    const HunkSide &Side = H.*From;
    if (Side.LinesBefore < Next || Side.LinesBefore + Side.Lines.size() > Lines.size() ||
        !std::equal(Side.Lines.begin(), Side.Lines.end(), Lines.begin() + Side.LinesBefore))
      return std::nullopt;
    append_range(Result, ArrayRef(Lines).slice(Next, Side.LinesBefore - Next));
    append_range(Result, (H.*To).Lines);
    Next = Side.LinesBefore + Side.Lines.size();
  }
  append_range(Result, ArrayRef(Lines).drop_front(Next));
  return Result;
}

/// A diff's lines have lost their ends.
bool hasHash(const TextLines &Lines, uint64_t Hash) {
  for (const char *End : {"\n", "\r\n"})
    if (const std::string Text = join(Lines, End);
        xxh3_64bits(Text) == Hash || xxh3_64bits(Text + End) == Hash)
      return true;
  return false;
}

/// The file may be either side of the diff, and so may the built text. The hash settles it.
void addEdits(const FileDiff &Diff, StringRef Present, const SourceFile &Version,
              std::vector<FileEdit> &Edits) {
  const size_t Count = Edits.size();
  const TextLines Now = linesOfDiff(Present);
  for (const std::optional<TextLines> &Other :
       {applyHunks(Now, Diff.Hunks, &Hunk::New, &Hunk::Old),
        applyHunks(Now, Diff.Hunks, &Hunk::Old, &Hunk::New)})
    if (Other && xxh3_64bits(Present) == Version.Hash)
      Edits.push_back({Version.Path, Version.Hash, join(Now, "\n"), join(*Other, "\n")});
    else if (Other && hasHash(*Other, Version.Hash))
      Edits.push_back({Version.Path, Version.Hash, join(*Other, "\n"), join(Now, "\n")});
  if (Edits.size() == Count)
    Edits.push_back({.Path = Version.Path,
                     .Obstacle = "the diff does not lead from the text that was built to the "
                                 "present one, nor to or from it"});
}

/// Each file that a unit read, with those of its versions that give the unit's tokens.
using FilesRead = std::set<std::pair<std::string, std::set<uint64_t>>>;

FilesRead filesReadBy(const std::set<uint64_t> &Stamps, const Project &Sites,
                      std::vector<Gap> &Gaps) {
  FilesRead All;
  for (const uint64_t Stamp : Stamps) {
    const UnitRecord &Unit = *Sites.findUnit(Stamp);
    std::map<std::string, std::set<uint64_t>> Versions;
    const auto Builds = expectedToOptional(knownBuildsOf(Sites, Unit));
    bool KnowsHeaders = false;
    for (const KeptBuild &Build : Builds.value_or(std::vector<KeptBuild>())) {
      if (Build.Stamp != Stamp)
        continue;
      KnowsHeaders |= Build.Facts.KnowsHeaders;
      for (const FileOfBuild &File : Build.Facts.Files)
        if (File.Hash)
          Versions[File.Path].insert(File.Hash);
    }
    All.insert(Versions.begin(), Versions.end());
    if (!KnowsHeaders)
      Gaps.push_back({Gap::Remark, figure::Coverage, Unit.Source, 0, "",
                      "its headers are not known, so only the diff can tell of a change to them"});
  }
  return All;
}

} // namespace

Expected<std::vector<FileEdit>> readEdits(const GitChanges &Changes, StringRef DiffPath,
                                          const Project &Sites, ArrayRef<PlanTallies> Plans,
                                          const std::set<uint64_t> &Captured,
                                          ArrayRef<PathPattern> Ignored, std::vector<Gap> &Gaps) {
  Expected<std::vector<FileDiff>> Diff = parseWholeDiff(Changes.Diff, DiffPath);
  if (!Diff)
    return Diff.takeError();
  const KnownFiles Known = knownFiles(Plans, Sites.root());

  std::vector<FileEdit> Edits;
  std::set<std::string> Seen;
  const auto IsWanted = [&](const std::string &Path) {
    Seen.insert(Path);
    if (!matchesAny(Ignored, {Path}))
      return true;
    Gaps.push_back({Gap::Excluded, figure::Coverage, relativePath(Path, Sites.root()), 0, "",
                    "--ignore says that its changes select no test"});
    return false;
  };
  const auto Refuse = [&](StringRef Path, StringRef Obstacle) {
    Edits.push_back({.Path = relativePath(Path, Sites.root()), .Obstacle = Obstacle.str()});
  };
  const std::vector<std::string> Paths = resolvePaths(*Diff, Sites.root(), Known);
  for (const auto &[File, Path] : zip(*Diff, Paths)) {
    if (!IsWanted(Path))
      continue;
    const std::optional<std::string> Present = expectedToOptional(readFile(Path));
    if (File.Hunks.empty() || File.ComesOrGoes)
      Refuse(Path, "it is new, removed, renamed or binary, or has another mode");
    else if (!Known.count(Path))
      Refuse(Path, "no unit has code in it, so any test may depend on it");
    else if (!Present)
      Refuse(Path, "its text was not found");
    else
      for (const SourceFile *Version : make_second_range(Known.at(Path)))
        addEdits(File, *Present, *Version, Edits);
  }

  uint64_t PassedOver = 0;
  for (const std::string &Path : Changes.Untracked)
    if (!isSourceName(Path) && !isHeaderName(Path) && !Known.count(Path))
      ++PassedOver;
    else if (IsWanted(Path))
      Refuse(Path, "Git does not track it, so it counts as new");
  if (PassedOver)
    Gaps.push_back({Gap::Remark, figure::Coverage, "", 0, plural(PassedOver, "untracked file"),
                    "only those that are sources or headers count as changes"});

  constexpr StringLiteral NotShown =
      "it has changed or gone since it was built, and the diff does not show that";
  for (const auto &[Path, Versions] : Known)
    for (const SourceFile *Version : make_second_range(Versions))
      if (Version->Hash && !Seen.count(Path) &&
          Sites.readSource(*Version).State != SourceState::Current && IsWanted(Path))
        Refuse(Path, NotShown);
  for (const auto &[Name, Hashes] : filesReadBy(Captured, Sites, Gaps)) {
    const std::string Path = absolutePath(Name, Sites.root());
    if (Seen.count(Path))
      continue;
    std::set<SourceState> States;
    for (const uint64_t Hash : Hashes)
      States.insert(Sites.readSource({Name, Hash}).State);
    if (States.count(SourceState::Current) || !IsWanted(Path))
      continue;
    if (States.count(SourceState::Changed))
      Refuse(Path, NotShown);
    else // Such as a generated header, in a checkout that has not been built.
      Gaps.push_back({Gap::Uncertain, figure::Coverage, Name, 0, "",
                      "it was not found, so whether it has changed is not known"});
  }
  return Edits;
}

} // namespace ct
