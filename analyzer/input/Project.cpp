#include "analyzer/input/Project.h"
#include "formats/database/BuildFacts.h"
#include "formats/database/History.h"
#include "formats/database/Stamp.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <utility>

using namespace llvm;

namespace ct {

using FileVersions = std::set<std::pair<std::string, uint64_t>>;

/// Makes the paths of `Other` start from `Root`. A file that `Root` has too is the same file, as
/// where the project was built in another folder.
static void moveToRoot(SiteDatabase &Other, StringRef Root, const FileVersions &AtRoot) {
  if (Other.Root == Root || !sys::fs::is_directory(Other.Root))
    return;
  StringMap<bool> Moves;
  const auto IsAtRoot = [&](const SourceFile &File) {
    const auto Text = expectedToOptional(readFile(absolutePath(File.Path, Root)));
    return AtRoot.count({File.Path, File.Hash}) || (Text && xxh3_64bits(*Text) == File.Hash);
  };
  const auto Move = [&](std::string &Path) {
    const auto Known = Moves.find(Path);
    if (Known == Moves.end() ? !sys::fs::exists(absolutePath(Path, Root)) : Known->second)
      Path = relativePath(absolutePath(Path, Other.Root), Root);
  };
  for (auto *Units : {&Other.Units, &Other.EarlierBuilds, &Other.Dormant})
    for (UnitRecord &Unit : *Units) {
      for (SourceFile &File : Unit.Files) {
        if (!Moves.contains(File.Path))
          Moves[File.Path] = File.Hash && !IsAtRoot(File);
        Move(File.Path);
      }
      const std::string Source = Unit.Source;
      Move(Unit.Source);
      if (Unit.Source != Source && !Unit.ProjectFile.empty())
        Unit.ProjectFile = relativePath(absolutePath(Unit.ProjectFile, Other.Root), Root);
      for (Omission &Left : Unit.Omissions)
        Move(Left.Path);
    }
  for (StaleUnit &Stale : make_second_range(Other.Stale))
    Move(Stale.Source);
}

/// A header that holds no function is only among the facts of a build.
static std::string changedHeaderOf(const UnitRecord &Unit, StringRef Folder, StringRef Root) {
  const auto HasChanged = [&](const FileOfBuild &File) {
    const auto Text = expectedToOptional(readFile(absolutePath(File.Path, Root)));
    return File.Hash && Text && xxh3_64bits(*Text) != File.Hash;
  };
  const auto Builds = expectedToOptional(readBuildFacts(Folder, Unit.Stamp));
  std::string Path;
  for (const KeptBuild &Build : Builds.value_or(std::vector<KeptBuild>())) {
    if (Build.Stamp != Unit.Stamp)
      continue;
    const auto Changed = find_if(Build.Facts.Files, HasChanged);
    if (Changed == Build.Facts.Files.end())
      return "";
    Path = Changed->Path;
  }
  return Path;
}

/// A database that was put aside before the sources changed holds earlier builds.
static void retireChangedUnits(SiteDatabase &Other, const SiteDatabase &First,
                               const FileVersions &AtRoot) {
  const auto IsPresent = [&](const SourceFile &File) {
    if (!File.Hash || AtRoot.count({File.Path, File.Hash}))
      return true;
    const auto Text = expectedToOptional(readFile(absolutePath(File.Path, First.Root)));
    return Text && xxh3_64bits(*Text) == File.Hash;
  };
  StringMap<std::set<uint64_t>> TokensBySource;
  for (const UnitRecord &Unit : First.Units)
    TokensBySource[Unit.Source].insert(tokensOfUnit(Unit));
  for (UnitRecord &Unit : std::exchange(Other.Units, {})) {
    std::string Changed;
    if (const auto File = find_if_not(Unit.Files, IsPresent); File != Unit.Files.end())
      Changed = File->Path;
    else if (const auto Built = TokensBySource.find(Unit.Source);
             Built != TokensBySource.end() && !Built->second.count(tokensOfUnit(Unit)))
      Changed = changedHeaderOf(Unit, Other.Folder, First.Root);
    if (!Changed.empty())
      Other.Stale[Unit.PlanStamp] = {
          Unit.Source, sys::fs::exists(absolutePath(Unit.Source, First.Root)) ? Changed : ""};
    (Changed.empty() ? Other.Units : Other.Dormant).push_back(std::move(Unit));
  }
}

Project::Project(std::vector<SiteDatabase> All, bool TakesEarlierBuilds)
    : TakesEarlierBuilds(TakesEarlierBuilds), Databases(std::move(All)) {
  FileVersions AtRoot;
  if (Databases.size() > 1)
    for (const UnitRecord &Unit : Databases.front().Units)
      for (const SourceFile &File : Unit.Files)
        AtRoot.emplace(File.Path, File.Hash);
  for (SiteDatabase &Database : Databases) {
    moveToRoot(Database, root(), AtRoot);
    if (TakesEarlierBuilds && &Database != &Databases.front())
      retireChangedUnits(Database, Databases.front(), AtRoot);
    Stale.merge(Database.Stale);
  }
  for (const SiteDatabase &Database : Databases)
    for (const UnitRecord &Unit : Database.Units)
      if (ByStamp.emplace(keyOf(Unit.Stamp), &Unit).second)
        Current.push_back(&Unit);
  if (TakesEarlierBuilds)
    for (const UnitRecord *Unit : Current)
      CurrentCode.emplace(Unit->PlanStamp, tokensOfUnit(*Unit));
  for (const SiteDatabase &Database : Databases)
    for (const auto *Others : {&Database.EarlierBuilds, &Database.Dormant})
      for (const UnitRecord &Unit : *Others)
        addEarlier(Unit);
  auto IsOmitted = [](const Tally &T) { return T.Kind == Tally::Omitted; };
  for (const UnitRecord *Unit : make_second_range(ByStamp))
    if (!Unit->CounterBytes && !Unit->TagCount && any_of(Unit->Tallies, IsOmitted))
      Silent.insert(Unit->PlanStamp);
}

uint64_t Project::keyOf(uint64_t Stamp) const {
  return TakesEarlierBuilds ? Stamp : layoutOf(Stamp);
}

void Project::addEarlier(const UnitRecord &Unit) {
  // Two databases may give one stamp to other tokens. A capture then counts as the earlier build's.
  const UnitRecord *&Known = ByStamp[keyOf(Unit.Stamp)];
  if (!Known || (isEarlier(Unit) && !isEarlier(*Known)))
    Known = &Unit;
}

Error Project::recall(uint64_t Stamp) {
  for (const SiteDatabase &Database : Databases) {
    if (!ct::historyHolds(Database.Folder, Stamp))
      continue;
    Expected<UnitRecord> Unit = readFromHistory(Database.Folder, Stamp);
    if (!Unit)
      return Unit.takeError();
    SiteDatabase &Holder = Recalled.emplace_back(SiteDatabase{Database.Root});
    Holder.Dormant.push_back(std::move(*Unit));
    moveToRoot(Holder, root(), {});
    addEarlier(Holder.Dormant.front());
  }
  return Error::success();
}

bool Project::historyHolds(uint64_t Stamp) const {
  return any_of(Databases, [&](const SiteDatabase &Database) {
    return ct::historyHolds(Database.Folder, Stamp);
  });
}

bool Project::isEarlier(const UnitRecord &Unit) const {
  return TakesEarlierBuilds && !CurrentCode.count({Unit.PlanStamp, tokensOfUnit(Unit)});
}

const UnitRecord *Project::findUnit(uint64_t Stamp) const {
  auto Found = ByStamp.find(keyOf(Stamp));
  return Found == ByStamp.end() ? nullptr : Found->second;
}

SourceText Project::readSource(const SourceFile &File) const {
  SourceText Source;
  // A name that only a #line directive gave was never read, so there is nothing to compare with.
  if (!File.Hash)
    return Source;
  for (const SiteDatabase &Database : Databases) {
    auto Buffer = MemoryBuffer::getFile(absolutePath(File.Path, Database.Root));
    if (!Buffer)
      continue;
    if (xxh3_64bits((*Buffer)->getBuffer()) == File.Hash)
      return {SourceState::Current, (*Buffer)->getBuffer().str()};
    Source.State = SourceState::Changed;
  }
  return Source;
}

} // namespace ct
