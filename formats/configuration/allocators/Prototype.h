// A C prototype, taken apart just far enough to write a wrapper for it.
#ifndef CT_FORMATS_CONFIGURATION_ALLOCATORS_PROTOTYPE_H
#define CT_FORMATS_CONFIGURATION_ALLOCATORS_PROTOTYPE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

struct Prototype {
  /// Ends in a space or a star, so that a name can follow.
  std::string ReturnType;
  std::string Name;
  std::vector<std::string> Parameters; ///< Each with its type.
  std::vector<std::string> ParameterNames;

  bool returnsValue() const { return ReturnType != "void " && ReturnType != "VOID "; }
};

bool isIdentifier(llvm::StringRef Text);

/// Types stay text, as the headers that define them are not read. Every parameter needs a name.
llvm::Expected<Prototype> parsePrototype(llvm::StringRef Text);

} // namespace ct

#endif
