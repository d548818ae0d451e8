#include "instrumenter/sites/Instances.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ct {

/// A token that belongs to `S` alone, in the template and in its instantiations.
static SourceLocation ownToken(const Stmt &S) {
  if (const auto *Operator = dyn_cast<BinaryOperator>(&S))
    return Operator->isLogicalOp() ? Operator->getOperatorLoc() : SourceLocation();
  if (const auto *Operator = dyn_cast<UnaryOperator>(&S))
    return Operator->getOpcode() == UO_LNot ? Operator->getOperatorLoc() : SourceLocation();
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&S))
    return Operator->getOperatorLoc();
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return Call->getRParenLoc();
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&S))
    return Choice->getQuestionLoc();
  if (isa<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt, CXXNewExpr, CXXDeleteExpr>(S))
    return S.getBeginLoc();
  return {};
}

Instances::Instances(const ParsedUnit &Unit) : AreAllKnown(Unit.IsUnderstood) {
  for (const Decl *D : Unit.Instantiations) {
    collect(D->getBody());
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      collect(Variable->getInit());
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      for (const FieldDecl *Member : Class->fields())
        collect(Member->getInClassInitializer());
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      for (const ParmVarDecl *Parameter : F->parameters())
        if (!Parameter->hasUninstantiatedDefaultArg() && !Parameter->hasUnparsedDefaultArg())
          collect(Parameter->getInit());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
      for (const CXXCtorInitializer *Initialiser : Constructor->inits())
        collect(Initialiser->getInit());
  }
}

void Instances::collect(const Stmt *S) {
  if (!S || !Seen.insert(S).second)
    return;
  // The body of a generic lambda is still a template here.
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S); Lambda && Lambda->isGenericLambda()) {
    for (const Expr *Capture : Lambda->capture_inits())
      collect(Capture);
    return;
  }
  // A conversion function's implicit call ends at a token of its operand.
  const auto *Member = dyn_cast<CXXMemberCallExpr>(S);
  bool Implicit = Member && isa_and_nonnull<CXXConversionDecl>(Member->getMethodDecl());
  if (SourceLocation Token = ownToken(*S); Token.isValid() && !Implicit)
    ByToken[Token].push_back(S);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    collect(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    collect(Default->getExpr());
  for (const Stmt *Part : S->children())
    collect(Part);
}

std::optional<ArrayRef<const Stmt *>> Instances::of(const Stmt &Pattern) const {
  if (!AreAllKnown)
    return std::nullopt;
  SourceLocation Token = ownToken(Pattern);
  auto Found = Token.isValid() ? ByToken.find(Token) : ByToken.end();
  return Found == ByToken.end() ? ArrayRef<const Stmt *>() : ArrayRef(Found->second);
}

} // namespace ct
