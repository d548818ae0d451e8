#include "instrumenter/sites/UnitText.h"
#include "clang/AST/Expr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace ct {

static constexpr StringRef Blank = " \t\r\n\v\f";

UnitText::UnitText(const ParsedUnit &Unit)
    : Sources(Unit.Context.getSourceManager()), Language(Unit.Context.getLangOpts()),
      Text(Unit.Text) {}

bool UnitText::isWritten(SourceLocation Token) const {
  return Token.isValid() && Sources.isWrittenInMainFile(Sources.getSpellingLoc(Token));
}

unsigned UnitText::begin(SourceLocation Token) const {
  return Sources.getFileOffset(Sources.getFileLoc(Token));
}

unsigned UnitText::end(SourceLocation Token) const {
  while (Token.isMacroID()) {
    if (Sources.isMacroArgExpansion(Token)) {
      Token = Sources.getImmediateSpellingLoc(Token);
      continue;
    }
    CharSourceRange Use = Sources.getImmediateExpansionRange(Token);
    if (!Use.isTokenRange()) // Half of a `>>`.
      return begin(Use.getEnd());
    Token = Use.getEnd();
  }
  return begin(Token) + Lexer::MeasureTokenLength(Token, Sources, Language);
}

Span UnitText::span(SourceRange Tokens) const {
  return {begin(Tokens.getBegin()), end(Tokens.getEnd())};
}

unsigned UnitText::nextToken(unsigned Offset) const {
  size_t At = Text.find_first_not_of(Blank, Offset);
  while (At != StringRef::npos && (Text[At] == '#' || Text.substr(At).starts_with("/*") ||
                                   Text.substr(At).starts_with("//"))) {
    bool ToLineEnd = !Text.substr(At).starts_with("/*");
    size_t Close = Text.find(ToLineEnd ? "\n" : "*/", At + 1 + !ToLineEnd);
    At = Close == StringRef::npos ? Close : Text.find_first_not_of(Blank, Close + 1 + !ToLineEnd);
  }
  return std::min(At, Text.size());
}

unsigned UnitText::afterAttributes(unsigned Offset) const {
  unsigned At = nextToken(Offset);
  StringRef Rest = Text.substr(At);
  unsigned Open = At;
  if (Rest.consume_front("__attribute__"))
    Open = nextToken(Text.size() - Rest.size());
  else if (!Rest.starts_with("[") || !Text.substr(nextToken(At + 1)).starts_with("["))
    return At;

  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin() + Open, Text.end());
  int Depth = 0;
  Token Next;
  do {
    Raw.LexFromRawLexer(Next);
    Depth += Next.isOneOf(tok::l_square, tok::l_paren) - Next.isOneOf(tok::r_square, tok::r_paren);
  } while (Depth > 0 && Next.isNot(tok::eof));
  return afterAttributes(Raw.getCurrentBufferOffset());
}

unsigned UnitText::statementBegin(unsigned Offset) const {
  unsigned Token = nextToken(Offset);
  // Other pragmas, such as STDC FP_CONTRACT, must stay first in their block.
  for (StringRef Word : {"unroll", "ivdep", "novector", "loop", "omp ", "acc "})
    if (text({Offset, Token}).contains(Word))
      return Offset;
  return Token;
}

/// The statement whose end is the end of `S`, if there is one.
static const Stmt *lastPart(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return If->getElse() ? If->getElse() : If->getThen();
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return While->getBody();
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return For->getBody();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    return Range->getBody();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
    return Switch->getBody();
  if (const auto *Case = dyn_cast<SwitchCase>(&S))
    return Case->getSubStmt();
  if (const auto *Label = dyn_cast<LabelStmt>(&S))
    return Label->getSubStmt();
  if (const auto *Attributed = dyn_cast<AttributedStmt>(&S))
    return Attributed->getSubStmt();
  return nullptr;
}

unsigned UnitText::statementEnd(const Stmt &S) {
  if (const Stmt *Last = lastPart(S)) {
    // Remembered, or a long chain of else-ifs would take quadratic time.
    if (unsigned Known = Ends.lookup(&S))
      return Known;
    unsigned End = statementEnd(*Last);
    return Ends[&S] = End;
  }
  unsigned End = end(S.getEndLoc());
  if (isa<CompoundStmt, CXXTryStmt, NullStmt, DeclStmt>(S))
    return End;
  return Text.find(';', End) + 1;
}

unsigned UnitText::beforeTopLevel(const Decl &D) const {
  const Decl *Outermost = &D;
  while (!Outermost->getLexicalDeclContext()->isTranslationUnit())
    Outermost = cast<Decl>(Outermost->getLexicalDeclContext());
  size_t At = begin(Outermost->getBeginLoc());
  while ((At = Text.find_last_of(";}", At)) != StringRef::npos) {
    size_t Line = Text.rfind('\n', At) + 1;
    if (!Text.slice(Line, At).ltrim().starts_with("#"))
      return At + 1;
    At = Line;
  }
  return nextToken(0);
}

bool UnitText::isReadWhole(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S); E && E->containsErrors())
    return false;
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
    if (llvm::any_of(Declaration->decls(), [](const Decl *D) { return D->isInvalidDecl(); }))
      return false;
  if (!llvm::all_of(S.children(), [&](const Stmt *Child) { return !Child || isReadWhole(*Child); }))
    return false;

  const auto *Block = dyn_cast<CompoundStmt>(&S);
  if (!Block || !isWritten(Block->getLBracLoc()) || Text[begin(Block->getLBracLoc())] != '{')
    return true;
  unsigned Previous = end(Block->getLBracLoc());
  auto NothingBefore = [&](SourceLocation Next) {
    return text({nextToken(Previous), begin(Next)}).find_first_of(";{}") == StringRef::npos;
  };
  for (const Stmt *Child : Block->body()) {
    if (Child->getBeginLoc().isValid() && !NothingBefore(Child->getBeginLoc()))
      return false;
    Previous = statementEnd(*Child);
  }
  return NothingBefore(Block->getRBracLoc());
}

} // namespace ct
