#include "analyzer/input/Project.h"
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

/// A database that was put aside before the sources changed holds earlier builds.
static void retireChangedUnits(SiteDatabase &Other, StringRef Root, const FileVersions &AtRoot) {
  const auto IsPresent = [&](const SourceFile &File) {
    if (!File.Hash || AtRoot.count({File.Path, File.Hash}))
      return true;
    const auto Text = expectedToOptional(readFile(absolutePath(File.Path, Root)));
    return Text && xxh3_64bits(*Text) == File.Hash;
  };
  for (UnitRecord &Unit : std::exchange(Other.Units, {})) {
    const auto Changed = find_if_not(Unit.Files, IsPresent);
    const bool IsStale = Changed != Unit.Files.end();
    if (IsStale)
      Other.Stale[Unit.PlanStamp] = {
          Unit.Source, sys::fs::exists(absolutePath(Unit.Source, Root)) ? Changed->Path : ""};
    (IsStale ? Other.Dormant : Other.Units).push_back(std::move(Unit));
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
      retireChangedUnits(Database, root(), AtRoot);
    Stale.merge(Database.Stale);
  }
  for (const SiteDatabase &Database : Databases)
    for (const UnitRecord &Unit : Database.Units)
      if (ByStamp.emplace(keyOf(Unit.Stamp), &Unit).second)
        Current.push_back(&Unit);
  for (const SiteDatabase &Database : Databases)
    for (const auto *Others : {&Database.EarlierBuilds, &Database.Dormant})
      for (const UnitRecord &Unit : *Others)
        ByStamp.emplace(keyOf(Unit.Stamp), &Unit);
  if (TakesEarlierBuilds)
    for (const UnitRecord *Unit : Current)
      CurrentCode.emplace(Unit->PlanStamp, tokensOfUnit(*Unit));
  auto IsOmitted = [](const Tally &T) { return T.Kind == Tally::Omitted; };
  for (const UnitRecord *Unit : make_second_range(ByStamp))
    if (!Unit->CounterBytes && !Unit->TagCount && any_of(Unit->Tallies, IsOmitted))
      Silent.insert(Unit->PlanStamp);
}

uint64_t Project::keyOf(uint64_t Stamp) const {
  return TakesEarlierBuilds ? Stamp : layoutOf(Stamp);
}

Error Project::recall(uint64_t Stamp) {
  for (const SiteDatabase &Database : Databases) {
    if (findUnit(Stamp) || !ct::historyHolds(Database.Folder, Stamp))
      continue;
    Expected<UnitRecord> Unit = readFromHistory(Database.Folder, Stamp);
    if (!Unit)
      return Unit.takeError();
    SiteDatabase &Holder = Recalled.emplace_back(SiteDatabase{Database.Root});
    Holder.Dormant.push_back(std::move(*Unit));
    moveToRoot(Holder, root(), {});
    ByStamp.emplace(keyOf(Stamp), &Holder.Dormant.front());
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
