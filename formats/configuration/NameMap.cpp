#include "formats/configuration/NameMap.h"
#include "formats/configuration/MapLine.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <optional>

using namespace llvm;

namespace ct {
namespace {

bool looksLikeTitle(StringRef FirstField) {
  return !FirstField.empty() && !isDigit(FirstField.front()) && !all_of(FirstField, isHexDigit);
}

} // namespace

Expected<NameMap> parseNameMap(StringRef Text, StringRef Path) {
  NameMap Names;
  unsigned FirstTitle = 0;
  Error Failure = forEachMapLine(Text, Path, [&](MapLine &Line) -> Error {
    std::string Field = Line.field();
    std::optional<uint64_t> Number = parseSignedNumber(Field);
    if (!Number && Names.empty() && looksLikeTitle(Field)) {
      FirstTitle = FirstTitle ? FirstTitle : Line.number();
      return Error::success();
    }
    if (!Number)
      return Line.error("'" + Field + "' is not a number; write it in decimal, or in hex after 0x");
    std::string Name = Line.field(/*MayHoldSpaces=*/true);
    if (Name.empty())
      return Line.error("the name is missing; a line is `number, name`");
    if (!Line.atEnd())
      return Line.error("more follows the name; put a name that holds a comma in quotes, and "
                        "start a comment with #");
    auto [Entry, IsNew] = Names.emplace(*Number, Name);
    if (!IsNew && Entry->second != Name)
      return Line.error(Field + " is already named '" + Entry->second + "'; keep one name");
    return Error::success();
  });
  if (Failure)
    return Failure;
  if (Names.empty() && FirstTitle)
    return errorAt(Path, FirstTitle, 1, "no line starts with a number; a line is `number, name`");
  return Names;
}

Expected<NameMap> readNameMap(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  return parseNameMap(*Text, Path);
}

} // namespace ct
