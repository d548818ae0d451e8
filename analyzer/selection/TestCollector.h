// Collects coverage by test, and notes where the dumps cannot be trusted to tell tests apart.
#ifndef CT_ANALYZER_SELECTION_TESTCOLLECTOR_H
#define CT_ANALYZER_SELECTION_TESTCOLLECTOR_H

#include "analyzer/coverage/CoverageCollector.h"
#include "analyzer/input/ResetEvidence.h"
#include "analyzer/input/TestNesting.h"
#include <map>

namespace ct {

/// Stands for the hits that belong to no test. No dump can have this name, and it sorts first.
constexpr llvm::StringRef NoTest("\0", 1);

/// Why each of these tests may have run more than its dump shows.
using DoubtfulTests = std::map<std::string, std::string>;

class TestCollector : public CoverageCollector {
public:
  explicit TestCollector(const Project &Sites) : CoverageCollector(Sites), Sites(Sites) {}

  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  void wasReset() override { Resets.wasReset(); }
  void testWithoutReset(llvm::StringRef Test) override { Resets.state(Test); }
  void testWithin(llvm::StringRef Outer, llvm::StringRef Inner) override {
    Nesting.add(Outer, Inner);
  }
  void warning(llvm::StringRef Message) override;
  void endRun() override;

  DoubtfulTests doubtful() const;
  const NestedTests &nested() const { return Nesting.pairs(); }

private:
  const Project &Sites;
  DoubtfulTests Damaged;
  TestNesting Nesting;
  ResetEvidence Resets;
};

} // namespace ct

#endif
