#include "instrumenter/sites/CallEvents.h"
#include "instrumenter/sites/Bodies.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace ct {

bool isForcedTailCall(const Stmt &S) {
  const auto *Attributed = dyn_cast<AttributedStmt>(&S);
  return Attributed && hasSpecificAttr<MustTailAttr>(Attributed->getAttrs());
}

static bool canHoldResult(const FunctionDecl &F, const SiteContext &Unit) {
  const auto *Record = F.getReturnType()->getAs<RecordType>();
  return !Unit.Ast.getLangOpts().CPlusPlus && Unit.spell(F.getReturnType()) &&
         !(Record && Record->hasConstFields());
}

static const char *whyNoEvents(const FunctionDecl &F, CallEvents Calls, const SiteContext &Unit) {
  if (F.hasAttr<NoInstrumentFunctionAttr>())
    return "it is marked no_instrument_function";
  if (isa<CoroutineBodyStmt>(F.getBody()))
    return "a coroutine's suspensions do not nest as calls do";
  if (F.isConstexpr() && !Unit.Ast.getLangOpts().CPlusPlus14)
    return "a C++11 constexpr function can have no local variable";
  if (anyPart(*F.getBody(), isForcedTailCall))
    return "nothing may follow its forced tail call";
  if (!Unit.Can.Cleanups && Calls == CallEvents::Totals)
    return "--calls=totals needs the cleanup attribute, which this compiler lacks; use --calls";
  if (!Unit.Can.Cleanups && !canHoldResult(F, Unit))
    return "this compiler has no cleanup attribute, and no variable can hold the result";
  return nullptr;
}

static std::optional<change::SendJump::Form> jumpOf(const Stmt &S, const ASTContext &Ast) {
  using enum change::SendJump::Form;
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || !Callee->isExternC())
    return std::nullopt;
  StringRef Name = Callee->getName().ltrim('_');
  if (llvm::is_contained({"longjmp", "siglongjmp", "longjmp_chk", "builtin_longjmp"}, Name))
    return Jumps;
  if (!Ast.hasSameType(Callee->getReturnType(), Ast.IntTy))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<change::SendJump::Form>>(Name)
      .Case("setjmp", ReturnsAgainNonzero)
      .Case("sigsetjmp", ReturnsAgainNonzero)
      .Case("vfork", ReturnsAgainNonzero)
      .Case("getcontext", ReturnsAgain)
      .Case("swapcontext", Switches)
      .Case("setcontext", Switches)
      .Default(std::nullopt);
}

/// A simple compiler may push a call's other arguments first, and would not find them there when
/// the call returns again. So nothing is put around setjmp where there are no cleanups.
static void planJump(const Stmt &S, Scope &In) {
  using enum change::SendJump::Form;
  std::optional<change::SendJump::Form> How = jumpOf(S, In.Unit.Ast);
  const bool Leaves = How == Jumps || How == Switches;
  if (How == Switches && In.Unit.Plan.Calls[In.In.Function] == CallEvents::Totals)
    In.Unit.skip(In.Unit.Text.begin(S.getBeginLoc()), "entry and exit of another stack",
                 "--calls=totals cannot follow it, so the times of the calls that span this "
                 "switch are wrong; use --calls");
  if (!How || In.Unit.Plan.Calls[In.In.Function] != CallEvents::On ||
      !(In.Unit.Can.Cleanups || Leaves))
    return;
  SmallVector<const Expr *> Calling;
  llvm::copy_if(cast<CallExpr>(S).arguments(), std::back_inserter(Calling),
                [&](const Expr *Argument) { return In.Unit.Leaves.in(Argument); });
  if (!Leaves || Calling.size() != 1 || !In.Unit.Can.StatementExpressions ||
      !Calling[0]->IgnoreImpCasts()->getType()->isScalarType())
    return In.edit(In.Unit.Text.span(S), change::SendJump{*How});
  In.edit(In.Unit.Text.span(*Calling[0]), change::SendJump{*How, change::SendJump::AfterArgument});
  if (How == Switches)
    In.edit(In.Unit.Text.span(S), change::SendJump{*How, change::SendJump::OnlyReturn});
}

static void planWaysInAndOut(const Stmt &S, bool ReturnsVoid, Scope &In) {
  UnitText &Text = In.Unit.Text;
  planJump(S, In);
  if (const auto *Return = dyn_cast<ReturnStmt>(&S); Return && !In.Unit.Can.Cleanups) {
    if (const Expr *Value = Return->getRetValue())
      In.edit(Text.span(*Value), change::SendExit{ReturnsVoid ? change::SendExit::VoidValue
                                                              : change::SendExit::Value});
    else
      In.edit({Text.begin(S.getBeginLoc()), Text.statementEnd(S)},
              change::SendExit{change::SendExit::Statement});
  }
  forEachEvaluatedPart(S, In.Unit.Ast,
                       [&](const Stmt &Part) { planWaysInAndOut(Part, ReturnsVoid, In); });
}

void planCallEvents(const FunctionDecl &F, change::Body &Frame, Scope &In) {
  SiteContext &Unit = In.Unit;
  const CallEvents Calls = Unit.Plan.Calls[In.In.Function];
  if (const char *Reason = whyNoEvents(F, Calls, Unit))
    return Unit.skip(Unit.Text.begin(F.getLocation()), "entry and exit of " + In.record().Name,
                     Reason);
  if (Calls == CallEvents::Totals)
    Unit.Plan.Record.Totals.push_back(In.In.Function);
  else
    In.record().Tag = Unit.Plan.Record.TagCount++;
  Frame.SendsCalls = true;
  Frame.OtherTarget = F.hasAttr<TargetAttr>();
  bool ReturnsVoid = F.getReturnType()->isVoidType();
  if (!Unit.Can.Cleanups && !ReturnsVoid)
    Frame.Result = Unit.spell(F.getReturnType());
  // In the handlers of a function try block, the call has sent its exit.
  planWaysInAndOut(mainBlock(F), ReturnsVoid, In);
}

} // namespace ct
