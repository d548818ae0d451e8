#include "analyzer/timeline/TimelineAnalysis.h"
#include "unittests/analyzer/TagScript.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

namespace ct {
namespace {

class Lanes : public TagScript {
protected:
  void SetUp() override { begin(); }

  /// Each is such as "a/1 10-30 15": its task and level, its ends and its own time.
  std::vector<std::string> spansOf(Activity Kind) {
    const Timeline Kept = llvm::cantFail(Drawn.finish());
    std::vector<std::string> Spans;
    for (const TimelineLane &Lane : Kept.Lanes)
      for (const TimelineSpan &S : Lane.Spans)
        if (Lane.Kind == Kind)
          Spans.push_back(llvm::formatv("{0}/{1} {2}-{3} {4}{5}", label(Lane.Task), Lane.Level,
                                        S.Begin, S.End, S.Time,
                                        S.Flags & TimelineSpan::CutOff ? " cut" : ""));
    return Spans;
  }

  TimelineAnalysis Drawn{Reader};
};

TEST_F(Lanes, ACallLastsWhileOthersRunAndHasOnlyItsOwnTime) {
  task(0, CT_TAG_TASK_ENTER, 1, 'a');
  at(1, CT_TAG_FUNCTION_ENTER | Outer);
  at(10, CT_TAG_FUNCTION_ENTER | Inner);
  task(15, CT_TAG_TASK_ENTER, 2, 'b');
  task(25, CT_TAG_TASK_ENTER, 1);
  at(30, CT_TAG_FUNCTION_EXIT | Inner);
  at(40, CT_TAG_MARK);
  Reader.endRun();
  EXPECT_THAT(spansOf(Activity::Calling), testing::ElementsAre("a/1 1-40 29 cut", "a/2 10-30 10"));
}

TEST_F(Lanes, EachStayHasItsCore) {
  task(0, CT_TAG_TASK_ENTER, 1, 'a');
  task(10, CT_TAG_TASK_EXIT, 1);
  at(10, CT_TAG_CORE | 1);
  task(12, CT_TAG_TASK_ENTER, 1);
  task(20, CT_TAG_TASK_EXIT, 1);
  Reader.endRun();
  EXPECT_THAT(spansOf(Activity::Running), testing::ElementsAre("a/0 0-10 10", "a/1 12-20 8"));
}

TEST_F(Lanes, ATaskWaitsUntilItIsWokenAndIsThenReady) {
  task(0, CT_TAG_TASK_ENTER, 1, 'a');
  at(10, CT_TAG_TASK_WAIT, {0x40});
  task(10, CT_TAG_TASK_EXIT, 1);
  task(10, CT_TAG_TASK_ENTER, 2, 'b');
  at(30, CT_TAG_TASK_READY, {1});
  task(35, CT_TAG_TASK_EXIT, 2);
  task(35, CT_TAG_TASK_ENTER, 1);
  at(50, CT_TAG_OBJECT_TAKE, {0x40});
  Reader.endRun();
  EXPECT_THAT(spansOf(Activity::Waiting), testing::ElementsAre("a/0 10-30 20"));
  EXPECT_THAT(spansOf(Activity::Ready), testing::ElementsAre("a/0 30-35 5"));
  EXPECT_THAT(spansOf(Activity::Preempted), testing::ElementsAre("b/0 35-50 15 cut"));
}

class ThinnedLanes : public testing::TestWithParam<unsigned> {};

TEST_P(ThinnedLanes, KeepAllTheTimeAndAllThatIsNearALandmark) {
  constexpr size_t LaneCount = 3, Room = 400, SpanCount = 5000;
  std::mt19937_64 Random(GetParam());
  SpanLog Log(/*BlockBytes=*/1000);
  std::vector<std::vector<TimelineSpan>> Given(LaneCount);
  std::vector<Landmark> Landmarks;
  PinnedSpans Pinned;
  uint64_t Time = GetParam() % 2 ? uint64_t(1) << 63 : 0;
  for (size_t Place = 0; Place < SpanCount; ++Place) {
    const uint64_t Begin = Time + 1 + Random() % (Place / 500 % 2 ? 3 : 3000);
    Time = Begin + Random() % 50;
    const uint32_t Lane = Random() % LaneCount;
    Log.add(Lane, Given[Lane].emplace_back(TimelineSpan{Begin, Time, Time - Begin}));
    if (Place % 1000 == 700)
      Landmarks.push_back({Begin, Time});
    if (Place % 1000 == 200)
      Pinned[Place] = TimelineSpan::Longest;
  }
  std::vector<TimelineLane> Kept(LaneCount);
  const Thinning How = llvm::cantFail(fillLanes(Kept, Log, Pinned, Landmarks, Room));

  const auto IsExact = [&](uint64_t Begin, uint64_t End) {
    return llvm::any_of(How.Exact, [&](auto &S) { return S.first <= End && Begin <= S.second; });
  };
  for (const Landmark &L : Landmarks)
    EXPECT_TRUE(IsExact(L.Begin, L.Begin) && IsExact(L.End, L.End));
  size_t Total = 0, Exact = 0, Marked = 0;
  for (auto [Lane, All] : llvm::zip_equal(Kept, Given)) {
    llvm::ArrayRef<TimelineSpan> Rest = All;
    for (const TimelineSpan &Span : Lane.Spans) {
      ASSERT_LE(Span.Count, Rest.size());
      uint64_t Sum = 0;
      for (const TimelineSpan &Part : Rest.take_front(Span.Count))
        Sum += Part.Time;
      EXPECT_EQ(std::tie(Span.Begin, Span.End, Span.Time),
                std::tie(Rest.front().Begin, Rest[Span.Count - 1].End, Sum));
      if (Span.Count > 1) {
        EXPECT_LE(Span.End - Span.Begin, How.Resolution);
        EXPECT_FALSE(IsExact(Span.Begin, Span.End) || Span.Flags);
      }
      Exact += IsExact(Span.Begin, Span.End);
      Marked += Span.Flags == TimelineSpan::Longest;
      Rest = Rest.drop_front(Span.Count);
    }
    EXPECT_TRUE(Rest.empty());
    Total += Lane.Spans.size();
  }
  EXPECT_EQ(Marked, Pinned.size());
  EXPECT_GE(Exact, Room * 2 / 5);
  EXPECT_LE(Total, Room + 2 * Pinned.size() + 2 * LaneCount * (Landmarks.size() + 1));
}

INSTANTIATE_TEST_SUITE_P(Seeds, ThinnedLanes, testing::Range(0u, 6u));

} // namespace
} // namespace ct
