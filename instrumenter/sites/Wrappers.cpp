#include "instrumenter/sites/Wrappers.h"
#include "formats/support/Files.h"
#include "instrumenter/sites/Definitions.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace ct {

static std::string prototypeName(const WrapEntry &Entry, const WrapMap &Map) {
  return "ct_prototype_" + std::to_string(&Entry - Map.data());
}

static std::string replaceWord(std::string Text, StringRef Word, const std::string &By) {
  llvm::Regex Whole("(^|[^A-Za-z0-9_])" + llvm::Regex::escape(Word) + "([^A-Za-z0-9_]|$)");
  while (Whole.match(Text))
    Text = Whole.sub("\\1 " + By + "\\2", Text);
  return Text;
}

std::string prototypesToParse(const WrapMap &Map, bool IsCxx) {
  std::string Text = "\n";
  for (const WrapEntry &Entry : Map) {
    if (Entry.Prototype.empty())
      continue;
    std::string Prototype = replaceWord(Entry.Prototype, "_ct_tag_t", "unsigned long");
    if (!IsCxx)
      Prototype = llvm::Regex("^[ \t]*extern[ \t]*\"C\"").sub("", Prototype);
    Text += replaceWord(Prototype, Entry.Wrapper, prototypeName(Entry, Map)) + ";\n";
  }
  return Text;
}

static bool hasName(const FunctionDecl &F, StringRef Name) {
  if (Name.contains("::"))
    return qualifiedName(F) == Name;
  if (!F.isExternC() && !F.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      !F.isLocalExternDecl())
    return false;
  if (!F.getIdentifier())
    return F.isReplaceableGlobalAllocationFunction() && F.getNameAsString() == Name;
  StringRef Own = F.getName();
  Own.consume_front("__builtin_");
  return Own == Name;
}

const WrapEntry *entryFor(const FunctionDecl &F, const WrapMap &Map) {
  auto Found = llvm::find_if(Map, [&](const WrapEntry &E) { return hasName(F, E.Function); });
  if (Found == Map.end())
    return nullptr;
  // A program is free to use the C library's names for static or overloaded functions.
  return Found->BuiltIn && F.getIdentifier() && !F.isExternC() ? nullptr : &*Found;
}

bool isAllocatorOrWrapper(const FunctionDecl &F, const WrapMap &Map) {
  return entryFor(F, Map) ||
         llvm::any_of(Map, [&](const WrapEntry &Entry) { return hasName(F, Entry.Wrapper); });
}

namespace {

struct FunctionShape {
  QualType Result;
  SmallVector<QualType> Parameters;
};

FunctionShape shapeOf(const FunctionDecl &F, const CallExpr *Call) {
  FunctionShape Shape{F.getReturnType(), {}};
  if (const auto *Prototype = F.getType()->getAs<FunctionProtoType>())
    llvm::append_range(Shape.Parameters, Prototype->param_types());
  else if (Call)
    for (const Expr *Argument : Call->arguments())
      Shape.Parameters.push_back(Argument->getType());
  return Shape;
}

const FunctionDecl *findFunction(StringRef Name, ASTContext &Ast) {
  for (const NamedDecl *D : Ast.getTranslationUnitDecl()->lookup(&Ast.Idents.get(Name)))
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && !F->isInvalidDecl() && F->hasPrototype())
      return F->getFirstDecl();
  return nullptr;
}

bool converts(QualType From, QualType To, const ASTContext &Ast) {
  return Ast.hasSameUnqualifiedType(From, To) || (From->isPointerType() && To->isPointerType()) ||
         (From->isIntegralOrEnumerationType() && To->isIntegralOrEnumerationType());
}

