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
  const CountId Stretch = begin(P);
  const DeclStmt *Variable = Switch.getConditionVariableDeclStmt();
  const Stmt *Selector = Variable ? static_cast<const Stmt *>(Variable) : Switch.getCond();
  Span Where = Unit.Text.span(Variable ? Variable->getSingleDecl()->getSourceRange()
                                       : Selector->getSourceRange());
  Expressions.walk(Switch.getInit());
  Expressions.walk(Selector);
  mayEndIn({Switch.getInit(), Variable, Switch.getCond()});
  HasCleanups |= declaresCleanup(Switch.getInit(), Unit.Ast) || declaresCleanup(Variable, Unit.Ast);

  PlannedDecision D;
  D.Kind = DecisionKind::Switch;
  D.At = Unit.Map.locate(Where.Begin, Where.End);
  D.Text = Unit.Map.spelling(Where.Begin, Where.End);
  Placed Body = placeArm(*Switch.getBody(), Switch.getRParenLoc());
  Around.push_back({&D, Stretch});
  Current = NoCount;
  walk(Body);
  std::vector<CountId> Ends = std::move(Around.back().Broken);
  Around.pop_back();
  Ends.push_back(Current);
  if (!hasDefault(Switch)) {
    const CountId NoMatch = Ends.emplace_back(In.newCount());
    In.placeProbe(NoMatch, Body.Where, change::AddDefault{NoMatch});
    Flow.connect(Stretch, NoMatch);
    D.Outcomes.push_back({"no match", D.At, NoMatch});
  }
  join(Ends);
  leaveScope({Switch.getInit(), Variable});

  if (!In.measures(CoverageLevel::Decision) || isConstant(Switch, Unit) || In.isLeftOut(Where))
    return;
  for (const auto &Arm : D.Outcomes)
    Unit.Plan.Counts.require(Arm.Taken);
  D.Dead = Unit.Dead.at(Where.Begin);
  In.record().Decisions.push_back(std::move(D));
}

void StatementWalker::walkArm(const Placed &P, const SwitchCase &First) {
  const Enclosing &Owner =
      *llvm::find_if(llvm::reverse(Around), [](const Enclosing &Outer) { return Outer.Switch; });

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
  const bool FallenInto = Current != NoCount;
  Placed Next = place(*Last->getSubStmt(), AfterLabels, P.InBlock || FallenInto);
  CountId Taken = FallenInto ? In.newCount() : newStretchAt(Next);
  if (FallenInto) {
    In.placeProbe(Taken, {P.Where.Begin, AfterLabels}, change::ProbeJumpsOnly{Taken});
    if (!P.InBlock)
      In.edit(P.Where, change::Braces{});
  }
  Location At = Unit.Map.locate(Unit.Text.begin(First.getKeywordLoc()));
  Owner.Switch->Outcomes.push_back({std::move(Name), At, Taken});
  Flow.connect(Owner.Selector, Taken);
  join({Current, Taken});
  walk(Next);
}

} // namespace ct
