// Finds the uses of allocators, by the declaration that each name refers to.
#ifndef CT_INSTRUMENTER_SITES_ALLOCATORS_H
#define CT_INSTRUMENTER_SITES_ALLOCATORS_H

#include "instrumenter/sites/Definitions.h"
#include "instrumenter/sites/Wrappers.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include <deque>

namespace ct {

class AllocatorFinder {
public:
  explicit AllocatorFinder(SiteContext &Unit) : Unit(Unit) {}

  void find(const Definition &D);
  /// Plans the edits for all that was found. Fails if a wrapper does not fit.
  llvm::Error finish();

private:
  /// A call, by name or through a pointer, or a name whose address is taken.
  struct Use {
    const Definition *In;
    const clang::Expr *Name;
    const clang::CallExpr *Call;
    const clang::FunctionDecl *Allocator = nullptr;
  };

  // Allocators.cpp
  void visit(const clang::Stmt &S);
  bool visitCall(const clang::CallExpr &Call);
  void visitComparison(const clang::BinaryOperator &Comparison);
  const clang::FunctionDecl *mappedFunction(const clang::Expr &Name) const;
  llvm::Error planUses(const WrapEntry &Entry, std::vector<Use> Uses);
  MemoryTag addSite(const WrapEntry &Entry, const Definition &In, unsigned Offset,
                    MemorySite::Usage How = MemorySite::Call);
  void edit(Span Where, Change What) { Unit.Plan.Edits.push_back({Where, std::move(What), {}}); }

  // NewAndDelete.cpp
  void visitNew(const clang::CXXNewExpr &New);
  void visitDelete(const clang::CXXDeleteExpr &Delete);
  void visitOperatorCall(const clang::CallExpr &Call, const WrapEntry &Entry);
  void visitOwnOperator(const clang::FunctionDecl &Operator);
  void announceResults(const clang::Stmt &S, uint8_t FunctionType);
  void passTag(const clang::CXXNewExpr &New, MemoryTag Tag);
  /// Gives none if they are not all known, and then lists `What` unless it is empty.
  llvm::SmallVector<const clang::Expr *> instancesOf(const clang::Expr &Written,
                                                     llvm::StringRef What);

  // Placements.cpp
  /// The entry of the plain operator, if `F` is a global placement form of the program's own.
  const WrapEntry *placementEntry(const clang::FunctionDecl *F) const;
  /// Adds a site that uses the first of `Operators`, and gives each a form with a tag. Lists the
  /// site as skipped if that cannot be done.
  std::optional<MemoryTag> addPlacement(llvm::ArrayRef<const clang::FunctionDecl *> Operators,
                                        llvm::ArrayRef<const clang::Expr *> Arguments,
                                        unsigned Offset);
  void visitPlacementCall(const clang::CallExpr &Call);
  void definePlacements();

  SiteContext &Unit;
  /// Each operator, and the place before its first use.
  llvm::MapVector<const clang::FunctionDecl *, unsigned> Placements;
  std::deque<Definition> Searched;
  std::map<const WrapEntry *, std::vector<Use>> Named;
  std::vector<Use> ThroughPointers;
};

} // namespace ct

#endif
