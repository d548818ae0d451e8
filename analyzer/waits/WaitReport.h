// The formats of the waits view.
#ifndef CT_ANALYZER_WAITS_WAITREPORT_H
#define CT_ANALYZER_WAITS_WAITREPORT_H

#include "analyzer/waits/WaitResult.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

void writeWaitsText(llvm::raw_ostream &Out, const WaitResult &Waits, const Recording &Events);
void writeWaitsMarkdown(llvm::raw_ostream &Out, const WaitResult &Waits, const Recording &Events);
/// Only the table of waits.
void writeWaitsCsv(llvm::raw_ostream &Out, const WaitResult &Waits, const Recording &Events);
void writeWaitsJson(llvm::raw_ostream &Out, const WaitResult &Waits, const Recording &Events);

} // namespace ct

#endif
