// Collects coverage by test, and notes where the dumps cannot be trusted to tell tests apart.
#ifndef CT_ANALYZER_SELECTION_TESTCOLLECTOR_H
#define CT_ANALYZER_SELECTION_TESTCOLLECTOR_H

#include "analyzer/coverage/CoverageCollector.h"
#include "analyzer/input/TestNesting.h"
#include <map>
#include <set>

namespace ct {

/// Stands for the hits that belong to no test. No dump can have this name, and it sorts first.
constexpr llvm::StringRef NoTest("\0", 1);

/// Why each of these tests may have run more than its dump shows.
using DoubtfulTests = std::map<std::string, std::string>;

class TestCollector : public CoverageCollector {
public:
  explicit TestCollector(const Project &Sites) : CoverageCollector(Sites), Sites(Sites) {}

  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  void wasReset() override { ShowsReset |= !TestsOfRun.empty(); }
  void testWithin(llvm::StringRef Outer, llvm::StringRef Inner) override {
    Nesting.add(Outer, Inner);
  }
  void warning(llvm::StringRef Message) override;
  void endRun() override;

  const DoubtfulTests &doubtful() const { return Doubtful; }
  const NestedTests &nested() const { return Nesting.pairs(); }

private:
  /// As bits of a unit's counters.
  struct Flags {
    std::vector<uint8_t> All, SetInRun;
  };

  const Project &Sites;
  DoubtfulTests Doubtful;
  TestNesting Nesting;
  // Of the run in hand.
  std::map<uint64_t, Flags> FlagsByStamp;
  std::set<std::string> TestsOfRun;
  bool AnyFlagWasSet = false, ShowsReset = false;
};

} // namespace ct

#endif
