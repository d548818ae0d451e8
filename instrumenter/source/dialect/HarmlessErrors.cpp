#include "instrumenter/source/dialect/HarmlessErrors.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/STLExtras.h"

namespace ct {

bool isHarmlessError(unsigned DiagnosticId) {
  using namespace clang::diag;
  static constexpr unsigned Harmless[] = {
      // GCC lets a jump pass a cleanup variable.
      err_goto_into_protected_scope,
      err_switch_into_protected_scope,
      err_indirect_goto_in_protected_scope,
  };
  return llvm::is_contained(Harmless, DiagnosticId);
}

} // namespace ct
