// The blocks that were freed last, which tell a double free from an invalid one.
#ifndef CT_ANALYZER_MEMORY_FREEDBLOCKS_H
#define CT_ANALYZER_MEMORY_FREEDBLOCKS_H

#include "analyzer/memory/LiveBlocks.h"
#include <list>
#include <unordered_map>

namespace ct {

struct FreedBlock {
  Block Was;
  MemoryAct Freed;
  uint64_t Gaps = 0;          ///< How often events had been lost when it was freed.
  bool AssumedCookie = false; ///< The pointer was inside it, where an array's elements could start.
};

class FreedBlocks {
public:
  static constexpr size_t Capacity = 1 << 16;

  void remember(uint64_t Pointer, const FreedBlock &Freed) {
    forget(Pointer);
    if (ByAge.size() == Capacity)
      forget(ByAge.front().first);
    ByPointer[Pointer] = ByAge.emplace(ByAge.end(), Pointer, Freed);
  }

  void forget(uint64_t Pointer) {
    if (auto Found = ByPointer.extract(Pointer))
      ByAge.erase(Found.mapped());
  }

  FreedBlock *find(uint64_t Pointer) {
    auto Found = ByPointer.find(Pointer);
    return Found == ByPointer.end() ? nullptr : &Found->second->second;
  }

private:
  using Entries = std::list<std::pair<uint64_t, FreedBlock>>;
  Entries ByAge;
  std::unordered_map<uint64_t, Entries::iterator> ByPointer;
};

} // namespace ct

#endif
