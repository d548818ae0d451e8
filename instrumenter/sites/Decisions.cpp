#include "instrumenter/sites/Decisions.h"
#include "instrumenter/plan/Conditions.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace ct {
namespace {

using Node = Logic::Node;

struct LogicalOperation {
  Node::Operator Kind;
  const Expr *Left;
  const Expr *Right = nullptr;
};

/// `E` as `&&`, `||` or `!`, unless it is known to call an overloaded one.
std::optional<LogicalOperation> asWritten(const Expr &E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E); Binary && Binary->isLogicalOp())
    return LogicalOperation{Binary->getOpcode() == BO_LAnd ? Node::And : Node::Or, Binary->getLHS(),
                            Binary->getRHS()};
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary && Unary->getOpcode() == UO_LNot)
    return LogicalOperation{Node::Not, Unary->getSubExpr()};
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!Call || !Call->isTypeDependent())
    return std::nullopt;
  if (Call->getOperator() == OO_Exclaim)
    return LogicalOperation{Node::Not, Call->getArg(0)};
  if (Call->getOperator() == OO_AmpAmp || Call->getOperator() == OO_PipePipe)
    return LogicalOperation{Call->getOperator() == OO_AmpAmp ? Node::And : Node::Or,
                            Call->getArg(0), Call->getArg(1)};
  return std::nullopt;
}

bool isBuiltIn(const Stmt *Operation) {
  return !isa<CallExpr>(Operation) && !cast<Expr>(Operation)->getType()->isVectorType();
}

/// Whether an overload or an instantiation that Clang did not see could change its meaning.
bool isUncertain(const LogicalOperation &Operation, const SiteContext &Unit) {
  auto MayOverload = [](const Expr *Operand) {
    return Operand && Operand->IgnoreUnlessSpelledInSource()->getType()->isOverloadableType();
  };
  return !Unit.IsUnderstood && Unit.Ast.getLangOpts().CPlusPlus &&
         (MayOverload(Operation.Left) || MayOverload(Operation.Right));
}

std::optional<LogicalOperation> asBuiltIn(const Expr &E, SiteContext &Unit) {
  std::optional<LogicalOperation> Operation = asWritten(E);
  if (!Operation || !Unit.Text.isWritten(E.getExprLoc()) || isUncertain(*Operation, Unit))
    return std::nullopt;
  if (!E.isTypeDependent())
    return isBuiltIn(&E) ? Operation : std::nullopt;
  auto Made = Unit.Templates.of(E);
  return Made && llvm::all_of(*Made, isBuiltIn) ? Operation : std::nullopt;
}

/// Looks through parentheses, implicit conversions and branch hints.
const Expr &essence(const Expr &E, const ASTContext &Ast) {
  const Expr *Inner = E.IgnoreImplicit();
  if (const auto *Parenthesised = dyn_cast<ParenExpr>(Inner))
    return essence(*Parenthesised->getSubExpr(), Ast);
  if (const auto *Marked = dyn_cast<UnaryOperator>(Inner);
      Marked && Marked->getOpcode() == UO_Extension)
    return essence(*Marked->getSubExpr(), Ast);
  const auto *Call = dyn_cast<CallExpr>(Inner);
  if (!Call || (Call->getBuiltinCallee() != Builtin::BI__builtin_expect &&
                Call->getBuiltinCallee() != Builtin::BI__builtin_expect_with_probability))
    return *Inner;
  // The hint converts to long, which could turn a wider or fractional value false.
  const Expr &Hinted = essence(*Call->getArg(0), Ast);
  bool KeepsTruth = Hinted.isTypeDependent()
                        ? asWritten(Hinted).has_value()
                        : Hinted.getType()->isIntegerType() &&
                              Ast.getTypeSize(Hinted.getType()) <= Ast.getTypeSize(Ast.LongTy);
  return KeepsTruth && !Call->getArg(1)->HasSideEffects(Ast) ? Hinted : *Inner;
}

class TreeBuilder {
public:
  TreeBuilder(SiteContext &Unit, TestedExpression &Result) : Unit(Unit), Result(Result) {}

