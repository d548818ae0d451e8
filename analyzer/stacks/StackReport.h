// The formats of ct-report stacks.
#ifndef CT_ANALYZER_STACKS_STACKREPORT_H
#define CT_ANALYZER_STACKS_STACKREPORT_H

#include "analyzer/stacks/StackAnalysis.h"

namespace ct {

void writeStacksText(llvm::raw_ostream &Out, const StackResult &Result, const Recording &Events);
void writeStacksMarkdown(llvm::raw_ostream &Out, const StackResult &Result,
                         const Recording &Events);
void writeStacksCsv(llvm::raw_ostream &Out, const StackResult &Result, const Recording &Events);
void writeStacksJson(llvm::raw_ostream &Out, const StackResult &Result, const Recording &Events);

/// What the task's deepest call chain accounts for, as a sentence that ends in a colon.
std::string introduceChain(const StackUse &Use, const Recording &Events);

} // namespace ct

#endif
