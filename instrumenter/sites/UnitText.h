// Where Clang's nodes lie in the text, with the attributes, pragmas and semicolons that their
// own source ranges leave out.
#ifndef CT_INSTRUMENTER_SITES_UNITTEXT_H
#define CT_INSTRUMENTER_SITES_UNITTEXT_H

#include "instrumenter/parse/Parse.h"
#include "instrumenter/plan/Logic.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

namespace ct {

class UnitText {
public:
  explicit UnitText(const ParsedUnit &Unit);

  /// Whether the token is in the unit's text, and not in the dialect's preamble or macros.
  bool isWritten(clang::SourceLocation Token) const;
  unsigned begin(clang::SourceLocation Token) const;
  unsigned end(clang::SourceLocation Token) const;
  Span span(clang::SourceRange Tokens) const;
  Span span(const clang::Stmt &Expression) const { return span(Expression.getSourceRange()); }
  llvm::StringRef text(Span Where) const { return Text.slice(Where.Begin, Where.End); }

  /// The first token at or after `Offset`.
  unsigned nextToken(unsigned Offset) const;
  /// The same, but past the attributes that stand there.
  unsigned afterAttributes(unsigned Offset) const;
  /// The first token, unless a pragma that belongs to the token's statement comes first: then
  /// `Offset`.
  unsigned statementBegin(unsigned Offset) const;
  unsigned statementEnd(const clang::Stmt &S);
  /// Just after whatever precedes the declaration at file scope that holds `D`.
  unsigned beforeTopLevel(const clang::Decl &D) const;

  /// Whether Clang's tree accounts for all of `S`. It drops, without a word, a statement that
  /// uses a declaration which it could not read.
  bool isReadWhole(const clang::Stmt &S);

private:
  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  llvm::StringRef Text;
  llvm::DenseMap<const clang::Stmt *, unsigned> Ends;
};

} // namespace ct

#endif
