#include "instrumenter/source/dialect/TreeRepairs.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/MultiplexConsumer.h"

namespace ct {
namespace {

/// A type that computes as `Like` does, but is another for overloads, templates and `_Generic`.
/// Clang tells types apart by their addresses, and each context has builtin types of its own.
clang::QualType distinctFloat(clang::ASTContext &Context, clang::QualType Like) {
  auto *Other = new clang::ASTContext(const_cast<clang::LangOptions &>(Context.getLangOpts()),
                                      Context.getSourceManager(), Context.Idents, Context.Selectors,
                                      Context.BuiltinInfo, Context.TUKind);
  Context.AddDeallocation([](void *Owned) { delete static_cast<clang::ASTContext *>(Owned); },
                          Other);
  Other->InitBuiltinTypes(Context.getTargetInfo());
  for (clang::CanQualType Type :
       {Other->FloatTy, Other->DoubleTy, Other->LongDoubleTy, Other->Float128Ty})
    if (Like->isSpecificBuiltinType(llvm::cast<clang::BuiltinType>(Type.getTypePtr())->getKind()))
      return Type;
  return Like;
}

class TreeRepairer : public clang::ASTConsumer {
public:
  explicit TreeRepairer(const ReadableText &Unit) : Unit(Unit) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (clang::Decl *D : Group)
      if (auto *Typedef = llvm::dyn_cast<clang::TypedefDecl>(D))
        if (const auto *Request = D->getAttr<clang::AnnotateAttr>())
          retype(*Typedef, Request->getAnnotation());
    return true;
  }

  void HandleTranslationUnit(clang::ASTContext &Context) override {
    for (const auto &[Read, True] : Unit.TrueNames)
      for (clang::NamedDecl *Found :
           Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Read)))
        for (clang::Decl *Each : Found->redecls())
          llvm::cast<clang::NamedDecl>(Each)->setDeclName(&Context.Idents.get(True));
  }

private:
  static void retype(clang::TypedefDecl &Typedef, llvm::StringRef Request) {
    clang::ASTContext &Context = Typedef.getASTContext();
    const clang::QualType Written = Typedef.getUnderlyingType();
    if (Request == "ct.distinct")
      Typedef.setModedTypeSourceInfo(Typedef.getTypeSourceInfo(), distinctFloat(Context, Written));
    else if (Request == "ct.complex")
      Typedef.setModedTypeSourceInfo(Typedef.getTypeSourceInfo(), Context.getComplexType(Written));
  }

  const ReadableText &Unit;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> withTreeRepairs(const ReadableText &Unit,
                                                    std::unique_ptr<clang::ASTConsumer> Reader) {
  std::vector<std::unique_ptr<clang::ASTConsumer>> Both;
  Both.push_back(std::make_unique<TreeRepairer>(Unit));
  Both.push_back(std::move(Reader));
  return std::make_unique<clang::MultiplexConsumer>(std::move(Both));
}

} // namespace ct
