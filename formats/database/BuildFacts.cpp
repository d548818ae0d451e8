#include "formats/database/BuildFacts.h"
#include "formats/database/DatabaseLayout.h"
#include "formats/database/History.h"
#include "formats/database/Stamp.h"
#include "formats/support/FileLock.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace ct {

static void transfer(Archive &IO, RemovedBranch &B) { IO(B.Directive, B.Condition, B.Lines); }
static void transfer(Archive &IO, FileOfBuild &F) {
  IO(F.Path, F.Hash, F.Sha256, F.IsChosen, F.Removed);
}
static void transfer(Archive &IO, Invocation &I) { IO(I.Compiler, I.Options, I.Settings); }
static void transfer(Archive &IO, BuildFacts &F) {
  IO(F.Instrumenter, F.CompilerVersion, F.AsGiven, F.Portable, F.SettingsFiles, F.Files,
     F.KnowsHeaders);
}
static void transfer(Archive &IO, LinkFacts &L) {
  IO(L.Program, L.LinkerVersion, L.AsGiven, L.Portable);
  IO.added(L.Output);
}

static std::string factsFolder(StringRef Folder, uint64_t Stamp) {
  return joinPath(Folder, "builds/" + hexName(layoutOf(Stamp)));
}

/// What the name of a file says; nothing for a writer's temporary file.
static std::optional<KeptBuild> buildNamed(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  KeptBuild Build{.Replaced = Name.count('-') > 1};
  if (Name.contains('.') || Name.split('-').first.getAsInteger(16, Build.Stamp))
    return std::nullopt;
  return Build;
}

/// What was at `Path` stays beside it, under a longer name.
template <typename T>
static Error replaceFacts(StringRef Folder, const std::string &Path, const T &Facts) {
  const auto AsReplaced = [&](StringRef Bytes) { return Path + "-" + hexName(xxh3_64bits(Bytes)); };
  const std::string Bytes = Archive::encode(Facts);
  return withLockedFolder(Folder, [&]() -> Error {
    // A damaged file is mended by building again.
    if (const auto Before = expectedToOptional(readFile(Path));
        Before && *Before != Bytes && expectedToOptional(Archive::decode<T>(*Before, Path)))
      if (Error Failure = writeFile(AsReplaced(*Before), *Before))
        return Failure;
    if (Error Failure = writeFile(Path, Bytes))
      return Failure;
    sys::fs::remove(AsReplaced(Bytes));
    return Error::success();
  });
}

Error keepBuildFacts(StringRef Folder, uint64_t Stamp, StringRef Output, const BuildFacts &Facts) {
  const std::string Name = hexName(Stamp) + "-" + hexName(xxh3_64bits(Output));
  return replaceFacts(Folder, joinPath(factsFolder(Folder, Stamp), Name), Facts);
}

Expected<std::vector<KeptBuild>> readBuildFacts(StringRef Folder, uint64_t Stamp) {
  std::vector<KeptBuild> Builds;
  for (const std::string &Path : filesUnder(factsFolder(Folder, Stamp))) {
    std::optional<KeptBuild> Build = buildNamed(Path);
    if (!Build)
      continue;
    if (Error Failure = Archive::load<BuildFacts>(Path).moveInto(Build->Facts))
      return Failure;
    if (Build->Facts.Files.empty())
      return Archive::damaged(Path);
    Builds.push_back(std::move(*Build));
  }
  return Builds;
}

Error keepLinkFacts(StringRef Folder, const LinkFacts &Facts) {
  if (!sys::fs::exists(headerPath(Folder)))
    return Error::success();
  return replaceFacts(
      Folder, joinPath(programsFolder(Folder), hexName(xxh3_64bits(Facts.Output)) + "/link"),
      Facts);
}

static bool isReplacedLink(StringRef Path) { return sys::path::filename(Path).contains('-'); }

Expected<std::vector<LinkFacts>> readLinkFacts(StringRef Folder) {
  std::vector<LinkFacts> Links;
  for (const std::string &Path : Archive::allUnder(programsFolder(Folder))) {
    if (Error Failure = Archive::load<LinkFacts>(Path).moveInto(Links.emplace_back()))
      return Failure;
    Links.back().Replaced = isReplacedLink(Path);
  }
  return Links;
}

static bool hasLostItsProgram(StringRef Path, StringRef Root) {
  const auto Link = expectedToOptional(Archive::load<LinkFacts>(Path));
  return Link && !sys::fs::exists(absolutePath(Link->Output, Root));
}

Error pruneBuildFacts(StringRef Folder, StringRef Root, const KeptHistory &Keep) {
  std::vector<std::string> Unwanted;
  std::multimap<sys::TimePoint<>, std::string, std::greater<>> Replaced;
  for (const std::string &Path : filesUnder(joinPath(Folder, "builds"))) {
    const std::optional<KeptBuild> Build = buildNamed(Path);
    sys::fs::file_status Status;
    if (!Build || Keep.Stamps.count(Build->Stamp) || sys::fs::status(Path, Status))
      continue;
    // A record that stays in the history keeps all that could have made its captures.
    if (historyHolds(Folder, Build->Stamp))
      continue;
    if (!sys::fs::exists(unitPath(Folder, Build->Stamp)))
      Unwanted.push_back(Path);
    else if (Build->Replaced)
      Replaced.emplace(Status.getLastModificationTime(), Path);
  }
  // A capture does not name its link, so it may need any.
  for (const std::string &Path : Archive::allUnder(programsFolder(Folder)))
    if (sys::fs::file_status Status; Keep.Stamps.empty() &&
                                     (isReplacedLink(Path) || hasLostItsProgram(Path, Root)) &&
                                     !sys::fs::status(Path, Status))
      Replaced.emplace(Status.getLastModificationTime(), Path);
  const auto Now = std::chrono::system_clock::now();
  StringMap<unsigned> Later;
  for (const auto &[When, Path] : Replaced)
    if (Later[sys::path::parent_path(Path)]++ >= Keep.BuildsOfEachSource &&
        !(Keep.Age && Now - When < *Keep.Age))
      Unwanted.push_back(Path);
  for (const std::string &Path : Unwanted) {
    if (const std::error_code Code = sys::fs::remove(Path))
      return errorIn(Path, "cannot remove it: " + Code.message());
    sys::fs::remove(sys::path::parent_path(Path)); // If it is empty.
  }
  return Error::success();
}

} // namespace ct
