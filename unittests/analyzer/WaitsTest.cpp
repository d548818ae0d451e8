#include "analyzer/tasks/Deadlines.h"
#include "analyzer/tasks/ResponseReport.h"
#include "unittests/analyzer/KernelScript.h"
#include "llvm/Support/FormatVariadic.h"

namespace ct {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// A tick is a millisecond. There are three tasks, three mutexes, a semaphore and a queue.
class Kernel : public KernelScript {
protected:
  Kernel() : KernelScript(1000) {
    create('L', 1), create('M', 2), create('H', 3);
    object('x'), object('y'), object('z'), object('s', CT_SEMAPHORE), object('q', CT_QUEUE);
    pass(1);
  }

  /// H waits for L's lock, and M runs for 10 ticks.
  void invert(char Lock) {
    enter('L'), take(Lock, Malloc), pass(1);
    enter('H'), wait(Lock, Free);
    enter('M'), pass(10), sleep();
    enter('L'), pass(2), give(Lock), ready('H');
    enter('H'), take(Lock), give(Lock), sleep();
  }

  void nest(char Task, llvm::StringRef Locks) {
    enter(Task);
    for (char Lock : Locks)
      take(Lock);
    for (char Lock : llvm::reverse(Locks))
      give(Lock);
    sleep();
  }

  /// Such as "H x 2 waits, 1 timeouts, 30 ticks by L".
  std::vector<std::string> rows() const {
    std::vector<std::string> Lines;
    for (const WaitStats &Row : Waits.Waits) {
      if (Row.Object == NoObject)
        continue;
      Lines.push_back(llvm::formatv("{0} {1} {2} waits, {3} timeouts, {4} ticks", label(Row.Task),
                                    objectName(Row.Object), Row.Times.Count, Row.Timeouts,
                                    Row.Times.Sum));
      for (const Waker &By : Row.Wakers)
        Lines.back() += " by " + label(By.Task);
    }
    return Lines;
  }

