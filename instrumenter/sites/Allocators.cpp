#include "instrumenter/sites/Allocators.h"
#include "instrumenter/sites/Bodies.h"

using namespace clang;

namespace ct {

/// `f` in `(f)`, `*f` and `&f`.
static const Expr &bareName(const Expr &E) {
  const Expr *Inner = E.IgnoreParenImpCasts();
  const auto *Unary = dyn_cast<UnaryOperator>(Inner);
  return Unary && (Unary->getOpcode() == UO_Deref || Unary->getOpcode() == UO_AddrOf)
             ? bareName(*Unary->getSubExpr())
             : *Inner;
}

void AllocatorFinder::find(const Definition &D) {
  if (Unit.Request.Wrappers.empty())
    return;
  Searched.push_back(D);
  const auto *Outermost = dyn_cast<FunctionDecl>(D.Outermost);
  if (Outermost && isAllocatorOrWrapper(*Outermost, Unit.Request.Wrappers)) {
    if (Outermost == D.Declared)
      visitOwnOperator(*Outermost);
    return;
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D.Declared))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      if (Initialiser->isWritten())
        visit(*Initialiser->getInit());
  visit(*D.Code);
}

const FunctionDecl *AllocatorFinder::mappedFunction(const Expr &Name) const {
  const auto *Reference = dyn_cast<DeclRefExpr>(&Name);
  const auto *F = Reference ? dyn_cast<FunctionDecl>(Reference->getDecl()) : nullptr;
  return F && Unit.Text.isWritten(Reference->getLocation()) && entryFor(*F, Unit.Request.Wrappers)
             ? F
             : nullptr;
}

void AllocatorFinder::visit(const Stmt &S) {
  if (const auto *Call = dyn_cast<CallExpr>(&S); Call && visitCall(*Call)) {
    for (const Expr *Argument : Call->arguments())
      visit(*Argument);
    return;
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(&S))
    visitNew(*New);
  else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&S))
    visitDelete(*Delete);
  else if (const auto *Binary = dyn_cast<BinaryOperator>(&S); Binary && Binary->isEqualityOp())
    visitComparison(*Binary);
  else if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    if (const FunctionDecl *F = mappedFunction(*Name); F && F->getIdentifier())
      Named[entryFor(*F, Unit.Request.Wrappers)].push_back({&Searched.back(), Name, nullptr, F});
  forEachEvaluatedPart(S, Unit.Ast, [&](const Stmt &Part) { visit(Part); });
}

/// Code that is not instrumented hands out the allocator's true address, which must match too.
void AllocatorFinder::visitComparison(const BinaryOperator &Comparison) {
  auto IsAllocator = [&](const Expr *E) {
    return mappedFunction(bareName(*E->IgnoreParenCasts()));
  };
  if ((IsAllocator(Comparison.getLHS()) || IsAllocator(Comparison.getRHS())) &&
      !Comparison.HasSideEffects(Unit.Ast))
    edit(Unit.Text.span(Comparison),
         change::AlsoAsWritten{Comparison.getOpcode() == BO_EQ ? change::AlsoAsWritten::Or
                                                               : change::AlsoAsWritten::And});
}

/// Returns whether the callee is an allocator's name.
bool AllocatorFinder::visitCall(const CallExpr &Call) {
  const Expr &Name = bareName(*Call.getCallee());
  const FunctionDecl *Allocator = mappedFunction(Name);
  if (const auto *Unresolved = dyn_cast<UnresolvedLookupExpr>(&Name)) {
    bool MayAllocate = llvm::any_of(Unresolved->decls(), [&](const NamedDecl *Candidate) {
      const auto *F = dyn_cast<FunctionDecl>(Candidate->getUnderlyingDecl());
      return F && entryFor(*F, Unit.Request.Wrappers);
    });
    SmallVector<const FunctionDecl *> Callees;
    for (const Expr *Instance : instancesOf(Call, MayAllocate ? "allocator call" : ""))
      if (const auto *Made = dyn_cast<CallExpr>(Instance))
        Callees.push_back(mappedFunction(bareName(*Made->getCallee())));
    if (!Callees.empty() && llvm::all_equal(Callees))
      Allocator = Callees.front();
    else if (!Callees.empty())
      Unit.skip(Unit.Text.span(Name).Begin, "allocator call",
                "it is another function in some instantiations");
  }

  if (!Allocator) {
    if (placementEntry(Call.getDirectCallee()))
      visitPlacementCall(Call);
    if (!Call.getDirectCallee() && Call.getCallee()->getType()->isFunctionPointerType())
      ThroughPointers.push_back({&Searched.back(), Call.getCallee(), &Call});
    return false;
  }
  const WrapEntry &Entry = *entryFor(*Allocator, Unit.Request.Wrappers);
  if (Allocator->getIdentifier())
    Named[&Entry].push_back({&Searched.back(), &Name, &Call, Allocator});
  else
    visitOperatorCall(Call, Entry);
  return true;
}

