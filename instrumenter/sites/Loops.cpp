// The part of StatementWalker that walks loops.
#include "instrumenter/sites/Statements.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ct {

/// Only a literal is trusted to steer control: of other constants, the user's compiler is the
/// judge.
static std::optional<bool> literalTruth(const Expr &Test) {
  const Expr *Inner = Test.IgnoreParenImpCasts();
  if (const auto *Number = dyn_cast<IntegerLiteral>(Inner))
    return !Number->getValue().isZero();
  if (const auto *Boolean = dyn_cast<CXXBoolLiteralExpr>(Inner))
    return Boolean->getValue();
  return std::nullopt;
}

/// Flags say only that something happened, so any round of a loop shows that the loop began.
bool StatementWalker::onlyFlags() const {
  return In.record().Probe == ProbeKind::Flag || In.record().Probe == ProbeKind::Bit;
}

StatementWalker::Enclosing StatementWalker::walkLoopBody(const Placed &Body, CountId Stretch) {
  Around.emplace_back();
  Current = Stretch;
  walk(Body);
  Enclosing Own = std::move(Around.back());
  Around.pop_back();
  return Own;
}

/// GCC and Clang disagree on which loop a break in a statement expression in a loop's head
/// leaves, so it counts for both.
void StatementWalker::walkLoopHead(llvm::function_ref<void()> Walk, Enclosing &Own) {
  endStretch();
  Around.emplace_back();
  Walk();
  Enclosing Head = std::move(Around.back());
  Around.pop_back();
  Own.JumpedInto |= Head.JumpedInto;
  llvm::append_range(Own.Breaks, Head.Breaks);
  if (!Around.empty()) {
    llvm::append_range(Around.back().Breaks, Head.Breaks);
    Around.back().Continued |= Head.Continued;
  }
}

/// Goes on after a loop whose test fails into `Exit`. `Test` is null if it cannot be edited.
void StatementWalker::leaveLoop(const Placed &P, const Expr *Test, CountId Exit,
                                const Enclosing &Own) {
  if (Own.Breaks.empty()) {
    In.placeProbe(Exit, P.Where, change::ProbeAfterLoop{Exit, std::nullopt});
    return enter(Exit);
  }
  if (Test) {
    In.placeProbe(Exit, Unit.Text.span(*Test), change::Branch{NoCount, Exit});
  } else {
    unsigned Broke = Unit.Plan.Variables++;
    In.placeProbe(Exit, P.Where, change::ProbeAfterLoop{Exit, Broke});
    for (Span Break : Own.Breaks)
      In.edit(Break, change::NoteBreak{Exit, Broke});
  }
  enter(NoCount);
}

void StatementWalker::walkLoop(const Placed &P) {
  Loop L;
  if (const auto *While = dyn_cast<WhileStmt>(&P.S))
    L = {.Variable = While->getConditionVariableDeclStmt(),
         .Test = While->getCond(),
         .Body = While->getBody(),
         .BeforeBody = While->getRParenLoc()};
  else if (const auto *For = dyn_cast<ForStmt>(&P.S))
    L = {.Init = For->getInit(),
         .Variable = For->getConditionVariableDeclStmt(),
         .Test = For->getCond(),
         .Step = For->getInc(),
         .Body = For->getBody(),
         .BeforeBody = For->getRParenLoc()};
  else if (const auto *Range = dyn_cast<CXXForRangeStmt>(&P.S))
    L = {.Init = Range->getInit(),
         .Range = Range->getRangeInit(),
         .Body = Range->getBody(),
         .BeforeBody = Range->getRParenLoc()};

  CountId Stretch = begin(P);
  Expressions.walk(L.Init);
  Placed Body = placeArm(*L.Body, L.BeforeBody);
  CountId Round = newStretchAt(Body), Exit = In.newCount();
  Reachable = true;
  Enclosing Own = walkLoopBody(Body, Round);

  bool Endless = !L.Range && (!L.Test || literalTruth(*L.Test).value_or(false));
  std::vector<CountId> Tests = {Round};
  walkLoopHead(
      [&] {
        if (L.Range)
          Tests = recordDecision(oneCondition(Unit.Text.span(*L.Range)), nullptr,
                                 DecisionKind::Loop, Round, Exit, In);
        else if (!Endless)
          Tests = walkTest(P.S, *L.Test, L.Variable, DecisionKind::Loop, Round, Exit);
        Expressions.walk(L.Range);
        Expressions.walk(L.Step);
      },
      Own);
  if (onlyFlags() && !Own.JumpedInto && !L.Range &&
      Unit.Leaves.in(L.Init) + Unit.Leaves.in(L.Variable) + Unit.Leaves.in(L.Test) == 0)
    offerSum(Stretch, std::move(Tests));

  if (Endless)
    return Own.Breaks.empty() ? jumpAway() : enter(NoCount);
  leaveLoop(P, L.Variable ? nullptr : L.Test, Exit, Own);
  if (declaresCleanup(L.Init, Unit.Ast) || declaresCleanup(L.Variable, Unit.Ast))
    endStretch();
}

void StatementWalker::walkDo(const Placed &P, const DoStmt &Do) {
  CountId Stretch = begin(P);
  Placed Body = placeArm(*Do.getBody(), Do.getDoLoc());
  std::optional<bool> Literal = literalTruth(*Do.getCond());
  // `do { } while (0)` is a block that break and continue can leave.
  if (Literal && !*Literal) {
    Enclosing Own = walkLoopBody(Body, Stretch);
    if (Own.Continued || !Own.Breaks.empty())
      enter(NoCount);
    return;
  }

  CountId Round = newStretchAt(Body);
  Reachable = true;
  Enclosing Own = walkLoopBody(Body, Round);
  CountId Again = In.newCount(), Exit = In.newCount();
  In.placeProbe(Again, Unit.Text.span(*Do.getCond()), change::Branch{Again, NoCount});
  walkLoopHead([&] { walkTest(Do, *Do.getCond(), nullptr, DecisionKind::Loop, Again, Exit); }, Own);
  if (onlyFlags() && !Own.JumpedInto)
    offerSum(Stretch, {Round});
  if (Literal)
    return Own.Breaks.empty() ? jumpAway() : enter(NoCount);
  leaveLoop(P, Do.getCond(), Exit, Own);
}

} // namespace ct
