#include "instrumenter/driver/Places.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/database/SiteDatabase.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

namespace ct {
namespace {

constexpr StringLiteral CMakeCache = "CMakeCache.txt";

bool holds(StringRef Folder, StringRef Name) { return sys::fs::exists(joinPath(Folder, Name)); }

bool holdsMakefile(StringRef Folder) {
  return holds(Folder, "Makefile") || holds(Folder, "makefile") || holds(Folder, "GNUmakefile");
}

StringRef nearestWith(StringRef Folder, StringRef Name) {
  while (!Folder.empty() && !holds(Folder, Name))
    Folder = parent_path(Folder);
  return Folder;
}

/// In a submodule .git is a file, and the repository around it is the project.
StringRef gitTop(StringRef Folder) {
  StringRef Top = nearestWith(Folder, ".git");
  while (!Top.empty() && !sys::fs::is_directory(joinPath(Top, ".git"))) {
    StringRef Outer = nearestWith(parent_path(Top), ".gitmodules");
    if (Outer.empty())
      break;
    Top = Outer;
  }
  return Top;
}

unsigned makeLevel() {
  const char *Level = std::getenv("MAKELEVEL");
  return Level ? parseNumber(Level).value_or(0) : 0;
}

/// The folders of the Makes that this process runs under, innermost first. Make tells its
/// children only how many there are.
const std::vector<std::string> &makeFolders() {
  static const std::vector<std::string> Folders = [] {
    std::vector<std::string> Found;
    for (uint64_t Id = getppid(); Id > 1 && makeLevel() > Found.size();) {
      const std::string Process = "/proc/" + std::to_string(Id);
      const auto Status = MemoryBuffer::getFileAsStream(Process + "/status");
      if (!Status)
        break;
      const auto Field = [Text = (*Status)->getBuffer()](StringRef Name) {
        return Text.split(Name).second.split('\n').first.trim();
      };
      if (Field("Name:").ends_with("make") && Field("Name:") != "cmake")
        Found.push_back(realPath(Process + "/cwd"));
      Id = parseNumber(Field("PPid:")).value_or(0);
    }
    return Found;
  }();
  return Folders;
}

/// If not, its Makefile only starts the builds of other projects.
bool holdsSources(StringRef Folder) {
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Code, /*follow_symlinks=*/false), End;
       Entry != End && !Code; Entry.increment(Code))
    if (isSourceName(Entry->path()))
      return true;
  return false;
}

/// The folder in which the user started the build.
StringRef buildTop(StringRef Here) {
  if (StringRef Top = nearestWith(Here, CMakeCache); !Top.empty())
    return Top;
  if (!makeLevel())
    return Here;
  // A Make started in a subfolder joins a database that a whole build has left above it.
  const bool HasLeft = Here != absolutePath(".") && !makeFolders().empty();
  const bool IsRecursive = makeLevel() > 1 && !(HasLeft && Here == makeFolders().back());
  StringRef Top = Here, Limit = gitTop(Here);
  for (StringRef Folder = Here; !Folder.empty(); Folder = parent_path(Folder)) {
    if (holdsMakefile(Folder)) {
      if (IsRecursive)
        Top = Folder;
      else if (holds(Folder, DefaultDatabase))
        return Folder;
    }
    if (Folder == Limit)
      break;
  }
  return Top;
}

std::string cmakeSourceFolder(StringRef BuildTop) {
  std::string Cache = expectedToOptional(readFile(joinPath(BuildTop, CMakeCache))).value_or("");
  return StringRef(Cache).split("\nCMAKE_HOME_DIRECTORY:INTERNAL=").second.split('\n').first.str();
}

/// The paths of our files, by name.
StringMap<std::string> shippedFiles() {
  StringMap<std::string> Files;
  for (StringRef Folder : {"runtime", "wrapmaps"})
    for (const std::string &Path : filesUnder(shippedPath(Folder)))
      Files[filename(Path)] = Path;
  return Files;
}

} // namespace

const std::string &ownProgram() {
  static const std::string Path =
      sys::fs::getMainExecutable("", reinterpret_cast<void *>(&ownProgram));
  return Path;
}

