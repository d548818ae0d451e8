#include "instrumenter/sites/Expressions.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace ct {

/// Whether the value can pass through a statement expression, which ends temporaries' lives.
static bool canBeHeld(const Expr &E) {
  return !E.isInstantiationDependent() &&
         (E.getType()->isScalarType() || E.getType()->canDecayToPointerType()) &&
         !anyPart(E, [](const Stmt &S) {
           const auto *Call = dyn_cast<CallExpr>(&S);
           return isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr, CompoundLiteralExpr,
                      CoroutineSuspendExpr, CXXDefaultArgExpr>(S) ||
                  (Call && Call->getType()->isRecordType());
         });
}

/// Whether `Call` was written with parentheses and is a call at run time.
static bool isCallSite(const CallExpr &Call, const SiteContext &Unit) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call))
    return Operator->getOperator() == OO_Call;
  if (isa<UserDefinedLiteral>(Call) || !Unit.Text.isWritten(Call.getRParenLoc()))
    return false;
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Callee && Callee->getBuiltinID() && Callee->getIdentifier() &&
      Callee->getName().starts_with("__"))
    return false;
  unsigned AfterCallee = Unit.Text.nextToken(Unit.Text.span(*Call.getCallee()).End);
  return AfterCallee < Unit.Text.begin(Call.getRParenLoc()) &&
         Unit.Text.text({AfterCallee, AfterCallee + 1}) == "(" &&
         !(Callee && Callee->isConstexpr() && !Call.isValueDependent() &&
           Call.isEvaluatable(Unit.Ast));
}

void ExpressionWalker::walk(const Stmt *S, CountId Stretch) {
  if (!S)
    return;
  llvm::SaveAndRestore Outer(DeparturesInStatement, Unit.Leaves.in(S));
  llvm::SaveAndRestore Ending(StatementEndsStretch, In.endsStretch(S, In.IsLean));
  visit(*S, Stretch);
}

void ExpressionWalker::walkOperands(const TestedExpression &Tested, CountId Stretch) {
  // Only the first operand is sure to be evaluated.
  for (const Expr *Operand : Tested.Operands)
    walk(Operand, std::exchange(Stretch, NoCount));
}

/// `Stretch` is given only while `S` is evaluated exactly once each time its statement begins.
void ExpressionWalker::visit(const Stmt &S, CountId Stretch) {
  if (const auto *Block = dyn_cast<StmtExpr>(&S);
      Block && Unit.Text.isWritten(Block->getLParenLoc()))
    return WalkBlock(*Block->getSubStmt());
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
    return walkDeclaration(*Declaration, Stretch);
  if (const auto *E = dyn_cast<Expr>(&S); E && isLogicalOperator(*E, Unit))
    return walkDecision(*E, *E, DecisionKind::Expression, Stretch);
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&S))
    return walkElvis(*Elvis);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&S)) {
    walkDecision(*Choice->getCond(), *Choice, DecisionKind::Conditional, Stretch);
    keepArmsConditional(*Choice);
    visit(*Choice->getTrueExpr(), NoCount);
    return visit(*Choice->getFalseExpr(), NoCount);
  }
  if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    if (Unit.Request.CallCoverage && isCallSite(*Call, Unit))
      recordCall(*Call, Stretch);
    if (Stretch != NoCount && DeparturesInStatement == 1 && !In.In.MayBeConstant && !In.isTraced())
      Unit.Callers.noteCall(*Call, Stretch, Unit.Plan.Counts, In.IsLean);
  }

  // An initialiser may be overridden, and a pack may have any length.
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  bool Once = isa<ParenExpr, CastExpr, UnaryOperator, BinaryOperator, CallExpr, MemberExpr,
                  ArraySubscriptExpr, ExprWithCleanups, ReturnStmt>(S) &&
              !(Binary && Binary->isLogicalOp());
  forEachEvaluatedPart(S, Unit.Ast,
                       [&](const Stmt &Part) { visit(Part, Once ? Stretch : NoCount); });
}

