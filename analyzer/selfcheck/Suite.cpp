#include "analyzer/selfcheck/Suite.h"
#include "analyzer/selfcheck/Answers.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace ct::selfcheck {

Words splitWords(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  cl::TokenizeGNUCommandLine(Line, Saver, Split);
  return {Split.begin(), Split.end()};
}

static std::string withoutMarkup(StringRef Markdown) {
  static const Regex Markup(R"(\[([^]]*)\]\([^)]*\)|\*+([A-Za-z][^*`]*)\*+)");
  std::string Text = Markdown.trim().str();
  while (Markup.match(Text))
    Text = Markup.sub("\\1\\2", Text);
  return Text;
}

/// "metric: `line`; one item is: ..."
static std::string rowAsText(StringRef Titles, StringRef Row) {
  Words Parts;
  Titles = Titles.trim("| ");
  for (const StringRef Cell : split(Row.trim("| "), " | ")) {
    const auto [Title, Later] = Titles.split(" | ");
    Parts.push_back((Title + ": " + Cell).str());
    Titles = Later;
  }
  return join(Parts, "; ");
}

std::vector<Definition> findDefinitions(StringRef Markdown) {
  constexpr StringRef Anchor = "<a id=\"";
  std::vector<Definition> Found;
  StringRef Section, Titles;
  bool IsOpen = false;
  for (const StringRef Line : splitLines(Markdown)) {
    const bool IsRow = Line.starts_with("|");
    if (!IsRow || Titles.empty())
      Titles = IsRow ? Line : "";
    if (Line.starts_with("#"))
      Section = Line.ltrim("# ");
    IsOpen &= !Line.empty() && !IsRow && !Line.starts_with("#") && !Line.starts_with("- ");
    SmallVector<StringRef> Parts;
    Line.split(Parts, Anchor);
    if (IsOpen)
      Found.back().Text += " " + Parts[0].str();
    for (const StringRef Part : drop_begin(Parts)) {
      const auto [Id, Text] = Part.split("\"></a>");
      Found.push_back({Id.str(), Section.str(), IsRow ? rowAsText(Titles, Text) : Text.str()});
      IsOpen = !IsRow;
    }
  }
  for (Definition &Each : Found)
    Each.Text = withoutMarkup(Each.Text);
  return Found;
}

static Expected<std::string> readAndHash(StringRef Path, StringRef Folder,
                                         std::vector<HashedFile> &Files) {
  Expected<std::string> Bytes = readFile(Path);
  if (Bytes)
    Files.push_back({relativePath(Path, Folder),
                     toHex(SHA256::hash(arrayRefFromStringRef(*Bytes)), /*LowerCase=*/true)});
  return Bytes;
}

static Error readAnnotations(StringRef Line, unsigned Number, const Suite &Whole, Case &Into) {
  auto WordsAfter = [&](StringRef Keyword) {
    return splitWords(Line.split(Keyword).second.split("*/").first);
  };
  append_range(Into.Flags, WordsAfter("FLAGS:"));
  append_range(Into.Options, WordsAfter("OPTIONS:"));
  for (const std::string &Name : WordsAfter("WITH:"))
    Into.LinkedUnits.push_back(joinPath(Whole.Folder, Name));
  for (const std::string &Name : WordsAfter("WITHOUT:"))
    Into.UnlinkedUnits.push_back(joinPath(Whole.Folder, Name));
  for (const std::string &Id : WordsAfter("CHECKS:")) {
    if (none_of(Whole.Definitions, [&](const Definition &Each) { return Each.Id == Id; }))
      return errorAt(Into.Path, Number, 0, "coverage.md has no definition '" + Id + "'");
    Into.Definitions.push_back(Id);
  }
  Into.MayDie |= Line.contains("UNSAFE");
  Into.Races |= Line.contains("RACES");
  return readAnswers(Line, {Into.Path, Number}, Into.Answers);
}

static Expected<Case> readCase(StringRef Path, const Suite &Whole) {
  Case Read{.Name = sys::path::stem(Path).str(), .Path = Path.str()};
  Read.IsCxx = Path.ends_with(".cpp");
  Expected<std::string> Text = readAndHash(Path, Whole.Folder, Read.Files);
  if (!Text)
    return Text.takeError();
  unsigned Number = 0;
  for (const StringRef Line : splitLines(withoutByteOrderMark(*Text))) {
    if (++Number == 1)
      Read.Summary = Line.trim("/* ").str();
    if (Error Failure = readAnnotations(Line, Number, Whole, Read))
      return Failure;
  }
  if (!Read.Definitions.empty() && Read.Answers.empty())
    return errorIn(Path, "it names a definition, but has no answer to check it by");
  for (const std::string &Unit : concat<std::string>(Read.LinkedUnits, Read.UnlinkedUnits))
    if (Error Failure = readAndHash(Unit, Whole.Folder, Read.Files).takeError())
      return Failure;
  if (Read.MayDie)
    return Read;
  Expected<std::string> Output =
      readAndHash(joinPath(Whole.Folder, Read.Name + ".out"), Whole.Folder, Read.Files);
  if (!Output)
    return Output.takeError();
  std::string Storage;
  Read.Output = decodeText(*Output, Storage);
  llvm::erase(Read.Output, '\r');
  return Read;
}

Expected<Suite> readSuite(StringRef Folder, StringRef ManualPage) {
  Suite Whole{.Folder = realPath(Folder)};
  Expected<std::string> Manual =
      readAndHash(ManualPage, sys::path::parent_path(ManualPage), Whole.Files);
  if (!Manual)
    return Manual.takeError();
  Whole.Definitions = findDefinitions(*Manual);
  for (const std::string &Path : filesUnder(Whole.Folder)) {
    const StringRef Parent = sys::path::parent_path(Path);
    if (Parent == joinPath(Whole.Folder, "harness")) {
      if (Error Failure = readAndHash(Path, Whole.Folder, Whole.Files).takeError())
        return Failure;
    } else if (Parent == Whole.Folder && is_contained({".c", ".cpp"}, sys::path::extension(Path))) {
      if (Error Failure = readCase(Path, Whole).moveInto(Whole.Cases.emplace_back()))
        return Failure;
    }
  }
  if (Whole.Cases.empty())
    return errorIn(Folder, "there is no case in this folder");
  return Whole;
}

} // namespace ct::selfcheck
