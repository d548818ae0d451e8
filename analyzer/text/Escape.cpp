#include "analyzer/text/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string printable(StringRef Text) {
  const std::string Valid = validUtf8(Text);
  std::string Result;
  for (StringRef Rest = Valid; !Rest.empty();) {
    const StringRef Character = Rest.take_front(getNumBytesForUTF8(Rest[0]));
    Rest = Rest.drop_front(Character.size());
    const bool IsControl =
        isASCII(Character[0]) ? !isPrint(Character[0]) && Character != "\t" : Character < "\u00a0";
    // XML allows neither of these two.
    if (!IsControl && Character != "\xef\xbf\xbe" && Character != "\xef\xbf\xbf")
      Result += Character;
    else
      for (uint8_t Byte : Character.bytes())
        Result += "\\x" + utohexstr(Byte, /*LowerCase=*/true, /*Width=*/2);
  }
  return Result;
}

std::string escapeXml(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(printable(Text), Out);
  return Result;
}

std::string escapeMarkdown(StringRef Text) {
  std::string Result;
  for (char C : printable(Text)) {
    if (StringRef("\\`*_[]<>|&~$#@").contains(C))
      Result += '\\';
    Result += C;
  }
  return Result;
}

std::string csvCell(StringRef Text) {
  std::string Cell = printable(Text);
  StringRef Start = Text.ltrim();
  bool NegativeNumber = Start.starts_with("-") && all_of(Start.drop_front(), isDigit);
  if (Start.find_first_of("=+-@") == 0 && !NegativeNumber)
    Cell.insert(0, "'");
  if (Cell.find_first_of("\",;\t") == std::string::npos)
    return Cell;
  return '"' + join(split(Cell, '"'), "\"\"") + '"';
}

} // namespace ct
