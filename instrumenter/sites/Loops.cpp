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

/// Ends where the body does, or a `continue` in it.
StatementWalker::Enclosing StatementWalker::walkLoopBody(const Placed &Body, CountId Stretch) {
  Around.emplace_back();
  Current = Stretch;
  walk(Body);
  Enclosing Own = std::move(Around.back());
  Around.pop_back();
  Own.Continued.push_back(Current);
  join(Own.Continued);
  return Own;
}

/// GCC and Clang disagree on which loop a jump in a statement expression in a loop's head is for,
/// so it counts for both. The current stretch is the loop's test.
void StatementWalker::walkLoopHead(llvm::function_ref<void()> Walk, Enclosing &Own) {
  Around.emplace_back();
  Walk();
  Enclosing Head = std::move(Around.back());
  Around.pop_back();
  for (Enclosing *Target : {&Own, Around.empty() ? nullptr : &Around.back()})
    if (Target) {
      llvm::append_range(Target->Breaks, Head.Breaks);
      llvm::append_range(Target->Broken, Head.Broken);
    }
  for (CountId Jump : Head.Continued) {
    Flow.connect(Jump, Current);
    for (Enclosing &Outer : Around)
      Outer.Continued.push_back(Jump);
  }
}

/// Goes on after a loop whose test fails into `Exit`, if it can fail. `Test` is null if it cannot
/// be edited.
void StatementWalker::leaveLoop(const Placed &P, const Expr *Test, CountId Exit, Enclosing Own) {
  Own.Broken.push_back(Exit);
  join(Own.Broken);
  if (Exit == NoCount)
    return;
  if (Own.Breaks.empty())
    return In.placeProbe(Exit, P.Where, change::ProbeAfterLoop{Exit, std::nullopt});
  if (Test)
    return In.placeProbe(Exit, Unit.Text.span(*Test), change::Branch{NoCount, Exit});
  unsigned Broke = Unit.Plan.Variables++;
  In.placeProbe(Exit, P.Where, change::ProbeAfterLoop{Exit, Broke});
  for (Span Break : Own.Breaks)
    In.edit(Break, change::NoteBreak{Exit, Broke});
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

  const bool Endless = !L.Range && (!L.Test || literalTruth(*L.Test).value_or(false));
  // `for (;;);` stands after a call that is not expected to return.
  if (In.IsLean && Endless && doesNothing(*L.Body))
    endStretch();
  begin(P);
  Expressions.walk(L.Init);
  mayEndIn({L.Init, L.Variable, L.Test});
  HasCleanups |= declaresCleanup(L.Init, Unit.Ast) || declaresCleanup(L.Variable, Unit.Ast);
  const CountId Head = In.newCount();
  Flow.connect(Current, Head);
  Placed Body = placeArm(*L.Body, L.BeforeBody);
  const CountId Round = newStretchAt(Body), Exit = Endless ? NoCount : In.newCount();
  Enclosing Own = walkLoopBody(Body, Round);
  mayEndIn({L.Step});
  Flow.connect(std::exchange(Current, Head), Head);

  walkLoopHead(
      [&] {
        if (L.Range) {
          Flow.mayEnd(Head); // In the calls of its iterator.
          branch(recordDecision(oneCondition(Unit.Text.span(*L.Range)), nullptr, DecisionKind::Loop,
                                Round, Exit, In),
                 Round, Exit);
        } else if (Endless) {
          Flow.connect(Head, Round);
        } else {
          walkTest(P.S, *L.Test, L.Variable, DecisionKind::Loop, Round, Exit);
        }
        Expressions.walk(L.Range);
        Expressions.walk(L.Step);
      },
      Own);
  leaveLoop(P, L.Variable ? nullptr : L.Test, Exit, std::move(Own));
  leaveScope({L.Init, L.Variable});
}

void StatementWalker::walkDo(const Placed &P, const DoStmt &Do) {
  const CountId Stretch = begin(P);
  Placed Body = placeArm(*Do.getBody(), Do.getDoLoc());
  std::optional<bool> Literal = literalTruth(*Do.getCond());
  // `do { } while (0)` is a block that break and continue can leave.
  if (Literal && !*Literal) {
    Enclosing Own = walkLoopBody(Body, Stretch);
    Own.Broken.push_back(Current);
    return join(Own.Broken);
  }

  const CountId Round = newStretchAt(Body);
  Flow.connect(Stretch, Round);
  Enclosing Own = walkLoopBody(Body, Round);
  if (Current == NoCount)
    Current = In.newCount();
  const CountId Again = In.newCount(), Exit = In.newCount();
  In.placeProbe(Again, Unit.Text.span(*Do.getCond()), change::Branch{Again, NoCount});
  walkLoopHead([&] { walkTest(Do, *Do.getCond(), nullptr, DecisionKind::Loop, Again, Exit); }, Own);
  Flow.connect(Again, Round);
  leaveLoop(P, Do.getCond(), Literal ? NoCount : Exit, std::move(Own));
}

} // namespace ct
