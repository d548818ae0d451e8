#include "instrumenter/sites/Statements.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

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
    : In(In), Unit(In.Unit), Expressions(In,
                                         [this](const CompoundStmt &Block) {
                                           llvm::SaveAndRestore Outer(Current);
                                           walkBody(Block, NoCount);
                                         }),
      Flow(Unit.Plan.Counts.Flow) {}

void StatementWalker::walkBody(const CompoundStmt &Body, CountId Entry) {
  Current = Entry == NoCount ? In.newCount() : Entry;
  Flow.enterFromAnywhere(Current);
  walkBlock(Body);
}

StatementWalker::Placed StatementWalker::place(const Stmt &S, unsigned After, bool InBlock) {
  unsigned End = Unit.Text.statementEnd(S);
  return {S, {std::min(Unit.Text.statementBegin(After), End), End}, InBlock};
}

StatementWalker::Placed StatementWalker::placeArm(const Stmt &S, SourceLocation After) {
  return place(S, Unit.Text.end(After), /*InBlock=*/false);
}

/// Goes on in a new stretch that those lead to.
void StatementWalker::join(ArrayRef<CountId> Ends) {
  const bool IsReached = llvm::any_of(Ends, [](CountId End) { return End != NoCount; });
  const CountId Next = IsReached ? In.newCount() : NoCount;
  for (CountId End : Ends)
    Flow.connect(End, Next);
  Current = Next;
}

void StatementWalker::enterFromAnywhere() {
  const CountId Next = In.newCount();
  Flow.connect(std::exchange(Current, Next), Next);
  Flow.enterFromAnywhere(Next);
}

/// Notes what running these does to the current stretch, and returns whether it must end.
bool StatementWalker::mayEndIn(std::initializer_list<const Stmt *> Parts) {
  const auto EndsIt = [&](bool Lean) {
    return llvm::any_of(Parts, [&](const Stmt *Part) { return In.endsStretch(Part, Lean); });
  };
  if (Current == NoCount || !EndsIt(/*Lean=*/false))
    return false;
  if (In.IsLean && !EndsIt(/*Lean=*/true)) {
    Unit.Plan.Counts.passesCall(Current);
    return false;
  }
  Flow.mayEnd(Current);
  return true;
}

void StatementWalker::endStretch() {
  Flow.mayEnd(Current);
  join({Current});
}

void StatementWalker::leaveScope(std::initializer_list<const Stmt *> Declarations) {
  if (Unit.Ends.atCleanup(In.IsLean) &&
      llvm::any_of(Declarations, [&](const Stmt *S) { return declaresCleanup(S, Unit.Ast); }))
    endStretch();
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
  if (Current == NoCount) {
    In.record().Statements.push_back(
        {Unit.Map.locate(FirstToken), NoCount, Unit.Dead.at(FirstToken)});
    return NoCount;
  }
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
    if (mayEndIn({Declaration}))
      endStretch();
    return;
  }
  if (!isa<NullStmt>(S))
    walkSimple(P);
}

void StatementWalker::walkBlock(const CompoundStmt &Block) {
  unsigned Previous = Unit.Text.end(Block.getLBracLoc());
  const Stmt *CleanedUp = nullptr;
  for (const Stmt *S : Block.body()) {
    Placed P = place(*S, Previous, /*InBlock=*/true);
    walk(P);
    Previous = P.Where.End;
    if (declaresCleanup(S, Unit.Ast)) {
      CleanedUp = S;
      HasCleanups = true;
    }
  }
  leaveScope({CleanedUp});
}

void StatementWalker::walkSimple(const Placed &P) {
  Expressions.walk(&P.S, begin(P));
  if (isa<BreakStmt, ContinueStmt>(P.S) && HasCleanups && Unit.Ends.atCleanup(In.IsLean))
    Flow.mayEnd(Current);
  if (isa<BreakStmt>(P.S) && !Around.empty()) {
    Around.back().Breaks.push_back(P.Where);
    Around.back().Broken.push_back(Current);
  }
  if (isa<ContinueStmt>(P.S))
    for (Enclosing &Outer : llvm::reverse(Around))
      if (!Outer.Switch) {
        Outer.Continued.push_back(Current);
        break;
      }

  if (isa<BreakStmt, ContinueStmt, ReturnStmt, CoreturnStmt, GotoStmt, IndirectGotoStmt>(P.S) ||
      neverReturns(P.S)) {
    Current = NoCount;
  } else if (mayEndIn({&P.S})) {
    endStretch();
  }
}

