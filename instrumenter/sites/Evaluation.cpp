#include "instrumenter/sites/Evaluation.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ct {

using Parts = SmallVector<const Stmt *, 4>;

static Parts runTimeOperands(const GCCAsmStmt &Asm) {
  Parts Operands(Asm.begin_outputs(), Asm.end_outputs());
  for (unsigned I = 0; I < Asm.getNumInputs(); ++I)
    if (Asm.getInputConstraint(I).find_first_not_of("insEFIJKLMNOP") != StringRef::npos)
      Operands.push_back(Asm.getInputExpr(I));
  return Operands;
}

static bool evaluatesNoOperand(const Stmt &S, const ASTContext &Context) {
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&S))
    return Size->getKind() != UETT_SizeOf || !Size->getTypeOfArgument()->isVariableArrayType();
  if (const auto *Typeid = dyn_cast<CXXTypeidExpr>(&S))
    return !Typeid->isPotentiallyEvaluated();
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return Call->isUnevaluatedBuiltinCall(Context) ||
           Call->getBuiltinCallee() == Builtin::BI__builtin_assume;
  return isa<ConstantExpr, CXXNoexceptExpr, RequiresExpr, BlockExpr>(S);
}

/// The parts of a node whose children are not simply what was written and is evaluated.
static std::optional<Parts> specialParts(const Stmt &S) {
  if (const auto *Generic = dyn_cast<GenericSelectionExpr>(&S))
    return Generic->isResultDependent() ? Parts() : Parts{Generic->getResultExpr()};
  if (const auto *Choice = dyn_cast<ChooseExpr>(&S))
    return Choice->isConditionDependent() ? Parts() : Parts{Choice->getChosenSubExpr()};
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&S))
    return Parts{Elvis->getCommon(), Elvis->getFalseExpr()};
  if (const auto *List = dyn_cast<InitListExpr>(&S); List && List->getSyntacticForm())
    return Parts{List->getSyntacticForm()};
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(&S))
    return Parts(List->getUserSpecifiedInitExprs().begin(),
                 List->getUserSpecifiedInitExprs().end());
  if (const auto *Designated = dyn_cast<DesignatedInitExpr>(&S))
    return Parts{Designated->getInit()};
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(&S))
    return Parts{Pseudo->getSyntacticForm()};
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(&S))
    return Parts{Copy->getCommonExpr()->getSourceExpr()};
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&S))
    return Parts{Rewritten->getLHS(), Rewritten->getRHS()};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    return Parts(Lambda->capture_init_begin(), Lambda->capture_init_end());
  if (const auto *Suspend = dyn_cast<CoroutineSuspendExpr>(&S))
    return Parts{Suspend->getOperand()};
  if (const auto *Await = dyn_cast<DependentCoawaitExpr>(&S))
    return Parts{Await->getOperand()};
  if (const auto *Return = dyn_cast<CoreturnStmt>(&S))
    return Parts{Return->getOperand()};
  if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(&S))
    return Parts{Coroutine->getBody()};
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    return Parts{Range->getInit(), Range->getRangeInit(), Range->getBody()};
  if (const auto *Case = dyn_cast<CaseStmt>(&S))
    return Parts{Case->getSubStmt()};
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S))
    return runTimeOperands(*Asm);
  return std::nullopt;
}

void forEachEvaluatedPart(const Stmt &S, const ASTContext &Context,
                          llvm::function_ref<void(const Stmt &)> Visit) {
  if (evaluatesNoOperand(S, Context))
    return;
  std::optional<Parts> Special = specialParts(S);
  for (const Stmt *Part : Special ? *Special : Parts(S.child_begin(), S.child_end()))
    if (Part)
      Visit(*Part);
}

bool anyPart(const Stmt &S, llvm::function_ref<bool(const Stmt &)> Test) {
  return Test(S) ||
         llvm::any_of(S.children(), [&](const Stmt *Part) { return Part && anyPart(*Part, Test); });
}

/// A pointer of three bytes names an address space. One that is declared to point into a certain
/// space is shorter, and Clang does not see which those are.
static bool hasUnsureSize(const Expr &E, const ASTContext &Context) {
  return Context.getTypeSize(Context.VoidPtrTy) == 24 && anyPart(E, [&](const Stmt &Part) {
           const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Part);
           return isa<OffsetOfExpr>(Part) ||
                  (Size &&
                   !Context.getBaseElementType(Size->getTypeOfArgument())->isArithmeticType());
         });
}

/// The linker may give two symbols one address, as it does to the ends of an empty section.
static bool comparesLinkerSymbols(const Stmt &S) {
  const auto NamesOne = [](const Expr *Side) {
    return Side->getType()->isPointerType() && anyPart(*Side, [](const Stmt &Part) {
             const auto *Name = dyn_cast<DeclRefExpr>(&Part);
             const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
             return Variable && !Variable->hasDefinition();
           });
  };
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  return Binary && Binary->isComparisonOp() && NamesOne(Binary->getLHS()) &&
         NamesOne(Binary->getRHS());
}

/// The text has been preprocessed, so a macro is what Clang reads in place of a keyword.
static bool isStandIn(const Stmt &S) { return S.getBeginLoc().isMacroID(); }

bool asksOptimiser(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  return Call &&
         llvm::is_contained({Builtin::BI__builtin_constant_p, Builtin::BI__builtin_object_size,
                             Builtin::BI__builtin_dynamic_object_size},
                            Call->getBuiltinCallee());
}

