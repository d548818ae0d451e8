#include "formats/NameMap.h"
#include "formats/Files.h"
#include "formats/MapLine.h"
#include "llvm/ADT/StringExtras.h"
#include <optional>

using namespace llvm;

namespace ct {
namespace {

/// Decimal, or hex after 0x. A leading zero is padding: nobody lists task IDs in octal.
std::optional<uint64_t> parseNumber(StringRef Text) {
  bool Negative = Text.consume_front("-");
  Text.consume_front("+");
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t Value = 0;
  if (Text.rtrim("uUlL").getAsInteger(Radix, Value))
    return std::nullopt;
  return Negative ? -Value : Value;
}

bool looksLikeTitle(StringRef FirstField) {
  return !FirstField.empty() && !isDigit(FirstField.front()) && !all_of(FirstField, isHexDigit);
}

} // namespace

Expected<NameMap> parseNameMap(StringRef Text, StringRef Path) {
  NameMap Names;
  unsigned FirstTitle = 0;
  Error Failure = forEachMapLine(Text, Path, [&](MapLine &Line) -> Error {
    std::string Field = Line.field();
    std::optional<uint64_t> Number = parseNumber(Field);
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
