// Finds a body's statements, cuts them into stretches, and connects those.
//
// A stretch is code that is entered only at its start and left only at its end. Its one probe
// stands before its last statement, so it vouches only for what has begun:
//     a = 1; b = 2; PROBE f();   c = 3; PROBE return;
#ifndef CT_INSTRUMENTER_SITES_STATEMENTS_H
#define CT_INSTRUMENTER_SITES_STATEMENTS_H

#include "instrumenter/sites/Expressions.h"
#include "clang/AST/StmtCXX.h"

namespace ct {

class StatementWalker {
public:
  explicit StatementWalker(Scope &In);

  /// Walks a function's block, whose first stretch is `Entry` if one is given.
  void walkBody(const clang::CompoundStmt &Body, CountId Entry);

private:
  /// A statement with its full extent, and whether it is one of a block's.
  struct Placed {
    const clang::Stmt &S;
    Span Where;
    bool InBlock;
  };
  /// A loop or switch that the walk is inside.
  struct Enclosing {
    PlannedDecision *Switch = nullptr;
    CountId Selector = NoCount; ///< The stretch that ends in the switch.
    std::vector<Span> Breaks;
    std::vector<CountId> Broken, Continued; ///< The stretches that end in those jumps.
  };
  /// A loop in the terms that all four kinds share.
  struct Loop {
    const clang::Stmt *Init = nullptr;
    const clang::DeclStmt *Variable = nullptr;
    const clang::Expr *Test = nullptr, *Range = nullptr, *Step = nullptr;
    const clang::Stmt *Body = nullptr;
    clang::SourceLocation BeforeBody;
  };

  // Statements.cpp
  Placed place(const clang::Stmt &S, unsigned After, bool InBlock);
  Placed placeArm(const clang::Stmt &S, clang::SourceLocation After);
  void walk(const Placed &P);
  void walkBlock(const clang::CompoundStmt &Block);
  void walkSimple(const Placed &P);
  void walkLabel(const Placed &P, const clang::LabelStmt &Label);
  void walkIf(const Placed &P, const clang::IfStmt &If);
  void walkTry(const Placed &P, const clang::CXXTryStmt &Try);
  void walkTest(const clang::Stmt &Holder, const clang::Expr &Test, const clang::DeclStmt *Variable,
                DecisionKind Kind, CountId OnTrue, CountId OnFalse);
  void branch(const std::vector<CountId> &Outcomes, CountId OnTrue, CountId OnFalse);
  CountId begin(const Placed &P);
  CountId newStretchAt(const Placed &Start);
  void join(llvm::ArrayRef<CountId> Ends);
  void enterFromAnywhere();
  bool mayEndIn(std::initializer_list<const clang::Stmt *> Parts);
  void endStretch();
  void leaveScope(std::initializer_list<const clang::Stmt *> Declarations);

  // Loops.cpp
  void walkLoop(const Placed &P);
  void walkDo(const Placed &P, const clang::DoStmt &Do);
  Enclosing walkLoopBody(const Placed &Body, CountId Stretch);
  void walkLoopHead(llvm::function_ref<void()> Walk, Enclosing &Own);
  void leaveLoop(const Placed &P, const clang::Expr *Test, CountId Exit, Enclosing Own);

  // Switches.cpp
  void walkSwitch(const Placed &P, const clang::SwitchStmt &Switch);
  void walkArm(const Placed &P, const clang::SwitchCase &First);

  Scope &In;
  SiteContext &Unit;
  ExpressionWalker Expressions;
  std::vector<Enclosing> Around;
  FlowGraph &Flow;
  /// The stretch that the next statement joins; NoCount only where control certainly cannot be.
  CountId Current = NoCount;
  bool HasCleanups = false; ///< Some variable so far has one, which a jump may run.
};

} // namespace ct

#endif
