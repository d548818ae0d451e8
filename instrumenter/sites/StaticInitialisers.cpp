#include "instrumenter/sites/StaticInitialisers.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ct {

StaticInitialisers::StaticInitialisers(const ParsedUnit &Parsed, SiteContext &Unit) : Unit(Unit) {
  if (!Unit.Ast.getLangOpts().CPlusPlus11 || !Unit.IsUnderstood)
    return;
  visitMembers(*Unit.Ast.getTranslationUnitDecl());
  for (const Decl *D : Parsed.AllInstantiations)
    visit(*D);
}

bool StaticInitialisers::mustFold(const Definition &D) const {
  const auto *F = dyn_cast<FunctionDecl>(D.Declared);
  if (!Unit.Can.TellFolding || !Unit.Ast.getLangOpts().CPlusPlus11 || (F && !F->isConstexpr()))
    return false;
  return !Unit.IsUnderstood || Reached.contains(D.Code->getEndLoc());
}

void StaticInitialisers::visitMembers(const DeclContext &Context) {
  if (!Context.isDependentContext())
    for (const Decl *D : Context.decls())
      visit(*D);
}

void StaticInitialisers::visit(const Decl &D) {
  if (const auto *Context = dyn_cast<DeclContext>(&D))
    return visitMembers(*Context);
  const auto *Variable = dyn_cast<VarDecl>(&D);
  const Expr *Init = Variable ? Variable->getInit() : nullptr;
  if (!Init || !Variable->hasGlobalStorage() || Variable->isConstexpr() ||
      Variable->isTemplated() || Init->isValueDependent() || !Seen.insert(Variable).second)
    return;
  const bool IsDemanded = Variable->hasConstantInitialization();
  if (IsDemanded && Variable->getType()->isScalarType())
    return;
  // GCC fills in the constant elements of a list whose others are left to start-up code.
  const bool IsConstant = isInitialisedAtCompileTime(*Variable);
  if (Unit.Can.TellFolding && (IsConstant || isa<InitListExpr>(Init->IgnoreImplicit())))
    follow(Init);
  else if (IsConstant && !IsDemanded && !Variable->getTemplateInstantiationPattern() &&
           anyPart(*Init, [](const Stmt &S) { return isa<CallExpr, CXXConstructExpr>(S); }))
    foldLoads(*Init);
}

void StaticInitialisers::follow(const FunctionDecl *F) {
  const Stmt *Body = F && F->isConstexpr() ? F->getBody(F) : nullptr;
  if (!Body || !Seen.insert(F).second)
    return;
  Reached.insert(Body->getEndLoc());
  follow(Body);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      follow(Initialiser->getInit());
}

void StaticInitialisers::follow(const Stmt *S) {
  if (!S)
    return;
  auto FollowDefault = [&](const Expr *Default) {
    Reached.insert(Default->getEndLoc());
    follow(Default);
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    follow(dyn_cast<FunctionDecl>(Name->getDecl()));
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    follow(dyn_cast<FunctionDecl>(Member->getMemberDecl()));
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    follow(Construct->getConstructor());
  else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S))
    follow(Inherited->getConstructor());
  else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    FollowDefault(Argument->getExpr());
  else if (const auto *Value = dyn_cast<CXXDefaultInitExpr>(S))
    FollowDefault(Value->getExpr());
  else if (const auto *List = dyn_cast<InitListExpr>(S))
    follow(List->getArrayFiller());
  // What a lambda's body uses counts only if the lambda is called.
  if (!isa<LambdaExpr>(S))
    for (const Stmt *Part : S->children())
      follow(Part);
}

/// Makes a constant of each number that is read from a variable which is merely const.
void StaticInitialisers::foldLoads(const Stmt &S) {
  const auto *Load = dyn_cast<ImplicitCastExpr>(&S);
  if (!Load || Load->getCastKind() != CK_LValueToRValue)
    return forEachEvaluatedPart(S, Unit.Ast, [&](const Stmt &Part) { foldLoads(Part); });
  const QualType Type = Load->getType();
  if (Type->isRealType() && !Type->isEnumeralType() && !Unit.Ast.isPromotableIntegerType(Type) &&
      Unit.Text.isWritten(Load->getBeginLoc()) && !Load->isCXX11ConstantExpr(Unit.Ast) &&
      Load->isEvaluatable(Unit.Ast))
    Unit.Plan.Edits.push_back({Unit.Text.span(*Load), change::FoldValue{}, {}});
}

} // namespace ct
