#include "instrumenter/driver/board/LinkLine.h"
#include "formats/support/Files.h"
#include "formats/support/ResponseFiles.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {
namespace {

/// The arguments as the linker gets them.
Expected<Words> linkerWords(ArrayRef<std::string> Arguments) {
  Words Outer = Arguments.vec(), Inner;
  if (Error Failure = expandResponseFiles(Outer))
    return Failure;
  for (StringRef Word : Outer)
    if (Word.consume_front("-Wl,"))
      for (StringRef Part : split(Word, ','))
        Inner.push_back(Part.str());
    else if (Word != "-Xlinker")
      Inner.push_back(Word.str());
  if (Error Failure = expandResponseFiles(Inner))
    return Failure;
  return Inner;
}

/// The value of the option at `At`, which moves on if the value is a word of its own.
std::optional<std::string> takeValue(const Words &All, size_t &At, StringRef Short,
                                     StringRef Long) {
  StringRef Word = All[At];
  if (Word == Short || Word == Long)
    return At + 1 < All.size() ? All[++At] : "";
  if (Word.consume_front((Long + "=").str()) || Word.consume_front(Short))
    return Word.str();
  return std::nullopt;
}

} // namespace

Expected<LinkLine> LinkLine::parse(Words Command, size_t Start, bool IsDriver) {
  Expected<Words> All = linkerWords(ArrayRef(Command).drop_front(Start));
  if (!All)
    return All.takeError();
  LinkLine Link{std::move(Command), IsDriver};
  Words Folders, Names;
  for (size_t At = 0; At < All->size(); ++At) {
    const StringRef Word = (*All)[At];
    if (is_contained({"-r", "-i", "-Ur", "--relocatable", "-shared", "--shared"}, Word))
      Link.MakesProgram = false;
    else if (Word.starts_with("-oformat") || Word.starts_with("-orphan") || Word == "-omagic")
      continue;
    else if (auto Output = takeValue(*All, At, "-o", "--output"))
      Link.Output = *Output;
    else if (auto Folder = takeValue(*All, At, "-L", "--library-path"))
      Folders.push_back(*Folder);
    else if (auto Name = takeValue(*All, At, "-l", "--library")) {
      Link.Libraries.push_back("-l" + *Name);
      Names.push_back(Name->starts_with(':') ? Name->substr(1) : "lib" + *Name + ".a");
    } else if (!Word.starts_with("-") && sys::fs::is_regular_file(Word)) {
      Link.Files.push_back(Word.str());
      if (Word.ends_with(".a"))
        Link.Libraries.push_back(Word.str());
    }
  }
  for (const std::string &Name : Names) {
    const auto Holds = [&](StringRef Folder) { return sys::fs::exists(joinPath(Folder, Name)); };
    if (const auto Folder = find_if(Folders, Holds); Folder != Folders.end())
      Link.Files.push_back(joinPath(*Folder, Name));
  }
  return Link;
}

Words LinkLine::with(const Words &Objects, const Words &Archives) const {
  Words Line = Command;
  append(Line, Objects);
  if (Archives.empty())
    return Line;
  const std::string Prefix = IsDriver ? "-Wl," : "";
  append(Line, {Prefix + "--no-whole-archive", Prefix + "--start-group"});
  append(Line, Libraries);
  append(Line, Archives);
  Line.push_back(Prefix + "--end-group");
  return Line;
}

bool isLinker(StringRef Program) {
  return Regex(R"((^|-)ld(\.(bfd|gold|lld))?(-[0-9]+)?$)").match(sys::path::filename(Program));
}

} // namespace ct
