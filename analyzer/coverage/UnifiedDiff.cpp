#include "analyzer/coverage/UnifiedDiff.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <utility>

using namespace llvm;

namespace ct {
namespace {

/// Git quotes an unusual name as a C string. After a plain one, a tab may bring a time.
std::string parseName(StringRef Text) {
  if (!Text.consume_front("\""))
    return Text.split('\t').first.rtrim().str();
  std::string Name;
  while (!Text.empty() && Text.front() != '"') {
    unsigned Byte = Text.front();
    size_t Length = 1;
    if (Text.consume_front("\\") && !Text.empty()) {
      if (!Text.take_front(3).getAsInteger(8, Byte))
        Length = 3;
      else
        Byte = Text.front() == 't' ? '\t' : Text.front() == 'n' ? '\n' : Text.front();
    }
    Name += char(Byte);
    Text = Text.substr(Length);
  }
  return Name;
}

struct Range {
  uint32_t Next = 0;
  uint32_t Left = 1;

  bool parse(StringRef &Text, StringRef Prefix) {
    return Text.consume_front(Prefix) && !Text.consumeInteger(10, Next) &&
           (!Text.consume_front(",") || !Text.consumeInteger(10, Left));
  }
};

} // namespace

std::vector<StringRef> linesOfDiff(StringRef Text) {
  if (!Text.contains('\n'))
    return splitLines(Text);
  Text.consume_back("\n");
  std::vector<StringRef> Lines;
  for (StringRef Line : split(Text, '\n'))
    Lines.push_back(Line.rtrim('\r'));
  return Lines;
}

Expected<std::vector<FileDiff>> parseWholeDiff(StringRef Text, StringRef Path) {
  std::vector<FileDiff> Files;
  Range Old{0, 0}, New{0, 0};
  uint32_t Number = 0;
  bool IsDiff = Text.trim().empty();
  std::string OldPath;
  // Git's first line has begun the file's entry, which a later line may name better.
  bool IsAnnounced = false;
  const auto Entry = [&](std::string Name) -> FileDiff & {
    if (!std::exchange(IsAnnounced, false))
      Files.emplace_back();
    if (Name != "/dev/null" || Files.back().Path.empty())
      Files.back().Path = std::move(Name);
    return Files.back();
  };
  for (StringRef Line : linesOfDiff(Text)) {
    ++Number;
    if (Line.starts_with("\\")) // "\ No newline at end of file"
      continue;
    if (Old.Left || New.Left) {
      // Editors and mailers strip the space that marks an empty line.
      char Mark = Line.empty() ? ' ' : Line.front();
      bool InOld = Mark != '+', InNew = Mark != '-';
      if (!StringRef(" +-").contains(Mark) || (InOld && !Old.Left) || (InNew && !New.Left))
        return errorAt(Path, Number, 0, "this line does not fit its hunk; make the diff again");
      if (!InOld)
        Files.back().Added.push_back({New.Next, Number, Line.drop_front().str()});
      if (InOld)
        Files.back().Hunks.back().Old.Lines.push_back(Line.substr(1).str());
      if (InNew)
        Files.back().Hunks.back().New.Lines.push_back(Line.substr(1).str());
      Old.Left -= InOld;
      New.Left -= InNew;
      New.Next += InNew;
    } else if (Line.consume_front("--- ")) {
      OldPath = parseName(Line);
    } else if (Line.consume_front("+++ ")) {
      const std::string NewPath = parseName(Line);
      const bool IsRemoved = NewPath == "/dev/null";
      Entry(IsRemoved && !IsAnnounced ? OldPath : NewPath).ComesOrGoes |=
          IsRemoved || OldPath == "/dev/null";
    } else if (Line.consume_front("Binary files ") && Line.consume_back(" differ")) {
      const std::string NewPath = parseName(Line.rsplit(" and ").second);
      Entry(NewPath).IsBinary = NewPath != "/dev/null";
      IsDiff = true;
    } else if (Line.starts_with("@@")) {
      Old = New = {};
      if (Files.empty() || !Old.parse(Line, "@@ -") || !New.parse(Line, " +"))
        return errorAt(Path, Number, 0,
                       "this is no hunk of a unified diff; give the output of 'git diff BASE'");
      // An empty side names the line before it.
      Files.back().Hunks.push_back({{Old.Next - (Old.Left != 0)}, {New.Next - (New.Left != 0)}});
      IsDiff = true;
    } else if (Line.consume_front("diff --git ")) {
      const size_t Start = std::min({Line.find(" b/"), Line.find(" /"), Line.rfind(' ')});
      Files.push_back({parseName(Line.substr(Start + 1))});
      IsDiff = IsAnnounced = true; // A rename alone has no hunk.
    } else if (IsAnnounced && Line.starts_with("rename from ")) {
      Files.back().ComesOrGoes = true;
    } else if (Line.consume_front("Only in ")) {
      const auto [Folder, Name] = Line.split(": ");
      Files.push_back({.Path = joinPath(Folder, Name), .ComesOrGoes = true});
    }
  }
  if (Old.Left || New.Left)
    return errorAt(Path, Number, 0, "the diff ends inside a hunk; make it again");
  if (!IsDiff)
    return errorIn(Path, "it is not a unified diff; give the output of 'git diff --no-color BASE'");
  return Files;
}

Expected<std::vector<FileDiff>> parseUnifiedDiff(StringRef Text, StringRef Path) {
  Expected<std::vector<FileDiff>> Files = parseWholeDiff(Text, Path);
  if (Files)
    erase_if(*Files, [](const FileDiff &File) { return File.Added.empty() && !File.IsBinary; });
  return Files;
}

} // namespace ct
