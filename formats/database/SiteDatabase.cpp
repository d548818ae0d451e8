#include "formats/database/SiteDatabase.h"
#include "formats/database/DatabaseLayout.h"
#include "formats/database/UnitEncoding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>
#include <tuple>

using namespace llvm;

namespace ct {
namespace {

Error readSource(StringRef Folder, StringRef IndexPath, SiteDatabase &Database) {
  Expected<SourceIndex> Index = Archive::load<SourceIndex>(IndexPath);
  if (!Index)
    return Index.takeError();
  // Several outputs may share a record, which then has the best standing among them.
  llvm::sort(Index->Builds, [](auto &A, auto &B) { return A.State < B.State; });
  std::set<uint64_t> Seen;
  for (const UnitBuild &Build : Index->Builds) {
    if (!Seen.insert(Build.Stamp).second)
      continue;
    Expected<UnitRecord> Unit = readUnit(unitPath(Folder, Build.Stamp));
    if (!Unit)
      return Unit.takeError();
    auto &List = Build.State == UnitBuild::Current   ? Database.Units
                 : Build.State == UnitBuild::Earlier ? Database.EarlierBuilds
                                                     : Database.Dormant;
    if (Build.State == UnitBuild::Outdated)
      Database.Stale[Unit->PlanStamp] = {Unit->Source, Unit->Source};
    List.push_back(std::move(*Unit));
  }
  return Error::success();
}

bool hasSource(const UnitRecord &Unit, StringRef Root) {
  return sys::fs::exists(absolutePath(Unit.Source, Root));
}

bool holdsASource(const SiteDatabase &Database, StringRef Root) {
  return any_of(Database.Units, [&](const UnitRecord &Unit) { return hasSource(Unit, Root); });
}

template <typename Predicate>
void makeDormant(SiteDatabase &Database, std::vector<UnitRecord> &Units, Predicate IsStale) {
  auto Stale = std::partition(Units.begin(), Units.end(),
                              [&](const UnitRecord &Unit) { return !IsStale(Unit); });
  std::move(Stale, Units.end(), std::back_inserter(Database.Dormant));
  Units.erase(Stale, Units.end());
}

/// The present hash of each file that some units saw as it is now and others did not.
StringMap<uint64_t> disputedFiles(const SiteDatabase &Database) {
  StringMap<std::set<uint64_t>> Versions;
  for (const UnitRecord &Unit : Database.Units)
    for (const SourceFile &File : Unit.Files)
      Versions[File.Path].insert(File.Hash);
  StringMap<uint64_t> Disputed;
  for (const auto &File : Versions) {
    if (File.second.size() < 2)
      continue;
    if (auto Text = expectedToOptional(readFile(absolutePath(File.first(), Database.Root))))
      if (uint64_t Hash = xxh3_64bits(*Text); File.second.count(Hash))
        Disputed[File.first()] = Hash;
  }
  return Disputed;
}

void setStaleUnitsAside(SiteDatabase &Database) {
  // With no source at all, this is a machine that has only the database.
  bool HasSources = holdsASource(Database, Database.Root);
  StringMap<uint64_t> Disputed = disputedFiles(Database);
  makeDormant(Database, Database.Units, [&](const UnitRecord &Unit) {
    const auto Changed = find_if(Unit.Files, [&](const SourceFile &File) {
      auto Present = Disputed.find(File.Path);
      return Present != Disputed.end() && Present->second != File.Hash;
    });
    if (HasSources && !hasSource(Unit, Database.Root) && Unit.Source != StreamedSource)
      Database.Stale[Unit.PlanStamp] = {Unit.Source};
    else if (Changed != Unit.Files.end())
      Database.Stale[Unit.PlanStamp] = {Unit.Source, Changed->Path};
    return Database.Stale.count(Unit.PlanStamp);
  });
  std::set<uint64_t> Plans;
  for (const UnitRecord &Unit : Database.Units)
    Plans.insert(Unit.PlanStamp);
  makeDormant(Database, Database.EarlierBuilds,
              [&](const UnitRecord &Unit) { return !Plans.count(Unit.PlanStamp); });
}

} // namespace

Expected<SiteDatabase> readSiteDatabase(StringRef Folder) {
  if (!sys::fs::exists(headerPath(Folder)))
    return errorIn(Folder, "there is no site database here; give --db the folder that ct-cc or "
                           "ct-instrument wrote");
  Expected<DatabaseHeader> Header = Archive::load<DatabaseHeader>(headerPath(Folder));
  if (!Header)
    return Header.takeError();

  SiteDatabase Database{.Folder = Folder.str()};
  std::error_code Code;
  for (sys::fs::directory_iterator File(indexFolder(Folder), Code), End; !Code && File != End;
       File.increment(Code))
    if (!sys::path::has_extension(File->path())) // Else a writer's temporary file.
      if (Error Failure = readSource(Folder, File->path(), Database))
        return Failure;
  if (Code && Code != std::errc::no_such_file_or_directory)
    return errorIn(indexFolder(Folder), "cannot read it: " + Code.message());

  // A database that was moved or copied with its project describes the copy.
  std::string Beside = absolutePath(Header->RootFromFolder, absolutePath(Folder));
  Database.Root = holdsASource(Database, Beside) ? Beside : Header->Root;
  setStaleUnitsAside(Database);
  for (auto *Units : {&Database.Units, &Database.EarlierBuilds, &Database.Dormant})
    llvm::sort(*Units, [](const UnitRecord &A, const UnitRecord &B) {
      return std::tie(A.Source, A.Stamp) < std::tie(B.Source, B.Stamp);
    });
  return Database;
}

std::string findSiteDatabase() {
  std::string Here = absolutePath(".");
  for (StringRef Folder = Here; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (std::string Database = joinPath(Folder, DefaultDatabase); sys::fs::is_directory(Database))
      return relativePath(Database, Here);
  return DefaultDatabase.str();
}

} // namespace ct
