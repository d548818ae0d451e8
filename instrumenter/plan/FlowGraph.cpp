#include "instrumenter/plan/FlowGraph.h"
#include "llvm/ADT/STLExtras.h"

namespace ct {

FlowGraph::Node &FlowGraph::node(CountId Count) {
  Nodes.resize(std::max<size_t>(Nodes.size(), uint32_t(Count) + 1));
  return Nodes[uint32_t(Count)];
}

void FlowGraph::connect(CountId From, CountId To) {
  if (From == NoCount || To == NoCount)
    return;
  node(From).Next.push_back(uint32_t(To));
  node(To).Before.push_back(uint32_t(From));
}

void FlowGraph::enterFromAnywhere(CountId Count) {
  if (Count != NoCount)
    node(Count).FromAnywhere = true;
}

void FlowGraph::mayEnd(CountId Count) {
  if (Count != NoCount)
    node(Count).MayEnd = true;
}

void FlowGraph::number(uint32_t Index, std::vector<uint32_t> &PostOrder) {
  Nodes[Index].PostOrder = 0;
  for (uint32_t Next : Nodes[Index].Next)
    if (Nodes[Next].PostOrder == None)
      number(Next, PostOrder);
  Nodes[Index].PostOrder = PostOrder.size();
  PostOrder.push_back(Index);
}

uint32_t FlowGraph::commonDominator(uint32_t A, uint32_t B) const {
  while (A != B) {
    uint32_t &Lower = Nodes[A].PostOrder < Nodes[B].PostOrder ? A : B;
    Lower = Nodes[Lower].Dominator;
  }
  return A;
}

/// The iteration of Cooper, Harvey and Kennedy, from one root above every way in.
void FlowGraph::findDominators() {
  const uint32_t Root = Nodes.size();
  Nodes.emplace_back().Dominator = Root;
  for (uint32_t Index = 0; Index < Root; ++Index)
    if (Nodes[Index].FromAnywhere || Nodes[Index].Before.empty())
      connect(CountId(Root), CountId(Index));
  std::vector<uint32_t> Order;
  number(Root, Order);
  Order.pop_back();

  for (bool Changed = true; std::exchange(Changed, false);)
    for (uint32_t Index : llvm::reverse(Order)) {
      uint32_t Found = None;
      // The latest first, or a loop with many breaks would take quadratic time.
      for (uint32_t Before : llvm::reverse(Nodes[Index].Before))
        if (Nodes[Before].Dominator != None)
          Found = Found == None ? Before : commonDominator(Found, Before);
      Changed |= std::exchange(Nodes[Index].Dominator, Found) != Found;
    }

  std::vector<uint32_t> Sizes(Nodes.size(), 1);
  for (uint32_t Index : Order)
    Sizes[Nodes[Index].Dominator] += Sizes[Index];
  // A node's TreeEnd grows as its children take their numbers.
  Nodes[Root].TreeEnd = 1;
  for (uint32_t Index : llvm::reverse(Order)) {
    uint32_t &Free = Nodes[Nodes[Index].Dominator].TreeEnd;
    Nodes[Index].TreeFirst = std::exchange(Free, Free + Sizes[Index]);
    Nodes[Index].TreeEnd = Nodes[Index].TreeFirst + 1;
  }
}

/// A node that is being explored has no result yet, which is the right answer for a cycle.
void FlowGraph::explore(uint32_t Index, llvm::function_ref<bool(CountId)> IsMeasured) {
  Node &Own = Nodes[Index];
  if (std::exchange(Own.IsExplored, true) || Own.MayEnd || Own.Next.empty())
    return;
  Onward Found;
  for (uint32_t Next : Own.Next) {
    Found.AddsUp &= Nodes[Next].Before.size() == 1;
    if (IsMeasured(CountId(Next))) {
      Found.Counts.push_back(CountId(Next));
      continue;
    }
    explore(Next, IsMeasured);
    const std::optional<Onward> &Further = Nodes[Next].After;
    if (!Further)
      return;
    llvm::append_range(Found.Counts, Further->Counts);
    Found.AddsUp &= Further->AddsUp;
  }
  llvm::sort(Found.Counts);
  Found.Counts.erase(llvm::unique(Found.Counts), Found.Counts.end());
  Own.After = std::move(Found);
}

void FlowGraph::analyse(llvm::function_ref<bool(CountId)> IsMeasured) {
  const uint32_t Counts = Nodes.size();
  findDominators();
  for (uint32_t Index = 0; Index < Counts; ++Index)
    if (IsMeasured(CountId(Index)))
      explore(Index, IsMeasured);
}

const FlowGraph::Onward *FlowGraph::after(CountId Count) const {
  if (uint32_t(Count) >= Nodes.size())
    return nullptr;
  const std::optional<Onward> &Found = Nodes[uint32_t(Count)].After;
  return Found ? &*Found : nullptr;
}

bool FlowGraph::dominates(CountId Count, CountId Later) const {
  const Node &Own = Nodes[uint32_t(Count)];
  const uint32_t Number = Nodes[uint32_t(Later)].TreeFirst;
  return Own.TreeFirst < Number && Number < Own.TreeEnd;
}

} // namespace ct
