// Finds the calls that may block, and brackets each so that the kernel's events carry its site.
//
// The bracket opens before the operands are evaluated, and is lifted around the calls among them:
// nothing is moved, so their order and the lives of temporaries stay as they were.
#ifndef CT_INSTRUMENTER_SITES_BLOCKINGCALLS_H
#define CT_INSTRUMENTER_SITES_BLOCKINGCALLS_H

#include "instrumenter/sites/BlockingFunctions.h"
#include <set>

namespace ct {

class BlockingCallFinder {
public:
  explicit BlockingCallFinder(SiteContext &Unit) : Unit(Unit), Functions(Unit) {}

  /// Takes every definition; only those that are `Chosen` get sites.
  void add(const Definition &D, bool Chosen);
  /// Comes before the allocators' edits, so that a bracket goes around their casts.
  void finish();

private:
  using Instances = llvm::SmallVector<const clang::CallExpr *, 1>;

  /// `IsLast` if nothing is called after `S` in its full expression.
  void visit(const clang::Stmt &S, bool IsLast);
  /// Returns whether the callee is a blocking function.
  bool visitCall(const clang::CallExpr &Call, bool IsLast);
  void liftAroundCalls(const clang::Stmt &Operand, uint32_t Site);
  bool edit(const clang::Expr &E, change::Bracket Bracket, bool IsLast);

  Instances instancesOf(const clang::CallExpr &Call) const;
  std::optional<change::Bracket::Form> formOf(const clang::Expr &E, bool IsLast) const;
  std::optional<unsigned> passerOf(clang::QualType Type, bool Resumes);
  void noteUse(const WrapEntry &Entry);
  void skip(const clang::Stmt &S, llvm::StringRef Callee, llvm::StringRef Reason);

  SiteContext &Unit;
  BlockingFunctions Functions;
  std::vector<Definition> Searched;
  const Definition *Current = nullptr;
  std::set<const clang::Stmt *> Seen; ///< Clang lists the size of an array with each declarator.
  std::map<std::tuple<std::string, std::string, bool>, unsigned> Passers;
};

} // namespace ct

#endif
