// The sites of all units, each once: a header's functions are the same in every unit.
#ifndef CT_ANALYZER_COVERAGE_MERGEDSITES_H
#define CT_ANALYZER_COVERAGE_MERGEDSITES_H

#include "analyzer/coverage/CoverageCollector.h"
#include "llvm/ADT/SmallBitVector.h"

namespace ct {

/// What one site saw, over the units that hold it.
struct Seen {
  uint64_t Counted = 0;
  bool Flagged = false;    ///< A flag or bit was set, in however many units and runs.
  bool Unmeasured = false; ///< Some unit had no probe for it in these runs.
  llvm::SmallBitVector Tests;
  const Skip *RuledOutBy = nullptr; ///< A constant, in some unit.
  bool CanHappen = false;           ///< In some unit, no constant rules it out.

  bool happened() const { return Counted || Flagged; }
  bool isDead() const { return RuledOutBy && !CanHappen && !happened(); }
  Seen &operator+=(const Seen &Other);
};

/// Tells a site from the others of its kind in its function.
struct SiteKey {
  Location At; ///< File is an index into MergedSites::Files.
  /// Of all the sites at this place. A macro may expand differently in two units, and then the
  /// second site of one is not the second site of the other.
  uint64_t Expansion = 0;
  uint32_t Ordinal = 0;
  auto operator<=>(const SiteKey &) const = default;
};

struct MergedCondition {
  Location At;
  Seen True, False, TrueShown, FalseShown;
};

struct MergedOutcome {
  Location At;
  Seen Taken;
};

struct MergedPath {
  bool Result = false;
  Seen Taken;
};

/// What an exemption takes out of a decision. With neither index, it takes all of it.
struct ExemptPart {
  const Exemption *By = nullptr;
  std::optional<size_t> Condition;
  std::optional<size_t> Outcome; ///< With a condition, 0 is its being true and 1 its being false.
};

struct MergedDecision {
  const Decision *Site = nullptr; ///< In one of the units, for its texts and shape.
  bool AtMCDCLevel = false;
  bool ConditionsMeasured = false;
  bool CanRun = false; ///< It is not just the text of a template that no unit instantiates.
  uint32_t Units = 0;
  std::vector<MergedOutcome> Outcomes;
  std::vector<MergedCondition> Conditions;
  std::map<std::string, MergedPath> Paths; ///< By the values of the conditions.
  std::vector<ExemptPart> ExemptParts;
};

struct MergedCall {
  const CallSite *Site = nullptr;
  Seen Made;
};

struct MergedFunction {
  const Function *Site = nullptr;
  CoverageLevel Level = CoverageLevel::None; ///< The highest at which a unit probes it.
  std::set<std::string> NotInstrumented;     ///< The reasons, if some unit left it as it was.
  uint32_t UnitsWithDecisions = 0;
  bool HasCallSites = false;
  std::vector<const PlanTallies *> Holders;
  Seen Entered;
  std::map<SiteKey, Seen> Statements;
  std::map<SiteKey, MergedDecision> Decisions;
  std::map<SiteKey, MergedCall> Calls;
};

struct MergedSites {
  std::vector<SourceFile> Files; ///< By path; each version of a file is a file.
  std::vector<std::string> Tests;
  std::map<SiteKey, MergedFunction> Functions;
  std::vector<Skip> Skips;
  std::vector<Exemption> Exemptions; ///< By file and line.
};

MergedSites mergeSites(llvm::ArrayRef<PlanTallies> Plans);

} // namespace ct

#endif
