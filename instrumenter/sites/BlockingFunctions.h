// Says which functions stand for a kernel's blocking calls. A call of one is a site, and a call in
// one is not: the line of a wait is then the application's, and not the kernel's.
#ifndef CT_INSTRUMENTER_SITES_BLOCKINGFUNCTIONS_H
#define CT_INSTRUMENTER_SITES_BLOCKINGFUNCTIONS_H

#include "instrumenter/sites/Definitions.h"

namespace ct {

class BlockingFunctions {
public:
  explicit BlockingFunctions(SiteContext &Unit) : Unit(Unit) {}

  /// The map's entry for `F`, for what it overrides, or for what it wraps in a kernel's header.
  const WrapEntry *entryOf(const clang::FunctionDecl *F);

  /// Notes the functions that `D` names. It comes before isInKernel, for every definition.
  void noteUses(const Definition &D);
  /// Whether `D` is a blocking function or an allocator's wrapper, or serves only such functions.
  bool isInKernel(const clang::NamedDecl &D);

private:
  const WrapEntry *findEntry(const clang::FunctionDecl &F);
  const WrapEntry *wrappedBy(const clang::FunctionDecl &Definition);
  llvm::StringRef folderOf(const clang::Decl &D) const;

  SiteContext &Unit;
  llvm::DenseMap<const clang::Decl *, const WrapEntry *> Entries;
  /// Of each function that other units cannot name.
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::NamedDecl *>> Users;
  llvm::DenseMap<const clang::Decl *, bool> InKernel;
};

/// As a map names it: a member of a template has no arguments.
const clang::FunctionDecl &asWritten(const clang::FunctionDecl &F);

} // namespace ct

#endif
