// The logic of a decision, and the evaluations that would show a condition's effect.
#ifndef CT_ANALYZER_COVERAGE_DECISIONLOGIC_H
#define CT_ANALYZER_COVERAGE_DECISIONLOGIC_H

#include "analyzer/coverage/Coverage.h"

namespace ct {

/// Holds a decision as the graph of jumps that short-circuit evaluation makes. Nothing recurses,
/// since a decision may be nested thousands deep.
class DecisionLogic {
public:
  explicit DecisionLogic(const Decision &D);

  /// Saturates.
  uint64_t countPaths() const;

  struct Search {
    std::optional<TestVector> Found; ///< Nothing if constants rule it out.
    /// Found contradicts itself (see contradiction), and so does every other that would serve.
    bool AllContradict = false;
  };

  /// Looks for an evaluation in which `Condition` has `Value` and is not masked, preferring one
  /// without a contradiction. Takes time linear in the size of the decision.
  Search findUnmasked(size_t Condition, bool Value) const;

  /// A condition that `Values` gives both values, since its text stands twice in the decision.
  std::optional<size_t> contradiction(llvm::StringRef Values) const;

private:
  static constexpr int None = -1, EndsFalse = -2, EndsTrue = -3;

  struct Node {
    char Symbol;
    int Parent = None, Left = None, Right = None;
    int FirstLeaf = None, LastLeaf = None;
    std::array<int, 2> Next = {EndsFalse, EndsTrue}; ///< The leaf that each of its values leads to.
  };
  struct Leaf {
    int Node;
    int Condition; ///< None for a constant.
  };
  /// For each leaf, whether it may be false and whether it may be true.
  using Choices = std::vector<std::array<bool, 2>>;

  Choices allChoices() const;
  Choices choicesThatKeepUnmasked(size_t Condition, bool Value) const;
  std::optional<TestVector> walk(Choices Allowed, bool Consistent, size_t &StepsLeft) const;

  std::vector<Node> Nodes; ///< In postfix order.
  std::vector<Leaf> Leaves;
  std::vector<int> LeafOfCondition;
  std::vector<size_t> FirstWithText; ///< For each condition.
};

} // namespace ct

#endif
