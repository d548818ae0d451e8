#include "formats/capture/CaptureWriter.h"
#include "formats/capture/EventDecoder.h"
#include "unittests/formats/CaptureTesting.h"

using namespace llvm;

namespace ct::test {
namespace {

struct WithHalts : Delivered {
  void mayLackTime() override { MayLackTime = true; }
  bool MayLackTime = false;
};

/// Two events 10 ticks apart, with a halt between them, as a merge passes them on.
WithHalts afterMerge(uint32_t Kind, uint32_t Ticks) {
  const uint8_t Records[] = {CT_OP_PROBE, 1, 10 << CT_OP_BITS | CT_OP_PROBE, 0};
  RunEvents Events;
  Events.Streams[0].Blocks.emplace_back(Records, sizeof Records);
  Events.Streams[0].Halts.push_back({.offset = 2, .kind = Kind, .ticks_low = Ticks});
  std::string Merged;
  raw_string_ostream Out(Merged);
  const auto Writer = createCaptureWriter(Out);
  Writer->beginRun({.HasTimes = true});
  decodeEvents(Events, *MemoryBuffer::getMemBuffer("", "run"), *Writer);
  Writer->endRun();
  WithHalts Result;
  cantFail(readInto(Merged, Result));
  return Result;
}

TEST(Halts, OneThatBeganAtAKnownTimeCastsNoDoubt) {
  const WithHalts Run = afterMerge(CT_HALT_AT, 3);
  EXPECT_EQ(Run.Events.back().Time, 3u);
  EXPECT_FALSE(Run.MayLackTime);
  EXPECT_THAT(Run.Warnings, testing::IsEmpty());
}

TEST(Halts, OneOfUnknownLengthStaysInDoubtThroughAMerge) {
  const WithHalts Run = afterMerge(CT_HALT_AT_MOST, 4);
  EXPECT_EQ(Run.Events.back().Time, 6u);
  EXPECT_TRUE(Run.MayLackTime);
  EXPECT_THAT(Run.Warnings, testing::ElementsAre(testing::HasSubstr("the 4 ticks")));
}

} // namespace
} // namespace ct::test
