// The options that ct-report was given, for a report's provenance.
#ifndef CT_ANALYZER_VIEWS_COMMANDLINE_H
#define CT_ANALYZER_VIEWS_COMMANDLINE_H

#include "analyzer/input/CaptureLedger.h"
#include "llvm/Support/CommandLine.h"

namespace ct {

/// Once `Arguments`, which start with the program and the view, have been parsed.
void noteCommandLine(llvm::cl::SubCommand &View, llvm::ArrayRef<const char *> Arguments);

ReportRequest reportRequest();

} // namespace ct

#endif
