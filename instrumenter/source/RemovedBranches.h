// Finds the branches of #if that the user's compiler did not take, from what it printed.
//
// No condition is evaluated. A branch was not taken if nothing was printed for it, although it
// holds a token that no macro could have made vanish.
#ifndef CT_INSTRUMENTER_SOURCE_REMOVEDBRANCHES_H
#define CT_INSTRUMENTER_SOURCE_REMOVEDBRANCHES_H

#include "formats/database/BuildFacts.h"
#include "instrumenter/source/Macros.h"

namespace ct {

/// The lines on which the compiler printed tokens, as it numbered them.
struct PrintedLines {
  std::string Name; ///< That a #line gave the file; empty if it goes by its own.
  std::vector<unsigned> Numbers;
};

/// `Text` is a file as it was written. `Printed`, which is called only if it has conditionals,
/// gives what came of every time that the unit included it.
std::vector<RemovedBranch>
findRemovedBranches(llvm::StringRef Text, MacroTable &Macros,
                    llvm::function_ref<std::vector<PrintedLines>()> Printed);

} // namespace ct

#endif
