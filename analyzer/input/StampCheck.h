// Stands between a reader and the sinks, so that no sink misreads a capture from another build.
#ifndef CT_ANALYZER_INPUT_STAMPCHECK_H
#define CT_ANALYZER_INPUT_STAMPCHECK_H

#include "analyzer/input/Inputs.h"
#include "analyzer/input/TagRanges.h"
#include "llvm/ADT/DenseSet.h"
#include <map>
#include <set>

namespace ct {

/// One for each capture file.
class StampCheck : public CaptureSink {
public:
  StampCheck(Inputs &In, llvm::StringRef Path, llvm::ArrayRef<CaptureSink *> Sinks)
      : In(In), Path(Path), Sinks(Sinks) {}

  void beginRun(const RunInfo &Info) override;
  void endRun() override { forward(&CaptureSink::endRun); }
  void unit(uint64_t Stamp, uint32_t FirstTag) override;
  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  void wasReset() override { forward(&CaptureSink::wasReset); }
  void testWithoutReset(llvm::StringRef Test) override {
    forward(&CaptureSink::testWithoutReset, Test);
  }
  void testWithin(llvm::StringRef Outer, llvm::StringRef Inner) override {
    forward(&CaptureSink::testWithin, Outer, Inner);
  }
  bool mayHoldCount(uint64_t Stamp, uint32_t Offset) override;
  std::optional<size_t> totalsRows(uint64_t Stamp) override;
  void totals(uint64_t Stamp, llvm::ArrayRef<FunctionTotals> Rows) override {
    forward(&CaptureSink::totals, Stamp, Rows);
  }
  void stack(const ct_stack_frame &Found) override { forward(&CaptureSink::stack, Found); }
  void totalsCost(const ct_totals_frame &Cost) override { forward(&CaptureSink::totalsCost, Cost); }
  bool wantsTags() const override;
  void dataTag(uint64_t Value) override { forward(&CaptureSink::dataTag, Value); }
  void controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) override;
  void probeCost(const ct_cost_frame &Cost) override { forward(&CaptureSink::probeCost, Cost); }
  void runtimeTook(uint64_t Ticks) override { forward(&CaptureSink::runtimeTook, Ticks); }
  void thread(uint64_t Id, llvm::StringRef Name) override {
    forward(&CaptureSink::thread, Id, Name);
  }
  void taskName(uint64_t Id, llvm::StringRef Name) override {
    forward(&CaptureSink::taskName, Id, Name);
  }
  void kept(const ct_kept_frame &Kept, llvm::StringRef Name) override {
    forward(&CaptureSink::kept, Kept, Name);
  }
  void module(llvm::StringRef Path, uint64_t LoadBias) override {
    forward(&CaptureSink::module, Path, LoadBias);
  }
  void lostEvents(uint64_t Count) override { forward(&CaptureSink::lostEvents, Count); }
  void mayLackTime() override { forward(&CaptureSink::mayLackTime); }
  void cutShort() override { forward(&CaptureSink::cutShort); }
  void warning(llvm::StringRef Message) override;
  void caveat(llvm::StringRef Message) override;

  /// After the file is read: whether it belongs to the database.
  llvm::Error finish() const;
  bool lacksUnits() const;
  const std::set<uint64_t> &admitted() const { return Admitted; }

private:
  template <typename Method, typename... Arguments> void forward(Method Call, Arguments... Values) {
    for (CaptureSink *Sink : Sinks)
      (Sink->*Call)(Values...);
  }
  bool admit(uint64_t Stamp);
  llvm::Error foreignUnits() const;

  Inputs &In;
  llvm::StringRef Path;
  llvm::ArrayRef<CaptureSink *> Sinks;
  std::set<uint64_t> Admitted, Foreign;
  std::map<uint64_t, llvm::DenseSet<uint32_t>> CountOffsets; ///< By stamp, once asked for.
  const UnitRecord *WrongSize = nullptr;
  TagRanges Ranges;
  /// Two units of this run that have tags in common, and two of a run that then sent events.
  std::optional<std::pair<const UnitRecord *, const UnitRecord *>> Overlap, Clash;
  bool ShouldHaveUnits = false;
};

} // namespace ct

#endif
