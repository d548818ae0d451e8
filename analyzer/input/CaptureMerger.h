// Folds many runs into one capture.
#ifndef CT_ANALYZER_INPUT_CAPTUREMERGER_H
#define CT_ANALYZER_INPUT_CAPTUREMERGER_H

#include "analyzer/input/Project.h"
#include "analyzer/input/ResetEvidence.h"
#include "analyzer/input/TestNesting.h"
#include "formats/capture/CaptureSink.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <memory>
#include <set>

namespace ct {

/// Counters are added up by stamp and test name. A run with events is kept apart and whole, since
/// the tasks and blocks of one run are nothing to another. So is one with totals, whose ticks are
/// those of its own clock. An earlier build of the program has a sum of its own, or all that it
/// shares with the present one would pass for fresh.
class CaptureMerger : public CaptureSink {
public:
  explicit CaptureMerger(const Project &Sites) : Sites(Sites) {}

  void beginRun(const RunInfo &Info) override;
  bool readsSites() const override { return false; }
  void endRun() override;
  void unit(uint64_t Stamp, uint32_t FirstTag) override;
  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  void wasReset() override { Resets.wasReset(); }
  void testWithoutReset(llvm::StringRef Test) override { Resets.state(Test); }
  void testWithin(llvm::StringRef Outer, llvm::StringRef Inner) override {
    Nesting.add(Outer, Inner);
  }
  void totals(uint64_t Stamp, llvm::ArrayRef<FunctionTotals> Rows) override;
  void stack(const ct_stack_frame &Found) override { Writer->stack(Found); }
  void totalsCost(const ct_totals_frame &Cost) override { Writer->totalsCost(Cost); }
  void dataTag(uint64_t Value) override { Writer->dataTag(Value); }
  void controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) override;
  void probeCost(const ct_cost_frame &Cost) override { Writer->probeCost(Cost); }
  void runtimeTook(uint64_t Ticks) override { Writer->runtimeTook(Ticks); }
  void thread(uint64_t Id, llvm::StringRef Name) override { Writer->thread(Id, Name); }
  void taskName(uint64_t Id, llvm::StringRef Name) override { Writer->taskName(Id, Name); }
  void kept(const ct_kept_frame &Kept, llvm::StringRef Name) override { Writer->kept(Kept, Name); }
  void module(llvm::StringRef Path, uint64_t LoadBias) override { Writer->module(Path, LoadBias); }
  void lostEvents(uint64_t Count) override;
  void mayLackTime() override { Writer->mayLackTime(); }
  void cutShort() override { Writer->cutShort(); }
  void warning(llvm::StringRef Message) override;
  void caveat(llvm::StringRef Message) override { Caveats.insert(Message.str()); }

  /// The same bytes, in whatever order the runs came. Call it once.
  void finish(llvm::raw_ostream &Out);

private:
  struct Sums {
    std::set<uint64_t> Stamps;
    std::map<std::pair<std::string, uint64_t>, std::vector<uint64_t>> Values;
  };

  void writeTotals();
  void addUpRun();
  void writeSums(Sums &From, CaptureSink &Out);

  const Project &Sites;
  Sums Present;
  std::map<std::set<uint64_t>, Sums> Earlier; ///< By their stamps.
  TestNesting Nesting;
  ResetEvidence Resets;
  std::set<std::string> Warnings, Caveats;
  std::multiset<std::string> RunsWithEvents;
  bool AnySendsToBus = false;
  // Of the run in hand.
  RunInfo Info;
  Sums OfRun;
  std::vector<std::string> RunWarnings;
  std::string Run;
  llvm::raw_string_ostream RunStream{Run};
  std::unique_ptr<CaptureSink> Writer;
  std::map<uint64_t, std::vector<FunctionTotals>> Totals;
  bool HasEvents = false;
};

} // namespace ct

#endif
