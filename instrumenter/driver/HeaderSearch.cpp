#include "instrumenter/driver/HeaderSearch.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "instrumenter/source/LineMarkers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <set>

using namespace llvm;

namespace ct {
namespace {

std::set<std::string> markedFiles(StringRef Text, StringRef Directory) {
  std::set<std::string> Spelled, Files;
  auto OnDirective = [&](ArrayRef<TextToken> Directive) {
    std::optional<LineMarker> Marker = parseLineMarker(Directive);
    // Clang and GCC name <built-in> and the like, and GCC its working folder.
    if (Marker && !Marker->Path.empty() && !Marker->Path.starts_with('<') &&
        !Marker->Path.ends_with('/'))
      Spelled.insert(Marker->Path);
  };
  for (StringRef Line : split(Text, '\n'))
    if (Line.starts_with("# ") || Line.starts_with("#line"))
      scanText(Line, {.OnDirective = OnDirective});
  for (const std::string &File : Spelled)
    Files.insert(StringRef(File).contains("..") ? realPath(File, Directory)
                                                : absolutePath(File, Directory));
  return Files;
}

/// Any "name" or <name> in a directive may be handed to #include or __has_include through a macro.
void forEachHeaderName(StringRef Line, function_ref<void(StringRef)> Visit) {
  for (size_t Open; (Open = Line.find_first_of("\"<")) != StringRef::npos;) {
    const char Close = Line[Open] == '<' ? '>' : '"';
    Line = Line.drop_front(Open + 1);
    StringRef Name = Line.take_front(Line.find(Close));
    if (Name.size() == Line.size() || Name.empty() ||
        Name.find_first_of("%(<&|=") != StringRef::npos)
      continue;
    Visit(Name);
    Line = Line.drop_front(Name.size() + 1);
  }
}

} // namespace

HeaderSearch describeSearch(StringRef Text, const std::string &Source,
                            const CompilerCommand &Command, const Words &CompilerFolders) {
  HeaderSearch Search;
  Words Folders = Command.values({"-I", "-iquote", "-isystem", "-idirafter", "--embed-directory"});
  for (const Argument &A : Command.Arguments)
    if (A.Name.starts_with("--embed-dir="))
      Folders.push_back(A.Value);
  for (StringRef Variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    if (std::optional<std::string> List = sys::Process::GetEnv(Variable))
      for (StringRef Folder : split(*List, ':'))
        Folders.push_back(Folder.str());
  append(Folders, CompilerFolders);
  for (const std::string &Folder : Folders)
    Search.Folders.push_back(absolutePath(Folder, Command.Directory));

  std::set<std::string> Read = markedFiles(Text, Command.Directory), Names, Beside;
  Read.insert(Source);
  auto Note = [&](StringRef Name, StringRef Includer) {
    Names.insert(Name.str());
    Beside.insert(absolutePath(Name, sys::path::parent_path(Includer)));
  };
  for (const std::string &Definition : Command.values({"-D"}))
    forEachHeaderName(Definition, [&](StringRef Name) { Note(Name, Source); });
  for (const std::string &Forced : Command.values({"-include", "-imacros"}))
    Note(Forced, joinPath(Command.Directory, "."));

  for (const std::string &File : Words(Read.begin(), Read.end())) {
    Names.insert(sys::path::filename(File).str());
    if (!sys::fs::is_regular_file(File))
      continue;
    const std::string Content = expectedToOptional(readFile(File)).value_or("");
    bool InDirective = false;
    for (StringRef Line : split(Content, '\n')) {
      if (InDirective || withoutByteOrderMark(Line).ltrim(" \t").starts_with("#")) {
        forEachHeaderName(Line, [&](StringRef Name) {
          Note(Name, File);
          // No line marker names a file that is embedded.
          if (!Line.contains("embed"))
            return;
          Read.insert(absolutePath(Name, sys::path::parent_path(File)));
          for (const std::string &Folder : Search.Folders)
            Read.insert(absolutePath(Name, Folder));
        });
        InDirective = Line.rtrim().ends_with("\\");
      }
    }
  }
  Search.Read.assign(Read.begin(), Read.end());
  Search.Names.assign(Names.begin(), Names.end());
  Search.Beside.assign(Beside.begin(), Beside.end());
  return Search;
}

} // namespace ct
