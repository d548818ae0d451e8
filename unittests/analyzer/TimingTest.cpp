#include "analyzer/profile/ProfileAnalysis.h"
#include "analyzer/tasks/TaskAnalysis.h"
#include "analyzer/timeline/TimelineAnalysis.h"
#include "unittests/analyzer/TagScript.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

namespace ct {
namespace {

constexpr uint32_t Create = CT_TAG_TASK_CREATE, Enter = CT_TAG_TASK_ENTER, Exit = CT_TAG_TASK_EXIT,
                   Remove = CT_TAG_TASK_DELETE, Call = CT_TAG_FUNCTION_ENTER,
                   Return = CT_TAG_FUNCTION_EXIT, Saved = CT_TAG_CALL_SAVED,
                   Resumed = CT_TAG_CALL_RESUMED, Jumps = CT_TAG_CALL_JUMPS,
                   Switches = CT_TAG_CALL_SWITCHES;

class Timing : public TagScript {
protected:
  void SetUp() override { begin(); }

  /// Each is such as "a 2x 150": its entries and its run time.
  std::vector<std::string> tasks() {
    TaskResult Result = Tasks.finish();
    std::vector<std::string> Rows;
    for (const auto &Group : {Result.Tasks, Result.Interrupts, Result.Outside})
      for (const TaskStats &T : Group)
        Rows.push_back(llvm::formatv("{0} {1}x {2}", label(T.Task), T.Entries, T.RunTime));
    return Rows;
  }

  /// Each is such as "main 1x 10/30": its calls, self time and total time.
  std::vector<std::string> functions() {
    std::vector<std::string> Rows;
    for (const FunctionStats &F : Profile.finish().Functions)
      Rows.push_back(llvm::formatv("{0} {1}x {2}/{3}", site(F.Function).Function, F.Calls,
                                   F.SelfTime, F.TotalTime));
    return Rows;
  }

  /// "?" says that the pair is not certain.
  std::vector<std::string> pairs() {
    std::vector<std::string> Rows;
    for (const CallPair &P : Profile.finish().Pairs)
      Rows.push_back(site(P.Caller).Function + ">" + site(P.Callee).Function +
                     (P.UncertainCalls ? "?" : ""));
    return Rows;
  }

