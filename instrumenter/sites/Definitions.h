// Lists the code that the user wrote in a unit: function bodies and initialisers.
#ifndef CT_INSTRUMENTER_SITES_DEFINITIONS_H
#define CT_INSTRUMENTER_SITES_DEFINITIONS_H

#include "instrumenter/sites/SiteContext.h"

namespace ct {

struct Definition {
  /// A function, or the variable, member or parameter that `Code` initialises.
  const clang::NamedDecl *Declared;
  const clang::Stmt *Code;
  Span Where;
  std::string Name;
  /// The outermost function around a lambda or a local class; else the same as `Declared`.
  const clang::NamedDecl *Outermost;
};

/// Templates are listed as written, not as instantiated. Nothing of a system header is listed.
std::vector<Definition> listDefinitions(SiteContext &Unit);

/// As people write it: "ns::Type::run".
std::string qualifiedName(const clang::NamedDecl &D);

} // namespace ct

#endif
