// Collects coverage by test, and notes where the dumps cannot be trusted to tell tests apart.
#ifndef CT_ANALYZER_SELECTION_TESTCOLLECTOR_H
#define CT_ANALYZER_SELECTION_TESTCOLLECTOR_H

#include "analyzer/coverage/CoverageCollector.h"
#include <map>
#include <optional>
#include <set>

namespace ct {

/// Stands for the hits that belong to no test. No dump can have this name, and it sorts first.
constexpr llvm::StringRef NoTest("\0", 1);

/// Why each of these tests may have run more than its dump shows.
using DoubtfulTests = std::map<std::string, std::string>;

/// Pairs of a test that is a whole process, such as CTest's, and one that ran within it.
using NestedTests = std::set<std::pair<std::string, std::string>>;

class TestCollector : public CoverageCollector {
public:
  explicit TestCollector(const Project &Sites) : CoverageCollector(Sites), Sites(Sites) {}

  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  void warning(llvm::StringRef Message) override;
  void endRun() override;

  const DoubtfulTests &doubtful() const { return Doubtful; }
  const NestedTests &nested() const { return Nested; }

private:
  /// As bits of a unit's counters.
  struct Flags {
    std::vector<uint8_t> All, SetInRun;
  };

  const Project &Sites;
  DoubtfulTests Doubtful;
  NestedTests Nested;
  // Of the run in hand.
  std::map<uint64_t, Flags> FlagsByStamp;
  std::set<std::string> TestsOfRun;
  std::optional<std::string> FirstName;
  std::set<uint64_t> StampsOfFirstName;
  bool FirstNameCameBack = false;
  bool AnyFlagWasSet = false, AnyFlagWasSetAgain = false;
};

} // namespace ct

#endif
