// Clang and the walks over its tree recurse once for each level of an expression.
#ifndef CT_INSTRUMENTER_DEEPSTACK_H
#define CT_INSTRUMENTER_DEEPSTACK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace ct {

/// Runs `Job` on a stack of up to 1 GiB, whose pages cost nothing until they are touched. Gives
/// false if the job crashed or ran out of stack; what it was changing must then be left alone.
/// Fails if there is no room for a stack.
llvm::Expected<bool> runOnDeepStack(llvm::function_ref<void()> Job);

} // namespace ct

#endif
