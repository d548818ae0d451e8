// One look at a capture that is still growing, through the analyses of ct-report.
#ifndef CT_ANALYZER_LIVE_SNAPSHOT_H
#define CT_ANALYZER_LIVE_SNAPSHOT_H

#include "analyzer/input/Inputs.h"
#include "analyzer/live/Screen.h"
#include <map>

namespace ct {

/// How much of the capture there is, and what a debugger saw in the target beyond that.
struct CaptureSoFar {
  uint64_t Bytes = 0;
  std::string Peek; ///< The frames of one dump, with the events that are still in the buffer.
  bool PeekGoesOn = false; ///< It is of the capture's last run, and not of a new one.
};

/// What the next snapshot subtracts, to give the load since this one.
struct RunTimes {
  uint64_t Duration = 0;
  std::map<std::string, uint64_t> OfTasks; ///< By task and core.
};

struct Snapshot {
  std::vector<Panel> Panels;
  RunTimes Times;
};

/// For a process that ends after it. A failure is a panel that says why.
Snapshot takeSnapshot(const InputOptions &Options, const CaptureSoFar &SoFar,
                      const RunTimes &Before);

} // namespace ct

#endif
