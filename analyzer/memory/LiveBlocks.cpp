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
    Next = Level.erase(Next);
  }
}

void LiveBlocks::insert(const Block &New, Visitor Displaced) {
  if (New.Level >= Levels.size())
    Levels.resize(New.Level + 1);
  clearRange(New.Level, New, Displaced);
  Levels[New.Level].emplace(New.Start, New);
}

Block LiveBlocks::remove(const Block &Old, Visitor Carved) {
  Block Removed = Old;
  clearRange(Removed.Level + 1, Removed, Carved);
  Levels[Removed.Level].erase(Removed.Start);
  return Removed;
}

void LiveBlocks::removeIf(function_ref<bool(const Block &)> Chosen, Visitor Ended) {
  for (auto &Level : reverse(Levels))
    for (auto Next = Level.begin(); Next != Level.end();)
      if (const Block &Candidate = (Next++)->second; Chosen(Candidate))
        Ended(remove(Candidate, Ended));
}

} // namespace ct
