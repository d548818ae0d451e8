// The protocol has no reset, so each server has a monitor command of its own.
#ifndef CT_ANALYZER_PROBE_RESET_H
#define CT_ANALYZER_PROBE_RESET_H

#include "analyzer/probe/Breakpoints.h"
#include "analyzer/probe/HaltedCore.h"

namespace ct {

/// Leaves the core halted at the program's reset entry. Without a `Command`, tries those known.
llvm::Error resetTarget(GdbClient &Client, const ProgramFile &Program, HaltedCore &Core,
                        Breakpoints &Points, llvm::StringRef Command);

} // namespace ct

#endif
