#include "analyzer/input/Project.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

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
      Move(Unit.Source);
      for (Omission &Left : Unit.Omissions)
        Move(Left.Path);
    }
  for (StaleUnit &Stale : make_second_range(Other.Stale))
    Move(Stale.Source);
}

Project::Project(std::vector<SiteDatabase> All) : Databases(std::move(All)) {
  FileVersions AtRoot;
  if (Databases.size() > 1)
    for (const UnitRecord &Unit : Databases.front().Units)
      for (const SourceFile &File : Unit.Files)
        AtRoot.emplace(File.Path, File.Hash);
  for (SiteDatabase &Database : Databases) {
    moveToRoot(Database, root(), AtRoot);
    Stale.merge(Database.Stale);
  }
  for (const SiteDatabase &Database : Databases)
    for (const UnitRecord &Unit : Database.Units)
      if (ByStamp.emplace(Unit.Stamp, &Unit).second)
        Current.push_back(&Unit);
  for (const SiteDatabase &Database : Databases)
    for (const auto *Others : {&Database.EarlierBuilds, &Database.Dormant})
      for (const UnitRecord &Unit : *Others)
        ByStamp.emplace(Unit.Stamp, &Unit);
  auto IsOmitted = [](const Tally &T) { return T.Kind == Tally::Omitted; };
  for (const UnitRecord *Unit : make_second_range(ByStamp))
    if (!Unit->CounterBytes && !Unit->TagCount && any_of(Unit->Tallies, IsOmitted))
      Silent.insert(Unit->PlanStamp);
}

const UnitRecord *Project::findUnit(uint64_t Stamp) const {
  auto Found = ByStamp.find(Stamp);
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
