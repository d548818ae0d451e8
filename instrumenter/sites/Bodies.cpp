#include "instrumenter/sites/Bodies.h"
#include "instrumenter/sites/CallEvents.h"
#include "instrumenter/sites/Statements.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace ct {

static const Stmt &writtenBody(const FunctionDecl &F) {
  const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(F.getBody());
  if (!Coroutine)
    return *F.getBody();
  // Clang puts a coroutine's function try block into a block that has no braces.
  const CompoundStmt &Block = *Coroutine->getBody();
  return Block.getLBracLoc().isValid() ? Block : *Block.body_front();
}

const CompoundStmt &mainBlock(const FunctionDecl &F) {
  const auto *Try = dyn_cast<CXXTryStmt>(&writtenBody(F));
  return Try ? *Try->getTryBlock() : cast<CompoundStmt>(writtenBody(F));
}

Span insideBraces(const CompoundStmt &Block, UnitText &Text) {
  unsigned After = Text.end(Block.getLBracLoc());
  for (const Stmt *S : Block.body()) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (!Declaration || !isa<LabelDecl>(*Declaration->decl_begin()))
      break;
    After = Text.statementEnd(*S);
  }
  return {Text.statementBegin(After), Text.begin(Block.getRBracLoc())};
}

/// C++11 allows a constexpr function nothing but its return statement.
static bool isOneExpression(const FunctionDecl &F) {
  return F.isConstexpr() && !F.getASTContext().getLangOpts().CPlusPlus14;
}

/// A part of `E` that is always evaluated and means the same with a comma operator before it.
static const Expr *afterComma(const Expr &E, ASTContext &Ast) {
  const Expr *Written = E.IgnoreUnlessSpelledInSource();
  if (isa<InitListExpr, ParenListExpr, CXXConstructExpr>(Written) &&
      !isa<CXXTemporaryObjectExpr>(Written)) {
    const Expr *Found = nullptr;
    forEachEvaluatedPart(*Written, Ast, [&](const Stmt &Part) {
      // Braces narrow only a constant.
      const auto &Element = cast<Expr>(Part);
      if (!Found && !constantTruth(Element, Ast))
        Found = afterComma(Element, Ast);
    });
    return Found;
  }
  if (isa<PackExpansionExpr, OverloadExpr, StringLiteral, CXXDefaultArgExpr, ImplicitValueInitExpr,
          CXXStdInitializerListExpr>(Written) ||
      (isa<IntegerLiteral, GNUNullExpr>(Written) && !E.getType()->isArithmeticType()))
    return nullptr;
  // Returning a parameter by its bare name moves it.
  const auto *Name = dyn_cast<DeclRefExpr>(Written);
  QualType Declared = Name ? Name->getDecl()->getType() : Ast.IntTy;
  bool MayMove = Name && isa<ParmVarDecl>(Name->getDecl()) && !Declared->isScalarType() &&
                 !Declared->isLValueReferenceType();
  return MayMove ? nullptr : Written;
}

/// Where the one probe of a C++11 constexpr function can go.
static const Expr *entryExpression(const FunctionDecl &F) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      if (Initialiser->isWritten() && !Initialiser->isPackExpansion())
        if (const Expr *Place = afterComma(*Initialiser->getInit(), F.getASTContext()))
          return Place;
  for (const Stmt *S : mainBlock(F).body())
    if (const auto *Return = dyn_cast<ReturnStmt>(S); Return && Return->getRetValue())
      return afterComma(*Return->getRetValue(), F.getASTContext());
  return nullptr;
}

std::string whyUntouchable(const FunctionDecl &F, SiteContext &Unit, Span Where) {
  if (F.hasAttr<NakedAttr>())
    return "a naked function can hold nothing but assembly";

  StringRef Text = Unit.Text.text(Where);
  if (Text.contains("#pragma omp ") || Text.contains("#pragma acc "))
    return "OpenMP and OpenACC directives restrict the statements under them";
  if (isOneExpression(F) && !entryExpression(F))
    return "C++11 leaves no room for a probe in this constexpr function";
  return "";
}

bool mayBeConstant(const Definition &D, const SiteContext &Unit) {
  const LangOptions &Language = Unit.Ast.getLangOpts();
  const auto *F = dyn_cast<FunctionDecl>(D.Declared);
  return Language.CPlusPlus && (!F || Unit.isConstexpr(*F) || F->isTemplated() ||
                                (isLambdaCallOperator(F) && Language.CPlusPlus17));
}

static void walkOutsideBody(const Stmt *S, Scope &In) {
  llvm::SaveAndRestore Place(In.In.OutsideBody, true);
  ExpressionWalker(In, [&](const CompoundStmt &Block) {
    StatementWalker(In).walkBody(Block, NoCount);
  }).walk(S);
}