  TaskAnalysis Tasks{Reader};
  ProfileAnalysis Profile{Reader};
  TimelineAnalysis Slices{Reader, /*Room=*/200};
};

TEST_F(Timing, ARenamedTaskIsOneTask) {
  task(0, Create, 1, 'a');
  task(0, Enter, 1);
  task(10, CT_TAG_TASK_RENAME, 1, 'b');
  task(15, CT_TAG_TASK_RENAME, 1);
  task(20, Exit, 1, 'b');
  task(20, CT_TAG_TASK_RENAME, 2, 'c');
  task(20, Enter, 2);
  task(25, Enter, 1, 'b');
  task(30, Exit, 1);
  Reader.endRun();
  EXPECT_THAT(tasks(), ElementsAre("b 2x 25", "c 1x 5"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Timing, LivesThatShareARowKeepTheirOwnNewNames) {
  for (char Name : {'x', 'x', 'y'}) {
    task(0, Create, 1, 'a');
    task(0, Enter, 1);
    task(1, CT_TAG_TASK_RENAME, 1, Name);
    task(11, Exit, 1);
    Reader.endRun();
    begin();
  }
  Reader.endRun();
  EXPECT_THAT(tasks(), ElementsAre("x 3x 23", "y 1x 10"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Timing, InterruptsNestAndMaySwitchTasks) {
  task(0, Enter, 1, 'a');
  at(10, CT_TAG_ISR_ENTER | 5);
  at(12, CT_TAG_ISR_ENTER | 5);
  at(15, CT_TAG_ISR_EXIT | 5);
  task(16, Exit, 1, 'a');
  task(17, Enter, 2, 'b');
  at(20, CT_TAG_ISR_EXIT | 5);
  task(50, Exit, 2, 'b');
  task(54, Enter, 1, 'a');
  Reader.endRun();
  EXPECT_THAT(tasks(), ElementsAre("a 2x 10", "b 1x 30", "interrupt 5 1x 7",
                                   "interrupt 5 (level 2) 1x 3", "(no task) 0x 4"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Timing, ReusedIdIsANewTask) {
  task(0, Create, 1, 'a');
  task(0, Enter, 1);
  task(5, Remove, 1); // It deletes itself, and is then switched out.
  task(6, Exit, 1);
  task(6, Create, 1, 'a');
  task(6, Enter, 1);
  task(10, Exit, 1);
  task(10, Enter, 1, 'b');
  task(11, Exit, 1, 'b');
  Reader.endRun();
  EXPECT_THAT(tasks(), ElementsAre("a 1x 6", "a 1x 4", "b 1x 1"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Timing, EndlessWorkersKeepTheTableSmall) {
  for (uint64_t Life = 0; Life < 1000; ++Life)
    for (uint32_t What : {Create, Enter, Exit, Remove})
      task(Now + (What == Exit), What, 1, 'w');
  Reader.endRun();
  EXPECT_EQ(tasks().size(), ContextTable::MostLives);
  EXPECT_EQ(tasks().back(), "w 993x 993");
}

TEST_F(Timing, NamesKeepHighBytesEvenIfSignExtended) {
  at(0, Enter | CT_TAG_BY_NAME | 1, {0xffffffffc3a90000, 0xffffffffc3a97465, ~uint64_t{0}});
  Reader.endRun();
  EXPECT_THAT(tasks(), ElementsAre("\xc3\xa9te\xc3\xa9 1x 0"));
}

TEST_F(Timing, BadTagsAreReportedAndReadingGoesOn) {
  task(0, Enter, 1, 'a');
  at(5, Exit | CT_TAG_BY_NAME, {1});
  at(6, 0x77000000);
  at(3, CT_TAG_MARK | 1);
  at(7, CT_TAG_ISR_EXIT | 2);
  at(8, CT_TAG_MARK | 1, {0xbad});
  task(10, Exit, 1, 'a');
  at(10, Call | 0x999);
  Reader.endRun();
  EXPECT_THAT(warnings(),
              ElementsAre("missing-data@2", "unknown-tag@3", "time-backwards@4",
                          "isr-exit-without-enter@5", "unknown-site@8", "leftover-data@6"));
  EXPECT_THAT(tasks(), ElementsAre("a 1x 10"));
}

TEST_F(Timing, EventOfALaterVersionIsNoDamage) {
  task(0, Enter, 1, 'a');
  at(1, 0x3d100000, {5, 6});
  at(2, 0x3d100001, {7});
  task(10, Exit, 1, 'a');
  Reader.endRun();
  EXPECT_THAT(warnings(), ElementsAre("unknown-event@2"));
  EXPECT_TRUE(Reader.recording().Complete);
  EXPECT_THAT(tasks(), ElementsAre("a 1x 10"));
}

TEST_F(Timing, EachCoreRunsATaskOfItsOwn) {
  task(0, Enter, 1, 'a');
  at(2, CT_TAG_CORE | 1);
  task(2, Enter, 2, 'b');
  task(9, Exit, 2, 'b');
  EXPECT_EQ(Reader.now().Core, 1U);
  at(8, CT_TAG_CORE);
  task(8, Exit, 1, 'a');
  Reader.endRun();
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(tasks(), testing::IsSupersetOf({"a 1x 8", "b 1x 7"}));
}

TEST_F(Timing, WarningsOfOneKindAreCounted) {
  for (int Round = 0; Round < 500; ++Round)
    next(0x77000000);
  EXPECT_EQ(warnings().size() + Reader.recording().Warnings.back().More, 500u);
  EXPECT_LT(warnings().size(), 50u);
}

TEST_F(Timing, ClockThatNeverMovesIsReported) {
  task(0, Enter, 1);
  task(0, Exit, 1);
  Reader.endRun();
  EXPECT_THAT(warnings(), ElementsAre("clock-stopped@2"));
  EXPECT_FALSE(Reader.recording().Timed);
}

TEST_F(Timing, GapBelongsToNoTaskAndBlamesNoHook) {
  task(0, Enter, 1, 'a');
  at(1, Call | Outer);
  task(10, Exit, 1, 'a');
  at(99, CT_TAG_LOST, {40});
  at(100, Call | Leaf);
  at(101, Return | Leaf);
  at(102, Return | Inner);
  at(103, CT_TAG_ISR_EXIT | 5);
  task(110, Exit, 1, 'a');
  task(110, Enter, 1, 'a');
  at(111, Call | Inner);
  at(115, Return | Inner);
  Reader.endRun();
  EXPECT_THAT(warnings(), ElementsAre("lost-events@4"));
  EXPECT_THAT(tasks(), ElementsAre("a 2x 15", "(unknown task) 0x 100"));
  EXPECT_THAT(pairs(), IsEmpty());
}

TEST_F(Timing, ThreadsRunAtTheSameTime) {
  Reader.thread(10, "one");
  at(100, Call | Main);
  at(200, Return | Main);
  Reader.thread(11, "");
  at(50, Call | Leaf);
  at(180, Return | Leaf);
  Reader.endRun();
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(tasks(), ElementsAre("one 1x 100", "thread 11 1x 130"));
  EXPECT_EQ(Reader.recording().duration(), 150u);
  EXPECT_TRUE(Tasks.finish().IncludesWaiting && Profile.finish().IncludesWaiting);
}

TEST_F(Timing, LaterRunsAreScaledToTheFirstClock) {
  Reader.endRun();
  for (auto [Rate, Length] : {std::pair(1e3, 5), std::pair(1e6, 7000)}) {
    begin(/*SeesWholeHeap=*/false, /*FirstTag=*/1, Rate);
    task(500, Enter, 1, 'a');
    task(500 + Length, Exit, 1, 'a');
    Reader.endRun();
  }
  EXPECT_THAT(tasks(), ElementsAre("a 2x 12"));
  EXPECT_EQ(Reader.recording().formatDuration(Reader.recording().duration()), "12.000 ms");
}

TEST_F(Timing, RecursionCountsOnceInTotalTime) {
  at(0, Call | Outer);
  at(1, Call | Inner);
  at(3, Call | Outer);
  at(7, Return | Outer);
  at(15, Return | Inner);
  at(31, Return | Outer);
  Reader.endRun();
  EXPECT_THAT(functions(), ElementsAre("outer 2x 21/31", "inner 1x 10/14"));
  EXPECT_EQ(Profile.finish().Tasks[0].DeepestChain.size(), 3u);
}

TEST_F(Timing, JumpsThatNameNoCallLeaveCallersInDoubt) {
  at(0, Call | Main);
  at(1, Return | Leaf);
  at(2, Call | Outer);
  at(3, Call | Inner);
  at(5, CT_TAG_FUNCTION_RESUME | Main);
  at(6, Call | Leaf);
  at(9, Return | Main);
  Reader.endRun();
  EXPECT_THAT(pairs(), UnorderedElementsAre("main>outer?", "outer>inner?", "main>leaf?"));
  EXPECT_THAT(functions(),
              ElementsAre("main 1x 3/9", "leaf 1x 3/3", "inner 1x 2/2", "outer 1x 1/3"));
  EXPECT_EQ(Profile.finish().UnfinishedCalls, 3u);
}

TEST_F(Timing, LongjmpIntoRecursionFindsItsOwnCall) {
  next(Call | Main);
  next(Call | Outer);
  next(Saved | Outer, {0x90});
  next(Call | Outer);
  next(Saved | Outer, {0x80});
  next(Call | Inner);
  next(Jumps | Inner, {0x70});
  next(Resumed | Outer, {0x90});
  next(Return | Outer);
  next(Call | Leaf);
  next(Return | Leaf);
  next(Return | Main);
  Reader.endRun();
  EXPECT_THAT(pairs(),
              UnorderedElementsAre("main>outer", "outer>outer", "outer>inner", "main>leaf"));
  EXPECT_EQ(Profile.finish().UnfinishedCalls, 2u);
}

TEST_F(Timing, CallsAfterAJumpToCodeWithoutProbesHaveNoCaller) {
  next(Call | Main);
  next(Call | Outer);
  next(Call | Inner);
  next(Jumps | Inner, {0x70});
  next(Call | Leaf);
  next(Return | Leaf);
  next(Return | Outer);
  next(Call | Leaf);
  Reader.endRun();
  EXPECT_THAT(pairs(), UnorderedElementsAre("main>outer", "outer>inner", "main>leaf"));
  EXPECT_EQ(Profile.finish().CallsWithUnknownCaller, 1u);
}

TEST_F(Timing, CoroutinesHaveStacksAndTimesOfTheirOwn) {
  at(0, Call | Main);
  at(10, Switches | Main, {0x90});
  at(10, Call | Outer);
  at(11, Call | Inner);
  at(13, Switches | Inner, {0x500});
  at(13, Resumed | Main, {0x90});
  at(20, Switches | Main, {0x90});
  at(20, Resumed | Inner, {0x500});
  at(24, Return | Inner);
  at(24, Call | Leaf);
  at(124, Switches | Leaf, {0x500});
  at(124, Resumed | Main, {0x90});
  at(130, Return | Main);
  Reader.endRun();
  EXPECT_THAT(pairs(), UnorderedElementsAre("outer>inner", "outer>leaf"));
  EXPECT_THAT(functions(),
              ElementsAre("leaf 1x 100/100", "main 1x 23/23", "inner 1x 6/6", "outer 1x 1/107"));
  EXPECT_EQ(Profile.finish().CallsWithUnknownCaller, 0u);
}

TEST_F(Timing, KernelMayAnnounceATaskBeforeItSwitchesStacks) {
  auto YieldTo = [&](char Next, uint64_t Key) {
    next(Call | Inner);
    task(Now, Enter, Next, Next);
    next(Switches | Inner, {Key});
  };
  task(0, Enter, 'a', 'a');
  next(Call | Main);
  YieldTo('b', 0x100);
  next(Call | Outer);
  YieldTo('a', 0x200);
  next(Resumed | Inner, {0x100});
  next(Call | Leaf);
  Reader.endRun();
  EXPECT_THAT(pairs(), UnorderedElementsAre("main>inner", "outer>inner", "inner>leaf"));
}

TEST_F(Timing, FunctionThatCallsAHookReturnsInAnotherContext) {
  task(0, Enter, 1, 'a');
  next(Call | Main);
  for (int Round = 0; Round < 3; ++Round)
    for (auto [Function, Hook] : {std::pair(Outer, CT_TAG_ISR_ENTER), {Inner, CT_TAG_ISR_EXIT}}) {
      next(Call | Function);
      next(Hook);
      next(Return | Function);
    }
  next(Return | Main);
  Reader.endRun();
  EXPECT_THAT(pairs(), ElementsAre("main>outer"));
  EXPECT_EQ(Profile.finish().UnfinishedCalls, 0u);
}

TEST_F(Timing, FiguresStayExactPastTheLimitOfTheTree) {
  uint64_t Depth = CallStacks::MostPaths + 1000;
  for (uint64_t Level = 0; Level < Depth; ++Level)
    at(Level, Call | Leaf);
  for (uint64_t Level = 0; Level < Depth; ++Level)
    next(Return | Leaf);
  Reader.endRun();
  ProfileResult Result = Profile.finish();
  EXPECT_LT(Result.Tree.size(), CallStacks::MostPaths + 10);
  EXPECT_EQ(Result.Pairs.at(0).Calls, Depth - 1);
  EXPECT_EQ(Result.Functions.at(0).SelfTime, Now);
  EXPECT_EQ(Result.Functions.at(0).TotalTime, Now);
}

/// The model gives each tick to whoever runs, and to the function on top of its stack.
TEST_F(Timing, RandomSchedulesAgreeWithATickByTickModel) {
  std::mt19937 Random(3);
  std::map<std::string, std::vector<uint32_t>> Stacks;
  std::map<std::string, uint64_t> RunTime;
  std::map<uint32_t, uint64_t> Self, Total;
  char Task = 'a';
  std::vector<uint32_t> Interrupts;
  task(0, Enter, Task, Task);
  for (int Step = 0; Step < 20000; ++Step) {
    std::string Who = Interrupts.empty() ? std::string(1, Task)
                                         : "interrupt " + std::to_string(Interrupts.back());
    std::vector<uint32_t> &Stack = Stacks[Who];
    uint64_t Ticks = Random() % 5, Time = Now + Ticks;
    RunTime[Who] += Ticks;
    for (uint32_t Function = Main; Function <= Leaf; ++Function) {
      Self[Function] += !Stack.empty() && Stack.back() == Function ? Ticks : 0;
      Total[Function] += llvm::is_contained(Stack, Function) ? Ticks : 0;
    }
    unsigned Choice = Random() % 10;
    if (Choice < 3) {
      at(Time, Call | Stack.emplace_back(Main + Random() % 4));
    } else if (Choice < 7 && !Stack.empty()) {
      at(Time, Return | Stack.back());
      Stack.pop_back();
    } else if (Choice < 7 && !Interrupts.empty()) {
      at(Time, CT_TAG_ISR_EXIT | Interrupts.back());
      Interrupts.pop_back();
    } else if (Choice == 7 && Interrupts.size() < 3) {
      at(Time, CT_TAG_ISR_ENTER | Interrupts.emplace_back(Interrupts.size()));
    } else {
      task(Time, Exit, Task, Task);
      Task = static_cast<char>('a' + Random() % 3);
      task(Time, Enter, Task, Task);
    }
  }
  Reader.endRun();

  EXPECT_THAT(warnings(), IsEmpty());
  TaskResult Result = Tasks.finish();
  std::map<std::string, uint64_t> Reported, Drawn;
  for (const TaskStats &T : llvm::concat<TaskStats>(Result.Tasks, Result.Interrupts))
    Reported[label(T.Task)] = T.RunTime;
  EXPECT_EQ(Reported, RunTime);
  for (const FunctionStats &F : Profile.finish().Functions) {
    EXPECT_EQ(F.SelfTime, Self[site(F.Function).Line]);
    EXPECT_EQ(F.TotalTime, Total[site(F.Function).Line]);
  }
  const Timeline Kept = llvm::cantFail(Slices.finish());
  for (const TimelineLane &Lane : Kept.Lanes)
    for (const TimelineSpan &Span : Lane.Spans)
      if (Lane.Kind == Activity::Running)
        Drawn[label(Lane.Task)] += Span.Time;
  EXPECT_EQ(Drawn, RunTime);
}

} // namespace
} // namespace ct
