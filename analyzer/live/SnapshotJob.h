// Takes a snapshot in a process of its own. That can be given a low priority, can be ended at any
// point, and does not take the server with it if it runs out of memory.
#ifndef CT_ANALYZER_LIVE_SNAPSHOTJOB_H
#define CT_ANALYZER_LIVE_SNAPSHOTJOB_H

#include "analyzer/live/Snapshot.h"
#include <chrono>

namespace ct {

class SnapshotJob {
public:
  SnapshotJob(const InputOptions &Options, const CaptureSoFar &SoFar, const RunTimes &Before);
  SnapshotJob(const SnapshotJob &) = delete;
  SnapshotJob &operator=(const SnapshotJob &) = delete;
  ~SnapshotJob();

  /// Nothing if it is not done by then.
  std::optional<Snapshot> await(std::chrono::milliseconds Patience);

private:
  int Process = -1, Results = -1;
  std::string Received;
};

} // namespace ct

#endif
