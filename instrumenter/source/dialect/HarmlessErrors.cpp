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
      // GCC folds more, such as sqrt(2.0). A use that needs the value draws an error of its own.
      err_init_element_not_constant,
      err_constexpr_var_requires_const_init,
      // Clang goes on without the offending words.
      err_member_extra_qualification,
      err_late_asm_label_name,
      err_attribute_wrong_number_arguments,
      // GCC takes it in C++20, and libstdc++ uses it there.
      err_cxx20_deducing_this,
  };
  return llvm::is_contained(Harmless, DiagnosticId);
}

} // namespace ct
