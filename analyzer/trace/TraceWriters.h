// The formats of a listing of events. Each writes as it goes.
#ifndef CT_ANALYZER_TRACE_TRACEWRITERS_H
#define CT_ANALYZER_TRACE_TRACEWRITERS_H

#include "analyzer/trace/TraceListing.h"
#include "llvm/Support/raw_ostream.h"
#include <memory>

namespace ct {

std::unique_ptr<TraceWriter> makeTextTrace(llvm::raw_ostream &Out, const EventReader &Reader);
std::unique_ptr<TraceWriter> makeJsonTrace(llvm::raw_ostream &Out, const EventReader &Reader);
std::unique_ptr<TraceWriter> makeCsvTrace(llvm::raw_ostream &Out, const EventReader &Reader);

/// What happened, without when, where or in which task; such as "malloc 24 bytes at 0x2000".
std::string describe(const Event &E, const EventReader &Reader);

} // namespace ct

#endif