  std::vector<std::string> words() const {
    return explain(Waits.Findings.at(0), Reader.recording());
  }
  std::string gate(llvm::StringRef Text) const {
    return checkDeadline(llvm::cantFail(parseDeadlines(Text)).at(0), Tasks, Reader.recording())
        .Message;
  }
};

TEST_F(Kernel, InversionNamesBothLinesAndWhoRanInWhichFunction) {
  enter('L'), take('x', Malloc), pass(1);
  enter('H'), wait('x', Free);
  enter('M'), send(CT_TAG_FUNCTION_ENTER | Outer), pass(2), send(CT_TAG_FUNCTION_ENTER | Leaf);
  pass(7), send(CT_TAG_FUNCTION_EXIT | Leaf), interrupt(4), pass(1), sleep();
  enter('L'), pass(2), give('x'), ready('H'), finish();
  EXPECT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
  EXPECT_THAT(words(), ElementsAre("Priority inversion: task H waited 16.000 ms for mutex x, while "
                                   "less urgent tasks kept task L from running for 10.000 ms",
                                   "Task H waited for mutex x at app.c:8 in leaf (0.002 s).",
                                   "Task L had taken it at app.c:5 in leaf (0.001 s).",
                                   "Task M ran instead for 10.000 ms, mostly in leaf (app.c:4)."));
}

TEST_F(KernelScript, InversionShowsInTheOrderAloneIfTheClockStandsStill) {
  create('L', 1), create('M', 2), create('H', 3), object('x');
  enter('L'), take('x'), enter('H'), wait('x'), enter('M'), sleep(), enter('L'), finish();
  EXPECT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
}

TEST_F(Kernel, RepeatsAreOneFinding) {
  invert('x'), invert('x'), invert('x'), finish();
  ASSERT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
  EXPECT_EQ(Waits.Findings[0].Count, 3U);
}

TEST_F(Kernel, SemaphoreThatServesAsALockCanInvert) {
  invert('s'), finish();
  EXPECT_THAT(findings(), ElementsAre("priority-inversion HLM s"));
}

TEST_F(Kernel, SemaphoreThatSignalsCannot) {
  enter('L'), take('s'), enter('H'), wait('s'), enter('M'), pass(10), give('s'), ready('H');
  finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Kernel, NobodyRunsInThePlaceOfAHolderThatSleeps) {
  enter('L'), take('x'), sleep(), enter('H'), wait('x'), enter('M'), pass(10), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Kernel, HolderOnItsWayToAFreeCoreIsNoInversion) {
  enter('L'), take('x'), enter('M');
  core(1), enter('H'), wait('x'), pass(1), leave('H'), pass(2), enter('L'), pass(5), give('x');
  finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Kernel, HolderThatIsBoundToABusyCoreIsOne) {
  enter('L'), take('x'), enter('M');
  core(1), enter('H'), wait('x'), leave('H'), pass(9);
  core(0), sleep(), enter('L'), pass(5), give('x'), ready('H'), finish();
  ASSERT_THAT(findings(), ElementsAre("priority-inversion HLM x"));
  EXPECT_EQ(Waits.Findings[0].TimeLost, 9U);
}

TEST_F(Kernel, ThreadsServeAsCores) {
  Reader.thread(1, ""), enter('L'), take('x'), enter('M');
  Reader.thread(2, ""), create('N', 2), enter('H'), wait('x'), enter('N'), pass(9), sleep();
  enter('L'), pass(5), give('x'), ready('H'), finish();
  ASSERT_THAT(findings(), ElementsAre("priority-inversion HLMN x"));
  EXPECT_EQ(Waits.Findings[0].TimeLost, 9U);
}

TEST_F(Kernel, MissingPriorityIsSaid) {
  enter('L'), take('x'), enter('H'), wait('x'), enter('U'), pass(10), finish();
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(Waits.WaitsWithoutPriority, 1U);
}

TEST_F(Kernel, DeadlockOfThreeIsNotAlsoALockOrder) {
  enter('L'), take('x'), enter('M'), take('y'), enter('H'), take('z'), wait('x');
  enter('M'), wait('z'), enter('L'), wait('y'), leave('L'), pass(5), finish();
  ASSERT_THAT(findings(), ElementsAre("deadlock LMH yzx"));
  EXPECT_EQ(words().back(), "It lasted until the run ended.");
  EXPECT_EQ(Waits.OpenWaits.size(), 3U);
}

TEST_F(Kernel, TimeoutBreaksADeadlockWithItself) {
  enter('L'), take('x'), wait('x'), leave('L'), pass(5), interrupt(0, 'L'), enter('L'), give('y');
  finish();
  ASSERT_THAT(findings(), ElementsAre("deadlock L x"));
  EXPECT_EQ(words().back(), "A timeout of task L broke it after 5.000 ms.");
}

TEST_F(Kernel, OppositeOrders) {
  nest('L', "xy"), nest('H', "yx"), finish();
  EXPECT_THAT(findings(), ElementsAre("lock-order HL yx"));
}

TEST_F(Kernel, CycleOfThreeOrders) {
  nest('L', "xy"), nest('M', "yz"), nest('H', "zx"), finish();
  EXPECT_THAT(findings(), ElementsAre("lock-order HLM zxy"));
}

TEST_F(Kernel, OrdersUnderOneOuterMutexCannotMeet) {
  nest('L', "zxy"), nest('H', "zyx"), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Kernel, NorCanThoseOfOneTaskOrOfARecursiveTake) {
  nest('L', "xy"), nest('L', "yx"), nest('M', "zxz"), nest('H', "zx"), finish();
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Kernel, NewMutexWithAnOldIdHasNoPast) {
  nest('L', "xy"), task(Now, CT_TAG_OBJECT_DELETE, 'y'), object('y'), nest('H', "yx"), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Kernel, ReadyForOverASecondIsStarved) {
  enter('H'), ready('L'), pass(1001), sleep(), enter('L'), sleep(), leave('L'), pass(5000);
  enter('H'), ready('M'), pass(1000), sleep(), enter('M'), sleep(), finish();
  EXPECT_THAT(findings(), ElementsAre("starvation L"));
}

TEST_F(Kernel, SoIsReadyForMostOfAShortRun) {
  enter('H'), ready('L'), pass(100), ready('M'), pass(99), finish();
  ASSERT_THAT(findings(), ElementsAre("starvation L"));
  EXPECT_TRUE(Waits.Findings[0].StillOpen);
}

TEST_F(Kernel, IdleTaskIsNotNorOneThatBlockedUnseen) {
  create('I', 0), enter('I'), enter('H'), enter('L'), pass(5000), finish();
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Kernel, WaitEndsWithoutAReadyEventOrASwitch) {
  enter('H'), wait('q'), enter('L'), pass(3), give('q'), pass(1), enter('H'), take('q');
  wait('s'), pass(2), send(CT_TAG_ISR_ENTER | 5), give('s'), ready('H'), send(CT_TAG_ISR_EXIT | 5);
  pass(1), take('s'), finish();
  EXPECT_THAT(rows(), ElementsAre("H q 1 waits, 0 timeouts, 4 ticks by L",
                                  "H s 1 waits, 0 timeouts, 2 ticks by interrupt 5"));
  EXPECT_THAT(gate("H:ready=1s"), HasSubstr("ran with no ready event after 1 wait"));
}

TEST_F(Kernel, TimeoutsAreToldOrShowInWhatFollows) {
  const auto Wait = [&] { enter('H'), wait('q'), enter('L'), pass(2); };
  Wait(), ready('H'), enter('H'), about(CT_TAG_OBJECT_MISS, 'q');
  Wait(), about(CT_TAG_TASK_TIMEOUT, 'H'), ready('H');
  Wait(), interrupt(0, 'H');
  // Another takes the item first, and H waits again.
  Wait(), give('q'), ready('H'), ready('H'), take('q');
  Wait(), finish();
  EXPECT_THAT(rows(), ElementsAre("H q 5 waits, 3 timeouts, 10 ticks by L"));
  EXPECT_EQ(Waits.Waits[0].StillOpen, 1U);
}

TEST_F(Kernel, HighestFill) {
  send(CT_TAG_OBJECT_LEVEL, {'q', 1, 8});
  enter('L'), give('q'), give('q'), take('q'), pass(1), give('q'), finish();
  const QueueFill &Queue = Waits.Queues.at(0);
  EXPECT_EQ(std::tuple(Queue.Highest, Queue.Capacity, Queue.Exact, Queue.At.Time),
            std::tuple(3U, 8U, true, 1U));
}

TEST_F(Kernel, NothingSpansLostEventsOrIsCertain) {
  enter('L'), take('y'), give('q'), enter('M'), sleep(), enter('H'), ready('M'), wait('y');
  enter('L'), lose(), pass(50), enter('M'), take('y'), give('z'), take('q'), take('q'), sleep();
  enter('H'), sleep(), invert('x'), finish();
  EXPECT_THAT(rows(), ElementsAre("H x 1 waits, 0 timeouts, 12 ticks by L"));
  EXPECT_EQ(Waits.WaitsCutOff, 1U);
  EXPECT_EQ(statsOf('M').Timing.Responses.Count, 0U);
  EXPECT_FALSE(Waits.Queues.at(0).Exact);
  EXPECT_FALSE(Waits.Findings.at(0).Certain);
  EXPECT_THAT(words().front(), StartsWith("Possible priority inversion"));
  EXPECT_THAT(warnings(), ElementsAre(StartsWith("lost-events")));
}

TEST_F(Kernel, ACoreMayTellLateThatATaskHasLeftIt) {
  core(1), enter('L'), pass(2);
  core(0), enter('L'), pass(3);
  core(1), leave('L'), enter('M'), pass(4);
  core(0), leave('L'), pass(1), leave('L'), finish();
  EXPECT_EQ(statsOf('L').RunTime, 9U);
  ASSERT_THAT(warnings(), ElementsAre(StartsWith("double-exit")));
  EXPECT_EQ(Reader.recording().Warnings[0].At.Time, Now);
}

TEST_F(Kernel, GapOfOneCoreLastsUntilItsNextEvent) {
  core(1), enter('L'), lose();
  core(0), enter('H'), wait('q'), leave('H'), pass(9);
  core(1), enter('L'), give('q'), ready('H'), finish();
  EXPECT_THAT(rows(), IsEmpty());
}

TEST_F(Kernel, HooksInAWrongOrder) {
  enter('L'), give('x'), take('y'), enter('H'), take('y'), take('q'), wait('s'), wait('s');
  send(CT_TAG_ISR_ENTER | 5), wait('q'), send(CT_TAG_ISR_EXIT | 5), leave('H'), wait('q');
  enter('M'), task(Now, CT_TAG_OBJECT_DELETE, 'z'), take('z');
  task(Now, CT_TAG_TASK_DELETE, 'L'), ready('L'), give('u'), finish();
  EXPECT_THAT(warnings(),
              ElementsAre(StartsWith("give-without-take"), StartsWith("take-while-held"),
                          StartsWith("take-from-empty"), StartsWith("double-wait"),
                          StartsWith("wait-in-interrupt"), StartsWith("wait-outside-task"),
                          StartsWith("object-after-delete"), StartsWith("ready-after-delete")));
}

TEST_F(Kernel, WorstResponseIsExplainedAndGated) {
  enter('M'), sleep(), enter('L'), take('x'), enter('H'), ready('M'), pass(4), sleep();
  enter('M'), pass(1), interrupt(2), wait('x', Free), enter('L'), pass(8), give('x'), ready('M');
  enter('M'), take('x'), pass(2), give('x'), wait('q'), finish();
  EXPECT_THAT(explain(*statsOf('M').Timing.Worst, Reader.recording()),
              ElementsAre("8.000 ms waiting for mutex x at app.c:8 in leaf, held by task L; "
                          "meanwhile task L ran for 8.000 ms",
                          "4.000 ms to task H", "3.000 ms running", "2.000 ms to interrupt 5"));
  EXPECT_EQ(gate("M:response=17ms"), "");
  EXPECT_EQ(gate("M:response=16.9ms"),
            "--fail-over M:response=16.9ms: task M took 17.000 ms from 0.001 s");
  EXPECT_EQ(gate("M:ready=4"), "");
  EXPECT_THAT(gate("M:ready=3"), HasSubstr("was ready for 4.000 ms"));
  EXPECT_THAT(gate("M:jitter=1s"), HasSubstr("fewer than two periods"));
  EXPECT_THAT(gate("L:response=1s"), HasSubstr("no whole response"));
  EXPECT_THAT(gate("N:response=1s"), HasSubstr("no such task"));
}

TEST_F(Kernel, ResponseThatNeverEndsMissesItsDeadline) {
  enter('H'), sleep(), interrupt(0, 'H'), pass(1), sleep(), interrupt(0, 'H'), pass(50), finish();
  EXPECT_THAT(gate("H:response=10ms"), HasSubstr("until the run ended"));
}

TEST_F(Kernel, EachCoreHasItsLoadAndItsSwitches) {
  enter('L'), core(1), enter('H'), core(0), enter('L'), pass(4), leave('L'), pass(5), finish();
  ASSERT_EQ(Tasks.Cores.size(), 2U);
  EXPECT_DOUBLE_EQ(Tasks.Cores[0].Load, 0.4);
  EXPECT_DOUBLE_EQ(Tasks.Cores[1].Load, 1);
  EXPECT_EQ(statsOf('H').RunTime, 9U);
  EXPECT_EQ(Tasks.Switches, 0U);
}

} // namespace
} // namespace ct
