// The steps that make a unit's text readable, and the means that they share.
//
// A step may overwrite tokens and add to the preamble. Probes go around expressions, so an
// expression must start and end where it did, and an operand must be evaluated in one place only.
#ifndef CT_INSTRUMENTER_SOURCE_DIALECT_RESPELLER_H
#define CT_INSTRUMENTER_SOURCE_DIALECT_RESPELLER_H

#include "instrumenter/source/Dialect.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

namespace ct {

class Respeller {
public:
  /// Fills `Out.Text` with `Preprocessed`, less the directives that Clang must not see.
  Respeller(llvm::StringRef Preprocessed, const CompilerFacts &Compiler, ReadableText &Out);

  size_t size() const { return Tokens.size(); }
  /// A token as it was written. Before the first and after the last it is empty.
  llvm::StringRef operator[](size_t At) const { return At < size() ? Tokens[At].Text : ""; }
  bool isWord(size_t At) const { return At < size() && Tokens[At].Kind == TokenKind::Word; }
  /// The bracket that pairs with the round, square or curly one at `At`; size() if none does.
  size_t partner(size_t At) const;
  /// The tokens in [Begin, End), as they now read.
  std::string read(size_t Begin, size_t End) const;
  /// Where the words are that start with '_', but for vendor keywords and those overwritten.
  std::vector<size_t> reservedWords() const;

  /// Has the token at `At` read as `With`. What does not fit there goes into a macro.
  void respell(size_t At, const llvm::Twine &With);
  /// Blanks the tokens in [Begin, End).
  void blank(size_t Begin, size_t End);
  /// Adds lines to the preamble, unless it has them.
  void declare(const llvm::Twine &Lines);
  /// The same, for a Clang that does not know `Name`.
  void declareIfMissing(llvm::StringRef Name, const llvm::Twine &Lines);

  const CompilerFacts &Compiler;
  ReadableText &Out;

private:
  void respellDirective(llvm::ArrayRef<TextToken> Directive);
  void overwrite(unsigned Begin, unsigned End, llvm::StringRef With = "");

  std::vector<TextToken> Tokens;
  std::vector<size_t> Reserved;
  llvm::StringSet<> Declared;
  llvm::StringMap<std::string> MacroNames;
};

/// Renames what the unit declares under a name that Clang keeps for a trait or a builtin.
void respellTakenNames(Respeller &Text);
/// `_Float32` and its kin, with their literals and builtins.
void respellFloats(Respeller &Text);
/// GCC's other keywords, types and attributes.
void respellExtensions(Respeller &Text);
/// The vector types that GCC has built in for Neon and Helium.
void declareArmVectors(Respeller &Text);
/// Has a C23 unit read as C17 if it holds old C, which GCC still takes and Clang does not.
void admitOldC(Respeller &Text);
/// Defines the traits and builtins that the unit uses and Clang lacks.
void teachBuiltins(Respeller &Text);

} // namespace ct

#endif
