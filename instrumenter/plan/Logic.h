// A decision as a tree of conditions, and the ways through it.
#ifndef CT_INSTRUMENTER_PLAN_LOGIC_H
#define CT_INSTRUMENTER_PLAN_LOGIC_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ct {

/// Offsets into the preprocessed text.
struct Span {
  unsigned Begin = 0, End = 0;
};

/// In postfix order: operands come before their operator, and the root is last.
struct Logic {
  struct Node {
    enum Operator : char {
      Condition = 'c',
      False = '0',
      True = '1',
      Not = '!',
      And = '&',
      Or = '|'
    };
    Operator Kind;
    uint32_t Left = 0; ///< For a condition, its number.
    uint32_t Right = 0;
    Span Where;
  };
  std::vector<Node> Nodes;
  std::vector<uint32_t> Conditions; ///< Their nodes, in the order of evaluation.

  uint32_t root() const { return Nodes.size() - 1; }
  std::string shape() const;
  /// The same nodes at the same places.
  Logic withConstantsAsConditions() const;
};

/// Where short-circuit evaluation goes after each condition.
class Branches {
public:
  /// A condition's number, or an outcome.
  using Target = uint32_t;
  static constexpr Target IsFalse = UINT32_MAX - 1, IsTrue = UINT32_MAX;
  static bool isOutcome(Target T) { return T >= IsFalse; }

  explicit Branches(const Logic &Tree);

  /// An outcome if constants decide before any condition is evaluated.
  Target first() const { return First; }
  Target next(uint32_t Condition, bool Value) const { return Next[Condition][Value]; }
  /// The number of ways from `From` to an outcome; it saturates far above any limit.
  uint64_t pathsFrom(Target From) const { return isOutcome(From) ? 1 : Paths[From]; }
  /// Whether some condition is reached in two ways, so that its value alone names no path.
  bool hasJoins() const { return Joins; }
  /// False where constants keep the condition from ever being evaluated.
  bool isReached(uint32_t Condition) const { return Reached[Condition]; }

private:
  Target link(const Logic &Tree, uint32_t Node, Target OnTrue, Target OnFalse);

  std::vector<std::array<Target, 2>> Next;
  std::vector<uint64_t> Paths;
  std::vector<bool> Reached;
  Target First;
  bool Joins = false;
};

/// For each node, its value if no condition in it is ever evaluated; any value if it is not
/// evaluated itself.
std::vector<std::optional<bool>> fixedValues(const Logic &Tree, const Branches &Flow);

struct Path {
  std::string Values; ///< As in DecisionPath.
  bool Result = false;
  uint32_t LastCondition = 0;
};

/// False comes before true, so a path's index is the sum, over its true conditions, of the
/// number of paths that their false values lead to.
std::vector<Path> listPaths(const Logic &Tree, const Branches &Flow);

/// The conditions that are not masked on a path: each operator above them took their value.
std::vector<uint32_t> unmaskedConditions(const Logic &Tree, const Path &Taken);

} // namespace ct

#endif
