// Finds a decision's conditions and records it.
#ifndef CT_INSTRUMENTER_SITES_DECISIONS_H
#define CT_INSTRUMENTER_SITES_DECISIONS_H

#include "instrumenter/sites/SiteContext.h"

namespace ct {

/// An expression that is tested for truth, taken apart at `&&`, `||` and `!`.
struct TestedExpression {
  Logic Tree;
  Span Where;
  std::vector<const clang::Expr *> Operands; ///< The conditions and constants; they may hold more.
  bool IsConstant = false;                   ///< In every instantiation, if in a template.
  bool AsksOptimiser = false;                ///< Holds __builtin_constant_p or the like.
  bool NeverInstantiated = false;            ///< So what its operators mean is not known.
};

/// Whether `E` is the built-in `&&` or `||`, in every instantiation if it is in a template.
bool isLogicalOperator(const clang::Expr &E, SiteContext &Unit);

/// `Holder` is the statement or operator that tests `Tested`, or the expression itself.
TestedExpression takeApart(const clang::Expr &Tested, const clang::Stmt &Holder, SiteContext &Unit);

/// Treats all of `Where` as one condition that cannot be edited.
TestedExpression oneCondition(Span Where);

/// Records a decision whose outcomes lead to `OnTrue` and `OnFalse`, if it is one to measure.
/// Returns counts that add up to its evaluations.
std::vector<CountId> recordDecision(const TestedExpression &Tested, const clang::Expr *Source,
                                    DecisionKind Kind, CountId OnTrue, CountId OnFalse, Scope &In);

} // namespace ct

#endif
