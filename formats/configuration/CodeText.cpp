#include "formats/configuration/CodeText.h"
#include "formats/support/Files.h"
#include "formats/support/PathPattern.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>

using namespace llvm;

namespace ct {
namespace {

using TokenList = ArrayRef<CodeText::Token>;

bool isWordLetter(char C) { return isAlnum(C) || C == '_' || C == '$' || !isASCII(C); }
bool isBrace(const CodeText::Token &T) { return T.Text == "{" || T.Text == "}"; }
bool isSameToken(const CodeText::Token &A, const CodeText::Token &B) { return A.Text == B.Text; }

size_t lengthThrough(StringRef Text, StringRef Closer, size_t From) {
  const size_t At = Text.find(Closer, From);
  return At == StringRef::npos ? Text.size() : At + Closer.size();
}

/// Up to `Closer` or the end of the line, unless a backslash comes before it.
size_t lengthUpTo(StringRef Text, char Closer) {
  size_t Length = 1;
  while (Length < Text.size() && Text[Length] != Closer && Text[Length] != '\n')
    Length += Text[Length] == '\\' ? 2 : 1;
  return std::min(Length, Text.size());
}

size_t lengthOfBlank(StringRef Text) {
  if (Text.starts_with("/*"))
    return lengthThrough(Text, "*/", 2);
  if (Text.starts_with("//"))
    return lengthUpTo(Text, '\n');
  return isSpace(Text[0]) || Text.starts_with("\\\n");
}

size_t lengthOfToken(StringRef Text) {
  if (Text[0] == '"' || Text[0] == '\'') {
    const size_t Length = lengthUpTo(Text, Text[0]);
    return Length + Text.substr(Length).starts_with(Text.take_front());
  }
  const StringRef Word =
      Text.take_while([&](char C) { return isWordLetter(C) || (C == '\'' && isDigit(Text[0])); });
  if (StringRef Rest = Text.substr(Word.size());
      is_contained({"R", "LR", "uR", "UR", "u8R"}, Word) && Rest.consume_front("\""))
    return lengthThrough(Text, (")" + Rest.split('(').first + "\"").str(), Word.size());
  return std::max<size_t>(Word.size(), 1);
}

bool endsWith(TokenList Text, TokenList End) {
  while (!End.empty() && isBrace(End.back()))
    End = End.drop_back();
  while (!Text.empty() && isBrace(Text.back()))
    Text = Text.drop_back();
  return std::ranges::equal(Text.take_back(End.size()), End, isSameToken);
}

template <typename Range> bool hasOnlyBraces(const Range &Beside, uint32_t Line) {
  const auto Other = find_if_not(Beside, isBrace);
  return Other == Beside.end() || Other->Line != Line;
}

} // namespace

CodeText::CodeText(StringRef Source) {
  const std::string Text = join(splitLines(withoutByteOrderMark(Source)), "\n");
  uint32_t Line = 1;
  bool AfterSpace = false;
  for (StringRef Rest = Text; !Rest.empty();) {
    const size_t Blank = lengthOfBlank(Rest);
    const StringRef Piece = Rest.take_front(Blank ? Blank : lengthOfToken(Rest));
    // ct.yaml is UTF-8, and must be able to quote a source that is not.
    if (!Blank)
      Tokens.push_back(
          {json::isUTF8(Piece) ? Piece.str() : json::fixUTF8(Piece), Line, AfterSpace});
    AfterSpace = Blank;
    Line += Piece.count('\n');
    Rest = Rest.drop_front(Piece.size());
  }
}

ArrayRef<CodeText::Token> CodeText::tokensOn(LineSpan Lines) const {
  const auto First = partition_point(Tokens, [&](const Token &T) { return T.Line < Lines.first; });
  return tokens().drop_front(First - Tokens.begin()).take_while([&](const Token &T) {
    return T.Line <= Lines.second;
  });
}

std::string CodeText::textOn(LineSpan Lines) const {
  std::string Text;
  for (const Token &T : tokensOn(Lines))
    Text += (T.AfterSpace && !Text.empty() ? " " : "") + T.Text;
  return Text;
}

std::string CodeText::fingerprintOf(LineSpan Lines) const {
  std::string Text;
  for (const Token &T : tokensOn(Lines))
    Text += T.Text + " ";
  return hexName(xxh3_64bits(Text)).substr(0, 8);
}

std::vector<LineSpan> CodeText::find(const CodeText &Code, const CodeText &After,
                                     LineSpan Within) const {
  std::vector<LineSpan> Places;
  const ArrayRef<Token> All = tokensOn(Within);
  const size_t Length = Code.Tokens.size();
  for (size_t At = 0; Length && At + Length <= All.size(); ++At) {
    const ArrayRef<Token> Here = All.slice(At, Length), Before = All.take_front(At);
    if (std::ranges::equal(Here, Code.Tokens, isSameToken) && endsWith(Before, After.Tokens) &&
        hasOnlyBraces(reverse(Before), Here.front().Line) &&
        hasOnlyBraces(All.drop_front(At + Length), Here.back().Line))
      Places.emplace_back(Here.front().Line, Here.back().Line);
  }
  return Places;
}

bool CodeText::seemsToDefine(const std::string &Pattern) const {
  for (size_t At = 0; At + 1 < Tokens.size(); ++At) {
    if (Tokens[At + 1].Text != "(" || !matchesName(Pattern, Tokens[At].Text))
      continue;
    size_t Next = At + 2;
    for (int Depth = 1; Depth && Next < Tokens.size(); ++Next)
      Depth += (Tokens[Next].Text == "(") - (Tokens[Next].Text == ")");
    const ArrayRef<Token> Between = tokens().drop_front(Next).take_while(
        [](const Token &T) { return isWordLetter(T.Text[0]); });
    Next += Between.size();
    if (Next < Tokens.size() && (Tokens[Next].Text == "{" || Tokens[Next].Text == ":"))
      return true;
  }
  return false;
}

bool CodeText::isConditional(uint32_t From, uint32_t Line) const {
  int Depth = 0;
  const ArrayRef<Token> All = tokensOn({From, Line});
  for (size_t At = 1; At < All.size(); ++At)
    if (All[At - 1].Text == "#")
      Depth += All[At].Text.starts_with("if") - (Depth && All[At].Text == "endif");
  return Depth > 0;
}

bool isSameCode(StringRef A, StringRef B) {
  const CodeText First(A), Second(B);
  return std::ranges::equal(First.tokens(), Second.tokens(), isSameToken);
}

} // namespace ct
