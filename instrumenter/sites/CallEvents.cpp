#include "instrumenter/sites/CallEvents.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace ct {

static bool isForcedTailCall(const Stmt &S) {
  const auto *Attributed = dyn_cast<AttributedStmt>(&S);
  return Attributed && hasSpecificAttr<MustTailAttr>(Attributed->getAttrs());
}

static bool canHoldResult(const FunctionDecl &F, const SiteContext &Unit) {
  const auto *Record = F.getReturnType()->getAs<RecordType>();
  return !Unit.Ast.getLangOpts().CPlusPlus && Unit.spell(F.getReturnType()) &&
         !(Record && Record->hasConstFields());
}

static const char *whyNoEvents(const FunctionDecl &F, const SiteContext &Unit) {
  if (F.hasAttr<NoInstrumentFunctionAttr>())
    return "it is marked no_instrument_function";
  if (isa<CoroutineBodyStmt>(F.getBody()))
    return "a coroutine's suspensions do not nest as calls do";
  if (F.isConstexpr() && !Unit.Ast.getLangOpts().CPlusPlus14)
    return "a C++11 constexpr function can have no local variable";
  if (anyPart(*F.getBody(), isForcedTailCall))
    return "nothing may follow its forced tail call";
  if (!Unit.Can.Cleanups && !canHoldResult(F, Unit))
    return "this compiler has no cleanup attribute, and no variable can hold the result";
  return nullptr;
}

static bool isSetjmp(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() &&
         llvm::is_contained<std::initializer_list<StringRef>>({"setjmp", "sigsetjmp"},
                                                              Callee->getName().ltrim('_'));
}

static void planWaysInAndOut(const Stmt &S, bool ReturnsVoid, Scope &In) {
  UnitText &Text = In.Unit.Text;
  if (isSetjmp(S) && In.Unit.Can.Cleanups && In.Unit.Plan.Calls[In.In.Function] == CallEvents::On)
    In.edit(Text.span(S), change::SendResume{});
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
  if (const char *Reason = whyNoEvents(F, Unit))
    return Unit.skip(Unit.Text.begin(F.getLocation()), "entry and exit of " + In.record().Name,
                     Reason);
  In.record().Tag = Unit.Plan.Record.TagCount++;
  Frame.SendsCalls = true;
  Frame.OtherTarget = F.hasAttr<TargetAttr>();
  bool ReturnsVoid = F.getReturnType()->isVoidType();
  if (!Unit.Can.Cleanups && !ReturnsVoid)
    Frame.Result = Unit.spell(F.getReturnType());
  planWaysInAndOut(*F.getBody(), ReturnsVoid, In);
}

} // namespace ct
