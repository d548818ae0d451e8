// The part of AllocatorFinder that knows C++'s new and delete.
#include "instrumenter/sites/Allocators.h"
#include "instrumenter/sites/Bodies.h"
#include "instrumenter/sites/CallEvents.h"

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
  // All the standard forms of an operator have one entry, and have their tags in the runtime.
  using Form = std::pair<const WrapEntry *, SmallVector<const FunctionDecl *, 2>>;
  SmallVector<Form> Forms;
  SmallVector<const Expr *> Arguments;
  for (const Expr *Instance : instancesOf(New, "new")) {
    const auto *Made = cast<CXXNewExpr>(Instance);
    const FunctionDecl *Operator = Made->getOperatorNew(), *Undo = Made->getOperatorDelete();
    auto &[Entry, Own] = Forms.emplace_back();
    // With a tag, a class's own operator delete would not be called if the constructor threw.
    if (!Operator || isa_and_nonnull<CXXMethodDecl>(Undo))
      continue;
    Entry = entryFor(*Operator, Unit.Request.Wrappers);
    if (!placementEntry(Operator))
      continue;
    for (const FunctionDecl *F : {Operator, Undo})
      if (F)
        Own.push_back(F->getFirstDecl());
    llvm::append_range(Arguments, Made->placement_arguments());
  }
  Span Where = Unit.Text.span(New);
  if (!llvm::all_equal(Forms))
    return Unit.skip(Where.Begin, "new", "it uses other operators in other instantiations");
  if (Forms.empty() || Forms.front() == Form())
    return;

  // Constant evaluation allows only the plain form, so that is kept beside the one with a tag.
  const Definition &In = Searched.back();
  bool Twice = Unit.Ast.getLangOpts().CPlusPlus20 && mayBeConstant(In, Unit);
  if (Twice && anyPart(New, [](const Stmt &S) {
        return isa<LambdaExpr, StmtExpr, CoroutineSuspendExpr>(S);
      }))
    return Unit.skip(Where.Begin, "new", "it may be constant and cannot be written twice");
  const auto &[Entry, Own] = Forms.front();
  std::optional<MemoryTag> Tag =
      Entry ? addSite(*Entry, In, Where.Begin) : addPlacement(Own, Arguments, Where.Begin);
  if (!Tag)
    return;
  if (Twice)
    edit(Where, change::AlsoAsWritten{change::AlsoAsWritten::WhenConstant});
  passTag(New, *Tag);
}

void AllocatorFinder::passTag(const CXXNewExpr &New, MemoryTag Tag) {
  Span Where = Unit.Text.span(New);
  unsigned Count = New.getNumPlacementArgs();
  unsigned After = Count ? Unit.Text.span(*New.getPlacementArg(Count - 1)).End
                         : Where.Begin + Unit.Text.text(Where).find("new") + 3;
  edit({After, After},
       change::PassTag{Tag, Count ? change::PassTag::Struct : change::PassTag::OnlyPlacement});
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

void AllocatorFinder::announceResults(const Stmt &S, uint8_t FunctionType) {
  if (const auto *Return = dyn_cast<ReturnStmt>(&S))
    if (const Expr *Value = Return->getRetValue();
        Value && !Unit.Text.text(Unit.Text.span(*Value)).starts_with("{"))
      edit(Unit.Text.span(*Value), change::AnnounceForeignNew{FunctionType});
  if (!isForcedTailCall(S))
    forEachEvaluatedPart(S, Unit.Ast,
                         [&](const Stmt &Part) { announceResults(Part, FunctionType); });
}

/// A program's own operators also serve library code, whose calls no site announces.
void AllocatorFinder::visitOwnOperator(const FunctionDecl &Operator) {
  const WrapEntry *Entry = entryFor(Operator, Unit.Request.Wrappers);
  if (Operator.getIdentifier() || !Entry)
    return;
  const ParmVarDecl &First = *Operator.getParamDecl(0);
  std::string Name = First.getNameAsString();
  if (Name.empty()) {
    unsigned Place = Unit.Text.begin(First.getLocation());
    edit({Place, Place}, change::Replace{Name = "ct_first"});
  }
  Span Body = insideBraces(mainBlock(Operator), Unit.Text);
  if (Entry->Frees) {
    edit(Body, change::AnnounceForeignDelete{Name, Entry->Type});
  } else {
    edit(Body, change::KeepNewSize{Name});
    announceResults(mainBlock(Operator), Entry->Type);
  }
  Unit.Plan.TracksNew = true;
}

} // namespace ct
