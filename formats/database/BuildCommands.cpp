#include "formats/database/BuildCommands.h"
#include "formats/database/DatabaseLayout.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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

static std::vector<std::string> commandFiles(StringRef Folder, StringRef Kind) {
  std::vector<std::string> Paths = filesUnder(joinPath(Folder, Kind));
  // A writer's temporary file.
  erase_if(Paths, [](const std::string &Path) { return sys::path::has_extension(Path); });
  return Paths;
}

template <typename T>
static Error readCommands(StringRef Folder, StringRef Kind, StringRef Root, std::vector<T> &All) {
  for (const std::string &Path : commandFiles(Folder, Kind)) {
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

std::vector<std::string> compileFiles(StringRef Folder) { return commandFiles(Folder, "compiles"); }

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
