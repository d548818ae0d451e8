#include "instrumenter/sites/StaticInitialisers.h"
#include "instrumenter/source/Tokens.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ct {

/// Whether `E` is a scalar with the type that `__typeof__` gives its text.
static bool isWrittenScalar(const Expr &E) {
  const auto *Conversion = dyn_cast<ImplicitCastExpr>(&E);
  const bool IsLoad = Conversion && Conversion->getCastKind() == CK_LValueToRValue;
  return E.isPRValue() && E.getType()->isScalarType() && !E.getSourceBitField() &&
         (IsLoad || &E == E.IgnoreImplicit()) &&
         !isa<InitListExpr, ImplicitValueInitExpr, CXXDefaultArgExpr, CXXDefaultInitExpr>(E) &&
         !anyPart(E, [](const Stmt &Part) { return isa<LambdaExpr, StmtExpr>(Part); });
}

/// As it does if it asks std::is_constant_evaluated.
static bool changesOnceConstant(const Expr &Init, const ASTContext &Ast) {
  auto Value = [&](bool AsConstant) {
    Expr::EvalResult Result;
    return Init.EvaluateAsRValue(Result, Ast, AsConstant)
               ? Result.Val.getAsString(Ast, Init.getType())
               : "";
  };
  return Value(true) != Value(false);
}

StaticInitialisers::StaticInitialisers(const ParsedUnit &Parsed, SiteContext &Unit) : Unit(Unit) {
  if (!Unit.Ast.getLangOpts().CPlusPlus11 || !Unit.IsUnderstood)
    return;
  visitMembers(*Unit.Ast.getTranslationUnitDecl());
  for (const Decl *D : Parsed.AllInstantiations)
    visit(*D);
}

bool StaticInitialisers::mustFold(const Definition &D) const {
  const auto *F = dyn_cast<FunctionDecl>(D.Declared);
  if (!Unit.Ast.getLangOpts().CPlusPlus11 || (F && !Unit.isConstexpr(*F)))
    return false;
  if (!Unit.Can.TellFolding) // That takes a local variable.
    return F && Unit.Ast.getLangOpts().CPlusPlus14 && Reached.contains(D.Code->getEndLoc());
  // Clang knows which initialisers are constant only if it takes the same functions for constexpr.
  return !Unit.IsUnderstood || Unit.Can.EvaluateInline || Reached.contains(D.Code->getEndLoc());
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
  if (Unit.Can.TellFolding) {
    if (IsConstant || isa<InitListExpr>(Init->IgnoreImplicit()))
      follow(Init);
  } else if (IsConstant && !IsDemanded &&
             anyPart(*Init, [](const Stmt &S) { return isa<CallExpr, CXXConstructExpr>(S); }) &&
             (Variable->getTemplateInstantiationPattern() || changesOnceConstant(*Init, Unit.Ast) ||
              !foldScalars(*Init))) {
    follow(Init);
  }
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

/// Makes a constant of each scalar that Clang can work out though the language would not, such as
/// one that is read from a merely const variable, or a register's address.
/// Returns whether that leaves nothing in `S` which the language may refuse.
bool StaticInitialisers::foldScalars(const Stmt &S) {
  const auto *Value = dyn_cast<Expr>(&S);
  if (!Value || !isWrittenScalar(*Value) || !Unit.Text.isWritten(S.getBeginLoc()) ||
      !Value->isEvaluatable(Unit.Ast)) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    bool IsConstant = !Variable || Variable->isUsableInConstantExpressions(Unit.Ast);
    forEachEvaluatedPart(S, Unit.Ast, [&](const Stmt &Part) { IsConstant &= foldScalars(Part); });
    return IsConstant;
  }
  if (Value->isCXX11ConstantExpr(Unit.Ast))
    return true;
  const Span Where = Unit.Text.span(S);
  change::FoldValue Fold;
  for (const TextToken &Token : tokensOf(Unit.Text.text(Where)))
    Fold.Tokens += (Token.SpaceBefore ? " " : "") + Token.Text.str();
  Unit.Plan.Edits.push_back({Where, std::move(Fold), {}});
  return true;
}

} // namespace ct
