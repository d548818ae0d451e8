#include "analyzer/coverage/DecisionLogic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace ct {

/// Finding a vector without a contradiction is satisfiability, so that search is cut short.
constexpr size_t StepsForEachLeaf = 256;

DecisionLogic::DecisionLogic(const Decision &D) {
  StringMap<size_t> Texts;
  for (const Condition &C : D.Conditions)
    FirstWithText.push_back(Texts.try_emplace(C.Text, FirstWithText.size()).first->second);

  SmallVector<int> Operands;
  for (char Symbol : D.Shape) {
    int Self = Nodes.size();
    Node N{Symbol};
    if (Symbol == '!' || Symbol == '&' || Symbol == '|') {
      N.Right = Operands.pop_back_val();
      N.Left = Symbol == '!' ? N.Right : Operands.pop_back_val();
      Nodes[N.Left].Parent = Nodes[N.Right].Parent = Self;
      N.FirstLeaf = Nodes[N.Left].FirstLeaf;
      N.LastLeaf = Nodes[N.Right].LastLeaf;
    } else {
      N.FirstLeaf = N.LastLeaf = Leaves.size();
      Leaves.push_back({Self, Symbol == 'c' ? int(LeafOfCondition.size()) : None});
      if (Symbol == 'c')
        LeafOfCondition.push_back(N.FirstLeaf);
    }
    Operands.push_back(Self);
    Nodes.push_back(N);
  }

  for (const Node &N : reverse(Nodes)) {
    if (N.Symbol == '!') {
      Nodes[N.Left].Next = {N.Next[true], N.Next[false]};
    } else if (N.Left != None) {
      Nodes[N.Left].Next = Nodes[N.Right].Next = N.Next;
      Nodes[N.Left].Next[N.Symbol == '&'] = Nodes[N.Right].FirstLeaf;
    }
  }
}

DecisionLogic::Choices DecisionLogic::allChoices() const {
  Choices Allowed;
  for (const Leaf &L : Leaves)
    Allowed.push_back({Nodes[L.Node].Symbol != '1', Nodes[L.Node].Symbol != '0'});
  return Allowed;
}

uint64_t DecisionLogic::countPaths() const {
  Choices Allowed = allChoices();
  std::vector<uint64_t> From(Leaves.size());
  for (size_t At = Leaves.size(); At--;)
    for (bool Value : {false, true})
      if (int Next = Nodes[Leaves[At].Node].Next[Value]; Allowed[At][Value])
        From[At] = SaturatingAdd<uint64_t>(From[At], Next < 0 ? 1 : From[Next]);
  return From.front();
}

// A condition is evaluated and not masked if, on its way to the root, the other operand of each
// && is true and that of each || is false, wherever that operand is evaluated at all.
DecisionLogic::Choices DecisionLogic::choicesThatKeepUnmasked(size_t Condition, bool Value) const {
  Choices Allowed = allChoices();
  Allowed[LeafOfCondition[Condition]][!Value] = false;
  for (int At = Leaves[LeafOfCondition[Condition]].Node; Nodes[At].Parent != None;
       At = Nodes[At].Parent) {
    const Node &Parent = Nodes[Nodes[At].Parent];
    if (Parent.Symbol == '!')
      continue;
    const Node &Other = Nodes[Parent.Left == At ? Parent.Right : Parent.Left];
    int WrongExit = Other.Next[Parent.Symbol == '|'];
    for (int L = Other.FirstLeaf; L <= Other.LastLeaf; ++L)
      for (bool Choice : {false, true})
        if (Nodes[Leaves[L].Node].Next[Choice] == WrongExit)
          Allowed[L][Choice] = false;
  }
  return Allowed;
}

// Depth first. Unless earlier choices bind later ones, no choice is worth trying twice.
std::optional<TestVector> DecisionLogic::walk(Choices Allowed, bool Consistent,
                                              size_t &StepsLeft) const {
  struct Step {
    int Leaf;
    int Value = None;
  };
  std::vector<Step> Way{{0}};
  std::vector<std::array<int, 2>> Uses(FirstWithText.size()); // Of each value of each text.
  for (; !Way.empty() && StepsLeft; --StepsLeft) {
    Step &Last = Way.back();
    const Leaf &L = Leaves[Last.Leaf];
    std::array<int, 2> Unused{};
    auto &Used = Consistent && L.Condition != None ? Uses[FirstWithText[L.Condition]] : Unused;
    if (Last.Value != None)
      --Used[Last.Value];
    if (++Last.Value > 1) {
      Way.pop_back();
      continue;
    }
    ++Used[Last.Value];
    if (!Allowed[Last.Leaf][Last.Value] || Used[!Last.Value] > 0)
      continue;
    Allowed[Last.Leaf][Last.Value] = Consistent;
    int Next = Nodes[L.Node].Next[Last.Value];
    if (Next >= 0) {
      Way.push_back({Next});
      continue;
    }
    TestVector Vector{std::string(LeafOfCondition.size(), '-'), Next == EndsTrue};
    for (const Step &S : Way)
      if (int Condition = Leaves[S.Leaf].Condition; Condition != None)
        Vector.Values[Condition] = S.Value ? 'T' : 'F';
    return Vector;
  }
  return std::nullopt;
}

DecisionLogic::Search DecisionLogic::findUnmasked(size_t Condition, bool Value) const {
  Choices Allowed = choicesThatKeepUnmasked(Condition, Value);
  size_t StepsLeft = SIZE_MAX;
  std::optional<TestVector> Any = walk(Allowed, /*Consistent=*/false, StepsLeft);
  if (!Any || !contradiction(Any->Values))
    return {Any};
  StepsLeft = StepsForEachLeaf * Leaves.size();
  if (std::optional<TestVector> Better = walk(Allowed, /*Consistent=*/true, StepsLeft))
    return {Better};
  return {Any, /*AllContradict=*/StepsLeft > 0};
}

std::optional<size_t> DecisionLogic::contradiction(StringRef Values) const {
  std::string OfText(Values.size(), '-');
  for (auto [Value, Text] : zip(Values, FirstWithText)) {
    if (Value == '-')
      continue;
    if (OfText[Text] != '-' && OfText[Text] != Value)
      return Text;
    OfText[Text] = Value;
  }
  return std::nullopt;
}

} // namespace ct
