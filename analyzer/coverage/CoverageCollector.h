// Adds up what the probes saw, over any number of runs and builds.
#ifndef CT_ANALYZER_COVERAGE_COVERAGECOLLECTOR_H
#define CT_ANALYZER_COVERAGE_COVERAGECOLLECTOR_H

#include "analyzer/input/Project.h"
#include "analyzer/input/TagRanges.h"
#include "formats/capture/CaptureSink.h"
#include "llvm/ADT/BitVector.h"
#include <map>
#include <set>

namespace ct {

/// What the builds with one PlanStamp saw. Vectors are indexed by TallyId.
struct PlanTallies {
  const UnitRecord *Unit = nullptr;
  bool Ran = false;
  std::vector<uint64_t> Values;
  llvm::BitVector Unmeasured;                    ///< Rests on a probe that no run had.
  std::map<std::string, llvm::BitVector> ByTest; ///< Whether each named dump saw it happen.
};

struct CollectedTallies {
  std::vector<PlanTallies> Plans; ///< By source, whatever the order of the captures.
  std::vector<std::string> Warnings;
  /// With InputOptions::EarlierBuilds, the runs that hold a unit of an earlier build: for each such
  /// program, all its units. They are not in `Plans`, not even those that are as they were.
  std::vector<std::vector<PlanTallies>> Earlier;
};

/// Puts the units of the earlier runs in `Plans`, in place of the present builds of their sources
/// that did not run.
CollectedTallies asTheyWereBuilt(CollectedTallies Tallies);

class CoverageCollector : public CaptureSink {
public:
  /// With `OnlyTests`, nothing but the dumps of those names counts.
  explicit CoverageCollector(const Project &Sites, std::set<std::string> OnlyTests = {});

  void beginRun(const RunInfo &Info) override;
  void endRun() override;
  void unit(uint64_t Stamp, uint32_t FirstTag) override;
  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override;
  bool wantsTags() const override { return !TallyOfTag.empty() && OnlyTests.empty(); }
  void controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) override;
  void lostEvents(uint64_t Count) override;

  /// Call it once, after the last run.
  CollectedTallies finish();

private:
  using Code = std::pair<uint64_t, uint64_t>; ///< A PlanStamp, and the unit's tokens.

  /// Where the run in hand counts it.
  PlanTallies &planOf(const UnitRecord &Unit);
  void complete(PlanTallies &Plan) const;

  const Project &Sites;
  std::set<std::string> OnlyTests;
  std::map<uint64_t, PlanTallies> Plans;
  /// By stamp. If earlier builds are admitted, only the end of a run tells where it belongs.
  std::map<uint64_t, PlanTallies> OfRun;
  std::map<std::set<Code>, std::map<Code, PlanTallies>> Earlier;
  /// For each unit with tag probes, where each of its tags is counted.
  std::map<const UnitRecord *, std::vector<uint64_t *>> TallyOfTag;
  TagRanges Ranges;
  bool BigEndian = false;
  bool IsListing = false;
  bool RunHasTagProbes = false;
  bool LostProbes = false;
  uint64_t StrayProbes = 0;
};

} // namespace ct

#endif
