// ct-server --gdb: takes counters and events out of a target through its GDB server.
//
//   Packets -> GdbLink -> GdbClient -> HaltedCore, Breakpoints, TargetRam -> ProbeCapture
//   ProgramFile -> ProbePlan -> the session, which runs the target from halt to halt
#ifndef CT_ANALYZER_PROBE_PROBESESSION_H
#define CT_ANALYZER_PROBE_PROBESESSION_H

#include "analyzer/probe/ProbePlan.h"

namespace ct {

class LiveView;

/// However it ends, what was read is kept, and a server that still answers is left with no
/// breakpoint and a running target. `Live` may be null.
llvm::Error captureThroughProbe(const ProbeOptions &Options, llvm::raw_ostream &Status,
                                LiveView *Live);

} // namespace ct

#endif
