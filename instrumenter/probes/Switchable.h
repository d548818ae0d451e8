// The text of --calls=switchable probes, which do nothing until they are enabled at run time.
// Each one leaves a record in the section ct_switches; runtime/src/ct_switch_record.h describes it.
#ifndef CT_INSTRUMENTER_PROBES_SWITCHABLE_H
#define CT_INSTRUMENTER_PROBES_SWITCHABLE_H

#include "instrumenter/toolchain/CompilerFacts.h"
#include "llvm/Support/Error.h"

namespace ct {

/// Fails, with the reason, if this compiler or target cannot have switchable probes.
llvm::Error checkSwitchable(const CompilerFacts &Compiler);

/// One line for the top of the unit.
std::string switchableDeclarations(const CompilerFacts &Compiler);

/// One compound statement on one line. It holds inline assembly, so a constexpr function has to
/// reach it through an always_inline function. `Site` is the final number, FirstTag included.
std::string switchableProbe(const CompilerFacts &Compiler, bool IsEntry, uint32_t Site,
                            llvm::StringRef FunctionName);

} // namespace ct

#endif
