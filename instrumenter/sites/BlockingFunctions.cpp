#include "instrumenter/sites/BlockingFunctions.h"
#include "instrumenter/sites/Wrappers.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace ct {

const FunctionDecl &asWritten(const FunctionDecl &F) {
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return Pattern ? *Pattern : F;
}

const WrapEntry *BlockingFunctions::entryOf(const FunctionDecl *F) {
  if (!F)
    return nullptr;
  // While it is being looked at it has none, which ends a recursion.
  if (const auto [Known, IsNew] = Entries.try_emplace(F->getCanonicalDecl()); !IsNew)
    return Known->second;
  const WrapEntry *Entry = findEntry(*F);
  return Entries[F->getCanonicalDecl()] = Entry;
}

const WrapEntry *BlockingFunctions::findEntry(const FunctionDecl &F) {
  if (!F.getIdentifier())
    return nullptr;
  if (const WrapEntry *Entry = entryFor(asWritten(F), Unit.Request.BlockingCalls))
    return Entry;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F))
    for (const CXXMethodDecl *Base : Method->overridden_methods())
      if (const WrapEntry *Entry = entryOf(Base))
        return Entry;
  const FunctionDecl *Definition = nullptr;
  return F.getBody(Definition) && Definition->isInlined() ? wrappedBy(*Definition) : nullptr;
}

StringRef BlockingFunctions::folderOf(const Decl &D) const {
  return llvm::sys::path::parent_path(Unit.Map.pathAt(Unit.Text.begin(D.getLocation())));
}

/// A kernel's header is a system header, or lies beside the one that declares what is wrapped.
/// There the application may have its own classes and templates, so only the forms of C count.
const WrapEntry *BlockingFunctions::wrappedBy(const FunctionDecl &Definition) {
  if (!Unit.Text.isWritten(Definition.getLocation()))
    return nullptr;
  const unsigned Offset = Unit.Text.begin(Definition.getLocation());
  const bool IsSystem = Unit.Map.inSystemHeader(Offset);
  const bool IsLikeC = !isa<CXXMethodDecl>(Definition) &&
                       Definition.getTemplatedKind() == FunctionDecl::TK_NonTemplate;
  if (!IsSystem && (!IsLikeC || Unit.Map.pathAt(Offset) == Unit.Request.Source))
    return nullptr;
  const WrapEntry *Found = nullptr;
  anyPart(*Definition.getBody(), [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const auto IsBeside = [&](const FunctionDecl *Declared) {
      return Unit.Text.isWritten(Declared->getLocation()) &&
             folderOf(*Declared) == folderOf(Definition);
    };
    if (const WrapEntry *Entry = entryOf(Callee))
      Found = IsSystem || llvm::any_of(Callee->redecls(), IsBeside) ? Entry : nullptr;
    return Found != nullptr;
  });
  return Found;
}

void BlockingFunctions::noteUses(const Definition &D) {
  const auto Note = [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (Name && isa<FunctionDecl>(Name->getDecl()) && !Name->getDecl()->isExternallyVisible() &&
        Name->getDecl()->getCanonicalDecl() != D.Outermost->getCanonicalDecl())
      Users[Name->getDecl()->getCanonicalDecl()].push_back(D.Outermost);
    return false;
  };
  anyPart(*D.Code, Note);
}

bool BlockingFunctions::isInKernel(const NamedDecl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!F)
    return false;
  if (const auto [Known, IsNew] = InKernel.try_emplace(F->getCanonicalDecl()); !IsNew)
    return Known->second;
  const WrapMap &Allocators = Unit.Request.Wrappers;
  const auto Named = Users.find(F->getCanonicalDecl());
  const bool Is =
      entryOf(F) || (isAllocatorOrWrapper(*F, Allocators) && !entryFor(*F, Allocators)) ||
      (Named != Users.end() &&
       llvm::all_of(Named->second, [&](const NamedDecl *User) { return isInKernel(*User); }));
  return InKernel[F->getCanonicalDecl()] = Is;
}

} // namespace ct
