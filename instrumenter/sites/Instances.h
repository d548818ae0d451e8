// What the expressions in a template turned into. A template's text is edited once for all its
// instantiations, so an edit must suit every one of them.
#ifndef CT_INSTRUMENTER_SITES_INSTANCES_H
#define CT_INSTRUMENTER_SITES_INSTANCES_H

#include "instrumenter/parse/Parse.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseSet.h"

namespace ct {

class Instances {
public:
  explicit Instances(const ParsedUnit &Unit);

  /// What this unit made of an if, a loop, a switch, `?:`, `&&`, `||`, a call, a new or a delete.
  /// Gives nothing if there may be more than Clang has seen.
  std::optional<llvm::ArrayRef<const clang::Stmt *>> of(const clang::Stmt &Pattern) const;

private:
  void collect(const clang::Stmt *S);

  bool AreAllKnown;
  llvm::DenseMap<clang::SourceLocation, std::vector<const clang::Stmt *>> ByToken;
  llvm::DenseSet<const clang::Stmt *> Seen;
};

} // namespace ct

#endif
