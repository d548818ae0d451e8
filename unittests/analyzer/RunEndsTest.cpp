// Waits and responses at the edges of a run, and waits that another task calls off.
#include "analyzer/tasks/Deadlines.h"
#include "unittests/analyzer/KernelScript.h"

namespace ct {
namespace {

class RunEdges : public KernelScript {
protected:
  RunEdges() {
    create('L', 1), create('M', 2), create('H', 3);
    object('x'), object('y'), object('s', CT_SEMAPHORE);
  }

  /// H answers once in 2 ticks, and then waits for what L has taken.
  void blockOn(char Lock) {
    enter('H'), sleep(), enter('L'), take(Lock), pass(1);
    ready('H'), enter('H'), pass(2), sleep(), enter('L'), pass(1);
    ready('H'), enter('H'), wait(Lock), enter('M');
  }
  void endWithDump() {
    send(CT_TAG_STILL_RUNNING);
    Reader.endRun();
    Waits = WaitsSoFar.finish();
    Tasks = TasksSoFar.finish();
  }
  std::string failureOf(llvm::StringRef Gate) const {
    return checkDeadline(llvm::cantFail(parseDeadlines(Gate)).at(0), Tasks, Reader.recording())
        .Message;
  }
};

TEST_F(RunEdges, NoDeadlineIsMetByATaskThatMayHang) {
  blockOn('x'), finish();
  EXPECT_THAT(failureOf("H:response=50"), testing::HasSubstr("how long the run went on"));
  EXPECT_EQ(failureOf("H:ready=50"), "");
}

TEST_F(RunEdges, ADumpSaysHowLongItHasHung) {
  blockOn('x'), pass(30), endWithDump();
  EXPECT_EQ(failureOf("H:response=30"), "");
  EXPECT_THAT(failureOf("H:response=29"), testing::HasSubstr("until the run ended"));
}

TEST_F(RunEdges, ASemaphoreThatIsNeverGivenBackIsALock) {
  blockOn('s'), pass(30), endWithDump();
  EXPECT_THAT(failureOf("H:response=29"), testing::HasSubstr("until the run ended"));
  EXPECT_THAT(findings(), testing::ElementsAre("priority-inversion HLM s"));
}

TEST_F(RunEdges, NoDeadlineIsMetIfHaltsMayHaveTakenTimeAway) {
  blockOn('x'), Reader.mayLackTime(), endWithDump();
  EXPECT_THAT(failureOf("H:response=50"), testing::HasSubstr("times may be too short"));
}

TEST_F(RunEdges, StartUpCountsAsReadyOnlyIfThereIsNoOther) {
  ready('H'), ready('M'), pass(100);
  enter('H'), sleep(), enter('M'), ready('H'), pass(3), enter('H'), finish();
  EXPECT_EQ(statsOf('H').Timing.Ready.Max, 3u);
  EXPECT_EQ(statsOf('M').Timing.Ready.Max, 100u);
}

TEST_F(RunEdges, ATaskThatIsCreatedSuspendedBeginsNoPeriod) {
  about(CT_TAG_TASK_SUSPEND, 'H'), ready('H'), enter('H'), sleep(), leave('H'), pass(90);
  for (int Beat = 0; Beat < 3; ++Beat)
    pass(10), ready('H'), enter('H'), sleep(), leave('H');
  finish();
  EXPECT_EQ(statsOf('H').Timing.Periods.Max, 10u);
}

TEST_F(RunEdges, AFailedTryAfterAServedWaitIsNoTimeout) {
  enter('H'), wait('s'), enter('L'), give('s'), send(CT_TAG_OBJECT_TAKE_FOR, {'s', 'H'});
  ready('H'), enter('H'), about(CT_TAG_OBJECT_MISS, 's'), finish();
  EXPECT_EQ(Waits.Waits.at(0).Timeouts, 0u);
  EXPECT_EQ(label(Waits.Waits.at(0).Wakers.at(0).Task), "L");
}

TEST_F(RunEdges, AnAbortedWaitIsNoTimeoutWhereThePortReportsThose) {
  enter('L'), take('x'), enter('H'), wait('x');
  enter('L'), about(CT_TAG_TASK_TIMEOUT, 'H'), ready('H');
  enter('H'), about(CT_TAG_OBJECT_MISS, 'x'), wait('x');
  enter('M'), ready('H'), enter('H'), about(CT_TAG_OBJECT_MISS, 'x'), finish();
  EXPECT_EQ(Waits.Waits.at(0).Timeouts, 1u);
  EXPECT_EQ(label(Waits.Waits.at(0).Wakers.at(0).Task), "M");
}

TEST_F(RunEdges, ADeleteMayWakeItsWaiters) {
  enter('H'), wait('s'), enter('L'), ready('H'), task(Now, CT_TAG_OBJECT_DELETE, 's');
  enter('H'), take('s');
  EXPECT_THAT(warnings(), testing::IsEmpty());
  take('s'), pass(1), finish();
  EXPECT_THAT(warnings(), testing::ElementsAre(testing::StartsWith("object-after-delete")));
}

TEST_F(RunEdges, ADeadlockIsFoundAfterItsMutexesCreationsWereLost) {
  lose(), enter('L'), take('a'), enter('H'), take('b'), wait('a'), enter('L'), wait('b'), finish();
  ASSERT_EQ(Waits.Findings.size(), 1u);
  EXPECT_EQ(Waits.Findings[0].Kind, WaitFinding::Deadlock);
  EXPECT_FALSE(Waits.Findings[0].Certain);
}

TEST_F(RunEdges, TwoLivesOfOneTaskCannotDeadlock) {
  enter('L'), take('x'), take('y'), give('y'), give('x'), enter('H');
  task(Now, CT_TAG_TASK_DELETE, 'L'), create('L', 1);
  enter('L'), take('y'), take('x'), give('x'), give('y'), finish();
  EXPECT_THAT(findings(), testing::IsEmpty());
}

TEST_F(RunEdges, ATaskAboveTheLowestIsNotIdleWhateverItsName) {
  send(CT_TAG_TASK_RENAME | (CT_TAG_BY_NAME + 1), {0, 0x69646c65 /* "idle" */, 'M'});
  blockOn('x'), pass(30), finish();
  EXPECT_THAT(findings(), testing::ElementsAre("priority-inversion HLidle x"));
}

} // namespace
} // namespace ct