/// What keeps `Wrapper` from standing for `Allocator`, or nothing.
std::string misfit(const FunctionShape &Allocator, const FunctionShape &Wrapper,
                   const ASTContext &Ast) {
  auto Spelled = [&](QualType Type) { return Type.getAsString(Ast.getPrintingPolicy()); };
  size_t Arguments = Allocator.Parameters.size();
  if (Wrapper.Parameters.size() != Arguments + 1)
    return llvm::formatv("it takes {0} arguments, but needs the call's {1} and then the tag",
                         Wrapper.Parameters.size(), Arguments);
  for (size_t I = 0; I < Arguments; ++I)
    if (!converts(Allocator.Parameters[I], Wrapper.Parameters[I], Ast))
      return llvm::formatv("argument {0} is '{1}', which does not convert to '{2}'", I + 1,
                           Spelled(Allocator.Parameters[I]), Spelled(Wrapper.Parameters[I]));
  QualType Tag = Wrapper.Parameters.back();
  if (!Tag->isIntegerType() || Ast.getTypeSize(Tag) < 32)
    return "its last parameter is '" + Spelled(Tag) + "', which cannot hold a _ct_tag_t";
  if (!Allocator.Result->isVoidType() && !converts(Wrapper.Result, Allocator.Result, Ast))
    return llvm::formatv("it returns '{0}', which does not convert to '{1}'",
                         Spelled(Wrapper.Result), Spelled(Allocator.Result));
  return "";
}

std::optional<Signature> spellSignature(const FunctionShape &Shape, bool NoThrow,
                                        const SiteContext &Unit) {
  std::optional<Signature::Type> Result = Unit.spell(Shape.Result);
  if (!Result)
    return std::nullopt;
  Signature Spelled{*Result, {}, Shape.Result->isVoidType(), NoThrow};
  for (QualType Type : Shape.Parameters) {
    std::optional<Signature::Type> Parameter = Unit.spell(Type);
    if (!Parameter)
      return std::nullopt;
    Spelled.Parameters.push_back(*Parameter);
  }
  return Spelled;
}

bool isNoThrow(const FunctionDecl &F) {
  const auto *Prototype = F.getType()->getAs<FunctionProtoType>();
  return Prototype && Prototype->isNothrow();
}

} // namespace

llvm::Expected<WrapperUse> fitWrapper(const WrapEntry &Entry, const FunctionDecl &Allocator,
                                      const CallExpr *Call, unsigned Offset, unsigned Top,
                                      SiteContext &Unit) {
  auto Refuse = [&](const Twine &Cause) {
    return errorAt(Entry.MapFile, Entry.Line, 0,
                   "wrapper '" + Entry.Wrapper + "' does not fit '" + Entry.Function +
                       "' as used at " + Unit.Map.placeOf(Offset).text() + ": " + Cause);
  };
  if (Allocator.isVariadic() && Allocator.hasPrototype())
    return Refuse("no tag can follow a variable number of arguments");

  const FunctionDecl *InUnit = findFunction(Entry.Wrapper, Unit.Ast);
  const FunctionDecl *InMap = findFunction(prototypeName(Entry, Unit.Request.Wrappers), Unit.Ast);
  if (!InMap && !InUnit && !Entry.Prototype.empty())
    return Refuse("its prototype does not declare it with types that this unit knows");

  FunctionShape Original = shapeOf(Allocator, Call), Wrapper = Original;
  Wrapper.Parameters.push_back(Unit.Ast.UnsignedLongTy);
  for (const FunctionDecl *Declared : {InMap, InUnit}) {
    if (!Declared)
      continue;
    Wrapper = shapeOf(*Declared, nullptr);
    if (std::string Cause = misfit(Original, Wrapper, Unit.Ast); !Cause.empty())
      return Refuse(Cause);
  }

  std::optional<Signature> OriginalType = spellSignature(Original, isNoThrow(Allocator), Unit);
  std::optional<Signature> WrapperType =
      spellSignature(Wrapper, isNoThrow(InUnit ? *InUnit : Allocator), Unit);
  if (!OriginalType || !WrapperType)
    return Refuse("one of its types has no name");
  WrapperUse Use{*OriginalType, std::nullopt,
                 !Unit.Ast.hasSameUnqualifiedType(Original.Result, Wrapper.Result)};
  if (InUnit && Unit.Text.begin(InUnit->getLocation()) < Top)
    return Use;
  bool CLinkage =
      InUnit ? InUnit->isExternC() : !InMap || InMap->isExternC() || Allocator.isExternC();
  Use.Declaration = {Entry.Wrapper, *WrapperType, CLinkage,
                     InUnit && InUnit->getStorageClass() == SC_Static};
  return Use;
}

} // namespace ct
