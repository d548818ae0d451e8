// The results of the analyses, as the live view shows them.
#ifndef CT_ANALYZER_LIVE_PANELS_H
#define CT_ANALYZER_LIVE_PANELS_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/live/Snapshot.h"
#include "analyzer/memory/MemoryResult.h"
#include "analyzer/tasks/TaskResult.h"

namespace ct {

/// Busiest first. Fills in `Now`.
Panel taskPanel(const TaskResult &Tasks, const Recording &Events, const RunTimes &Before,
                RunTimes &Now);
Panel heapPanel(const MemoryResult &Memory);
Panel findingsPanel(const MemoryResult &Memory, const Recording &Events);
Panel coveragePanel(const Scores &Totals, bool SawCounters);
/// Without those that any capture draws while it grows.
Panel warningPanel(const Recording &Events, llvm::ArrayRef<Gap> Damage);

} // namespace ct

#endif