MemoryTag AllocatorFinder::addSite(const WrapEntry &Entry, const Definition &In, unsigned Offset,
                                   MemorySite::Usage How) {
  UnitPlan &Plan = Unit.Plan;
  if (!llvm::is_contained(Plan.WrappersUsed, Entry.Function))
    Plan.WrappersUsed.push_back(Entry.Function);
  uint32_t Tag = Plan.Record.TagCount++;
  Plan.Record.MemorySites.push_back(
      {How, Unit.Map.locate(Offset), Tag, In.Name, Entry.Function, Entry.Frees, Entry.Type});
  return {Tag, Entry.Type, Entry.Frees};
}

llvm::Error AllocatorFinder::planUses(const WrapEntry &Entry, std::vector<Use> Uses) {
  auto Taken = llvm::find_if(Uses, [](const Use &U) { return !U.Call; });
  const std::optional<Use> Address = Taken == Uses.end() ? std::nullopt : std::optional(*Taken);
  const Use First = Uses.front();
  // A call through a pointer of the allocator's type may be a call of the allocator. Arguments
  // with side effects stay as they are, since the callee must be evaluated before them.
  if (Address)
    llvm::erase_if(ThroughPointers, [&](const Use &U) {
      bool Fits = Unit.Ast.hasSameFunctionTypeIgnoringExceptionSpec(
                      U.Name->getType()->getPointeeType(), Address->Allocator->getType()) &&
                  !mayBeConstant(*U.In, Unit) && !U.Name->HasSideEffects(Unit.Ast) &&
                  llvm::none_of(U.Call->arguments(),
                                [&](const Expr *E) { return E->HasSideEffects(Unit.Ast); });
      if (Fits)
        Uses.push_back(U);
      return Fits;
    });

  unsigned Top = UINT_MAX;
  for (const Use &U : Uses)
    Top = std::min(Top, Unit.Text.beforeTopLevel(*U.In->Outermost));
  llvm::Expected<WrapperUse> Wrapper =
      fitWrapper(Entry, *First.Allocator, First.Call, Unit.Text.span(*First.Name).Begin, Top, Unit);
  if (!Wrapper)
    return Wrapper.takeError();
  if (Wrapper->Declaration)
    edit({Top, Top}, *Wrapper->Declaration);

  bool HasStandIn = Address && Address->Allocator->hasPrototype();
  if (HasStandIn)
    edit({Top, Top},
         change::DefineStandIn{Entry.Wrapper, Wrapper->Allocator,
                               addSite(Entry, *Address->In, Unit.Text.span(*Address->Name).Begin,
                                       MemorySite::AddressTaken)});
  for (const Use &U : Uses) {
    Span Name = Unit.Text.span(*U.Name);
    if (!U.Call && HasStandIn)
      edit(Name, change::UseStandIn{Entry.Wrapper});
    else if (!U.Call)
      Unit.skip(Name.Begin, "address of " + Entry.Function, "it is declared without a prototype");
    if (!U.Call || (!U.Allocator && !HasStandIn))
      continue;
    if (U.Allocator) {
      edit(Name, change::Replace{Entry.Wrapper});
      if (Wrapper->ResultDiffers)
        edit(Unit.Text.span(*U.Call), change::Cast{Wrapper->Allocator.Result});
    } else {
      unsigned Open = Unit.Text.nextToken(Name.End);
      edit(Name, change::CallThroughStandIn{Entry.Wrapper});
      edit({Open, Open + 1}, change::Replace{","});
    }
    unsigned Close = Unit.Text.begin(U.Call->getRParenLoc());
    edit({Close, Close},
         change::PassTag{addSite(Entry, *U.In, Name.Begin),
                         U.Call->getNumArgs() ? change::PassTag::Word : change::PassTag::OnlyWord});
  }
  return llvm::Error::success();
}

llvm::Error AllocatorFinder::finish() {
  definePlacements();
  for (auto &[Entry, Uses] : Named)
    if (llvm::Error Failure = planUses(*Entry, std::move(Uses)))
      return Failure;
  return llvm::Error::success();
}

} // namespace ct
