#include "instrumenter/sites/Statements.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ct {

/// A declaration counts as a statement if it does something at run time.
static bool runsCode(const DeclStmt &Declaration) {
  return llvm::any_of(Declaration.decls(), [](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
      return Alias->getUnderlyingType()->isVariablyModifiedType();
    if (!Variable || !Variable->getInit())
      return Variable && Variable->getType()->isVariablyModifiedType();
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Variable->getInit()))
      if (Construct->getConstructor()->isTrivial() && Construct->getNumArgs() == 0 &&
          !Construct->requiresZeroInitialization())
        return false;
    return !Variable->isConstexpr() &&
           (Variable->hasLocalStorage() || !isInitialisedAtCompileTime(*Variable));
  });
}

StatementWalker::StatementWalker(Scope &In)
    : In(In), Unit(In.Unit), Expressions(In, [this](const CompoundStmt &Block) {
        bool WasReachable = std::exchange(Reachable, true);
        endStretch();
        walkBlock(Block);
        endStretch();
        Reachable = WasReachable;
      }) {}

void StatementWalker::walkBody(const CompoundStmt &Body, CountId Entry) {
  enter(Entry);
  walkBlock(Body);
}

StatementWalker::Placed StatementWalker::place(const Stmt &S, unsigned After, bool InBlock) {
  unsigned End = Unit.Text.statementEnd(S);
  return {S, {std::min(Unit.Text.statementBegin(After), End), End}, InBlock};
}

StatementWalker::Placed StatementWalker::placeArm(const Stmt &S, SourceLocation After) {
  return place(S, Unit.Text.end(After), /*InBlock=*/false);
}

void StatementWalker::enter(CountId Stretch) {
  Current = Stretch;
  Reachable = true;
}

void StatementWalker::jumpAway() {
  endStretch();
  Reachable = false;
}

void StatementWalker::offerSum(CountId Stretch, std::vector<CountId> Terms) {
  if (Stretch != NoCount)
    Unit.Plan.Counts.offerSum(Stretch, std::move(Terms));
}

static change::ProbeBefore::Place formFor(const Stmt &S, bool InBlock, const SiteContext &Unit) {
  if (!InBlock)
    return change::ProbeBefore::Alone;
  const LangOptions &Language = Unit.Ast.getLangOpts();
  return isa<DeclStmt>(S) && !Language.CPlusPlus && !(Language.C99 && Unit.Can.MixDeclarations)
             ? change::ProbeBefore::AmongDeclarations
             : change::ProbeBefore::InBlock;
}

CountId StatementWalker::newStretchAt(const Placed &Start) {
  CountId Stretch = In.newCount();
  In.placeProbe(Stretch, Start.Where,
                change::ProbeBefore{Stretch, formFor(Start.S, Start.InBlock, Unit)});
  return Stretch;
}

/// Records the statement, and moves its stretch's probe up to it. Returns the stretch if it has
/// one.
CountId StatementWalker::begin(const Placed &P) {
  unsigned FirstToken = Unit.Text.afterAttributes(P.Where.Begin);
  if (In.isLeftOut({FirstToken, P.Where.End}))
    return Current;
  if (!Reachable) {
    endStretch();
    In.record().Statements.push_back(
        {Unit.Map.locate(FirstToken), NoCount, Unit.Dead.at(FirstToken)});
    return NoCount;
  }
  if (Current == NoCount)
    Current = In.newCount();
  In.placeProbe(Current, P.Where, change::ProbeBefore{Current, formFor(P.S, P.InBlock, Unit)});
  In.record().Statements.push_back(
      {Unit.Map.locate(FirstToken), Unit.Plan.Counts.require(Current), Unit.Dead.at(FirstToken)});
  return Current;
}

void StatementWalker::walk(const Placed &P) {
  const Stmt &S = P.S;
  if (const auto *Attributed = dyn_cast<AttributedStmt>(&S)) {
    // Clang insists that a case label follows at once, and a probe may come between.
    if (hasSpecificAttr<FallThroughAttr>(Attributed->getAttrs()))
      return In.edit(P.Where, change::Replace{";"});
    return walk({*Attributed->getSubStmt(), P.Where, P.InBlock});
  }
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return walkBlock(*Block);
  if (const auto *Label = dyn_cast<LabelStmt>(&S))
    return walkLabel(P, *Label);
  if (const auto *Case = dyn_cast<SwitchCase>(&S))
    return walkArm(P, *Case);
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return walkIf(P, *If);
  if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
    return walkSwitch(P, *Switch);
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return walkDo(P, *Do);
  if (isa<WhileStmt, ForStmt, CXXForRangeStmt>(S))
    return walkLoop(P);
  if (const auto *Try = dyn_cast<CXXTryStmt>(&S))
    return walkTry(P, *Try);
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S); Declaration && !runsCode(*Declaration)) {
    if (Unit.Leaves.in(Declaration))
      endStretch();
    return;
  }
  if (!isa<NullStmt>(S))
    walkSimple(P);
}

