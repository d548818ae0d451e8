#include "instrumenter/sites/Definitions.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace clang;

namespace ct {
namespace {

class Lister {
public:
  explicit Lister(SiteContext &Unit) : Unit(Unit) {}

  void visitMembers(const DeclContext &Context, const NamedDecl *Outermost) {
    for (const Decl *D : Context.decls())
      visit(D, Outermost);
  }

  std::vector<Definition> Found;

private:
  static bool isInstantiation(const Decl &D) {
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
      return !Class->isExplicitSpecialization();
    if (const auto *Variable = dyn_cast<VarDecl>(&D))
      return isTemplateInstantiation(Variable->getTemplateSpecializationKind());
    const auto *F = dyn_cast<FunctionDecl>(&D);
    return F && F->isTemplateInstantiation();
  }

  void visit(const Decl *D, const NamedDecl *Outermost) {
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      D = Friend->getFriendDecl();
    if (const auto *Template = dyn_cast_or_null<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (!D || isInstantiation(*D))
      return;
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D))
      return visitMembers(*cast<DeclContext>(D), Outermost);
    if (!isUsers(D->getLocation()))
      return;

    if (const auto *F = dyn_cast<FunctionDecl>(D))
      visitFunction(*F, Outermost);
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      visitMembers(*Class, Outermost); // The class of a lambda is one of these.
    else if (const auto *Member = dyn_cast<FieldDecl>(D))
      add(*Member, Member->getInClassInitializer(), Outermost);
    else if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->isFileVarDecl())
      add(*Variable, Variable->getInit(), Outermost);
  }

  void visitFunction(const FunctionDecl &F, const NamedDecl *Outermost) {
    if (F.isImplicit() || F.isDefaulted() || F.isConsteval())
      return;
    for (const ParmVarDecl *Parameter : F.parameters())
      if (Parameter->hasDefaultArg() && !Parameter->hasUninstantiatedDefaultArg() &&
          !Parameter->hasUnparsedDefaultArg())
        add(*Parameter, Parameter->getInit(), Outermost);
    if (F.doesThisDeclarationHaveABody() && add(F, F.getBody(), Outermost))
      visitMembers(F, Outermost ? Outermost : &F);
  }

  bool add(const NamedDecl &D, const Stmt *Code, const NamedDecl *Outermost) {
    const auto *F = dyn_cast<FunctionDecl>(&D);
    if (!Code || !isUsers(Code->getEndLoc()) ||
        !Seen.insert({Code->getEndLoc(), F != nullptr}).second)
      return false;
    const Decl &Written = F && isLambdaCallOperator(F) ? *cast<Decl>(F->getParent()) : D;
    Span Where = Unit.Text.span(SourceRange(Written.getBeginLoc(), Code->getEndLoc()));
    std::string Name = qualifiedName(D);
    if (&Written != &D) {
      Location At = Unit.Map.locate(Where.Begin);
      Name = llvm::formatv("{0}lambda@{1}:{2}", Outermost ? qualifiedName(*Outermost) + "::" : "",
                           At.Line, At.Column);
    }
    Found.push_back({&D, Code, Where, std::move(Name), Outermost ? Outermost : &D});
    return true;
  }

  bool isUsers(SourceLocation Token) const {
    return Unit.Text.isWritten(Token) && !Unit.Map.inSystemHeader(Unit.Text.begin(Token));
  }

  SiteContext &Unit;
  /// By last token, which a lambda's body shares with the initialiser that it ends.
  std::set<std::pair<SourceLocation, bool>> Seen;
};

} // namespace

std::string qualifiedName(const NamedDecl &D) {
  // An unnamed scope would print its place in a file that exists only for Clang.
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  D.printQualifiedName(Out, Policy);
  return Name;
}

std::vector<Definition> listDefinitions(SiteContext &Unit) {
  Lister All(Unit);
  All.visitMembers(*Unit.Ast.getTranslationUnitDecl(), nullptr);
  return std::move(All.Found);
}

} // namespace ct
