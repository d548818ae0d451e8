// Finds the sites inside expressions: decisions and calls.
#ifndef CT_INSTRUMENTER_SITES_EXPRESSIONS_H
#define CT_INSTRUMENTER_SITES_EXPRESSIONS_H

#include "instrumenter/sites/Decisions.h"

namespace ct {

class ExpressionWalker {
public:
  /// `WalkBlock` takes the block of a statement expression.
  ExpressionWalker(Scope &In, std::function<void(const clang::CompoundStmt &)> WalkBlock)
      : In(In), Unit(In.Unit), WalkBlock(std::move(WalkBlock)) {}

  /// Walks an expression, a declaration or a simple statement. If it begins `Run`, a count that
  /// it is sure to share with that run is shared.
  void walk(const clang::Stmt *S, CountId Run = NoCount);

  /// Walks the operands of a test that the caller has recorded.
  void walkOperands(const TestedExpression &Tested, CountId Run = NoCount);

private:
  void walkDeclaration(const clang::DeclStmt &Declaration, CountId Run);
  void walkDecision(const clang::Expr &Tested, const clang::Expr &Holder, DecisionKind Kind,
                    CountId Run);
  void keepArmsConditional(const clang::ConditionalOperator &Choice);
  void walkElvis(const clang::BinaryConditionalOperator &Elvis);
  void recordCall(const clang::CallExpr &Call, CountId Run);
  bool probeAfter(const clang::Expr &E, CountId Probe);
  void visit(const clang::Stmt &S, CountId Run);

  Scope &In;
  SiteContext &Unit;
  std::function<void(const clang::CompoundStmt &)> WalkBlock;
  unsigned DeparturesInStatement = 0;
};

} // namespace ct

#endif
