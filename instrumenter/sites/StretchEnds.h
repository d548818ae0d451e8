// Which statements end a stretch, because control may not come out of them.
//
// A wrong answer here never makes a report claim more than what ran.
#ifndef CT_INSTRUMENTER_SITES_STRETCHENDS_H
#define CT_INSTRUMENTER_SITES_STRETCHENDS_H

#include "instrumenter/sites/Evaluation.h"

namespace ct {

class StretchEnds {
public:
  /// Unless `IsUnderstood`, a body may lack statements that Clang could not read.
  StretchEnds(const clang::ASTContext &Ast, bool IsUnderstood);
  StretchEnds(const StretchEnds &) = delete;

  /// By default, all may end it but calls of the unit's own functions that must return. If `Lean`,
  /// only what could do so in a program that goes on to its end.
  bool in(const clang::Stmt *S, bool Lean) { return (Lean && !HasJumps ? Lasting : Any).in(S); }
  /// The same for the destructors and cleanups at the end of a scope.
  bool atCleanup(bool Lean) const { return !Lean || HasJumps || Ast.getLangOpts().CXXExceptions; }

private:
  bool mustReturn(const clang::Stmt &Call);
  bool runsStraightThrough(const clang::Stmt &S);
  bool leanPasses(const clang::Stmt &S);
  bool takesResults(const clang::FunctionDecl &F);

  const clang::ASTContext &Ast;
  bool IsUnderstood, HasJumps;
  Departures Any, Lasting;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Returning, TakingResults;
};

} // namespace ct

#endif
