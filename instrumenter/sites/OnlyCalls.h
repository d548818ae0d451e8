// A static function that one place calls is entered only through that place. So its own first probe
// can stand in for the one before the call.
#ifndef CT_INSTRUMENTER_SITES_ONLYCALLS_H
#define CT_INSTRUMENTER_SITES_ONLYCALLS_H

#include "instrumenter/plan/UnitPlan.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"

namespace ct {

class OnlyCalls {
public:
  /// `Stretch`, as it stands now, ends in `Call`, and is sure to get there once.
  void noteCall(const clang::CallExpr &Call, CountId Stretch, const CountGraph &Counts,
                bool IsLean);
  /// `F` is Plan.Functions[Index], and has probes.
  void noteDefinition(const clang::FunctionDecl &F, uint32_t Index, bool IsLean);
  /// `Text` is the unit's, in which assembly and code that Clang did not read may name a function.
  void offerSums(llvm::StringRef Text, UnitPlan &Plan) const;

private:
  struct Site {
    CountId Stretch = NoCount;
    unsigned Placings = 0;
    bool IsLean = false;
  };
  struct Body {
    uint32_t Index = 0;
    bool IsLean = false;
  };
  llvm::MapVector<const clang::FunctionDecl *, Site> Calls;
  llvm::DenseMap<const clang::FunctionDecl *, Body> Bodies;
};

} // namespace ct

#endif
