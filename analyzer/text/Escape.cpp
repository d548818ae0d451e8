#include "analyzer/text/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string printable(StringRef Text) {
  std::string Result;
  for (char C : validUtf8(Text)) {
    if (isASCII(C) && !isPrint(C) && C != '\t')
      Result += "\\x" + utohexstr(C, /*LowerCase=*/true, /*Width=*/2);
    else
      Result += C;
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
