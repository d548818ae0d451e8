// Sends allocators' events to the memory analysis, and words what it finds.
#ifndef CT_UNITTESTS_ANALYZER_MEMORYSCRIPT_H
#define CT_UNITTESTS_ANALYZER_MEMORYSCRIPT_H

#include "analyzer/memory/MemoryAnalysis.h"
#include "unittests/analyzer/TagScript.h"
#include "llvm/Support/FormatVariadic.h"

namespace ct {

constexpr bool WholeHeap = true;
constexpr uint8_t Rtos = 10;
constexpr uint8_t TypeOf[TestSiteCount] = {0, 0, 0, 0, 0, 2, 2,    4,  6,
                                           6, 5, 8, 7, 9, 7, Rtos, 11, 5};

class Memory : public TagScript {
protected:
  void allocate(TestSite Site, uint64_t Pointer, uint64_t Size, uint64_t Heap = 0) {
    uint32_t Type = Site == Foreign ? CT_TYPE_MALLOC : TypeOf[Site];
    next(CT_TAG_ALLOCATE | Type << CT_TAG_TYPE_SHIFT | Site, {Heap, Pointer, Size});
  }
  void free(TestSite Site, uint64_t Pointer, uint64_t Heap = 0, uint32_t Type = 0) {
    Type = Type ? Type : Site == Foreign ? CT_TYPE_FREE : TypeOf[Site];
    next(CT_TAG_FREE | Type << CT_TAG_TYPE_SHIFT | Site, {Heap, Pointer});
  }
  void fail(TestSite Site, uint64_t Code, uint64_t Pointer, uint64_t Size) {
    next(CT_TAG_MEMORY_ERROR | Site, {Code, Pointer, Size});
  }

  /// What a program's own operator new says as it returns.
  void ownNewGives(uint64_t Pointer, uint64_t Size) {
    next(CT_TAG_ALLOCATE | CT_TYPE_NEW << CT_TAG_TYPE_SHIFT, {0, Pointer, Size});
  }
  void beginChild() {
    Reader.beginRun({.HasTimes = true, .InheritsHeap = true});
    Reader.unit(Stamp, 1);
  }

  /// Ends the run. Each finding is such as "leak 24 in 1 at malloc"; "?" says it is not certain.
  std::vector<std::string> findings() {
    Reader.endRun();
    Result = Blocks.finish();
    std::vector<std::string> Found;
    for (const MemoryError &E : Result.Errors)
      Found.push_back(llvm::formatv("{0} at {1}{2}", kindName(E.Kind), site(E.Act.Site).What,
                                    E.Certain ? "" : "?"));
    for (const Leak &L : Result.Leaks)
      Found.push_back(llvm::formatv("leak {0} in {1} at {2}{3}", L.Bytes, L.Blocks,
                                    site(L.Site).What, L.UncertainBlocks ? "?" : ""));
    return Found;
  }

  MemoryAnalysis Blocks{Reader};
  MemoryResult Result;
};

} // namespace ct

#endif
