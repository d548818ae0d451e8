#include "unittests/analyzer/MemoryScript.h"
#include <random>

using testing::ElementsAre;
using testing::IsEmpty;

namespace ct {
namespace {

TEST_F(Memory, DoubleFreeNamesTheAllocationAndTheFirstFree) {
  begin();
  allocate(Malloc, 0x100, 16);
  free(Free, 0x100);
  free(OtherFree, 0x100);
  EXPECT_THAT(findings(), ElementsAre("double-free at free"));
  EXPECT_EQ(Result.Errors[0].Message,
            "free is given 0x100, a block of 16 bytes allocated by malloc "
            "at app.c:5 and already freed by free at app.c:8");
}

TEST_F(Memory, ReusedAddressAndNullAreNoErrors) {
  begin(WholeHeap);
  for (int Round = 0; Round < 2; ++Round) {
    allocate(Malloc, 0x100, 0);
    free(Free, 0x100);
    free(Free, 0);
  }
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Memory, FreeInsideABlockLeavesItLive) {
  begin();
  allocate(Malloc, 0x100, 16);
  free(Free, 0x108);
  free(Free, 0x110);
  EXPECT_THAT(findings(), ElementsAre("invalid-free at free", "leak 16 in 1 at malloc"));
  EXPECT_EQ(Result.Errors[0].Count, 1u);
}

TEST_F(Memory, UnknownPointerIsAnErrorOnlyWhereTheWholeHeapIsSeen) {
  begin(WholeHeap);
  free(Free, 0x100);
  free(PoolPut, 0x200);
  free(Foreign, 0x300);
  EXPECT_THAT(findings(), ElementsAre("invalid-free at free"));
}

TEST_F(Memory, EachFamilyFreesItsOwn) {
  begin();
  allocate(NewArray, 0x100, 16);
  free(Delete, 0x100);
  allocate(Malloc, 0x200, 16);
  free(PoolPut, 0x200);
  allocate(New, 0x300, 16);
  free(Free, 0x300);
  EXPECT_THAT(findings(), ElementsAre("mismatched-free at delete", "mismatched-free at pool_put",
                                      "mismatched-free at free"));
}

TEST_F(Memory, BlocksCrossIntoAndOutOfForeignCode) {
  begin(WholeHeap);
  allocate(New, 0x100, 16);
  free(Foreign, 0x100);
  allocate(Foreign, 0x200, 16);
  free(Delete, 0x200);
  free(Foreign, 0x200);
  allocate(Foreign, 0x300, 40);
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(Result.Foreign.LiveBytes, 40u);
}

TEST_F(Memory, SiteTakesOverTheForeignBlockBeneathIt) {
  begin(WholeHeap);
  allocate(Foreign, 0x100, 64);
  allocate(New, 0x100, 4);
  allocate(Foreign, 0x200, 24);
  allocate(NewArray, 0x208, 16);
  free(Foreign, 0x200);
  EXPECT_THAT(findings(), ElementsAre("leak 4 in 1 at new"));
  EXPECT_EQ(Result.Foreign.Allocations, 0u);
  EXPECT_EQ(Result.Heaps[0].Use.PeakBytes, 20u);
}

TEST_F(Memory, OuterWrapperTakesOverTheInnerOnesBlock) {
  begin(WholeHeap);
  for (uint64_t Pointer : {0x100, 0x200}) {
    allocate(Malloc, Pointer, 32);
    allocate(PoolGet, Pointer, 30);
  }
  free(PoolPut, 0x100);
  free(Free, 0x100);
  EXPECT_THAT(findings(), ElementsAre("leak 30 in 1 at pool_get"));
  EXPECT_EQ(Result.Instrumented.Allocations, 2u);
}

TEST_F(Memory, PoolIsCarvedFromALiveBlock) {
  begin(WholeHeap);
  allocate(Malloc, 0x100, 0x100);
  allocate(PoolGet, 0x100, 16, /*Heap=*/9);
  allocate(PoolGet, 0x110, 16, /*Heap=*/9);
  free(PoolPut, 0x100);
  free(PoolPut, 0x180); // Given out by code that was not instrumented.
  free(PoolPut, 0x100);
  EXPECT_THAT(findings(), ElementsAre("double-free at pool_put", "leak 256 in 1 at malloc",
                                      "leak 16 in 1 at pool_get"));
}

TEST_F(Memory, PoolsBlocksEndWithItOrWithItsStorage) {
  begin();
  allocate(Malloc, 0x100, 0x100);
  allocate(PoolGet, 0x120, 16, /*Heap=*/1);
  allocate(PoolGet, 0x900, 16, /*Heap=*/2);
  allocate(PoolGet, 0xa00, 8, /*Heap=*/3);
  free(Free, 0x100);
  next(CT_TAG_HEAP_END, {2});
  EXPECT_THAT(findings(), ElementsAre("leak 8 in 1 at pool_get"));
}

TEST_F(Memory, BlockGoesBackToItsOwnPool) {
  begin();
  allocate(PoolGet, 0x100, 0x100, /*Heap=*/1);
  allocate(PoolGet, 0x100, 16, /*Heap=*/2);
  allocate(PoolGet, 0x900, 8, /*Heap=*/3);
  free(PoolPut, 0x100, /*Heap=*/2);
  free(PoolPut, 0x900, /*Heap=*/2);
  EXPECT_THAT(findings(), ElementsAre("mismatched-free at pool_put", "leak 256 in 1 at pool_get"));
}

TEST_F(Memory, FailedReallocKeepsItsBlock) {
  begin(WholeHeap);
  allocate(Malloc, 0x100, 12);
  free(Realloc, 0x100);
  free(Foreign, 0x100, 0, CT_TYPE_REALLOC);
  fail(Foreign, 1, 0x100, 1 << 30);
  fail(Realloc, 1, 0x100, 1 << 30);
  EXPECT_THAT(findings(), ElementsAre("out-of-memory at realloc", "leak 12 in 1 at malloc"));
  EXPECT_EQ(Result.Instrumented.Frees, 0u);
}

TEST_F(Memory, AnotherTasksFailureDoesNotCancelARealloc) {
  begin();
  task(0, CT_TAG_TASK_ENTER, 1);
  allocate(Malloc, 0x100, 12);
  free(Realloc, 0x100);
  task(Now, CT_TAG_TASK_ENTER, 2);
  fail(Realloc, 1, 0, 99);
  task(Now, CT_TAG_TASK_ENTER, 1);
  allocate(Realloc, 0x200, 20);
  EXPECT_THAT(findings(), ElementsAre("out-of-memory at realloc", "leak 20 in 1 at realloc"));
}

TEST_F(Memory, RefusedFreeIsNamedAndKeepsItsBlock) {
  begin();
  allocate(PoolGet, 0x100, 12);
  free(PoolPut, 0x100);
  fail(PoolPut, 0xfffffffd, 0x100, 0);
  EXPECT_THAT(findings(), ElementsAre("failed-free at pool_put", "leak 12 in 1 at pool_get"));
  EXPECT_EQ(Result.Errors[0].Code, -3);
  EXPECT_EQ(Result.Errors[0].CodeName, "POOL_BUSY");
}

TEST_F(Memory, ChildMayFreeWhatItInheritedOnce) {
  beginChild();
  free(Delete, 0x100);
  free(Foreign, 0x100);
  free(Realloc, 0x200);
  fail(Realloc, 1, 0x200, 1 << 30);
  free(Free, 0x200);
  free(OtherFree, 0x100);
  EXPECT_THAT(findings(), ElementsAre("out-of-memory at realloc", "double-free at free"));
  EXPECT_THAT(Result.Errors[1].Message, testing::HasSubstr("0x100, a block from before the fork"));
  EXPECT_EQ(Result.UncheckedFrees, 3u);
}

TEST_F(Memory, ChildsVirtualDeleteMayGoToAClassOwnOperator) {
  beginChild();
  allocate(New, 0x100, 8);
  free(VirtualDelete, 0x100);
  free(VirtualDelete, 0x100);
  free(Foreign, 0x100);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Memory, ChainMarksACallerThatMayNotBeOne) {
  begin();
  next(CT_TAG_FUNCTION_ENTER | Main);
  next(CT_TAG_FUNCTION_ENTER | Outer); // Left by a jump that sent no event.
  next(CT_TAG_FUNCTION_ENTER | Leaf);
  fail(Malloc, 1, 0, 8);
  next(CT_TAG_FUNCTION_EXIT | Leaf);
  next(CT_TAG_FUNCTION_EXIT | Main);
  findings();
  EXPECT_EQ(describe(Result.Errors.at(0).Chain.at(1)), "outer, defined at app.c:2 (not certain)");
}

TEST_F(Memory, LostEventsLeaveOnlyWhatSpansThemInDoubt) {
  begin();
  allocate(Malloc, 0x100, 32);
  allocate(Malloc, 0x200, 8);
  free(Free, 0x200);
  next(CT_TAG_LOST, {5});
  free(Free, 0x200);
  allocate(New, 0x300, 16);
  allocate(NewArray, 0x400, 16);
  free(Delete, 0x400);
  EXPECT_THAT(findings(), ElementsAre("double-free at free?", "mismatched-free at delete",
                                      "leak 32 in 1 at malloc?", "leak 16 in 1 at new"));
}

TEST_F(Memory, CaptureThatWasCutShortLeavesLeaksInDoubtButNotErrors) {
  begin(WholeHeap);
  Reader.warning("the capture was cut short");
  allocate(Malloc, 0x100, 32);
  free(Free, 0x900);
  EXPECT_THAT(findings(), ElementsAre("invalid-free at free", "leak 32 in 1 at malloc?"));
}

TEST_F(Memory, TaskSwitchedOutInMidEventKeepsItsData) {
  begin();
  task(0, CT_TAG_TASK_ENTER, 1, 'a');
  Reader.dataTag(0);
  Reader.dataTag(0x100);
  task(1, CT_TAG_TASK_EXIT, 1, 'a');
  task(1, CT_TAG_TASK_ENTER, 2, 'b');
  Reader.dataTag(0); // And so is this one.
  task(2, CT_TAG_TASK_ENTER, 1, 'a');
  next(CT_TAG_ALLOCATE | CT_TYPE_MALLOC << CT_TAG_TYPE_SHIFT | Malloc, {24});
  task(Now, CT_TAG_TASK_ENTER, 2, 'b');
  next(CT_TAG_FREE | CT_TYPE_FREE << CT_TAG_TYPE_SHIFT | Free, {0x100});
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_THAT(warnings(), IsEmpty());
  const Handover &Only = Result.Sites[0].Handovers.at(0);
  EXPECT_EQ(label(Only.From) + label(Only.To), "ab");
}

TEST_F(Memory, LeakIsSplitByCallChain) {
  begin();
  next(CT_TAG_FUNCTION_ENTER | Main);
  next(CT_TAG_FUNCTION_ENTER | Leaf);
  allocate(Malloc, 0x100, 10);
  next(CT_TAG_BACKTRACE | 2, {0x8001, 0x9001});
  allocate(Malloc, 0x200, 20);
  EXPECT_THAT(findings(), ElementsAre("leak 30 in 2 at malloc"));
  std::vector<std::string> Frames;
  for (const LeakOrigin &Origin : Result.Leaks[0].Origins)
    for (const StackFrame &Frame : Origin.Chain)
      Frames.push_back(describe(Frame));
  EXPECT_THAT(Frames,
              ElementsAre("0x8001", "0x9001", "leaf at app.c:5", "main, defined at app.c:1"));
}

TEST_F(Memory, LeakAlongManyPathsKeepsItsTotals) {
  begin();
  for (uint64_t Depth = 1; Depth <= 300; ++Depth) {
    next(CT_TAG_FUNCTION_ENTER | Leaf);
    allocate(Malloc, Depth * 0x1000, 2);
  }
  EXPECT_THAT(findings(), ElementsAre("leak 600 in 300 at malloc"));
  ASSERT_EQ(Result.Leaks[0].Origins.size(), 101u);
  EXPECT_EQ(Result.Leaks[0].Origins.back().Blocks, 200u);
}

TEST_F(Memory, RunsMergeBySiteWhateverTheirTagNumbers) {
  begin();
  allocate(Malloc, 0x100, 10);
  Reader.endRun();
  begin(!WholeHeap, /*FirstTag=*/0x501);
  next(CT_TAG_ALLOCATE | CT_TYPE_MALLOC << CT_TAG_TYPE_SHIFT | (0x500 + Malloc), {0, 0x100, 5});
  EXPECT_THAT(findings(), ElementsAre("leak 15 in 2 at malloc"));
  EXPECT_EQ(Result.Instrumented.PeakBytes, 10u);
}

TEST_F(Memory, RandomCorrectProgramGivesItsLeaksAndPeak) {
  std::mt19937 Random(1);
  begin(WholeHeap);
  std::map<uint64_t, uint64_t> Held;
  uint64_t InUse = 0, Peak = 0;
  for (int Step = 0; Step < 20000; ++Step) {
    uint64_t Pointer = 0x1000 + Random() % 300 * 0x100;
    if (auto Old = Held.extract(Pointer)) {
      InUse -= Old.mapped();
      if (Random() % 2)
        free(Free, Pointer);
      free(Foreign, Pointer);
      continue;
    }
    Peak = std::max(Peak, InUse += Held[Pointer] = Random() % 0x100);
    if (Random() % 2)
      allocate(Foreign, Pointer, Held[Pointer]);
    allocate(Malloc, Pointer, Held[Pointer]);
  }
  EXPECT_THAT(findings(),
              ElementsAre(llvm::formatv("leak {0} in {1} at malloc", InUse, Held.size()).str()));
  const HeapUse &Heap = Result.Heaps.at(0);
  uint64_t Plotted = 0;
  for (const HeapPoint &Point : Heap.OverTime)
    Plotted = std::max(Plotted, Point.PeakBytes);
  EXPECT_EQ(Heap.Use.PeakBytes, Peak);
  EXPECT_EQ(Plotted, Peak);
  EXPECT_EQ(Heap.OverTime.back().Bytes, InUse);
  EXPECT_LE(Heap.OverTime.size(), 1024u);
}

TEST_F(Memory, RandomNonsenseStillBalances) {
  std::mt19937 Random(2);
  begin(WholeHeap);
  for (int Step = 0; Step < 30000; ++Step) {
    auto Site = static_cast<TestSite>(Random() % 4 ? Malloc + Random() % 13 : 0);
    uint64_t Pointer = Random() % 50 ? Random() % 40 * 8 : ~uint64_t{0} - Random() % 16;
    uint64_t Size = Random() % 50 ? Random() % 9 * 8 : ~uint64_t{0} - Random() % 16;
    unsigned Choice = Random() % 20;
    if (Choice < 10)
      allocate(Site, Pointer, Size, Random() % 3);
    else if (Choice < 17)
      free(Site, Pointer, Random() % 3);
    else if (Choice < 19)
      fail(Site, 1, Pointer, Size);
    else
      next(CT_TAG_HEAP_END, {Random() % 3});
  }
  findings();
  for (const MemoryUse &Use : {Result.Instrumented, Result.Foreign})
    EXPECT_EQ(Use.Allocations, Use.Frees + Use.LiveBlocks);
}

} // namespace
} // namespace ct
