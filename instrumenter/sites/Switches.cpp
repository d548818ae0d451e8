// The part of StatementWalker that walks switches.
#include "instrumenter/sites/Statements.h"

using namespace clang;

namespace ct {

static bool hasDefault(const SwitchStmt &Switch) {
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (isa<DefaultStmt>(Label))
      return true;
  return false;
}

static bool isConstant(const SwitchStmt &Switch, const SiteContext &Unit) {
  auto Constant = [&](const Stmt *S) {
    return constantTruth(*cast<SwitchStmt>(S)->getCond(), Unit.Ast).has_value();
  };
  auto Made = Unit.Templates.of(Switch);
  return Constant(&Switch) || (Made && !Made->empty() && llvm::all_of(*Made, Constant));
}

void StatementWalker::walkSwitch(const Placed &P, const SwitchStmt &Switch) {
  CountId Stretch = begin(P);
  const DeclStmt *Variable = Switch.getConditionVariableDeclStmt();
  const Stmt *Selector = Variable ? static_cast<const Stmt *>(Variable) : Switch.getCond();
  Span Where = Unit.Text.span(Variable ? Variable->getSingleDecl()->getSourceRange()
                                       : Selector->getSourceRange());
  Expressions.walk(Switch.getInit());
  Expressions.walk(Selector);

  PlannedDecision D;
  D.Kind = DecisionKind::Switch;
  D.At = Unit.Map.locate(Where.Begin, Where.End);
  D.Text = Unit.Map.spelling(Where.Begin, Where.End);
  Placed Body = placeArm(*Switch.getBody(), Switch.getRParenLoc());
  Around.emplace_back().Switch = &D;
  jumpAway();
  walk(Body);
  bool GoesOn = Reachable || !Around.back().Breaks.empty();
  Around.pop_back();
  if (!hasDefault(Switch)) {
    CountId NoMatch = In.newCount();
    In.placeProbe(NoMatch, Body.Where, change::AddDefault{NoMatch});
    D.Outcomes.push_back({"no match", D.At, NoMatch});
    GoesOn = true;
  }
  GoesOn ? enter(NoCount) : jumpAway();

  std::vector<CountId> Arms;
  for (const auto &Arm : D.Outcomes)
    Arms.push_back(Arm.Taken);
  if (Unit.Leaves.in(Switch.getInit()) + Unit.Leaves.in(Variable) +
          Unit.Leaves.in(Switch.getCond()) ==
      0)
    offerSum(Stretch, Arms);
  if (!In.measures(CoverageLevel::Decision) || isConstant(Switch, Unit) || In.isLeftOut(Where))
    return;
  for (CountId Arm : Arms)
    Unit.Plan.Counts.require(Arm);
  D.Dead = Unit.Dead.at(Where.Begin);
  In.record().Decisions.push_back(std::move(D));
}

void StatementWalker::walkArm(const Placed &P, const SwitchCase &First) {
  auto Owner = Around.rbegin();
  for (; !Owner->Switch; ++Owner)
    Owner->JumpedInto = true;

  std::string Name;
  const SwitchCase *Last = nullptr;
  for (const SwitchCase *Label = &First; Label; Label = dyn_cast<SwitchCase>(Label->getSubStmt())) {
    Name += Last ? ": " : "";
    if (const auto *Case = dyn_cast<CaseStmt>(Label)) {
      const Expr *High = Case->getRHS() ? Case->getRHS() : Case->getLHS();
      Name += "case " +
              Unit.Map.spelling(Unit.Text.span(*Case->getLHS()).Begin, Unit.Text.span(*High).End);
    } else {
      Name += "default";
    }
    Last = Label;
  }

  unsigned AfterLabels = Unit.Text.end(Last->getColonLoc());
  bool FallenInto = Reachable;
  Placed Next = place(*Last->getSubStmt(), AfterLabels, P.InBlock || FallenInto);
  CountId Taken = FallenInto ? In.newCount() : newStretchAt(Next);
  if (FallenInto) {
    In.placeProbe(Taken, {P.Where.Begin, AfterLabels}, change::ProbeJumpsOnly{Taken});
    if (!P.InBlock)
      In.edit(P.Where, change::Braces{});
  }
  Location At = Unit.Map.locate(Unit.Text.begin(First.getKeywordLoc()));
  Owner->Switch->Outcomes.push_back({std::move(Name), At, Taken});
  enter(FallenInto ? NoCount : Taken);
  walk(Next);
}

} // namespace ct