void StatementWalker::walkBlock(const CompoundStmt &Block) {
  unsigned Previous = Unit.Text.end(Block.getLBracLoc());
  bool CleansUp = false;
  for (const Stmt *S : Block.body()) {
    Placed P = place(*S, Previous, /*InBlock=*/true);
    walk(P);
    Previous = P.Where.End;
    CleansUp |= declaresCleanup(S, Unit.Ast);
  }
  if (CleansUp)
    endStretch();
}

void StatementWalker::walkSimple(const Placed &P) {
  Expressions.walk(&P.S, begin(P));
  if (isa<BreakStmt>(P.S) && !Around.empty())
    Around.back().Breaks.push_back(P.Where);
  if (isa<ContinueStmt>(P.S))
    for (Enclosing &Outer : llvm::reverse(Around))
      if (Outer.Continued = true; !Outer.Switch)
        break;

  if (isa<BreakStmt, ContinueStmt, ReturnStmt, CoreturnStmt, GotoStmt, IndirectGotoStmt>(P.S) ||
      neverReturns(P.S))
    jumpAway();
  else if (Unit.Leaves.in(&P.S))
    endStretch();
}

void StatementWalker::walkLabel(const Placed &P, const LabelStmt &Label) {
  enter(NoCount);
  for (Enclosing &Outer : Around)
    Outer.JumpedInto = true;
  const Stmt &Next = *Label.getSubStmt();
  unsigned After = Unit.Text.nextToken(Unit.Text.end(Label.getIdentLoc())) + 1;
  // An attribute after the colon is the label's own.
  if (Label.getDecl()->hasAttrs())
    After = Unit.Text.begin(Next.getBeginLoc());
  walk(place(Next, After, P.InBlock));
}

std::vector<CountId> StatementWalker::walkTest(const Stmt &Holder, const Expr &Test,
                                               const DeclStmt *Variable, DecisionKind Kind,
                                               CountId OnTrue, CountId OnFalse) {
  if (Variable) {
    Span Where = Unit.Text.span(Variable->getSingleDecl()->getSourceRange());
    std::vector<CountId> Taken =
        recordDecision(oneCondition(Where), nullptr, Kind, OnTrue, OnFalse, In);
    Expressions.walk(Variable);
    return Taken;
  }
  TestedExpression Parts = takeApart(Test, Holder, Unit);
  std::vector<CountId> Taken = recordDecision(Parts, &Test, Kind, OnTrue, OnFalse, In);
  Expressions.walkOperands(Parts, isa<IfStmt>(Holder) && !cast<IfStmt>(Holder).getInit() ? Current
                                                                                         : NoCount);
  return Taken;
}

void StatementWalker::walkIf(const Placed &P, const IfStmt &If) {
  CountId Stretch = begin(P);
  Placed Then = If.isConsteval()
                    ? place(*If.getThen(), Unit.Text.begin(If.getThen()->getBeginLoc()), false)
                    : placeArm(*If.getThen(), If.getRParenLoc());
  std::optional<Placed> Else;
  if (If.getElse())
    Else.emplace(placeArm(*If.getElse(), If.getElseLoc()));
  CountId OnTrue = newStretchAt(Then), OnFalse = Else ? newStretchAt(*Else) : In.newCount();
  if (!Else)
    In.placeProbe(OnFalse, Then.Where, change::AddElse{OnFalse});

  const DeclStmt *Variable = If.getConditionVariableDeclStmt();
  Expressions.walk(If.getInit());
  std::vector<CountId> Taken = {OnTrue, OnFalse};
  bool TestsAtRunTime = !If.isConstexpr() && !If.isConsteval();
  if (TestsAtRunTime)
    Taken = walkTest(If, *If.getCond(), Variable, DecisionKind::If, OnTrue, OnFalse);
  if (!Unit.Leaves.in(If.getInit()) &&
      !(TestsAtRunTime && Unit.Leaves.in(Variable) + Unit.Leaves.in(If.getCond())))
    offerSum(Stretch, std::move(Taken));

  bool WasReachable = Reachable;
  Current = OnTrue;
  walk(Then);
  CountId AfterThen = Current;
  bool ThenGoesOn = std::exchange(Reachable, WasReachable);
  Current = OnFalse;
  if (Else)
    walk(*Else);
  // Where one arm has jumped away, the other's stretch goes on after the if.
  if (ThenGoesOn)
    enter(Reachable ? NoCount : AfterThen);
  if (declaresCleanup(If.getInit(), Unit.Ast) || declaresCleanup(Variable, Unit.Ast))
    endStretch();
}

void StatementWalker::walkTry(const Placed &P, const CXXTryStmt &Try) {
  begin(P);
  walkBlock(*Try.getTryBlock());
  bool GoesOn = Reachable;
  for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
    walkBody(*cast<CompoundStmt>(Try.getHandler(I)->getHandlerBlock()), NoCount);
    GoesOn |= Reachable;
  }
  endStretch();
  Reachable = GoesOn;
}

} // namespace ct
