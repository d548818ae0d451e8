#include "formats/database/History.h"
#include "formats/database/BuildFacts.h"
#include "formats/database/DatabaseLayout.h"
#include "formats/database/UnitEncoding.h"
#include "formats/support/FileLock.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

struct ReplacedBuild {
  std::string Path;
  uint64_t Stamp = 0, Bytes = 0;
  sys::TimePoint<> When;
};

std::optional<ReplacedBuild> replacedBuildAt(const std::string &Path) {
  ReplacedBuild Build{Path};
  sys::fs::file_status Status;
  if (sys::path::filename(Path).getAsInteger(16, Build.Stamp) || sys::fs::status(Path, Status))
    return std::nullopt;
  Build.Bytes = Status.getSize();
  Build.When = Status.getLastModificationTime();
  return Build;
}

std::vector<ReplacedBuild> latestFirst(StringRef Folder) {
  std::vector<ReplacedBuild> Builds;
  for (const std::string &Path : filesUnder(historyFolder(Folder)))
    if (std::optional<ReplacedBuild> Build = replacedBuildAt(Path))
      Builds.push_back(std::move(*Build));
  stable_sort(Builds, [](const auto &A, const auto &B) { return A.When > B.When; });
  return Builds;
}

} // namespace

Error moveToHistory(StringRef Folder, uint64_t Stamp) {
  // Written anew, so that the file's time says when the build was replaced.
  if (std::optional<std::string> Bytes = expectedToOptional(readFile(unitPath(Folder, Stamp))))
    if (Error Failure = writeFile(historyPath(Folder, Stamp), *Bytes))
      return Failure;
  sys::fs::remove(unitPath(Folder, Stamp));
  return Error::success();
}

bool historyHolds(StringRef Folder, uint64_t Stamp) {
  return sys::fs::exists(historyPath(Folder, Stamp));
}

Expected<UnitRecord> readFromHistory(StringRef Folder, uint64_t Stamp) {
  return readUnit(historyPath(Folder, Stamp));
}

Expected<Pruned> pruneHistory(StringRef Folder, StringRef Root, const KeptHistory &Keep,
                              bool OnlyCount) {
  const auto Now = std::chrono::system_clock::now();
  StringMap<unsigned> BuildsOfSource;
  const auto IsAmongLatest = [&](const ReplacedBuild &Build) {
    const std::optional<UnitRecord> Unit = expectedToOptional(readUnit(Build.Path));
    return Unit && BuildsOfSource[Unit->Source]++ < Keep.BuildsOfEachSource;
  };
  Pruned Result;
  std::vector<ReplacedBuild> Unwanted;
  for (ReplacedBuild &Build : latestFirst(Folder)) {
    const bool Stays = (Keep.BuildsOfEachSource && IsAmongLatest(Build)) ||
                       (Keep.Age && Now - Build.When < *Keep.Age) || Keep.Stamps.count(Build.Stamp);
    ++(Stays ? Result.Kept : Result.Removed);
    (Stays ? Result.KeptBytes : Result.RemovedBytes) += Build.Bytes;
    if (!Stays)
      Unwanted.push_back(std::move(Build));
  }
  if (OnlyCount)
    return Result;
  if (Error Failure = withLockedFolder(Folder, [&]() -> Error {
        for (const ReplacedBuild &Build : Unwanted)
          // It may have been built again since we looked, and replaced again.
          if (const auto Present = replacedBuildAt(Build.Path);
              Present && Present->When == Build.When)
            if (const std::error_code Code = sys::fs::remove(Build.Path))
              return errorIn(Build.Path, "cannot remove it: " + Code.message());
        return pruneBuildFacts(Folder, Root, Keep);
      }))
    return Failure;
  return Result;
}

} // namespace ct