void ExpressionWalker::walkDeclaration(const DeclStmt &Declaration, CountId Stretch) {
  llvm::SmallDenseMap<const Stmt *, const VarDecl *> Initialised;
  for (const Decl *D : Declaration.decls())
    if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->getInit())
      Initialised[Variable->getInit()] = Variable;

  forEachEvaluatedPart(Declaration, Unit.Ast, [&](const Stmt &Part) {
    const VarDecl *Variable = Initialised.lookup(&Part);
    if (Variable && isInitialisedAtCompileTime(*Variable))
      return;
    // In some instantiation, or to a compiler that understands more than Clang, it may be a
    // constant, which a local's assignment would spoil.
    bool MayBeConstant = Variable &&
                         (Variable->getInit()->isValueDependent() ||
                          (!Unit.IsUnderstood && Unit.Ast.getLangOpts().CPlusPlus)) &&
                         (Variable->getType().isConstQualified() || Variable->hasGlobalStorage());
    llvm::SaveAndRestore Guarded(In.In.MayBeConstant, In.In.MayBeConstant || MayBeConstant);
    llvm::SaveAndRestore Locals(In.Locals, MayBeConstant ? nullptr : In.Locals);
    visit(Part, Variable && Variable->hasLocalStorage() && !MayBeConstant ? Stretch : NoCount);
  });
}

void ExpressionWalker::walkDecision(const Expr &Tested, const Expr &Holder, DecisionKind Kind,
                                    CountId Stretch) {
  auto TestsVector = [](const Stmt *S) {
    const auto *Choice = dyn_cast<ConditionalOperator>(S);
    return Choice && Choice->getCond()->getType()->isVectorType();
  };
  const auto *Choice =
      Kind == DecisionKind::Conditional ? cast<ConditionalOperator>(&Holder) : nullptr;
  if (!Unit.Text.isWritten(Choice ? Choice->getQuestionLoc() : Holder.getExprLoc()))
    return visit(Tested, NoCount);
  auto Made = Tested.isTypeDependent() ? Unit.Templates.of(Holder) : ArrayRef<const Stmt *>();
  if (!Made)
    Unit.skipUnknown(Unit.Text.span(Tested).Begin, "decision");
  if (!Made || (Choice && TestsVector(Choice)) || llvm::any_of(*Made, TestsVector))
    return visit(Tested, NoCount);

  TestedExpression Parts = takeApart(Tested, Holder, Unit);
  change::Branch Outcomes{In.newCount(), In.newCount()};
  In.edit(Parts.Where, Outcomes);
  std::vector<CountId> Taken =
      recordDecision(Parts, &Tested, Kind, Outcomes.OnTrue, Outcomes.OnFalse, In);
  if (Stretch != NoCount && !StatementEndsStretch) {
    for (CountId Outcome : Taken)
      Unit.Plan.Counts.liesWithin(Outcome, Stretch);
    Unit.Plan.Counts.offerSum(Stretch, std::move(Taken));
  }
  for (const Expr *Operand : Parts.Operands)
    visit(*Operand, NoCount);
}

/// In `x ? square(2) : 0`, Clang makes the call whatever `x` is, since both arms could be
/// constants. The probes in `square` would then claim a call that the source does not make.
void ExpressionWalker::keepArmsConditional(const ConditionalOperator &Choice) {
  auto MayBeConstant = [&](const Expr *Arm) {
    return !isa<CXXThrowExpr>(Arm->IgnoreParenImpCasts()) &&
           (Arm->isInstantiationDependent() || Arm->isEvaluatable(Unit.Ast));
  };
  if (!Unit.Can.EvaluateBothArms || !Unit.Ast.getLangOpts().CPlusPlus11 ||
      constantTruth(*Choice.getCond(), Unit.Ast))
    return;
  const Expr *Arms[] = {Choice.getTrueExpr(), Choice.getFalseExpr()};
  const auto *Calling = llvm::find_if(Arms, [&](const Expr *Arm) {
    return anyPart(*Arm, [](const Stmt &S) { return isa<CallExpr, CXXConstructExpr>(S); });
  });
  if (Calling == std::end(Arms) || !llvm::all_of(Arms, MayBeConstant))
    return;
  auto Made = Unit.Templates.of(Choice);
  if (Choice.isInstantiationDependent() && !Made)
    return Unit.skipUnknown(Unit.Text.span(**Calling).Begin, "arm of '?:'");
  if (Choice.isInstantiationDependent() && llvm::none_of(*Made, [&](const Stmt *S) {
        const auto *Instance = cast<ConditionalOperator>(S);
        return !constantTruth(*Instance->getCond(), Unit.Ast) &&
               MayBeConstant(Instance->getTrueExpr()) && MayBeConstant(Instance->getFalseExpr());
      }))
    return;
  Span Where = Unit.Text.span(**Calling);
  if (!In.Locals)
    return Unit.skip(Where.Begin, "arm of '?:'",
                     "Clang may make its constexpr calls even when it is not chosen");
  In.Locals->push_back({Unit.Plan.Variables++});
  In.edit(Where, change::KeepArmConditional{In.Locals->back().Id});
}

