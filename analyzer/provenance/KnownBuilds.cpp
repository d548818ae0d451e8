#include "analyzer/provenance/KnownBuilds.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

/// As Project does with records: a file that the first root has too is the same file.
static void startFromRoot(FileOfBuild &File, const UnitRecord &Unit, StringRef From,
                          StringRef Root) {
  const auto IsSame = [&](const SourceFile &F) {
    return F.Path == File.Path && F.Hash == File.Hash;
  };
  if (File.Path == Unit.Source || any_of(Unit.Files, IsSame))
    return;
  const auto Text = expectedToOptional(readFile(absolutePath(File.Path, Root)));
  if (!Text || (File.Hash && xxh3_64bits(*Text) != File.Hash))
    File.Path = relativePath(absolutePath(File.Path, From), Root);
}

Expected<std::vector<KeptBuild>> knownBuildsOf(const Project &Sites, const UnitRecord &Unit) {
  std::vector<KeptBuild> All;
  for (const SiteDatabase &Database : Sites.databases()) {
    Expected<std::vector<KeptBuild>> Builds = readBuildFacts(Database.Folder, Unit.Stamp);
    if (!Builds)
      return Builds.takeError();
    for (KeptBuild &Build : *Builds) {
      if (Database.Root != Sites.root() && sys::fs::is_directory(Database.Root))
        for (FileOfBuild &File : Build.Facts.Files)
          startFromRoot(File, Unit, Database.Root, Sites.root());
      All.push_back(std::move(Build));
    }
  }
  return All;
}

} // namespace ct