  /// Returns the span of `Written`, which Clang would walk the whole chain to find.
  Span add(const Expr &Written) {
    const Expr &E = essence(Written, Unit.Ast);
    Node Made;
    if (std::optional<LogicalOperation> Operation = asBuiltIn(E, Unit)) {
      Result.NeverInstantiated |= E.isTypeDependent() && Unit.Templates.of(E)->empty();
      Made.Kind = Operation->Kind;
      Made.Where = add(*Operation->Left);
      Made.Left = Result.Tree.root();
      if (Operation->Right) {
        Made.Where.End = add(*Operation->Right).End;
        Made.Right = Result.Tree.root();
      } else {
        Made.Where.Begin = Unit.Text.begin(E.getBeginLoc());
      }
    } else {
      Made = operand(E);
    }
    Result.Tree.Nodes.push_back(Made);
    return &E == Written.IgnoreImplicit() ? Made.Where : Unit.Text.span(Written);
  }

private:
  Node operand(const Expr &E) {
    Result.Operands.push_back(&E);
    Node Made{Node::Condition, uint32_t(Result.Tree.Conditions.size()), 0, Unit.Text.span(E)};
    std::optional<bool> Truth = constantTruth(E, Unit.Ast);
    // What Clang makes of these need not be what the user's compiler does.
    if (asksOptimiser(E) || (Truth && anyPart(E, asksOptimiser)))
      Result.AsksOptimiser = true;
    else if (Truth)
      Made.Kind = *Truth ? Node::True : Node::False;
    if (Made.Kind == Node::Condition)
      Result.Tree.Conditions.push_back(Result.Tree.Nodes.size());
    return Made;
  }

  SiteContext &Unit;
  TestedExpression &Result;
};

const Expr *testedBy(const Stmt &Holder) {
  if (const auto *If = dyn_cast<IfStmt>(&Holder))
    return If->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(&Holder))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(&Holder))
    return Do->getCond();
  if (const auto *For = dyn_cast<ForStmt>(&Holder))
    return For->getCond();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Holder))
    return Choice->getCond();
  return dyn_cast<Expr>(&Holder);
}

/// A lambda must not shorten a temporary's life, nor change what a name or a suspension means.
bool fitsInLambda(const Expr &E) {
  return !E.isInstantiationDependent() && !anyPart(E, [](const Stmt &S) {
    return isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr, CompoundLiteralExpr, PredefinedExpr,
               SourceLocExpr, CXXDefaultArgExpr, CoroutineSuspendExpr>(S);
  });
}

void measureConditions(PlannedDecision &D, const TestedExpression &Tested, const Expr *Source,
                       Scope &In) {
  Branches Flow(Tested.Tree);
  ConditionPlanner Planner(Tested.Tree, Flow, In.Unit.Request.UniqueCause);
  if (Planner.needsState() && !In.Locals &&
      (In.Lambda == Scope::NoLambda || !fitsInLambda(*Source)))
    return In.Unit.skip(Tested.Where.Begin, "conditions of a decision",
                        "they need a local variable, and this place can have none");
  change::StateVariable State = Planner.plan(D, In.Unit.Plan, In.In);
  if (!Planner.needsState())
    return;
  if (In.Locals)
    return In.Locals->push_back(State);
  In.edit(
      Tested.Tree.Nodes.back().Where,
      change::InLambda{State, In.Lambda == Scope::CapturingLambda, !anyPart(*Source, mayThrow)});
}

/// Anything around the operators of `cached || co_await disk` makes GCC await in either case.
void measureAtOperands(PlannedDecision &D, const TestedExpression &Tested, Scope &In) {
  Branches Flow(Tested.Tree);
  ConditionPlanner Planner(Tested.Tree, Flow, In.Unit.Request.UniqueCause, /*OnlyOperands=*/true);
  if (In.measures(CoverageLevel::MCDC) && !Planner.needsState()) {
    Planner.plan(D, In.Unit.Plan, In.In);
    return;
  }
  probeOutcomesAtOperands(Tested.Tree, D, In.Unit.Plan, In.In);
  if (In.measures(CoverageLevel::MCDC))
    In.Unit.skip(Tested.Where.Begin, "conditions of a decision", SuspensionReason);
}

} // namespace