static void findInMemberInitialisers(const CXXConstructorDecl &Constructor, Scope &In) {
  const LangOptions &Language = In.Unit.Ast.getLangOpts();
  if (Language.CPlusPlus17 || (Language.CPlusPlus11 && !Constructor.isConstexpr()))
    In.Lambda = Scope::CapturingLambda;
  for (const CXXCtorInitializer *Initialiser : Constructor.inits())
    if (Initialiser->isWritten())
      walkOutsideBody(Initialiser->getInit(), In);
  In.Lambda = Scope::NoLambda;
}

static void findInOneExpression(const FunctionDecl &F, CountId Entry, Scope &In) {
  In.placeProbe(Entry, In.Unit.Text.span(*entryExpression(F)),
                change::ProbeBeforeExpression{Entry});
  for (const Stmt *S : mainBlock(F).body())
    if (isa<ReturnStmt>(S) && In.measures(CoverageLevel::Statement)) {
      In.record().Statements.push_back(
          {In.Unit.Map.locate(In.Unit.Text.begin(S->getBeginLoc())), Entry});
      walkOutsideBody(S, In);
    }
}

static void findInBlock(const CompoundStmt &Block, change::Body Frame, Scope &In) {
  In.Locals = &Frame.States;
  CountId Stretch = Frame.Entry;
  if (In.measures(CoverageLevel::Statement)) {
    StatementWalker(In).walkBody(Block, Stretch);
    // The entry's probe has moved on to a statement, if the first run has one.
    if (Stretch != NoCount && In.Unit.Plan.Counts.placingsOf(Stretch))
      Frame.Entry = NoCount;
  }
  In.Locals = nullptr;
  In.edit(insideBraces(Block, In.Unit.Text), std::move(Frame));
}

static bool declaresNamedRegister(const Stmt &S) {
  const auto *Declaration = dyn_cast<DeclStmt>(&S);
  return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           return Variable && Variable->hasLocalStorage() && Variable->hasAttr<AsmLabelAttr>();
         });
}

/// GCC does not keep `register int r0 asm("r0")` over a call, and some probes are calls.
static void spareNamedRegisters(const FunctionDecl &F, Scope &In) {
  SiteContext &Unit = In.Unit;
  ProbeKind &Probe = In.record().Probe;
  bool IsCall = Probe == ProbeKind::Tag ||
                (Probe == ProbeKind::Bit && !Unit.Request.Compiler.BitBand) ||
                (Probe == ProbeKind::Atomic && Unit.Plan.Target.PointerBytes < 8);
  if (!In.measures(CoverageLevel::Statement) || !anyPart(*F.getBody(), declaresNamedRegister))
    return;
  In.In.AvoidsCalls = true;
  if (!IsCall)
    return;
  if (Probe != ProbeKind::Bit)
    Unit.skip(Unit.Text.begin(F.getLocation()), "hit counts of " + In.record().Name,
              "it has flags instead, as a call would overwrite its register variables");
  Probe = ProbeKind::Flag;
}

void findInFunction(const FunctionDecl &F, Scope &In) {
  spareNamedRegisters(F, In);
  In.IsCoroutine = isa<CoroutineBodyStmt>(F.getBody());
  change::Body Frame;
  if (In.measures(CoverageLevel::Function))
    In.record().Entered = Frame.Entry = In.Unit.Plan.Counts.require(In.newCount());
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F);
  if (Constructor && In.measures(CoverageLevel::Statement))
    findInMemberInitialisers(*Constructor, In);
  if (In.Unit.Plan.Calls[In.In.Function] != CallEvents::Off)
    planCallEvents(F, Frame, In);
  Frame.TicksClock = !In.Unit.Request.Compiler.Hosted && !F.isConstexpr() &&
                     In.record().Name == In.Unit.Request.TicksClock;

  if (isOneExpression(F)) {
    if (Frame.Entry != NoCount)
      findInOneExpression(F, Frame.Entry, In);
    return;
  }
  findInBlock(mainBlock(F), std::move(Frame), In);
  if (const auto *Try = dyn_cast<CXXTryStmt>(&writtenBody(F)))
    for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
      findInBlock(*cast<CompoundStmt>(Try->getHandler(I)->getHandlerBlock()), {}, In);
}

void findInInitialiser(const Definition &D, Scope &In) {
  const auto *Variable = dyn_cast<VarDecl>(D.Declared);
  if (!In.measures(CoverageLevel::Statement) ||
      (Variable && !isa<ParmVarDecl>(Variable) && isInitialisedAtCompileTime(*Variable)))
    return;
  // Before C++17 a lambda could make a constant expression stop being one.
  if (In.Unit.Ast.getLangOpts().CPlusPlus17)
    In.Lambda = Variable ? Scope::PlainLambda : Scope::CapturingLambda;
  walkOutsideBody(D.Code, In);
}

} // namespace ct
