// Plans the probes of one decision's conditions, for condition coverage and MC/DC.
#ifndef CT_INSTRUMENTER_PLAN_CONDITIONS_H
#define CT_INSTRUMENTER_PLAN_CONDITIONS_H

#include "instrumenter/plan/UnitPlan.h"

namespace ct {

/// Plans for the cheapest of three ways. None records anything before the outcome is certain,
/// and none keeps state outside the function's own frame.
class ConditionPlanner {
public:
  /// With `OnlyOperands`, nothing can stand around the whole decision; it then must need no state.
  ConditionPlanner(const Logic &Tree, const Branches &Flow, bool UniqueCause,
                   bool OnlyOperands = false);

  /// Whether the decision needs a state variable.
  bool needsState() const { return Way != Method::ProbeExits; }

  /// Fills the counts of `D`, whose outcomes come with the counts of where they lead.
  /// Returns the variable that the edits use, if they need one.
  change::StateVariable plan(PlannedDecision &D, UnitPlan &Plan, Surroundings In) const;

private:
  enum class Method {
    ProbeExits,  ///< The last condition and its value name the path, as in `a && b && c`.
    NumberPaths, ///< Few paths: a local adds up the path's number, which picks the probe.
    ReplayValues ///< Any number of paths: the values are kept, and gone over at the end.
  };
  std::vector<CountId> probeExits(const std::vector<Path> &Paths, const PlannedDecision &D,
                                  UnitPlan &Plan, Surroundings In) const;
  std::vector<CountId> numberPaths(unsigned State, UnitPlan &Plan, Surroundings In) const;
  void replayValues(unsigned State, PlannedDecision &D, UnitPlan &Plan, Surroundings In) const;
  /// Returns the size of the state.
  unsigned replayInLoop(unsigned State, PlannedDecision &D, UnitPlan &Plan, Surroundings In) const;
  void sumOverPaths(const std::vector<Path> &Paths, const std::vector<CountId> &Taken,
                    PlannedDecision &D, CountGraph &Counts) const;
  Span spanOf(uint32_t Condition) const { return Tree.Nodes[Tree.Conditions[Condition]].Where; }

  const Logic &Tree;
  const Branches &Flow;
  bool OnlyOperands;
  Method Way;
};

/// Counts the two outcomes of `D` at the conditions that settle them, and nowhere else.
void probeOutcomesAtOperands(const Logic &Tree, PlannedDecision &D, UnitPlan &Plan,
                             Surroundings In);

} // namespace ct

#endif
