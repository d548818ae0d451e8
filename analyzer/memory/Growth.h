// Finds the sites whose live bytes keep growing, by the rule in docs/leaks.md.
#ifndef CT_ANALYZER_MEMORY_GROWTH_H
#define CT_ANALYZER_MEMORY_GROWTH_H

#include "analyzer/memory/MemoryResult.h"
#include <map>

namespace ct {

/// The part of a run that is looked at.
struct GrowthSpan {
  Moment Begin, End;
  bool HasClock = true; ///< Else events are counted.

  uint64_t along(const Moment &At) const { return HasClock ? At.Time : At.Position; }
  uint64_t length() const { return std::max(along(End), along(Begin)) - along(Begin); }
};

/// A site's floor at a moment is the least that it holds from then on. It can only rise with
/// time, so it is a staircase, which is made coarser as it gets long.
class GrowthWatch {
public:
  /// The site holds `Bytes` from the end of `SoFar` on.
  void sample(SiteId Site, uint64_t Bytes, const GrowthSpan &SoFar);
  /// The sites that grew in the run. Forgets the run.
  std::vector<Growth> endRun(const GrowthSpan &Whole);

private:
  struct Step {
    Moment From;
    uint64_t Floor = 0;
  };
  static void coarsen(std::vector<Step> &Steps, const GrowthSpan &SoFar);

  std::map<SiteId, std::vector<Step>> Stairs;
};

} // namespace ct

#endif
