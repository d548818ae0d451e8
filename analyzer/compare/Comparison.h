// What was gained and lost between two sets of runs.
//   pairFunctions   the functions of both sides -> those that are unchanged
//   Projection      the tallies of those, from either side -> at the later side's sites
//   compareRuns     both projections, scored -> the items that differ, and the other functions
#ifndef CT_ANALYZER_COMPARE_COMPARISON_H
#define CT_ANALYZER_COMPARE_COMPARISON_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/gaps/GapGates.h"
#include "analyzer/provenance/Provenance.h"

namespace ct {

enum class Shift : uint8_t {
  Lost,
  NoLongerMeasured, ///< It was covered, and has no probe now.
  Gained,
  NewlyMeasured ///< It is covered, and had no probe before.
};
inline constexpr std::array AllShifts = {Shift::Lost, Shift::NoLongerMeasured, Shift::Gained,
                                         Shift::NewlyMeasured};

/// An item of an unchanged function that only one side covers.
struct ShiftedItem {
  Shift How = Shift::Lost;
  Metric Of = Metric::Function;
  std::string Path;
  Position At; ///< On the later side. A line has no column.
  std::string Function, What;
  uint64_t Count = 1; ///< More where it stands for all that a function is no longer built for.
};

/// A function that cannot be compared item by item.
struct UnpairedFunction {
  enum Fate : uint8_t { Changed, New, Removed };
  Fate Is = Changed;
  std::string Path, Name;
  uint32_t Line = 0; ///< On the later side, if it is there.
  Scores Before, After;
  std::string Note;
  std::string Loss; ///< Why it is one, or empty.
};

struct CoverageComparison {
  bool UniqueCause = false;
  Scores Before, After;
  uint64_t UnchangedFunctions = 0;
  std::vector<ShiftedItem> Items;          ///< By place.
  std::vector<UnpairedFunction> Functions; ///< By fate and place.
  std::vector<Gap> Gaps;                   ///< One that only one side has says so.

  uint64_t count(Shift How, Metric Of) const;
  uint64_t losses() const;
};

struct ComparedSide {
  const Project &Sites;
  CollectedTallies Tallies; ///< As the collector leaves them.
  CoverageOptions Options;
};

/// Fails if a side holds two versions of one file.
llvm::Expected<CoverageComparison> compareRuns(ComparedSide Before, ComparedSide After);

/// --fail-on-loss
GateResult checkNoLoss(const CoverageComparison &Result);

void writeComparisonText(const CoverageComparison &Result, llvm::raw_ostream &Out);
void writeComparisonMarkdown(const CoverageComparison &Result, llvm::raw_ostream &Out);
void writeComparisonJson(const CoverageComparison &Result, const Provenance &From,
                         llvm::raw_ostream &Out);

} // namespace ct

#endif
