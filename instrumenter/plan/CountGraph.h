// Chooses which counts get a probe. Every other count is a sum of probes that can only be reached
// through it: nothing is inferred forward, or by a difference.
#ifndef CT_INSTRUMENTER_PLAN_COUNTGRAPH_H
#define CT_INSTRUMENTER_PLAN_COUNTGRAPH_H

#include "formats/database/UnitRecord.h"
#include "instrumenter/plan/Edit.h"
#include "instrumenter/plan/FlowGraph.h"
#include "llvm/ADT/DenseSet.h"
#include <climits>

namespace ct {

using PlannedDecision = DecisionOf<CountId>;
using PlannedFunction = FunctionOf<CountId>;

/// Probes that lie side by side in memory and are kept or left out together.
struct ProbeGroup {
  CountId First;
  uint32_t Size;
  uint32_t Function;
};

class CountGraph {
public:
  /// Something that may have to be counted, such as the passes through a stretch.
  CountId add(uint32_t Function);
  /// `Size` counts whose probe is picked by an index at run time.
  CountId addGroup(uint32_t Function, uint32_t Size);
  /// A count that is the sum of `Terms`, all of which are then measured.
  CountId addSum(std::vector<CountId> Terms);

  /// Says where the probe goes if the count needs one, in place of what was said before.
  void placeProbe(CountId Count, Edit Probe);
  /// Offers counts that its last statement leads to as a sum for `Count`. It is taken if they are
  /// measured anyway.
  void offerSum(CountId Count, std::vector<CountId> Terms);
  /// How often its probe has been placed, which is once for each statement of a stretch.
  unsigned placingsOf(CountId Count) const { return at(Count).Placings; }
  /// The count's stretch goes on over a call that may never return.
  void passesCall(CountId Count) {
    at(Count).BeforeCall = std::min(at(Count).BeforeCall, at(Count).Placings);
  }
  /// `Inner` is counted in the middle of the stretch `Count`.
  void liesWithin(CountId Inner, CountId Count) { at(Inner).Within = Count; }
  /// The function is not in this unit's object, so its counts are zero and need no probes.
  void ruleOut(uint32_t Function) { RuledOut.insert(Function); }
  /// A site needs this count.
  CountId require(CountId Count);

  /// Fills Unit.Tallies, moves `Functions` into Unit with a tally for each count, and adds the
  /// probes' edits.
  /// The tallies of probes are left Omitted, for the layout to give them storage.
  void resolve(std::vector<PlannedFunction> Functions, UnitRecord &Unit, std::vector<Edit> &Edits);

  /// After resolve: the probes, and the tally of each.
  const std::vector<ProbeGroup> &probes() const { return Probes; }
  uint32_t functionOf(CountId Count) const { return at(Count).Function; }
  std::optional<TallyId> probeTally(CountId Count) const;

  FlowGraph Flow;

private:
  struct Count {
    uint32_t Function = 0;
    uint32_t GroupSize = 1; ///< 0 in all of a group but its first.
    unsigned Placings = 0;
    bool Required = false;
    bool BeingSummed = false;
    unsigned BeforeCall = UINT_MAX; ///< Its placings up to the first call that it goes on over.
    CountId Within = NoCount;
    std::optional<Edit> Probe;
    std::optional<std::vector<CountId>> Sum;
    std::optional<TallyId> Tally;
  };
  Count &at(CountId Id) { return Counts[uint32_t(Id)]; }
  const Count &at(CountId Id) const { return Counts[uint32_t(Id)]; }
  void findSums(const std::vector<PlannedFunction> &Functions);
  void recordWaysOn(UnitRecord &Unit) const;
  TallyId tallyOf(CountId Id, std::vector<Tally> &Tallies);

  std::vector<Count> Counts;
  std::vector<ProbeGroup> Probes;
  llvm::DenseSet<uint32_t> RuledOut;
};

} // namespace ct

#endif
