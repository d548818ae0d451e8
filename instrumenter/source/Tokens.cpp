#include "instrumenter/source/Tokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include <cstring>

using namespace llvm;

namespace ct {
namespace {

/// One dialect serves all: GNU C23 has raw strings and digit separators, and does not take the
/// macro in `"%"PRIu32` for a suffix.
const clang::LangOptions &lexerOptions() {
  static const clang::LangOptions Options = [] {
    clang::LangOptions Made;
    Made.C99 = Made.C11 = Made.C23 = true;
    Made.LineComment = Made.Digraphs = Made.DollarIdents = Made.RawStringLiterals = true;
    return Made;
  }();
  return Options;
}

TokenKind kindOf(const clang::Token &Token) {
  if (Token.is(clang::tok::raw_identifier))
    return TokenKind::Word;
  return Token.isLiteral() ? TokenKind::Literal : TokenKind::Punctuation;
}

/// Clang counts line splices before a token as part of it.
StringRef withoutLeadingSplices(StringRef Text) {
  while (Text.starts_with("\\\n") || Text.starts_with("\\\r"))
    Text = Text.drop_front().ltrim("\r\n");
  return Text;
}

} // namespace

void scanText(StringRef Text, const TextVisitor &Visitor) {
  const std::string Terminated = Text.str();
  const char *Start = Terminated.c_str();
  clang::Lexer Lexer(clang::SourceLocation(), lexerOptions(), Start, Start, Start + Text.size());
  Lexer.SetCommentRetentionState(true);

  std::vector<TextToken> Directive;
  bool StartsLine = false, AfterComment = false;
  size_t NextOfNote = 0;
  for (;;) {
    clang::Token Raw;
    Lexer.LexFromRawLexer(Raw);
    const bool AtEnd = Raw.is(clang::tok::eof);
    StartsLine |= Raw.isAtStartOfLine();
    if (!Directive.empty() && (StartsLine || AtEnd)) {
      if (Visitor.OnDirective)
        Visitor.OnDirective(Directive);
      Directive.clear();
    }
    if (AtEnd)
      return;

    const unsigned End = Lexer.getCurrentBufferOffset();
    StringRef Spelled(Text.data() + End - Raw.getLength(), Raw.getLength());
    if (Raw.needsCleaning())
      Spelled = withoutLeadingSplices(Spelled);
    const unsigned Offset = End - Spelled.size();
    if (Raw.is(clang::tok::comment)) {
      if (Visitor.OnComment)
        Visitor.OnComment(Spelled, Offset);
      AfterComment = true;
      continue;
    }
    const TextToken Token{Spelled, Offset, kindOf(Raw),
                          StartsLine || AfterComment || Raw.hasLeadingSpace()};
    if (!Directive.empty() || (StartsLine && Raw.is(clang::tok::hash)))
      Directive.push_back(Token);
    else if (Visitor.OnToken)
      Visitor.OnToken(Token);
    StartsLine = AfterComment = false;

    // Lines with none of these start no directive, nor anything that could hide one.
    if (Visitor.SkipsPlainLines && Directive.empty() && End > NextOfNote) {
      NextOfNote = End + std::strcspn(Start + End, "#%\"/\\");
      if (size_t Break = Text.slice(End, NextOfNote).rfind('\n'); Break != StringRef::npos)
        Lexer.seek(End + Break + 1, /*IsAtStartOfLine=*/true);
    }
  }
}

std::vector<TextToken> tokensOf(StringRef Text) {
  std::vector<TextToken> Tokens;
  scanText(Text, {.OnToken = [&](const TextToken &Token) { Tokens.push_back(Token); }});
  return Tokens;
}

StringRef directiveName(ArrayRef<TextToken> Directive) {
  return Directive.size() > 1 ? Directive[1].Text : "";
}

std::string withoutMacroDefinitions(StringRef Preprocessed) {
  std::string Kept;
  unsigned Copied = 0;
  auto Drop = [&](ArrayRef<TextToken> Directive) {
    if (!is_contained({"define", "undef"}, directiveName(Directive)))
      return;
    Kept += Preprocessed.slice(Copied, Directive.front().Offset);
    Copied = Directive.back().end();
  };
  scanText(Preprocessed, {.OnDirective = Drop, .SkipsPlainLines = true});
  return Kept += Preprocessed.substr(Copied);
}

LineIndex::LineIndex(StringRef Text) : Starts{Text.starts_with("\xEF\xBB\xBF") ? 3U : 0U} {
  const char *Bytes = Text.data();
  for (size_t At = 0, Size = Text.size(); At < Size; ++At)
    if (Bytes[At] == '\n' || (Bytes[At] == '\r' && (At + 1 == Size || Bytes[At + 1] != '\n')))
      Starts.push_back(At + 1);
}

unsigned LineIndex::lineOf(unsigned Offset) const {
  return std::upper_bound(Starts.begin() + 1, Starts.end(), Offset) - Starts.begin();
}

unsigned LineIndex::columnOf(unsigned Offset) const {
  return Offset - Starts[lineOf(Offset) - 1] + 1;
}

} // namespace ct
