// The part of AllocatorFinder that knows C++'s new and delete.
#include "instrumenter/sites/Allocators.h"
#include "instrumenter/sites/Bodies.h"

using namespace clang;

namespace ct {

SmallVector<const Expr *> AllocatorFinder::instancesOf(const Expr &Written, StringRef What) {
  if (!Written.isInstantiationDependent())
    return {&Written};
  auto Known = Unit.Templates.of(Written);
  if (!Known) {
    if (!What.empty())
      Unit.skipUnknown(Unit.Text.span(Written).Begin, What.str());
    return {};
  }
  SmallVector<const Expr *> Made;
  for (const Stmt *Instance : *Known)
    Made.push_back(cast<Expr>(Instance));
  return Made;
}

void AllocatorFinder::visitNew(const CXXNewExpr &New) {
  SmallVector<const WrapEntry *> Entries;
  for (const Expr *Instance : instancesOf(New, "new")) {
    const auto *Made = cast<CXXNewExpr>(Instance);
    // With a tag, a class's own operator delete would not be called if the constructor threw.
    bool Global =
        Made->getOperatorNew() && !isa_and_nonnull<CXXMethodDecl>(Made->getOperatorDelete());
    Entries.push_back(Global ? entryFor(*Made->getOperatorNew(), Unit.Request.Wrappers) : nullptr);
  }
  Span Where = Unit.Text.span(New);
  if (!llvm::all_equal(Entries))
    return Unit.skip(Where.Begin, "new", "it uses other operators in other instantiations");
  if (Entries.empty() || !Entries.front())
    return;

  // Constant evaluation allows only the plain form, so that is kept beside the one with a tag.
  const Definition &In = Searched.back();
  if (Unit.Ast.getLangOpts().CPlusPlus20 && mayBeConstant(In, Unit)) {
    if (anyPart(New,
                [](const Stmt &S) { return isa<LambdaExpr, StmtExpr, CoroutineSuspendExpr>(S); }))
      return Unit.skip(Where.Begin, "new", "it may be constant and cannot be written twice");
    edit(Where, change::AlsoAsWritten{change::AlsoAsWritten::WhenConstant});
  }
  unsigned Placements = New.getNumPlacementArgs();
  unsigned After = Placements ? Unit.Text.span(*New.getPlacementArg(Placements - 1)).End
                              : Where.Begin + Unit.Text.text(Where).find("new") + 3;
  edit({After, After},
       change::PassTag{addSite(*Entries.front(), In, Where.Begin),
                       Placements ? change::PassTag::Struct : change::PassTag::OnlyPlacement});
  Unit.Plan.TracksNew = true;
}

void AllocatorFinder::visitDelete(const CXXDeleteExpr &Delete) {
  const WrapEntry *Entry = nullptr;
  bool Virtual = false, Uncertain = false;
  for (const Expr *Instance : instancesOf(Delete, "delete")) {
    const auto *Made = cast<CXXDeleteExpr>(Instance);
    if (!Made->getOperatorDelete() ||
        !Made->getArgument()->IgnoreUnlessSpelledInSource()->getType()->isPointerType())
      return;
    const WrapEntry *Own = entryFor(*Made->getOperatorDelete(), Unit.Request.Wrappers);
    Entry = Own ? Own : Entry;
    Uncertain |= !Own;
    const CXXRecordDecl *Class = Made->getDestroyedType()->getAsCXXRecordDecl();
    const CXXDestructorDecl *Destructor =
        Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
    Virtual |= !Made->isArrayForm() && Destructor && Destructor->isVirtual();
  }
  if (!Entry)
    return;
  MemoryTag Tag = addSite(*Entry, Searched.back(), Unit.Text.span(Delete).Begin,
                          Virtual || Uncertain ? MemorySite::VirtualDelete : MemorySite::Call);
  edit(Unit.Text.span(*Delete.getArgument()), change::AnnounceDelete{Tag, Virtual});
  Unit.Plan.TracksNew = true;
}

void AllocatorFinder::visitOperatorCall(const CallExpr &Call, const WrapEntry &Entry) {
  unsigned Close = Unit.Text.begin(Call.getRParenLoc());
  edit({Close, Close}, change::PassTag{addSite(Entry, Searched.back(), Unit.Text.span(Call).Begin),
                                       change::PassTag::Struct});
  Unit.Plan.TracksNew = true;
}

/// A program's own operator delete also gets what library code frees, which no site announces.
void AllocatorFinder::visitOwnOperator(const FunctionDecl &Operator) {
  const WrapEntry *Entry = entryFor(Operator, Unit.Request.Wrappers);
  if (Operator.getIdentifier() || !Entry || !Entry->Frees)
    return;
  const ParmVarDecl &Block = *Operator.getParamDecl(0);
  std::string Name = Block.getNameAsString();
  if (Name.empty()) {
    unsigned Place = Unit.Text.begin(Block.getLocation());
    edit({Place, Place}, change::Replace{Name = "ct_block"});
  }
  edit(insideBraces(mainBlock(Operator), Unit.Text),
       change::AnnounceForeignDelete{Name, Entry->Type});
  Unit.Plan.TracksNew = true;
}

} // namespace ct
