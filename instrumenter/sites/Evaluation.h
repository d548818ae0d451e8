// What an expression does at run time.
#ifndef CT_INSTRUMENTER_SITES_EVALUATION_H
#define CT_INSTRUMENTER_SITES_EVALUATION_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace ct {

/// Visits the parts of `S` that are written in it and can be evaluated at run time. A lambda's
/// body is no part of the expression that makes the lambda.
void forEachEvaluatedPart(const clang::Stmt &S, const clang::ASTContext &Context,
                          llvm::function_ref<void(const clang::Stmt &)> Visit);

/// Whether `Test` holds for `S` or for anything in it, evaluated or not.
bool anyPart(const clang::Stmt &S, llvm::function_ref<bool(const clang::Stmt &)> Test);

/// Whether `S` is a builtin whose answer depends on what the optimiser finds.
bool asksOptimiser(const clang::Stmt &S);

/// The truth of a constant that has no side effects.
std::optional<bool> constantTruth(const clang::Expr &E, const clang::ASTContext &Context);

/// Whether the variable has its value before the program runs, so that it must stay constant.
bool isInitialisedAtCompileTime(const clang::VarDecl &Variable);

/// Whether code runs when the scope of something that `S` declares ends.
bool declaresCleanup(const clang::Stmt *S, const clang::ASTContext &Context);

/// Whether `&&`, `||` or `?:` within `E` decides if a coroutine is suspended.
bool maySkipSuspension(const clang::Expr &E);
constexpr const char *SuspensionReason =
    "a probe around it could make GCC evaluate a co_await that is not reached";

/// Whether `S` is only braces and semicolons.
bool doesNothing(const clang::Stmt &S);

/// Whether control never comes out at the end of the expression statement `S`.
bool neverReturns(const clang::Stmt &S);

/// Whether `S` itself, and not just a part of it, may throw.
bool mayThrow(const clang::Stmt &S);

/// Counts the places where control may leave an expression or stay in it for good. Missing one
/// could only make a report show less than what ran.
class Departures {
public:
  /// Those for which `IsPassed` holds are not counted.
  explicit Departures(const clang::ASTContext &Context,
                      std::function<bool(const clang::Stmt &)> IsPassed = {})
      : Context(Context), IsPassed(std::move(IsPassed)) {}
  unsigned in(const clang::Stmt *S);

private:
  bool isDeparture(const clang::Stmt &S) const;

  const clang::ASTContext &Context;
  std::function<bool(const clang::Stmt &)> IsPassed;
  llvm::DenseMap<const clang::Stmt *, unsigned> Known;
};

} // namespace ct

#endif
