// Keeps the variables that have their values before the program runs as they are.
//
// A probe in a constexpr function is skipped where the language demands a constant. But compilers
// also work out initialisers where it does not, and a probe would turn those into start-up code:
//     Pin pins[] = {1, 2};              // GCC, for an array or, before version 13, any object
//     const float a = radians(Degrees); // GCC and Clang, if Degrees is only a const float
#ifndef CT_INSTRUMENTER_SITES_STATICINITIALISERS_H
#define CT_INSTRUMENTER_SITES_STATICINITIALISERS_H

#include "instrumenter/sites/Definitions.h"

namespace ct {

class StaticInitialisers {
public:
  /// Plans the edits that the initialisers themselves need.
  StaticInitialisers(const ParsedUnit &Parsed, SiteContext &Unit);

  /// Whether the probes of `D` must give way whenever the compiler tries to work it out.
  bool mustFold(const Definition &D) const;

private:
  void visitMembers(const clang::DeclContext &Context);
  void visit(const clang::Decl &D);
  void follow(const clang::Stmt *S);
  void follow(const clang::FunctionDecl *F);
  bool foldScalars(const clang::Stmt &S);

  SiteContext &Unit;
  llvm::DenseSet<const void *> Seen;
  llvm::DenseSet<clang::SourceLocation> Reached; ///< By last token, which instantiations share.
};

} // namespace ct

#endif