std::string shippedPath(StringRef Name) {
  // A build folder holds links to the checkout, and users' builds name the files by either path.
  std::string Path = absolutePath("../share/ct-instrument/" + Name, parent_path(ownProgram()));
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path : Real.str().str();
}

bool isShippedFile(StringRef Path) {
  static const std::string Runtime = shippedPath("runtime"), Ports = shippedPath("wrapmaps");
  if (isWithin(Path, Runtime) || isWithin(Path, Ports) || Path.contains("/share/ct-instrument/"))
    return true;
  if (!filename(Path).starts_with("ct_") && filename(Path) != "ct.h")
    return false;
  static const StringMap<std::string> Ours = shippedFiles();
  const auto Namesake = Ours.find(filename(Path));
  if (Namesake == Ours.end())
    return false;
  // A project may have a ct_config.h of its own, but that includes none of our headers.
  const std::string Text = expectedToOptional(readFile(Path)).value_or("");
  if (Namesake->first() == "ct_port.h" || Text == expectedToOptional(readFile(Namesake->second)))
    return true;
  return any_of(Ours.keys(), [&](StringRef Name) {
    return sys::path::stem(Name) != sys::path::stem(Path) &&
           StringRef(Text).contains((Name + "\"").str());
  });
}

std::string homeOfBuild(StringRef Here) {
  StringRef Home = Here;
  for (StringRef Folder : makeFolders()) {
    if (!nearestWith(Home, ProjectFileName).empty() || !nearestWith(Home, CMakeCache).empty())
      break;
    const bool IsBeside = !isWithin(Home, Folder) && !isWithin(Folder, Home);
    if ((IsBeside && holdsSources(Folder)) || !nearestWith(Folder, ProjectFileName).empty())
      Home = Folder;
  }
  return Home.str();
}

std::string buildFolder(StringRef Here, StringRef Source, StringRef Root) {
  const StringRef Top = nearestWith(Here, CMakeCache);
  const StringRef Folder = Top.empty() ? Here : Top;
  return isWithin(Root, Folder) || (Top.empty() && isWithin(Source, Here)) ? "" : Folder.str();
}

std::string findProjectFile(StringRef Here, StringRef SourceFolder) {
  std::string Source = SourceFolder.str();
  // A link step names no source, and a generated source lies in the build folder.
  if (StringRef Top = nearestWith(Here, CMakeCache); !Top.empty())
    Source = cmakeSourceFolder(Top);
  for (StringRef Start : {Here, StringRef(Source), SourceFolder})
    if (StringRef Folder = nearestWith(Start, ProjectFileName); !Folder.empty())
      return joinPath(Folder, ProjectFileName);
  return "";
}

std::string defaultDatabase(StringRef Here, StringRef ProjectFile) {
  StringRef Folder = parent_path(ProjectFile);
  return joinPath(!Folder.empty() && isWithin(Here, Folder) ? Folder : buildTop(Here),
                  DefaultDatabase);
}

StringRef commonFolder(StringRef Folder, StringRef Other) {
  while (!Folder.empty() && !isWithin(Other, Folder))
    Folder = parent_path(Folder);
  return Folder;
}

std::string defaultRoot(StringRef Here, StringRef SourceFolder, StringRef ProjectFile) {
  if (!ProjectFile.empty() && (isWithin(SourceFolder, parent_path(ProjectFile)) ||
                               isWithin(Here, parent_path(ProjectFile))))
    return parent_path(ProjectFile).str();
  StringRef Top = buildTop(Here);
  std::string Project = cmakeSourceFolder(Top);
  // Which source comes first is chance in a parallel build, so the build's own files are preferred.
  bool IsHandWritten = holdsMakefile(Top) && !holds(Top, "config.status");
  StringRef Source = !Project.empty() ? StringRef(Project) : IsHandWritten ? Top : SourceFolder;
  StringRef Common = commonFolder(Top, Source);
  for (StringRef Root : {gitTop(Common), gitTop(Source), StringRef(Project),
                         Common == Top ? Top : nearestWith(Source, "configure"), Common})
    if (!Root.empty() && Root != "/")
      return Root.str();
  return Source.str();
}

} // namespace ct