bool isLogicalOperator(const Expr &E, SiteContext &Unit) {
  std::optional<LogicalOperation> Operation = asWritten(E);
  if (!Operation || !Operation->Right)
    return false;
  if (asBuiltIn(E, Unit))
    return true;
  if (!Unit.IsUnderstood && Unit.Ast.getLangOpts().CPlusPlus)
    Unit.skipUnknown(Unit.Text.begin(E.getExprLoc()), "decision");
  else if (E.isTypeDependent() && llvm::any_of(*Unit.Templates.of(E), isBuiltIn))
    Unit.skip(Unit.Text.begin(E.getExprLoc()), "decision",
              "its operator is overloaded in some instantiations and built in for others");
  return false;
}

TestedExpression takeApart(const Expr &Tested, const Stmt &Holder, SiteContext &Unit) {
  TestedExpression Result;
  Result.Where = TreeBuilder(Unit, Result).add(Tested);
  Result.IsConstant = Branches::isOutcome(Branches(Result.Tree).first()) ||
                      (Result.AsksOptimiser && Result.Tree.Conditions.size() == 1);
  auto Made = Unit.Templates.of(Holder);
  if (!Made || (!Tested.isValueDependent() && !Tested.isTypeDependent()))
    return Result;
  Result.NeverInstantiated |= Made->empty();
  Result.IsConstant |= !Made->empty() && llvm::all_of(*Made, [&](const Stmt *Instance) {
    const Expr *Test = testedBy(*Instance);
    return Test && constantTruth(*Test, Unit.Ast);
  });
  return Result;
}

TestedExpression oneCondition(Span Where) {
  TestedExpression Result;
  Result.Tree = {{{Node::Condition, 0, 0, Where}}, {0}};
  Result.Where = Where;
  return Result;
}

std::vector<CountId> recordDecision(const TestedExpression &Tested, const Expr *Source,
                                    DecisionKind Kind, CountId OnTrue, CountId OnFalse, Scope &In) {
  SiteContext &Unit = In.Unit;
  Span Whole = Tested.Where;
  if (!In.measures(CoverageLevel::Decision) || Tested.IsConstant || In.isLeftOut(Whole))
    return {OnTrue, OnFalse};
  if (Tested.AsksOptimiser) {
    Unit.skip(Whole.Begin, "decision", "it depends on what the optimiser finds to be constant");
    return {OnTrue, OnFalse};
  }
  auto SkipsSuspension = [&](const Expr *E) {
    return In.IsCoroutine && E && maySkipSuspension(*E);
  };
  if (llvm::any_of(Tested.Operands, SkipsSuspension)) {
    Unit.skip(Whole.Begin, "decision", SuspensionReason);
    return {OnTrue, OnFalse};
  }

  PlannedDecision D;
  D.Kind = Kind;
  D.At = Unit.Map.locate(Whole.Begin, Whole.End);
  D.Text = Unit.Map.spelling(Whole.Begin, Whole.End);
  D.Shape = Tested.Tree.shape();
  D.Dead = Unit.Dead.at(Whole.Begin);
  D.Outcomes = {{"true", D.At, OnTrue}, {"false", D.At, OnFalse}};
  for (uint32_t Index : Tested.Tree.Conditions) {
    Span Where = Tested.Tree.Nodes[Index].Where;
    D.Conditions.push_back({Unit.Map.locate(Where.Begin, Where.End),
                            Unit.Map.spelling(Where.Begin, Where.End), NoCount, NoCount, NoCount,
                            NoCount});
  }

  if (Tested.NeverInstantiated) {
    D.Outcomes[0].Taken = D.Outcomes[1].Taken = Unit.Plan.Counts.addSum({});
    D.ConditionsMeasured = In.measures(CoverageLevel::MCDC);
    In.record().Decisions.push_back(std::move(D));
    return {OnTrue, OnFalse};
  }
  if (SkipsSuspension(Source))
    measureAtOperands(D, Tested, In);
  else if (In.measures(CoverageLevel::MCDC))
    measureConditions(D, Tested, Source, In);
  std::vector<CountId> Taken;
  for (const auto &O : D.Outcomes)
    Taken.push_back(Unit.Plan.Counts.require(O.Taken));
  In.record().Decisions.push_back(std::move(D));
  return Taken;
}

} // namespace ct