void StatementWalker::walkLabel(const Placed &P, const LabelStmt &Label) {
  enterFromAnywhere();
  const Stmt &Next = *Label.getSubStmt();
  unsigned After = Unit.Text.nextToken(Unit.Text.end(Label.getIdentLoc())) + 1;
  // An attribute after the colon is the label's own.
  if (Label.getDecl()->hasAttrs())
    After = Unit.Text.begin(Next.getBeginLoc());
  walk(place(Next, After, P.InBlock));
}

/// `Outcomes` are the counts of true and false, which may be those of where they lead.
void StatementWalker::branch(const std::vector<CountId> &Outcomes, CountId OnTrue,
                             CountId OnFalse) {
  for (const auto &[Outcome, Target] : llvm::zip_equal(Outcomes, std::array{OnTrue, OnFalse})) {
    Flow.connect(Current, Outcome);
    if (Outcome != Target)
      Flow.connect(Outcome, Target);
  }
}

void StatementWalker::walkTest(const Stmt &Holder, const Expr &Test, const DeclStmt *Variable,
                               DecisionKind Kind, CountId OnTrue, CountId OnFalse) {
  mayEndIn({Variable, &Test});
  if (Variable) {
    Span Where = Unit.Text.span(Variable->getSingleDecl()->getSourceRange());
    branch(recordDecision(oneCondition(Where), nullptr, Kind, OnTrue, OnFalse, In), OnTrue,
           OnFalse);
    return Expressions.walk(Variable);
  }
  TestedExpression Parts = takeApart(Test, Holder, Unit);
  branch(recordDecision(Parts, &Test, Kind, OnTrue, OnFalse, In), OnTrue, OnFalse);
  Expressions.walkOperands(Parts, isa<IfStmt>(Holder) && !cast<IfStmt>(Holder).getInit() ? Current
                                                                                         : NoCount);
}

/// In the test, the probe of an empty arm lies on the straight path. In an added `else` it costs a
/// jump there and a jump back, each time that an assertion holds.
static bool suitsProbeInTest(const IfStmt &If, const Scope &In) {
  const CompilerFacts &Compiler = In.Unit.Request.Compiler;
  return Compiler.Optimises && Compiler.Can.KeepValuesOverAssembly && !If.isConstexpr() &&
         !If.isConsteval() && !If.getConditionVariable() && !In.IsCoroutine && !In.In.MayBeConstant;
}

void StatementWalker::walkIf(const Placed &P, const IfStmt &If) {
  const bool IsReached = begin(P) != NoCount;
  Placed Then = If.isConsteval()
                    ? place(*If.getThen(), Unit.Text.begin(If.getThen()->getBeginLoc()), false)
                    : placeArm(*If.getThen(), If.getRParenLoc());
  std::optional<Placed> Else;
  if (If.getElse())
    Else.emplace(placeArm(*If.getElse(), If.getElseLoc()));
  CountId OnTrue = newStretchAt(Then), OnFalse = Else ? newStretchAt(*Else) : In.newCount();
  if ((!Else || doesNothing(Else->S)) && suitsProbeInTest(If, In))
    In.placeProbe(OnFalse, Unit.Text.span(*If.getCond()), change::Branch{NoCount, OnFalse});
  else if (!Else)
    In.placeProbe(OnFalse, Then.Where, change::AddElse{OnFalse});

  const DeclStmt *Variable = If.getConditionVariableDeclStmt();
  Expressions.walk(If.getInit());
  mayEndIn({If.getInit()});
  if (If.isConstexpr() || If.isConsteval())
    branch({OnTrue, OnFalse}, OnTrue, OnFalse);
  else
    walkTest(If, *If.getCond(), Variable, DecisionKind::If, OnTrue, OnFalse);
  HasCleanups |= declaresCleanup(If.getInit(), Unit.Ast) || declaresCleanup(Variable, Unit.Ast);

  Current = IsReached ? OnTrue : NoCount;
  walk(Then);
  const CountId AfterThen = std::exchange(Current, IsReached ? OnFalse : NoCount);
  if (Else)
    walk(*Else);
  join({AfterThen, Current});
  leaveScope({If.getInit(), Variable});
}

void StatementWalker::walkTry(const Placed &P, const CXXTryStmt &Try) {
  begin(P);
  walkBlock(*Try.getTryBlock());
  std::vector<CountId> Ends = {Current};
  // Leaving a handler destroys the exception.
  HasCleanups = true;
  for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
    walkBody(*cast<CompoundStmt>(Try.getHandler(I)->getHandlerBlock()), NoCount);
    Flow.mayEnd(Ends.emplace_back(Current));
  }
  join(Ends);
}

} // namespace ct
