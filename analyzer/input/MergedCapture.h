// The file that `ct-report merge` writes: many runs, with their counters added up.
#ifndef CT_ANALYZER_INPUT_MERGEDCAPTURE_H
#define CT_ANALYZER_INPUT_MERGEDCAPTURE_H

#include "analyzer/input/Project.h"
#include "formats/capture/CaptureSink.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>
#include <set>

namespace ct {

bool looksLikeMergedCapture(llvm::StringRef Bytes);
llvm::Error readMergedCapture(llvm::MemoryBufferRef File, CaptureSink &Sink);

/// Counters are added up by stamp and test name. A run with events is kept apart and whole, since
/// the tasks and blocks of one run are nothing to another.
class CaptureMerger : public CaptureSink {
public:
  explicit CaptureMerger(const Project &Sites) : Sites(Sites) {}

  void beginRun(const RunInfo &Info) override;
  void endRun() override;
  void unit(uint64_t Stamp, uint32_t FirstTag) override;
  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  void dataTag(uint64_t Value) override;
  void controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) override;
  void thread(uint64_t Id, llvm::StringRef Name) override;
  void taskName(uint64_t Id, llvm::StringRef Name) override;
  void module(llvm::StringRef Path, uint64_t LoadBias) override;
  void lostEvents(uint64_t Count) override;
  void warning(llvm::StringRef Message) override;

  /// The same bytes, in whatever order and grouping the runs came. Call it once.
  std::string finish();

private:
  const Project &Sites;
  std::set<uint64_t> Stamps;
  std::map<std::pair<uint64_t, std::string>, std::vector<uint64_t>> Values;
  std::set<std::string> Warnings;
  std::multiset<std::string> Runs;
  // Of the run in hand.
  RunInfo Info;
  std::string Run;
  bool HasEvents = false;
  uint64_t LastTime = 0, LastPosition = 0;
};

} // namespace ct

#endif
