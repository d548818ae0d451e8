// The part of AllocatorFinder that knows a program's own placement forms of new and delete:
//     void *operator new(size_t, const char *file, int line);
// The runtime cannot wrap what it does not know, so each unit defines those that it uses.
#include "instrumenter/sites/Allocators.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ct {

const WrapEntry *AllocatorFinder::placementEntry(const FunctionDecl *F) const {
  if (!F || isa<CXXMethodDecl>(F) ||
      !llvm::is_contained({OO_New, OO_Array_New, OO_Delete, OO_Array_Delete},
                          F->getOverloadedOperator()) ||
      F->isReplaceableGlobalAllocationFunction() || F->isReservedGlobalPlacementOperator())
    return nullptr;
  const WrapMap &Map = Unit.Request.Wrappers;
  std::string Name = F->getNameAsString();
  auto Found = llvm::find_if(Map, [&](const WrapEntry &Entry) { return Entry.Function == Name; });
  return Found == Map.end() ? nullptr : &*Found;
}

/// Whether a call with one more argument might choose a template, or a form that takes anything.
static bool hasRival(const FunctionDecl &Operator) {
  const auto Forms = Operator.getTranslationUnitDecl()->lookup(Operator.getDeclName());
  return llvm::any_of(Forms, [&](const NamedDecl *Form) {
    const FunctionDecl *F = Form->getAsFunction();
    return F &&
           (F->isVariadic() || (F->isTemplated() && (F->getNumParams() > Operator.getNumParams() ||
                                                     F->parameters().back()->isParameterPack())));
  });
}

static bool isHiddenInAClass(QualType Type) {
  while (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  for (const TagDecl *Tag = Type->getAsTagDecl(); Tag; Tag = dyn_cast<TagDecl>(Tag->getParent()))
    if (Tag->getAccess() == AS_private || Tag->getAccess() == AS_protected)
      return true;
  return false;
}

/// Why a function at `Top` could not pass a call on to `Operator` unnoticed, or null.
static const char *whyNotWrapped(const FunctionDecl &Operator, unsigned Top, SiteContext &Unit) {
  if (Operator.isVariadic() || Operator.getPrimaryTemplate())
    return "its operator is a template, or takes any arguments";
  if (llvm::none_of(Operator.redecls(), [&](const FunctionDecl *D) {
        return !D->getFriendObjectKind() && Unit.Text.begin(D->getLocation()) < Top;
      }))
    return "its operator is not declared before it at file scope";
  if (Operator.getNumParams() == 2 &&
      Unit.Ast.hasSameType(Operator.getParamDecl(1)->getType(), Unit.Ast.getSizeType()))
    return "its operator delete could not be told from the sized one";
  for (const ParmVarDecl *Parameter : Operator.parameters()) {
    QualType Type = Parameter->getType();
    if (!Unit.spell(Type) || isHiddenInAClass(Type))
      return "a type of its operator has no public name";
    if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
        Class && !(Class->hasDefinition() && Class->isTriviallyCopyable() &&
                   Class->hasSimpleCopyConstructor() &&
                   Unit.Text.begin(Class->getDefinition()->getLocation()) < Top))
      return "an argument of its operator would be copied once more";
  }
  if (hasRival(Operator))
    return "with a tag, it might call another form that is a template or takes any arguments";
  return nullptr;
}

/// Such as "operator new(const char *, int)".
static std::string formName(const FunctionDecl &Operator, const ASTContext &Ast) {
  std::vector<std::string> Types;
  for (QualType Type : Operator.getType()->castAs<FunctionProtoType>()->param_types().drop_front())
    Types.push_back(Type.getCanonicalType().getAsString(Ast.getPrintingPolicy()));
  return Operator.getNameAsString() + "(" + llvm::join(Types, ", ") + ")";
}

std::optional<MemoryTag> AllocatorFinder::addPlacement(ArrayRef<const FunctionDecl *> Operators,
                                                       ArrayRef<const Expr *> Arguments,
                                                       unsigned Offset) {
  const Definition &In = Searched.back();
  unsigned Top = Unit.Text.beforeTopLevel(*In.Outermost);
  const char *Reason = nullptr;
  if (llvm::any_of(Arguments, [](const Expr *E) { return E->isDefaultArgument(); }))
    Reason = "no tag can follow a default argument";
  for (const FunctionDecl *Operator : Operators)
    if (!Reason)
      Reason = placementEntry(Operator) ? whyNotWrapped(*Operator, Top, Unit)
                                        : "its operator delete is a standard one";
  std::string Name = formName(*Operators.front(), Unit.Ast);
  if (Reason) {
    Unit.skip(Offset, Name, Reason);
    return std::nullopt;
  }
  for (const FunctionDecl *Operator : Operators) {
    unsigned &First = Placements.try_emplace(Operator, Top).first->second;
    First = std::min(First, Top);
  }
  MemoryTag Tag = addSite(*placementEntry(Operators.front()), In, Offset, MemorySite::Placement);
  Unit.Plan.Record.MemorySites.back().Allocator = Name;
  Unit.Plan.TracksNew = true;
  return Tag;
}

void AllocatorFinder::visitPlacementCall(const CallExpr &Call) {
  unsigned Close = Unit.Text.begin(Call.getRParenLoc());
  if (std::optional<MemoryTag> Tag =
          addPlacement(Call.getDirectCallee()->getFirstDecl(),
                       ArrayRef(Call.getArgs(), Call.getNumArgs()), Unit.Text.span(Call).Begin))
    edit({Close, Close}, change::PassTag{*Tag, change::PassTag::Struct});
}

void AllocatorFinder::definePlacements() {
  for (auto [Operator, Top] : Placements) {
    const WrapEntry &Entry = *placementEntry(Operator);
    const auto *Prototype = Operator->getType()->castAs<FunctionProtoType>();
    change::DefinePlacement Form{
        Entry.Function,
        {*Unit.spell(Prototype->getReturnType()), {}, Entry.Frees, Prototype->isNothrow()},
        Entry.Type,
        Entry.Frees};
    for (auto [Index, Parameter] : llvm::enumerate(Operator->parameters())) {
      QualType Type = Parameter->getType();
      Form.Type.Parameters.push_back(*Unit.spell(Type));
      if (Index && Type->isPointerType() && !Type->isFunctionPointerType())
        Form.Places.push_back(Index);
      if (Type->isRValueReferenceType())
        Form.Moved.push_back(Index);
    }
    edit({Top, Top}, std::move(Form));
  }
}

} // namespace ct
