#include "instrumenter/sites/BlockingCalls.h"
#include "instrumenter/sites/CallEvents.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ct {

using BracketForm = change::Bracket::Form;

/// Not an operator, a conversion or a literal.
static bool isPlainCall(const CallExpr &Call, const UnitText &Text) {
  return (Call.getStmtClass() == Stmt::CallExprClass || isa<CXXMemberCallExpr>(Call)) &&
         !isa_and_nonnull<CXXConversionDecl>(Call.getDirectCallee()) &&
         Text.isWritten(Call.getBeginLoc()) && Text.isWritten(Call.getRParenLoc());
}

/// Whether `S` runs no code after that of its operand.
static bool onlyHandsOn(const Stmt &S) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(&S);
  return !isa<Expr>(S) || (Construct && Construct->isElidable()) ||
         isa<ParenExpr, CastExpr, FullExpr, CXXBindTemporaryExpr, MaterializeTemporaryExpr>(S);
}

static bool suspends(const Stmt &S) { return isa<CoroutineSuspendExpr, DependentCoawaitExpr>(S); }

void BlockingCallFinder::add(const Definition &D, bool Chosen) {
  if (Unit.Request.BlockingCalls.empty())
    return;
  Functions.noteUses(D);
  if (Chosen)
    Searched.push_back(D);
}

void BlockingCallFinder::finish() {
  for (const Definition &D : Searched) {
    if (Functions.isInKernel(*D.Outermost))
      continue;
    Current = &D;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D.Declared))
      for (const CXXCtorInitializer *Initialiser : Constructor->inits())
        if (Initialiser->isWritten())
          visit(*Initialiser->getInit(), /*IsLast=*/true);
    visit(*D.Code, /*IsLast=*/!isa<ParmVarDecl>(D.Declared));
  }
}

void BlockingCallFinder::visit(const Stmt &S, bool IsLast) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  if (Call && !Seen.insert(Call).second)
    return;
  if (isForcedTailCall(S)) {
    const auto *Return = cast<ReturnStmt>(cast<AttributedStmt>(S).getSubStmt());
    const auto *Tail = dyn_cast<CallExpr>(Return->getRetValue()->IgnoreParenImpCasts());
    if (Tail && Functions.entryOf(Tail->getDirectCallee())) {
      skip(*Tail, qualifiedName(*Tail->getDirectCallee()), "nothing may follow a forced tail call");
      for (const Expr *Argument : Tail->arguments())
        visit(*Argument, false);
      return;
    }
  }
  const bool Blocks = Call && visitCall(*Call, IsLast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    if (const WrapEntry *Entry = Functions.entryOf(dyn_cast<FunctionDecl>(Name->getDecl()))) {
      noteUse(*Entry);
      skip(S, qualifiedName(*Name->getDecl()), "it is called through a pointer that is taken here");
    }
  forEachEvaluatedPart(S, Unit.Ast, [&](const Stmt &Part) {
    if (!Blocks || &Part != Call->getCallee() ||
        isa<MemberExpr, CXXDependentScopeMemberExpr, UnresolvedMemberExpr>(
            Call->getCallee()->IgnoreParenImpCasts()))
      visit(Part, !isa<Expr>(S) || (IsLast && onlyHandsOn(S)));
  });
}

BlockingCallFinder::Instances BlockingCallFinder::instancesOf(const CallExpr &Call) const {
  if (!isPlainCall(Call, Unit.Text))
    return {};
  if (!Call.isInstantiationDependent())
    return {&Call};
  Instances Made;
  for (const Stmt *Instance : Unit.Templates.of(Call).value_or(ArrayRef<const Stmt *>()))
    if (const auto *Instantiated = dyn_cast<CallExpr>(Instance))
      Made.push_back(Instantiated);
  return Made;
}

/// The name in a call that a template has not resolved yet, or nothing.
static std::string unresolvedName(const CallExpr &Call) {
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    return Overloads->getName().getAsString();
  const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee);
  return Member ? Member->getMember().getAsString() : "";
}

bool BlockingCallFinder::visitCall(const CallExpr &Call, bool IsLast) {
  const Instances Made = instancesOf(Call);
  const auto Blocks = [&](const CallExpr *C) { return Functions.entryOf(C->getDirectCallee()); };
  const auto *First = llvm::find_if(Made, Blocks);
  if (First == Made.end()) {
    const std::string Name = Unit.IsUnderstood ? "" : unresolvedName(Call);
    if (llvm::any_of(Unit.Request.BlockingCalls, [&](const WrapEntry &Entry) {
          return Entry.Function == Name || Entry.Function.ends_with("::" + Name);
        }))
      Unit.skipUnknown(Unit.Text.span(Call).Begin, Skip::BlockingCallPrefix + Name);
    return Call.isInstantiationDependent() && Blocks(&Call);
  }

  noteUse(*Blocks(*First));
  const FunctionDecl &Callee = *(*First)->getDirectCallee();
  const std::string Name = qualifiedName(asWritten(Callee));
  const auto IsSame = [&](const CallExpr *C) {
    return Blocks(C) && qualifiedName(asWritten(*C->getDirectCallee())) == Name;
  };
  UnitRecord &Record = Unit.Plan.Record;
  if (!llvm::all_of(Made, IsSame))
    skip(Call, Name, "it is another function in some instantiations");
  else if (Callee.isConstexpr())
    skip(Call, Name, "the compiler may have to work the call out");
  else if (anyPart(Call, suspends))
    skip(Call, Name, "a coroutine is suspended among its arguments");
  else if (!edit(Call, {.Site = Record.TagCount}, IsLast))
    skip(Call, Name, "its result cannot be handed on unchanged; keep it in a variable of its own");
  else {
    const uint32_t Site = Record.TagCount++;
    Record.BlockingSites.push_back(
        {Unit.Map.locate(Unit.Text.begin(Call.getExprLoc())), Site, Current->Name, Name});
    forEachEvaluatedPart(Call, Unit.Ast, [&](const Stmt &Part) { liftAroundCalls(Part, Site); });
  }
  return true;
}

