#include "instrumenter/source/Tokens.h"
#include <gtest/gtest.h>
#include <random>

namespace ct {
namespace {

/// The spans of the directives, and of the tokens that have a line break in them.
std::vector<std::pair<unsigned, unsigned>> spansOfNote(llvm::StringRef Text, bool Skips) {
  std::vector<std::pair<unsigned, unsigned>> Spans;
  auto OnToken = [&](const TextToken &Token) {
    if (Token.Text.contains('\n'))
      Spans.emplace_back(Token.Offset, Token.end());
  };
  auto OnDirective = [&](llvm::ArrayRef<TextToken> Directive) {
    Spans.emplace_back(Directive.front().Offset, Directive.back().end());
  };
  scanText(Text, {.OnToken = OnToken, .OnDirective = OnDirective, .SkipsPlainLines = Skips});
  return Spans;
}

TEST(Tokens, SkippingPlainLinesFindsTheSameDirectives) {
  const char *const Pieces[] = {"\n", "\n", "\n",   "\r\n", "\r",   " ",        "a",
                                "b;", "1",  "#",    "%:",   "\"",   "'",        "/*",
                                "*/", "//", "R\"(", ")\"",  "\\\n", "#define x"};
  std::mt19937 Random(1);
  for (int Round = 0; Round < 5000; ++Round) {
    std::string Text;
    for (int Count = 0; Count < 30; ++Count)
      Text += Pieces[Random() % std::size(Pieces)];
    ASSERT_EQ(spansOfNote(Text, true), spansOfNote(Text, false)) << Text;
  }
}

} // namespace
} // namespace ct
