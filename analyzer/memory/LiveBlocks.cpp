#include "analyzer/memory/LiveBlocks.h"
#include "runtime/include/ct_tags.h"

using namespace llvm;

namespace ct {

Family familyOf(uint8_t FunctionType) {
  if (FunctionType == CT_TYPE_NEW || FunctionType == CT_TYPE_DELETE)
    return NewFamily;
  if (FunctionType == CT_TYPE_NEW_ARRAY || FunctionType == CT_TYPE_DELETE_ARRAY)
    return NewArrayFamily;
  return FunctionType > CT_TYPE_DELETE_ARRAY ? RtosFamily : LibcFamily;
}

SmallVector<Block *, 2> LiveBlocks::around(uint64_t Address) {
  SmallVector<Block *, 2> Found;
  for (auto &Level : Levels) {
    auto After = Level.upper_bound(Address);
    if (After == Level.begin() || !(--After)->second.holds(Address))
      break;
    Found.push_back(&After->second);
  }
  return Found;
}

void LiveBlocks::clearRange(size_t FromLevel, const Block &Range, Visitor Ended) {
  if (FromLevel >= Levels.size())
    return;
  auto &Level = Levels[FromLevel];
  auto Next = Level.lower_bound(Range.Start);
  if (Next != Level.begin() && std::prev(Next)->second.holds(Range.Start))
    --Next;
  while (Next != Level.end() && (Next->first <= Range.Start || Range.holds(Next->first))) {
    clearRange(FromLevel + 1, Next->second, Ended);
    Ended(Next->second);
    InHeaps.erase({Next->second.Heap, Next->second.Level, Next->first});
    Next = Level.erase(Next);
  }
}

void LiveBlocks::insert(const Block &New, Visitor Displaced) {
  if (New.Level >= Levels.size())
    Levels.resize(New.Level + 1);
  clearRange(New.Level, New, Displaced);
  Levels[New.Level].emplace(New.Start, New);
  if (New.family() == RtosFamily)
    InHeaps.emplace(New.Heap, New.Level, New.Start);
}

Block LiveBlocks::remove(const Block &Old, Visitor Carved) {
  Block Removed = Old;
  clearRange(Removed.Level + 1, Removed, Carved);
  Levels[Removed.Level].erase(Removed.Start);
  InHeaps.erase({Removed.Heap, Removed.Level, Removed.Start});
  return Removed;
}

void LiveBlocks::removeHeap(uint64_t Heap, Visitor Ended) {
  while (true) {
    auto Next = InHeaps.lower_bound({Heap, 0, 0});
    if (Next == InHeaps.end() || std::get<0>(*Next) != Heap)
      return;
    Ended(remove(Levels[std::get<1>(*Next)].at(std::get<2>(*Next)), Ended));
  }
}

void LiveBlocks::removeAll(Visitor Ended) {
  for (const auto &Level : Levels)
    for (const auto &Entry : Level)
      Ended(Entry.second);
  *this = {};
}

} // namespace ct
