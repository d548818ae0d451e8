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

  /// Walks an expression, a declaration or a simple statement. If it begins `Stretch`, a count that
  /// it is sure to share with that run is shared.
  void walk(const clang::Stmt *S, CountId Stretch = NoCount);

  /// Walks the operands of a test that the caller has recorded.
  void walkOperands(const TestedExpression &Tested, CountId Stretch = NoCount);

private:
  void walkDeclaration(const clang::DeclStmt &Declaration, CountId Stretch);
  void walkDecision(const clang::Expr &Tested, const clang::Expr &Holder, DecisionKind Kind,
                    CountId Stretch);
  void keepArmsConditional(const clang::ConditionalOperator &Choice);
  void walkElvis(const clang::BinaryConditionalOperator &Elvis);
  void recordCall(const clang::CallExpr &Call, CountId Stretch);
  bool probeAfter(const clang::Expr &E, CountId Probe);
  void visit(const clang::Stmt &S, CountId Stretch);

  Scope &In;
  SiteContext &Unit;
  std::function<void(const clang::CompoundStmt &)> WalkBlock;
  unsigned DeparturesInStatement = 0;
  bool StatementEndsStretch = false;
};

} // namespace ct

#endif
