#include "formats/support/PortableText.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral AroundPaths = "=,:;\"'@() ";

/// Whether the slash that starts `Rest` starts a path, and does not go on with one.
bool startsAbsolutePath(StringRef Before, StringRef Rest) {
  if (Rest.size() < 2 || AroundPaths.contains(Rest[1]) ||
      (Before.ends_with(":") && Rest.starts_with("//") && !Rest.starts_with("///")))
    return false;
  const StringRef Option = Before.substr(Before.find_last_of(AroundPaths) + 1);
  return Option.empty() || (Option.size() == 2 && Option[0] == '-' && isAlpha(Option[1])) ||
         is_contained({"-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-isysroot",
                       "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot",
                       "-imultilib", "-iframework", "-cxx-isystem", "-isystem-after", "-MF", "-MT",
                       "-MQ", "--include"},
                      Option);
}

/// A folder's name may hold any of the characters that otherwise end a path.
size_t lengthOfPath(StringRef Rest) {
  size_t Known = 0;
  for (size_t End = 1; End <= Rest.size(); ++End)
    if ((End == Rest.size() || Rest[End] == '/' || AroundPaths.contains(Rest[End])) &&
        sys::fs::exists(Rest.take_front(End)))
      Known = End;
  return std::min(Rest.find_first_of(AroundPaths, Known), Rest.size());
}

std::string portablePath(StringRef Written, const KnownFolders &Folders) {
  const auto From = [](StringRef Name, StringRef Folder, StringRef Path) {
    return Path == Folder ? Name.str() : joinPath(Name, relativePath(Path, Folder));
  };
  for (const std::string &Path : {absolutePath(Written), realPath(Written)}) {
    if (!Folders.Build.empty() && isWithin(Path, Folders.Build))
      return From("<build>", Folders.Build, Path);
    if (isWithin(Path, Folders.Root) || isWithin(Folders.Root, Path))
      return From("<root>", Folders.Root, Path);
  }
  return joinPath("<elsewhere>", sys::path::filename(absolutePath(Written)));
}

} // namespace

std::string withoutAbsolutePaths(StringRef Word, const KnownFolders &Folders) {
  std::string Result;
  for (size_t At = 0; At < Word.size();) {
    const StringRef Rest = Word.substr(At);
    if (Rest[0] != '/' || !startsAbsolutePath(Word.take_front(At), Rest)) {
      Result += Word[At++];
      continue;
    }
    const size_t Length = lengthOfPath(Rest);
    Result += portablePath(Rest.take_front(Length), Folders);
    At += Length;
  }
  return Result;
}

std::string portableName(StringRef Path, StringRef Root) {
  const StringRef Name = sys::path::filename(Path);
  const std::string Whole = joinPath(realPath(sys::path::parent_path(absolutePath(Path))), Name);
  return isWithin(Whole, Root) ? relativePath(Whole, Root) : Name.str();
}

} // namespace ct
