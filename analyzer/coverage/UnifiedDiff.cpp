#include "analyzer/coverage/UnifiedDiff.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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

Expected<std::vector<FileDiff>> parseUnifiedDiff(StringRef Text, StringRef Path) {
  std::vector<FileDiff> Files;
  Range Old{0, 0}, New{0, 0};
  uint32_t Number = 0;
  bool IsDiff = Text.trim().empty();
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
      Old.Left -= InOld;
      New.Left -= InNew;
      New.Next += InNew;
    } else if (Line.consume_front("+++ ")) {
      Files.push_back({parseName(Line)});
    } else if (Line.consume_front("Binary files ") && Line.consume_back(" differ")) {
      Files.push_back({parseName(Line.rsplit(" and ").second), {}, /*IsBinary=*/true});
      IsDiff = true;
    } else if (Line.starts_with("@@")) {
      Old = New = {};
      if (Files.empty() || !Old.parse(Line, "@@ -") || !New.parse(Line, " +"))
        return errorAt(Path, Number, 0,
                       "this is no hunk of a unified diff; give the output of 'git diff BASE'");
      IsDiff = true;
    } else {
      IsDiff |= Line.starts_with("diff --git "); // A rename alone has no hunk.
    }
  }
  if (Old.Left || New.Left)
    return errorAt(Path, Number, 0, "the diff ends inside a hunk; make it again");
  if (!IsDiff)
    return errorIn(Path, "it is not a unified diff; give the output of 'git diff --no-color BASE'");
  erase_if(Files, [](const FileDiff &File) { return File.Added.empty() && !File.IsBinary; });
  return Files;
}

} // namespace ct