void ExpressionWalker::walkElvis(const BinaryConditionalOperator &Elvis) {
  const Expr &Value = *Elvis.getCommon();
  Span Where = Unit.Text.span(Value);
  if (In.measures(CoverageLevel::Decision) && !constantTruth(Value, Unit.Ast)) {
    if (Unit.Can.StatementExpressions && In.Locals && Elvis.isPRValue() && canBeHeld(Value)) {
      change::BranchKeepingValue Outcomes{In.newCount(), In.newCount()};
      In.edit(Where, Outcomes);
      recordDecision(oneCondition(Where), nullptr, DecisionKind::Conditional, Outcomes.OnTrue,
                     Outcomes.OnFalse, In);
    } else {
      Unit.skip(Where.Begin, "decision", "the first operand of this '?:' cannot be copied safely");
    }
  }
  visit(Value, NoCount);
  visit(*Elvis.getFalseExpr(), NoCount);
}

bool ExpressionWalker::probeAfter(const Expr &E, CountId Probe) {
  bool IsVoid = E.getType()->isVoidType();
  if (!IsVoid && !(Unit.Can.StatementExpressions && In.Locals && E.isPRValue() && canBeHeld(E) &&
                   isa<CallExpr>(E.IgnoreParenCasts())))
    return false;
  In.edit(Unit.Text.span(E), change::ProbeAfterExpression{Probe, IsVoid});
  return true;
}

void ExpressionWalker::recordCall(const CallExpr &Call, CountId Stretch) {
  Span Where = Unit.Text.span(Call);
  if (!In.measures(CoverageLevel::Statement) || In.isLeftOut(Where))
    return;
  if (In.IsCoroutine && maySkipSuspension(Call))
    return Unit.skip(Where.Begin, "call", SuspensionReason);
  // An operand that never comes back would leave the call unmade.
  SmallVector<const Expr *> Risky;
  forEachEvaluatedPart(Call, Unit.Ast, [&](const Stmt &Operand) {
    const auto &E = cast<Expr>(Operand);
    bool JustAName = isa<DeclRefExpr, OverloadExpr>(E.IgnoreParenImpCasts()) && E.isTypeDependent();
    if (Unit.Leaves.in(&E) && !JustAName)
      Risky.push_back(&E);
  });

  CountId Made = Stretch;
  if (!Risky.empty() || Stretch == NoCount || DeparturesInStatement != 1) {
    Made = In.newCount();
    bool Alone = Risky.size() == 1 && Risky[0]->IgnoreImpCasts()->isPRValue() &&
                 Risky[0] != Call.getCallee();
    if (Risky.empty())
      In.edit(Where, change::ProbeBeforeExpression{Made});
    else if (!(Alone && probeAfter(*Risky[0], Made)) && !probeAfter(Call, Made))
      return Unit.skip(Where.Begin, "call", "no probe fits between its operands and the call");
  }
  const Expr *Callee = isa<CXXOperatorCallExpr>(Call) ? Call.getArg(0) : Call.getCallee();
  Span Name = Unit.Text.span(*Callee);
  In.record().Calls.push_back({Unit.Map.locate(Where.Begin),
                               Unit.Map.spelling(Name.Begin, Name.End),
                               Unit.Plan.Counts.require(Made), Unit.Dead.at(Where.Begin)});
}

} // namespace ct
