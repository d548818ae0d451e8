#include "instrumenter/plan/Logic.h"
#include <algorithm>

namespace ct {

using Node = Logic::Node;

std::string Logic::shape() const {
  std::string Postfix;
  for (const Node &N : Nodes)
    Postfix += N.Kind;
  return Postfix;
}

Logic Logic::withConstantsAsConditions() const {
  Logic Made;
  for (Node N : Nodes) {
    if (N.Kind == Node::Condition || N.Kind == Node::False || N.Kind == Node::True) {
      N = {Node::Condition, uint32_t(Made.Conditions.size()), 0, N.Where};
      Made.Conditions.push_back(Made.Nodes.size());
    }
    Made.Nodes.push_back(N);
  }
  return Made;
}

Branches::Branches(const Logic &Tree) : Next(Tree.Conditions.size()), Paths(Next.size()) {
  First = link(Tree, Tree.root(), IsTrue, IsFalse);

  constexpr uint64_t Saturated = uint64_t(1) << 40;
  for (size_t C = Next.size(); C--;)
    Paths[C] = std::min(Saturated, pathsFrom(Next[C][0]) + pathsFrom(Next[C][1]));

  Reached.resize(Next.size());
  if (!isOutcome(First))
    Reached[First] = true;
  for (size_t C = 0; C < Next.size(); ++C)
    for (Target To : Next[C])
      if (Reached[C] && !isOutcome(To)) {
        Joins |= Reached[To];
        Reached[To] = true;
      }
}

Branches::Target Branches::link(const Logic &Tree, uint32_t Index, Target OnTrue, Target OnFalse) {
  const Node &N = Tree.Nodes[Index];
  switch (N.Kind) {
  case Node::True:
    return OnTrue;
  case Node::False:
    return OnFalse;
  case Node::Not:
    return link(Tree, N.Left, /*OnTrue=*/OnFalse, /*OnFalse=*/OnTrue);
  case Node::And:
    return link(Tree, N.Left, link(Tree, N.Right, OnTrue, OnFalse), OnFalse);
  case Node::Or:
    return link(Tree, N.Left, OnTrue, link(Tree, N.Right, OnTrue, OnFalse));
  case Node::Condition:
    break;
  }
  Next[N.Left] = {OnFalse, OnTrue};
  return N.Left;
}

std::vector<std::optional<bool>> fixedValues(const Logic &Tree, const Branches &Flow) {
  std::vector<std::optional<bool>> Fixed;
  for (const Node &N : Tree.Nodes) {
    std::optional<bool> Value;
    if (N.Kind == Node::True || N.Kind == Node::False)
      Value = N.Kind == Node::True;
    else if (N.Kind == Node::Condition)
      Value = Flow.isReached(N.Left) ? std::nullopt : std::optional(false);
    else if (N.Kind == Node::Not && Fixed[N.Left])
      Value = !*Fixed[N.Left];
    else if (N.Kind != Node::Not && Fixed[N.Left] && Fixed[N.Right])
      Value = *Fixed[N.Left] == (N.Kind == Node::And) ? Fixed[N.Right] : Fixed[N.Left];
    Fixed.push_back(Value);
  }
  return Fixed;
}

static void extend(const Branches &Flow, uint32_t Condition, std::string &Values,
                   std::vector<Path> &Found) {
  for (bool Value : {false, true}) {
    Values[Condition] = Value ? 'T' : 'F';
    Branches::Target To = Flow.next(Condition, Value);
    if (Branches::isOutcome(To))
      Found.push_back({Values, To == Branches::IsTrue, Condition});
    else
      extend(Flow, To, Values, Found);
  }
  Values[Condition] = '-';
}

std::vector<Path> listPaths(const Logic &Tree, const Branches &Flow) {
  std::vector<Path> Found;
  std::string Values(Tree.Conditions.size(), '-');
  extend(Flow, Flow.first(), Values, Found);
  return Found;
}

std::vector<uint32_t> unmaskedConditions(const Logic &Tree, const Path &Taken) {
  // What was not evaluated gets a value too, which nothing reads.
  std::vector<bool> Value;
  for (const Node &N : Tree.Nodes)
    Value.push_back(N.Kind == Node::Condition ? Taken.Values[N.Left] == 'T'
                    : N.Kind == Node::Not     ? !Value[N.Left]
                    : N.Kind == Node::And     ? Value[N.Left] && Value[N.Right]
                    : N.Kind == Node::Or      ? Value[N.Left] || Value[N.Right]
                                              : N.Kind == Node::True);

  std::vector<uint32_t> Unmasked, Pending = {Tree.root()};
  while (!Pending.empty()) {
    uint32_t Index = Pending.back();
    const Node &N = Tree.Nodes[Index];
    Pending.pop_back();
    if (N.Kind == Node::Condition) {
      Unmasked.push_back(N.Left);
    } else if (N.Kind == Node::Not) {
      Pending.push_back(N.Left);
    } else if (N.Kind == Node::And || N.Kind == Node::Or) {
      if (Value[N.Left] == Value[Index])
        Pending.push_back(N.Left);
      if (Value[N.Left] == (N.Kind == Node::And))
        Pending.push_back(N.Right);
    }
  }
  return Unmasked;
}

} // namespace ct
