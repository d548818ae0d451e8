#include "formats/database/BuildCommands.h"
#include "formats/database/DatabaseLayout.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {

static void transfer(Archive &IO, KeptCommand &C) {
  IO(C.Directory, C.ProjectFile, C.Options, C.Line);
  IO.added(C.Root);
}
static void transfer(Archive &IO, KeptCompile &C) {
  IO(C.Command, C.Source, C.Object, C.ObjectHash);
  IO.added(C.ForLinks);
}
static void transfer(Archive &IO, KeptLink &L) { IO(L.Command, L.IsDriver, L.Program, L.Files); }

template <typename T>
static Error keepCommand(StringRef Folder, StringRef Kind, StringRef Key, const T &Kept) {
  if (!sys::fs::exists(headerPath(Folder)))
    return Error::success();
  return writeFile(joinPath(Folder, Kind + "/" + hexName(xxh3_64bits(Key))), Archive::encode(Kept));
}

template <typename T>
static Error readCommands(StringRef Folder, StringRef Kind, StringRef Root, std::vector<T> &All) {
  for (const std::string &Path : Archive::allUnder(joinPath(Folder, Kind))) {
    if (Error Failure = Archive::load<T>(Path).moveInto(All.emplace_back()))
      return Failure;
    if (All.back().Command.Line.empty())
      return Archive::damaged(Path);
    if (All.back().Command.Root != Root)
      All.pop_back();
  }
  return Error::success();
}

Error keepCompile(StringRef Folder, const KeptCompile &Compile, StringRef Output) {
  return keepCommand(Folder, "compiles", Compile.Source + '\0' + Output.str(), Compile);
}

Error keepLink(StringRef Folder, const KeptLink &Link) {
  return keepCommand(Folder, "links", Link.Program, Link);
}

std::vector<std::string> compileFiles(StringRef Folder) {
  return Archive::allUnder(joinPath(Folder, "compiles"));
}

Expected<KeptCompile> readCompile(StringRef Path) { return Archive::load<KeptCompile>(Path); }

Expected<BuildCommands> readBuildCommands(StringRef Folder, StringRef Root) {
  BuildCommands All;
  if (Error Failure = readCommands(Folder, "compiles", Root, All.Compiles))
    return Failure;
  if (Error Failure = readCommands(Folder, "links", Root, All.Links))
    return Failure;
  return All;
}

} // namespace ct