/// Whether the compiler treats the call as it does any other.
static bool isMadeAtRunTime(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  return !Callee || !(Callee->isConstexpr() || (Callee->getBuiltinID() && Callee->getIdentifier() &&
                                                Callee->getName().starts_with("_")));
}

void BlockingCallFinder::liftAroundCalls(const Stmt &Operand, uint32_t Site) {
  if (!Unit.Ends.in(&Operand, /*Lean=*/false))
    return;
  // A statement expression may also jump away, past the end of the bracket.
  const auto *Call = dyn_cast<CallExpr>(&Operand);
  const bool Lifts = Call ? llvm::all_of(instancesOf(*Call), isMadeAtRunTime)
                          : isa<StmtExpr>(Operand) && Unit.Text.isWritten(Operand.getBeginLoc());
  if (!Lifts || !edit(cast<Expr>(Operand), {.Site = Site, .Lifts = true}, /*IsLast=*/false))
    forEachEvaluatedPart(Operand, Unit.Ast, [&](const Stmt &Part) { liftAroundCalls(Part, Site); });
}

std::optional<BracketForm> BlockingCallFinder::formOf(const Expr &E, bool IsLast) const {
  const QualType Type = E.getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (E.isTypeDependent())
    return std::nullopt;
  if (Type->isVoidType())
    return BracketForm::NoValue;
  if (E.isLValue())
    return BracketForm::Reference;
  if (E.isXValue() || (Class && IsLast))
    return IsLast ? std::optional(BracketForm::InPlace) : std::nullopt;
  const bool Copies =
      Class ? Class->hasDefinition() && Class->canPassInRegisters() && Class->isTriviallyCopyable()
            : Type->isScalarType() || Type->isRecordType();
  // Neither a function at file scope nor a template of C++98 could name such a type.
  return Copies && (Unit.Ast.getLangOpts().CPlusPlus11 || !Type->hasUnnamedOrLocalType())
             ? std::optional(BracketForm::Value)
             : std::nullopt;
}

std::optional<unsigned> BlockingCallFinder::passerOf(QualType Type, bool Resumes) {
  const std::optional<Signature::Type> Spelled = Unit.spell(Type);
  if (!Spelled)
    return std::nullopt;
  const auto [Known, IsNew] =
      Passers.try_emplace({Spelled->Before, Spelled->After, Resumes}, Passers.size());
  if (IsNew) {
    const unsigned Top = Unit.Text.beforeTopLevel(*Current->Outermost);
    Unit.Plan.Edits.push_back(
        {{Top, Top}, change::DefinePasser{Known->second, *Spelled, Resumes}, {}});
  }
  return Known->second;
}

/// Returns whether the value of `E` allows the bracket.
bool BlockingCallFinder::edit(const Expr &E, change::Bracket Bracket, bool IsLast) {
  SmallVector<std::optional<BracketForm>, 1> Forms;
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    for (const CallExpr *Instance : instancesOf(*Call))
      Forms.push_back(formOf(*Instance, IsLast));
  else
    Forms.push_back(formOf(E, IsLast));
  if (Forms.empty())
    return false;
  std::optional<BracketForm> Form = llvm::all_equal(Forms) ? Forms.front() : std::nullopt;
  const bool IsCxx = Unit.Ast.getLangOpts().CPlusPlus;
  if (!Form && IsCxx && IsLast)
    Form = BracketForm::InPlace;
  if (!Form)
    return false;
  Bracket.Result = *Form;
  if (!IsCxx && Form != BracketForm::NoValue) {
    const std::optional<unsigned> Passer = passerOf(E.getType(), Bracket.Lifts);
    if (!Passer)
      return false;
    Bracket.Passer = *Passer;
  }
  Unit.Plan.Edits.push_back({Unit.Text.span(E), Bracket, {}});
  return true;
}

void BlockingCallFinder::noteUse(const WrapEntry &Entry) {
  if (!llvm::is_contained(Unit.Plan.WrappersUsed, Entry.Function))
    Unit.Plan.WrappersUsed.push_back(Entry.Function);
}

void BlockingCallFinder::skip(const Stmt &S, StringRef Callee, StringRef Reason) {
  Unit.skip(Unit.Text.span(S).Begin, Skip::BlockingCallPrefix + Callee.str(), Reason.str());
}

} // namespace ct
