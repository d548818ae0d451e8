// Schedules that look like a priority inversion, beside the nearest ones that are.
#include "unittests/analyzer/KernelScript.h"

namespace ct {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Lookalike : public KernelScript {
protected:
  Lookalike() {
    create('I', 0), create('L', 1), create('M', 2), create('H', 3), create('T', 4);
    object('x'), object('s', CT_SEMAPHORE), pass(1);
  }

  /// T takes L's core, and M runs on the other while H waits.
  void crowdBothCores() {
    core(0), enter('L'), take('x'), enter('T');
    core(1), enter('H'), wait('x'), enter('M'), pass(10);
  }
};

TEST_F(Lookalike, HolderMayBeBoundToACoreThatHasMoreUrgentWork) {
  crowdBothCores(), core(0), sleep(), enter('L'), give('x'), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Lookalike, ItIsNotIfItThenMoves) {
  crowdBothCores(), sleep(), enter('L'), give('x'), finish();
  EXPECT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
}

TEST_F(Lookalike, NorIfItHasMovedBefore) {
  core(1), enter('L'), leave('L'), crowdBothCores(), finish();
  EXPECT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
}

TEST_F(Lookalike, HolderBlockedInACallWithoutAHook) {
  enter('L'), take('x'), enter('I'), pass(1), enter('H'), wait('x'), enter('M'), pass(10), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Lookalike, UntilItIsMadeReady) {
  enter('L'), take('x'), enter('I'), pass(1), enter('H'), wait('x'), enter('M'), pass(10);
  ready('L'), pass(3), finish();
  ASSERT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
  EXPECT_EQ(Waits.Findings[0].TimeLost, 3U);
}

TEST_F(Lookalike, SignalFromAnInterruptIsNoLockThatItsTakerKept) {
  send(CT_TAG_ISR_ENTER | 5), give('s'), send(CT_TAG_ISR_EXIT | 5);
  enter('L'), take('s'), enter('H'), wait('s'), enter('M'), pass(10), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Lookalike, WaiterRunsBelowItsOwnPriority) {
  enter('L'), take('x'), inherit('H', 1), enter('H'), wait('x'), enter('M'), pass(10);
  priority('H', 3), pass(3), finish();
  ASSERT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
  EXPECT_EQ(Waits.Findings[0].TimeLost, 3U);
}

TEST_F(Lookalike, HolderHasInheritedOnAnotherCore) {
  enter('L'), take('x'), enter('M');
  core(1), enter('H'), wait('x'), pass(1), inherit('L', 3), enter('I'), pass(2);
  core(0), enter('L'), pass(5), give('x'), inherit('L', 1), ready('H'), enter('M'), pass(2);
  core(1), enter('H'), take('x'), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Lookalike, WorkersShareASemaphoreOfJobs) {
  enter('L'), wait('s'), enter('T'), give('s'), ready('L'), sleep(), enter('L'), take('s');
  enter('H'), wait('s'), enter('M'), pass(10), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Lookalike, AlsoIfTheJobCameFirst) {
  enter('T'), give('s'), sleep(), enter('L'), take('s'), enter('H'), wait('s'), enter('M'),
      pass(10);
  sleep(), enter('L'), wait('s'), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Lookalike, AWaitThatTimedOutCountsOnceTheHolderGives) {
  for (const char Giver : {'M', 'L'}) {
    object('s', CT_SEMAPHORE), enter('L'), take('s'), enter('H'), wait('s'), enter('M'), pass(10);
    interrupt(1, 'H'), enter('H'), about(CT_TAG_OBJECT_MISS, 's'), pass(1);
    enter(Giver), give('s'), pass(1), enter('T');
  }
  finish();
  ASSERT_THAT(findings(), ElementsAre("priority-inversion HLM s"));
  EXPECT_EQ(Waits.Findings[0].Count, 1U);
}

TEST_F(Lookalike, AMutexThatAnInterruptGivesIsNotChecked) {
  enter('L'), take('x'), send(CT_TAG_ISR_ENTER | 5), give('x'), send(CT_TAG_ISR_EXIT | 5);
  take('x'), give('x'), finish();
  EXPECT_THAT(Reader.recording().Warnings, IsEmpty());
  EXPECT_EQ(Waits.MutexesAsSignals, 1U);
}

} // namespace
} // namespace ct
