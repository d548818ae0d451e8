#include "instrumenter/driver/RuntimeCache.h"
#include "formats/support/FileLock.h"
#include "instrumenter/driver/Places.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static std::string checksumOf(const std::string &Path) {
  return hexName(xxh3_64bits(expectedToOptional(readFile(Path)).value_or("")));
}

/// Whether a file of the cache is as it was built. An empty object would link, and record nothing.
static bool isIntact(const std::string &Path) {
  return expectedToOptional(readFile(Path + ".sum")) == checksumOf(Path);
}

Expected<RuntimeCache> RuntimeCache::open(Compilers &Asked, const CompilerCommand &Command,
                                          StringRef Settings) {
  Expected<std::string> Key = Asked.identity(Command);
  if (!Key)
    return Key.takeError();
  *Key += Settings.str() + CT_VERSION;
  for (const std::string &File : filesUnder(shippedPath("runtime"))) {
    Expected<std::string> Text = readFile(File);
    if (!Text)
      return Text.takeError();
    *Key += *Text;
  }
  RuntimeCache Cache;
  Cache.Folder = joinPath(Asked.cacheFolder(), "runtime/" + hexName(xxh3_64bits(*Key)));
  return Cache;
}

Expected<std::string> RuntimeCache::get(StringRef Name,
                                        function_ref<Error(StringRef)> Build) const {
  std::string Path = joinPath(Folder, Name);
  if (isIntact(Path))
    return Path;
  if (Error Failure = withLockedFolder(Folder, [&]() -> Error {
        if (isIntact(Path))
          return Error::success();
        if (Error Failure = Build(Path))
          return Failure;
        return writeFile(Path + ".sum", checksumOf(Path));
      }))
    return Failure;
  return Path;
}

Error writeLibrary(StringRef Path, const Words &Objects) {
  std::vector<NewArchiveMember> Members;
  for (const std::string &Object : Objects) {
    if (Error Failure = NewArchiveMember::getFile(Object, /*Deterministic=*/true)
                            .moveInto(Members.emplace_back()))
      return Failure;
    Members.back().MemberName = sys::path::filename(Members.back().MemberName);
  }
  if (Path.ends_with(".o"))
    return writeFile(Path, Members.front().Buf->getBuffer());
  return writeArchive(Path, Members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU,
                      /*Deterministic=*/true, /*Thin=*/false);
}

} // namespace ct
