// How control passes between the counts of a unit's functions.
//
// An edge too many only costs a probe. One too few could make a report claim what did not run, so
// wherever control may come from a place that is not known, that must be said.
#ifndef CT_INSTRUMENTER_PLAN_FLOWGRAPH_H
#define CT_INSTRUMENTER_PLAN_FLOWGRAPH_H

#include "instrumenter/plan/Edit.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace ct {

class FlowGraph {
public:
  /// Each of these does nothing for NoCount, which stands for a place that cannot be reached.
  void connect(CountId From, CountId To);
  /// As at a label. A count with no edge into it is taken to be such a one.
  void enterFromAnywhere(CountId Count);
  /// Control may get no further than `Count`, or leave it for a place that is not known.
  void mayEnd(CountId Count);

  /// The measured counts that control meets first after some count, whichever way it takes.
  struct Onward {
    std::vector<CountId> Counts;
    /// Nothing else leads to them, so their counts add up to its own.
    bool AddsUp = true;
  };

  /// Call it once, after the last edge.
  void analyse(llvm::function_ref<bool(CountId)> IsMeasured);
  /// Null if control may end, or go round for good, before it meets one.
  const Onward *after(CountId Count) const;
  /// Whether there is no way to `Later` but through `Count`, which is another.
  bool dominates(CountId Count, CountId Later) const;

private:
  static constexpr uint32_t None = UINT32_MAX;
  struct Node {
    llvm::SmallVector<uint32_t, 2> Next, Before;
    bool FromAnywhere = false, MayEnd = false, IsExplored = false;
    uint32_t PostOrder = None, Dominator = None;
    uint32_t TreeFirst = None, TreeEnd = 0; ///< Its subtree of dominance has these numbers.
    std::optional<Onward> After;
  };
  Node &node(CountId Count);
  void number(uint32_t Index, std::vector<uint32_t> &PostOrder);
  uint32_t commonDominator(uint32_t A, uint32_t B) const;
  void findDominators();
  void explore(uint32_t Index, llvm::function_ref<bool(CountId)> IsMeasured);

  std::vector<Node> Nodes;
};

} // namespace ct

#endif
