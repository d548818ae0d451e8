#include "instrumenter/sites/StretchEnds.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace ct {
namespace {

/// With any of these, some call of the unit may return twice, or not to its caller.
bool usesJumps(const ASTContext &Ast) {
  for (const char *Name :
       {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "__builtin_setjmp", "longjmp", "_longjmp",
        "siglongjmp", "__longjmp_chk", "__builtin_longjmp", "getcontext", "setcontext",
        "swapcontext", "fork", "vfork", "pthread_exit", "thrd_exit", "pthread_cancel"})
    if (const auto Known = Ast.Idents.find(Name); Known != Ast.Idents.end())
      for (const NamedDecl *D : Ast.getTranslationUnitDecl()->lookup(Known->second))
        if (D->isReferenced())
          return true;
  return false;
}

const FunctionDecl *knownCallee(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->isVirtual() ? nullptr : Callee;
}

/// Such as `void tests_done(void) {}`: a debugger may stop the run there.
bool isMarker(const FunctionDecl &Definition) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Definition.getBody());
  return Definition.getReturnType()->isVoidType() && !Definition.isInlined() &&
         (Definition.hasAttr<NoInlineAttr>() ||
          (Block && Block->size() <= 1 && Definition.param_empty()));
}

/// A program does these to crash on purpose, and a device may never answer.
bool invitesFault(const Stmt &S, const ASTContext &Ast) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, Binary->getOpcode()) &&
           !Binary->getType()->isRealFloatingType() && !constantTruth(*Binary->getRHS(), Ast);
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  const bool IsAccess =
      isa<MemberExpr, ArraySubscriptExpr>(S) || (Unary && Unary->getOpcode() == UO_Deref);
  return IsAccess && cast<Expr>(S).getType().isVolatileQualified();
}

bool holdsJump(const Stmt &Block) {
  return anyPart(Block, [](const Stmt &S) {
    return isa<BreakStmt, ContinueStmt, ReturnStmt, CoreturnStmt, GotoStmt, IndirectGotoStmt>(S);
  });
}

} // namespace

StretchEnds::StretchEnds(const ASTContext &Ast, bool IsUnderstood)
    : Ast(Ast), IsUnderstood(IsUnderstood), HasJumps(usesJumps(Ast)),
      Any(Ast, [this](const Stmt &S) { return mustReturn(S); }),
      Lasting(Ast, [this](const Stmt &S) { return mustReturn(S) || leanPasses(S); }) {}

bool StretchEnds::runsStraightThrough(const Stmt &S) {
  return !anyPart(S, [&](const Stmt &Part) {
    if (const auto *Do = dyn_cast<DoStmt>(&Part))
      return constantTruth(*Do->getCond(), Ast) != false;
    return isa<WhileStmt, ForStmt, CXXForRangeStmt, GotoStmt, IndirectGotoStmt, CoroutineBodyStmt>(
               Part) ||
           declaresCleanup(&Part, Ast) || invitesFault(Part, Ast);
  }) && !Any.in(&S);
}

bool StretchEnds::mustReturn(const Stmt &Call) {
  const FunctionDecl *Callee = knownCallee(Call), *Definition = nullptr;
  if (!IsUnderstood || !Callee || !Callee->getBody(Definition))
    return false;
  // While it is being looked at it counts as one that may not, as it would if it were recursive.
  if (const auto [Known, IsNew] = Returning.try_emplace(Definition, false); !IsNew)
    return Known->second;
  // A debugger may be waiting at one that others can call and that has no result.
  const bool MayBeAwaited = isMarker(*Definition) || Definition->hasAttr<NoInlineAttr>() ||
                            (Definition->getReturnType()->isVoidType() &&
                             !Definition->isInlined() && Definition->isExternallyVisible());
  const bool Returns = !MayBeAwaited && !Definition->isWeak() && !Definition->isNoReturn() &&
                       !Definition->hasAttr<NakedAttr>() && !isa<CXXDestructorDecl>(Definition) &&
                       !Definition->isDependentContext() &&
                       runsStraightThrough(*Definition->getBody());
  return Returning[Definition] = Returns;
}

/// Whether the counters may be read or cleared during a call of `F`.
bool StretchEnds::takesResults(const FunctionDecl &F) {
  const FunctionDecl *Definition = nullptr;
  if (!F.getBody(Definition))
    return F.getIdentifier() && (F.getName().starts_with("ct_dump") || F.getName() == "ct_reset" ||
                                 F.getName().starts_with("ct_drain"));
  if (const auto [Known, IsNew] = TakingResults.try_emplace(Definition, false); !IsNew)
    return Known->second;
  const bool Takes = isMarker(*Definition) || anyPart(*Definition->getBody(), [&](const Stmt &S) {
                       const FunctionDecl *Callee = knownCallee(S);
                       return Callee && takesResults(*Callee);
                     });
  return TakingResults[Definition] = Takes;
}

bool StretchEnds::leanPasses(const Stmt &S) {
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S))
    return !Asm->isAsmGoto();
  if (isa<StmtExpr>(S))
    return !holdsJump(S);
  if (isa<CXXThrowExpr, CoroutineSuspendExpr, DependentCoawaitExpr, CoyieldExpr, MSAsmStmt>(S))
    return false;
  if (Ast.getLangOpts().CXXExceptions && (!isa<CallExpr, CXXConstructExpr>(S) || mayThrow(S)))
    return false;
  const FunctionDecl *Callee = knownCallee(S);
  return !Callee ||
         !(Callee->isNoReturn() || Callee->hasAttr<ReturnsTwiceAttr>() || takesResults(*Callee));
}

} // namespace ct
