// Finds the code that a constant condition keeps from running:
//     if (ENABLE_DEBUG) { DEAD }      0 && DEAD ? DEAD : b;      if (!FEATURE) return; DEAD
//
// It keeps its probes, so it shows as covered if Clang was wrong about the constant.
#ifndef CT_INSTRUMENTER_SITES_DEADCODE_H
#define CT_INSTRUMENTER_SITES_DEADCODE_H

#include "formats/database/UnitRecord.h"
#include "instrumenter/plan/Edit.h"
#include "clang/AST/Expr.h"
#include <map>

namespace ct {

struct SiteContext;

class DeadCode {
public:
  explicit DeadCode(SiteContext &Unit) : Unit(Unit) {}

  /// Goes over a function's body or an initialiser. A function comes before its lambdas.
  void find(const clang::Stmt &Code);

  DeadCodeId at(unsigned Offset);

private:
  /// A truth that is known beforehand, and the constant that it rests on.
  struct Fixed {
    bool Truth;
    const clang::Expr *Constant;
    bool TruthOfConstant;
  };
  std::optional<Fixed> test(const clang::Expr &Written);
  /// Gives the condition, if a constant one makes `S` always jump away.
  std::optional<Fixed> visit(const clang::Stmt &S);
  std::optional<Fixed> visitIf(const clang::IfStmt &If);
  std::optional<Fixed> visitBlock(const clang::CompoundStmt &Block);
  /// `Arm` runs only if `Test` is `When`.
  void visitArm(const clang::Stmt *Arm, const std::optional<Fixed> &Test, bool When);
  DeadCodeId record(const Fixed &Cause);

  SiteContext &Unit;
  std::map<unsigned, std::pair<unsigned, Fixed>> Spans; ///< By begin: end, and cause.
  llvm::DenseMap<const clang::Expr *, DeadCodeId> Recorded;
};

} // namespace ct

#endif