std::optional<bool> constantTruth(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  bool Truth = false;
  if (E.isValueDependent() || E.isTypeDependent() || !E.EvaluateAsRValue(Result, Context) ||
      Result.HasSideEffects || !E.EvaluateAsBooleanCondition(Truth, Context) ||
      hasUnsureSize(E, Context) || anyPart(E, comparesLinkerSymbols) || anyPart(E, isStandIn))
    return std::nullopt;
  return Truth;
}

bool isInitialisedAtCompileTime(const VarDecl &Variable) {
  const Expr *Init = Variable.getInit();
  if (!Init)
    return false;
  if (!Variable.getASTContext().getLangOpts().CPlusPlus)
    return Variable.hasGlobalStorage() || Variable.isConstexpr();
  if (Variable.isConstexpr() || Variable.hasAttr<ConstInitAttr>())
    return true;
  if (Init->isValueDependent() || Variable.getType()->isDependentType())
    return false;
  return Variable.hasGlobalStorage()
             ? Variable.hasConstantInitialization() || Variable.evaluateValue()
             : Variable.isUsableInConstantExpressions(Variable.getASTContext());
}

bool declaresCleanup(const Stmt *S, const ASTContext &Context) {
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
  return Declaration && llvm::any_of(Declaration->decls(), [&](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           return Variable && Variable->hasLocalStorage() &&
                  (Variable->hasAttr<CleanupAttr>() || Variable->getType()->isDependentType() ||
                   Variable->needsDestruction(Context) ||
                   isa_and_nonnull<ExprWithCleanups>(Variable->getInit()));
         });
}

bool maySkipSuspension(const Expr &E) {
  auto Suspends = [](const Expr *Operand) {
    return anyPart(
        *Operand, [](const Stmt &S) { return isa<CoroutineSuspendExpr, DependentCoawaitExpr>(S); });
  };
  return anyPart(E, [&](const Stmt &S) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
      return Binary->isLogicalOp() && Suspends(Binary->getRHS());
    if (const auto *Unresolved = dyn_cast<CXXOperatorCallExpr>(&S))
      return Unresolved->isTypeDependent() &&
             llvm::is_contained({OO_AmpAmp, OO_PipePipe}, Unresolved->getOperator()) &&
             Suspends(Unresolved->getArg(1));
    const auto *Choice = dyn_cast<AbstractConditionalOperator>(&S);
    return Choice && (Suspends(Choice->getTrueExpr()) || Suspends(Choice->getFalseExpr()));
  });
}

bool doesNothing(const Stmt &S) {
  return !anyPart(S, [](const Stmt &Part) { return !isa<CompoundStmt, NullStmt>(Part); });
}

bool neverReturns(const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  if (!E)
    return false;
  E = E->IgnoreParenCasts();
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  // An override need not keep its base's promise.
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee); Method && Method->isVirtual())
    return false;
  return isa<CXXThrowExpr>(E) || (Callee && Callee->isNoReturn());
}

bool mayThrow(const Stmt &S) {
  const FunctionDecl *Callee = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    Callee = Call->getDirectCallee();
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&S))
    Callee = Construct->getConstructor();
  else
    return isa<CXXThrowExpr, CXXNewExpr, CXXDeleteExpr, CXXDynamicCastExpr, CXXTypeidExpr>(S);
  const auto *Type = Callee ? Callee->getType()->getAs<FunctionProtoType>() : nullptr;
  return !Type || isUnresolvedExceptionSpec(Type->getExceptionSpecType()) || !Type->isNothrow();
}

/// Any instruction but these may trap into a kernel, let a task switch in or wait for good.
static bool mayStop(const GCCAsmStmt &Asm) {
  SmallVector<StringRef> Instructions;
#if LLVM_VERSION_MAJOR >= 21
  const std::string Template = Asm.getAsmString();
#else
  const StringRef Template = Asm.getAsmString()->getString();
#endif
  llvm::SplitString(Template, Instructions, "\n;");
  return Asm.isAsmGoto() || llvm::any_of(Instructions, [](StringRef Instruction) {
           return !llvm::is_contained<std::initializer_list<StringRef>>(
               {"", "nop", "mov", "mrs", "clz", "dmb", "dsb", "cpsid"},
               llvm::getToken(Instruction).first);
         });
}

bool Departures::isDeparture(const Stmt &S) const {
  if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    unsigned Id = Call->getBuiltinCallee();
    return !Id || Call->getDirectCallee()->isNoReturn() ||
           !(Context.BuiltinInfo.isConst(Id) || Context.BuiltinInfo.isPure(Id));
  }
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&S))
    return !Construct->getConstructor()->isTrivial();

  if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S))
    return mayStop(*Asm);
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
    return llvm::any_of(Declaration->decls(), [](const Decl *D) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      return Variable && (Variable->getType()->isDependentType() || isa<DecompositionDecl>(D));
    });
  if (const auto *E = dyn_cast<Expr>(&S); E && E->isTypeDependent())
    return true;
  return isa<StmtExpr, MSAsmStmt, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, CXXBindTemporaryExpr,
             CXXDefaultArgExpr, CXXDefaultInitExpr, CXXDynamicCastExpr, CXXTypeidExpr,
             CXXRewrittenBinaryOperator, CXXParenListInitExpr, CoroutineSuspendExpr>(S) ||
         (isa<InitListExpr>(S) && Context.getLangOpts().CPlusPlus &&
          !cast<Expr>(S).getType().isTrivialType(Context));
}

unsigned Departures::in(const Stmt *S) {
  if (!S)
    return 0;
  if (auto Found = Known.find(S); Found != Known.end())
    return Found->second;
  unsigned Count = isDeparture(*S) && !(IsPassed && IsPassed(*S));
  forEachEvaluatedPart(*S, Context, [&](const Stmt &Part) { Count += in(&Part); });
  return Known[S] = Count;
}

} // namespace ct
