#include "instrumenter/sites/DeadCode.h"
#include "instrumenter/sites/SiteContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace ct {

/// Whether a goto, or a switch around `S`, can enter it in the middle.
static bool canBeJumpedInto(const Stmt &S, bool InOwnSwitch = false) {
  if (isa<LabelStmt>(S) || (isa<SwitchCase>(S) && !InOwnSwitch))
    return true;
  return llvm::any_of(S.children(), [&](const Stmt *Part) {
    return Part && canBeJumpedInto(*Part, InOwnSwitch || isa<SwitchStmt>(S));
  });
}

static bool alwaysJumpsAway(const Stmt *S) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
  if (Block)
    return !Block->body_empty() && alwaysJumpsAway(Block->body_back());
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S);
}

DeadCodeId DeadCode::record(const Fixed &Cause) {
  DeadCodeId &Id = Recorded[Cause.Constant];
  if (!Id) {
    const Span Where = Unit.Text.span(*Cause.Constant);
    const StringRef Macro = Unit.Map.macroAround(Where.Begin, Where.End);
    std::vector<Skip> &All = Unit.Plan.Record.DeadCode;
    All.push_back({Unit.Map.locate(Where.Begin, Where.End),
                   Unit.Map.spelling(Where.Begin, Where.End),
                   (Cause.TruthOfConstant ? "constantly true" : "constantly false") +
                       (Macro.empty() ? "" : " in " + Macro.str())});
    Id = All.size();
  }
  return Id;
}

std::optional<DeadCode::Fixed> DeadCode::test(const Expr &Written) {
  const Expr &E = *Written.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
  if (const auto *Call = dyn_cast<CallExpr>(&E);
      Call && Call->getBuiltinCallee() == Builtin::BI__builtin_expect)
    return test(*Call->getArg(0));
  std::optional<Fixed> Result;
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (Unary && Unary->getOpcode() == UO_LNot && !E.isTypeDependent()) {
    if ((Result = test(*Unary->getSubExpr())))
      Result->Truth = !Result->Truth;
  } else if (Binary && Binary->isLogicalOp() && !E.isTypeDependent()) {
    const bool GoesOn = Binary->getOpcode() == BO_LAnd;
    const std::optional<Fixed> Left = test(*Binary->getLHS());
    if (Left && Left->Truth != GoesOn) {
      visitArm(Binary->getRHS(), Left, GoesOn);
      Result = Left;
    } else if (auto Right = test(*Binary->getRHS()); Left) {
      Result = Right;
    }
  } else if (auto Truth = constantTruth(Written, Unit.Ast); Truth && !anyPart(E, asksOptimiser)) {
    return Fixed{*Truth, &E, *Truth};
  } else if (!Binary || !Binary->isLogicalOp()) {
    visit(E);
  } else {
    for (const Stmt *Operand : E.children())
      visit(*Operand);
  }
  return Result;
}

void DeadCode::visitArm(const Stmt *Arm, const std::optional<Fixed> &Test, bool When) {
  if (!Arm)
    return;
  if (!Test || Test->Truth == When || canBeJumpedInto(*Arm)) {
    visit(*Arm);
  } else if (Unit.Text.isWritten(Arm->getBeginLoc())) {
    Spans[Unit.Text.begin(Arm->getBeginLoc())] = {Unit.Text.end(Arm->getEndLoc()), *Test};
  }
}

std::optional<DeadCode::Fixed> DeadCode::visitIf(const IfStmt &If) {
  for (const Stmt *Head :
       {If.getInit(), static_cast<const Stmt *>(If.getConditionVariableDeclStmt())})
    if (Head)
      visit(*Head);
  const std::optional<Fixed> Test = If.getCond() ? test(*If.getCond()) : std::nullopt;
  visitArm(If.getThen(), Test, true);
  visitArm(If.getElse(), Test, false);
  const bool Leaves = Test && alwaysJumpsAway(Test->Truth ? If.getThen() : If.getElse());
  return Leaves && !canBeJumpedInto(If) ? Test : std::nullopt;
}

std::optional<DeadCode::Fixed> DeadCode::visitBlock(const CompoundStmt &Block) {
  std::optional<Fixed> Left;
  for (const Stmt *S : Block.body())
    if (Left && !canBeJumpedInto(*S))
      visitArm(S, Left, !Left->Truth);
    else
      Left = visit(*S);
  return Left;
}

std::optional<DeadCode::Fixed> DeadCode::visit(const Stmt &S) {
  const auto *While = dyn_cast<WhileStmt>(&S);
  const auto *For = dyn_cast<ForStmt>(&S);
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return visitIf(*If);
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return visitBlock(*Block);
  if (const auto *Case = dyn_cast<SwitchCase>(&S))
    return visit(*Case->getSubStmt());
  if (const auto *Label = dyn_cast<LabelStmt>(&S))
    return visit(*Label->getSubStmt());
  if (While && !While->getConditionVariable()) {
    visitArm(While->getBody(), test(*While->getCond()), true);
  } else if (For && For->getCond() && !For->getConditionVariable()) {
    visitArm(For->getInit(), std::nullopt, true);
    const std::optional<Fixed> Test = test(*For->getCond());
    visitArm(For->getInc(), canBeJumpedInto(*For->getBody()) ? std::nullopt : Test, true);
    visitArm(For->getBody(), Test, true);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&S)) {
    const std::optional<Fixed> Test = test(*Choice->getCond());
    visitArm(Choice->getTrueExpr(), Test, true);
    visitArm(Choice->getFalseExpr(), Test, false);
  } else if (Binary && Binary->isLogicalOp()) {
    test(*Binary);
  } else if (isa<Expr, DeclStmt>(S) && !isa<StmtExpr>(S)) {
    forEachEvaluatedPart(S, Unit.Ast, [&](const Stmt &Part) { visit(Part); });
  } else {
    for (const Stmt *Part : S.children())
      visitArm(Part, std::nullopt, true);
  }
  return std::nullopt;
}

void DeadCode::find(const Stmt &Code) {
  if (!at(Unit.Text.begin(Code.getBeginLoc())))
    visit(Code);
}

DeadCodeId DeadCode::at(unsigned Offset) {
  auto After = Spans.upper_bound(Offset);
  if (After == Spans.begin())
    return 0;
  const auto &[End, Cause] = std::prev(After)->second;
  return Offset < End ? record(Cause) : 0;
}

} // namespace ct
