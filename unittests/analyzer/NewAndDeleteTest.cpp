// Arrays, virtual destructors, a program's own operators and placement new.
#include "unittests/analyzer/MemoryScript.h"

using testing::ElementsAre;
using testing::IsEmpty;

namespace ct {
namespace {

TEST_F(Memory, ArrayDeleteLooksPastTheCookie) {
  begin(WholeHeap);
  for (auto [Size, Cookie] : {std::pair(40, 8), std::pair(8, 8), std::pair(192, 64)}) {
    allocate(NewArray, 0x1000, Size);
    free(DeleteArray, 0x1000 + Cookie);
    free(Foreign, 0x1000);
  }
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Memory, ArrayWithACookieIsStillChecked) {
  begin(WholeHeap);
  allocate(NewArray, 0x100, 40);
  free(Delete, 0x108);
  allocate(NewArray, 0x200, 40);
  free(DeleteArray, 0x208);
  free(Foreign, 0x200);
  free(DeleteArray, 0x208);
  allocate(NewArray, 0x300, 40);
  free(DeleteArray, 0x308);
  free(Foreign, 0x308); // So there was no cookie.
  EXPECT_THAT(findings(), ElementsAre("mismatched-free at delete", "double-free at delete[]",
                                      "invalid-free at delete[]"));
}

TEST_F(Memory, VirtualDeleteMayGoToAClassOwnOperator) {
  begin(WholeHeap);
  allocate(New, 0x100, 64);
  for (uint64_t Object : {0x100, 0x100, 0x120, 0x900})
    free(VirtualDelete, Object);
  allocate(New, 0x200, 8);
  free(VirtualDelete, 0x200);
  free(Foreign, 0x200);
  free(VirtualDelete, 0x200);
  EXPECT_THAT(findings(), ElementsAre("double-free at delete", "leak 64 in 1 at new"));
  EXPECT_EQ(Result.Errors[0].Pointer, 0x200u);
}

TEST_F(Memory, SecondDeleteThroughASecondBaseIsSeenBeforeItCrashes) {
  begin(WholeHeap);
  allocate(New, 0x100, 24);
  free(VirtualDelete, 0x108);
  free(VirtualDelete, 0x100);
  free(Foreign, 0x100);
  free(VirtualDelete, 0x108);
  EXPECT_THAT(findings(), ElementsAre("double-free at delete"));
}

TEST_F(Memory, VirtualDeleteEndsABlockWhereNoForeignFreeIsSeen) {
  begin();
  allocate(New, 0x100, 8);
  free(VirtualDelete, 0x100);
  free(Delete, 0x100); // The class's own operator passes it on.
  allocate(New, 0x200, 8);
  free(New, 0x200, 0, CT_TYPE_DELETE); // Its constructor threw.
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Memory, StorageOfAnOwnNewCountsAsItsObjectAndIsFreedByItself) {
  begin();
  for (uint64_t Storage : {0x100, 0x200, 0x300}) {
    allocate(Malloc, Storage, 104);
    ownNewGives(Storage + 16, 24);
    allocate(New, Storage + 16, 24);
  }
  free(Delete, 0x110);
  for (uint64_t Storage : {0x100, 0x200}) {
    free(Foreign, Storage + 16, 0, CT_TYPE_DELETE);
    free(Free, Storage);
  }
  free(Delete, 0x210);
  EXPECT_THAT(findings(), ElementsAre("double-free at delete", "leak 24 in 1 at new"));
  EXPECT_EQ(Result.Instrumented.Bytes, 72u);
  EXPECT_EQ(Result.Heaps[0].Use.PeakBytes, 72u);
}

TEST_F(Memory, StorageThatServesASecondNewIsAPool) {
  begin();
  allocate(Malloc, 0x100, 128);
  allocate(New, 0x100, 24);
  allocate(New, 0x120, 8);
  free(Delete, 0x100);
  free(Foreign, 0x100, 0, CT_TYPE_DELETE);
  EXPECT_THAT(findings(), ElementsAre("leak 128 in 1 at malloc", "leak 8 in 1 at new"));
}

TEST_F(Memory, OwnDeleteMayKeepTheStorageAndFreeItLater) {
  begin();
  allocate(Malloc, 0x100, 24);
  for (int Round = 0; Round < 2; ++Round) {
    allocate(New, 0x100, 24);
    free(Delete, 0x100);
  }
  free(Free, 0x100);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Memory, OperatorWithoutProbesServesForeignCodeToo) {
  begin();
  for (uint64_t Header : {0, 16}) {
    allocate(Malloc, 0x100, 40);
    allocate(New, 0x100 + Header, 24);
    free(Delete, 0x100 + Header);
    free(Free, 0x100);
    allocate(Malloc, 0x100, 40); // For make_unique.
    free(Delete, 0x100 + Header);
    free(Free, 0x100);
  }
  allocate(OtherMalloc, 0x200, 8);
  free(Delete, 0x200);
  EXPECT_THAT(findings(), ElementsAre("mismatched-free at delete"));
  EXPECT_EQ(site(Result.Errors[0].Allocated->Site).Line, OtherMalloc);
}

TEST_F(Memory, FreeOfANewIsAMismatchThoughItsStorageIsFromMalloc) {
  begin(WholeHeap);
  allocate(Foreign, 0x100, 24);
  allocate(New, 0x100, 24);
  free(Free, 0x100);
  EXPECT_THAT(findings(), ElementsAre("mismatched-free at free"));
}

TEST_F(Memory, SecondDeleteIsInDoubtWhereForeignNewsAreNotSeen) {
  begin();
  allocate(New, 0x100, 8);
  free(Delete, 0x100);
  free(Delete, 0x100);
  EXPECT_THAT(findings(), ElementsAre("double-free at delete?"));
  EXPECT_EQ(Result.Errors[0].Doubts, UnseenNewDoubt);
}

TEST_F(Memory, PlacementNewWithStorageOfItsOwnLeaks) {
  begin(WholeHeap);
  for (uint64_t Pointer : {0x100, 0x200, 0x300}) {
    allocate(Foreign, Pointer, 90);
    allocate(PlacedNew, Pointer, 4);
  }
  free(Free, 0x100);
  free(Foreign, 0x200);
  EXPECT_THAT(findings(), ElementsAre("leak 4 in 1 at new(Arena)"));
}

TEST_F(Memory, PlacementNewEndsWithItsArenaOrIsInDoubt) {
  begin(WholeHeap);
  allocate(New, 0x1000, 0x1000);
  allocate(PlacedNew, 0x1000, 8);
  allocate(PlacedNew, 0x1008, 8);
  free(Delete, 0x1000);
  allocate(PlacedNew, 0x9000, 4);
  EXPECT_THAT(findings(), ElementsAre("leak 4 in 1 at new(Arena)?"));
  EXPECT_EQ(Result.Leaks[0].Doubts, PlacementDoubt);
}

TEST_F(Memory, PlacementNewNeedsADeleteIfAnotherOfItsFormHadOne) {
  begin();
  allocate(PlacedNew, 0x100, 4);
  allocate(PlacedNew, 0x200, 4);
  free(Delete, 0x100);
  EXPECT_THAT(findings(), ElementsAre("leak 4 in 1 at new(Arena)"));
}

} // namespace
} // namespace ct
