// Tasks and objects that share a name, and programs that make them for ever.
#include "analyzer/stacks/StackAnalysis.h"
#include "analyzer/tasks/Deadlines.h"
#include "unittests/analyzer/KernelScript.h"
#include <random>

namespace ct {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class Rows : public KernelScript {
protected:
  static constexpr uint64_t Many = 2 * (SpareRows::OwnRows + SpareRows::MostOfAKind);
  static constexpr uint64_t Late = 0x10000;

  void named(uint32_t Tag, uint64_t Id, llvm::StringRef Name) {
    const size_t Words = Name.size() / 4 + 1;
    for (size_t Word = Words; Word--;) {
      uint64_t Packed = 0;
      for (size_t At = Word * 4; At < Word * 4 + 4; ++At)
        Packed = Packed << 8 | (At < Name.size() ? Name[At] : 0);
      Reader.dataTag(Packed);
    }
    send(Tag | CT_TAG_BY_NAME | (Words - 1), {Id});
  }
  void make(uint64_t Id, uint32_t Kind, llvm::StringRef Name = "") {
    named(CT_TAG_OBJECT_CREATE | Kind << CT_TAG_TYPE_SHIFT, Id, Name);
  }
  void spawn(uint64_t Id, llvm::StringRef Name) { named(CT_TAG_TASK_CREATE, Id, Name); }
  void run(uint64_t Task) { task(Now, CT_TAG_TASK_ENTER, Task); }
  void kill(uint64_t Task) { task(Now, CT_TAG_TASK_DELETE, Task); }
  void drop(uint64_t Object) { task(Now, CT_TAG_OBJECT_DELETE, Object); }

  /// The task is woken, and sleeps again after so long.
  void respond(uint64_t Task, uint64_t Ticks) {
    send(CT_TAG_TASK_READY, {Task}), run(Task), pass(Ticks), sleep();
  }
  void job(uint64_t Task, llvm::StringRef Name, uint64_t Ticks = 1) {
    spawn(Task, Name), respond(Task, Ticks), enter('S'), kill(Task);
  }
  /// C waits a tick for S's answer.
  void request(uint64_t Object) {
    enter('C'), send(CT_TAG_TASK_WAIT, {Object});
    enter('S'), pass(1), send(CT_TAG_OBJECT_GIVE, {Object}), ready('C');
    enter('C'), send(CT_TAG_OBJECT_TAKE, {Object});
  }
  /// Whatever comes after this is late.
  void fillTables() {
    enter('S'), pass(1);
    for (uint64_t Id = Late; Id < Late + SpareRows::OwnRows; ++Id)
      job(Id, "filler"), make(Id, CT_POOL, "filler"), drop(Id);
  }
  void nest(char Outer, char Inner) { take(Outer), take(Inner), give(Inner), give(Outer); }
  /// Of tasks 1 and 2, and mutexes 3 and 4.
  void deadlock() {
    spawn(1, "worker"), spawn(2, "worker"), make(3, CT_MUTEX, "lock"), make(4, CT_MUTEX, "lock");
    run(1), take(3), run(2), take(4), wait(3), run(1), wait(4), enter('S');
  }

  void expectDeadlockInWords() const {
    ASSERT_EQ(Waits.Findings.size(), 1U);
    EXPECT_THAT(explain(Waits.Findings[0], Events),
                testing::IsSupersetOf(
                    {StartsWith("Deadlock: task worker (0x1) and task worker (0x2) wait for each"),
                     StartsWith("Task worker (0x1) waited for mutex lock (0x4) "),
                     StartsWith("Task worker (0x2) waited for mutex lock (0x3) ")}));
  }
  std::string gate(llvm::StringRef Text) const {
    return checkDeadline(llvm::cantFail(parseDeadlines(Text)).at(0), Tasks, Events).Message;
  }
  std::vector<std::string> taskLabels() const {
    std::vector<std::string> Labels;
    for (const TaskStats &Row : Tasks.Tasks)
      Labels.push_back(label(Row.Task));
    return Labels;
  }

  const Recording &Events = Reader.recording();
};

TEST_F(Rows, NamesakesInADeadlockHaveTheirIds) {
  deadlock(), finish();
  expectDeadlockInWords();
}

TEST_F(Rows, IdStandsOnlyBesideANameThatIsStillShared) {
  spawn(1, "main"), spawn(2, "main"), spawn(3, "main"), spawn(4, "pump");
  named(CT_TAG_TASK_RENAME, 2, "pump"), named(CT_TAG_TASK_RENAME, 3, "fan");
  spawn(5, "again"), kill(5), spawn(5, "again"), finish();
  EXPECT_THAT(taskLabels(),
              ElementsAre("main", "pump (0x2)", "fan", "pump (0x4)", "again", "again"));
}

TEST_F(Rows, GateTakesNoNamesakeForEvidence) {
  enter('S'), spawn(1, "worker"), spawn(2, "worker"), pass(1), respond(1, 5), enter('S');
  spawn(3, "once"), kill(3), job(4, "once"), finish();
  EXPECT_THAT(gate("worker:response=9"), HasSubstr("task worker (0x2) has no whole response"));
  EXPECT_EQ(gate("worker (0x1):response=9"), "");
  EXPECT_EQ(gate("once:response=9"), "");
}

TEST_F(Rows, ObjectsAtEverNewIdsKeepTheirSumsInABoundedTable) {
  for (uint64_t Id = Late; Id < Late + Many; ++Id) {
    make(Id, CT_SEMAPHORE), named(CT_TAG_OBJECT_RENAME, Id, "reply" + std::to_string(Id));
    request(Id), drop(Id);
  }
  finish();
  EXPECT_LE(Events.Objects.size(), SpareRows::OwnRows + 2);
  EXPECT_EQ(Waits.Waits[0].Times.Count + Waits.Waits.size() - 1, Many);
  EXPECT_EQ(objectName(Waits.Waits[0].Object), "reply6* (0x103ff and others)");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Rows, ObjectsThatAreNeverDeletedGiveWayUnlessInUse) {
  uint64_t Id = Late;
  while (Events.Objects.size() < SpareRows::OwnRows)
    make(Id++, CT_MUTEX);
  make(5, CT_MUTEX, "unused"), deadlock();
  while (Id < Late + Many)
    make(Id++, CT_MUTEX);
  EXPECT_EQ(Events.PerhapsForgotten, 0U);
  take(5), finish();
  EXPECT_EQ(Events.PerhapsForgotten, 1U);
  EXPECT_LE(Events.Objects.size(), SpareRows::OwnRows + SpareRows::MostOfAKind + 1);
  expectDeadlockInWords();
}

TEST_F(Rows, FindingKeepsItsNamesWhenItsTasksAndLocksAreGone) {
  for (uint64_t Id = Late; Id < Late + Many; ++Id) {
    job(Id, "worker"), make(Id, CT_MUTEX, "lock"), drop(Id);
    if (Id == Late + Many / 2)
      deadlock(), kill(1), kill(2), drop(3), drop(4);
  }
  finish();
  EXPECT_LE(Events.Contexts.size(), SpareRows::OwnRows + 3);
  expectDeadlockInWords();
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Rows, GateSeesASlowTaskInARowOfSeveral) {
  enter('S'), pass(1), job(1, "control");
  for (uint64_t Id = 0; Id < Many; ++Id)
    job(Late + Id, "job" + std::to_string(Id), Id == 3000 ? 50 : 1);
  finish();
  EXPECT_THAT(taskLabels(), Contains("job* (0x103fc and others)"));
  for (const std::string Pattern : {"job3000", "job3*", "j*"})
    EXPECT_THAT(gate(Pattern + ":response=9"), HasSubstr("took 50 ticks"));
  EXPECT_EQ(gate("control:response=9"), "");
}

TEST_F(Rows, RowOfSeveralDoesNotShowThatATaskExists) {
  fillTables(), job(1, "job1"), job(2, "job2"), finish();
  for (const std::string Pattern : {"job7", "job1x", "job?"})
    EXPECT_THAT(gate(Pattern + ":response=9"), HasSubstr("not known whether there is such a task"));
  EXPECT_EQ(gate("job*:response=9"), "");
}

TEST_F(Rows, GateSeesAFormerNameInARowOfSeveral) {
  fillTables(), spawn(1, "job1"), named(CT_TAG_TASK_RENAME, 1, "control"), respond(1, 50);
  named(CT_TAG_TASK_RENAME, 1, "job1"), enter('S'), kill(1);
  job(2, "job2"), job(3, "control"), finish();
  EXPECT_THAT(gate("control:response=9"), HasSubstr("took 50 ticks"));
}

TEST_F(Rows, ThoseThatOutliveARunHaveTheirRowsInTheNext) {
  for (const bool IsLast : {false, true}) {
    fillTables();
    if (IsLast)
      job(3, "uart3"), make(6, CT_QUEUE, "rx3");
    spawn(1, "uart1"), spawn(2, "uart"), named(CT_TAG_TASK_RENAME, 2, "uart2");
    make(4, CT_QUEUE, "rx1"), make(5, CT_QUEUE, "rx2");
    respond(1, 30), respond(2, 1), enter('S');
    IsLast ? finish() : (Reader.endRun(), begin());
  }
  EXPECT_THAT(gate("uart1:response=9"), HasSubstr("task uart1 took 30 ticks"));
  EXPECT_EQ(gate("uart2:response=9") + gate("0x2:response=9"), "");
  EXPECT_EQ(llvm::count_if(Events.Objects,
                           [](auto &Row) { return Row.Kind == CT_QUEUE && !Row.Earlier; }),
            3);
}

TEST_F(Rows, OrdersOfTasksThatAreGoneStillCloseACycle) {
  object('x'), object('y'), fillTables();
  for (uint64_t Id = 2 * Late; Id < 2 * Late + Many; ++Id)
    spawn(Id, "job1"), run(Id), nest('x', 'y'), enter('S'), kill(Id);
  spawn(1, "job2"), run(1), nest('y', 'x'), enter('S'), kill(1), job(2, "job3"), finish();
  ASSERT_FALSE(Waits.Findings.empty());
  EXPECT_THAT(explain(Waits.Findings[0], Events),
              testing::IsSupersetOf({StartsWith("Task job2 (0x1) took mutex y"),
                                     StartsWith("Task job1 (0x20000) took mutex x")}));
  EXPECT_LT(Events.Contexts.size(), SpareRows::OwnRows + 20);
}

TEST_F(Rows, OneTasksMarkDoesNotVouchForTheNextInItsRow) {
  StackAnalysis Stacks(Reader);
  const auto MeasuredJob = [&](uint64_t Task, llvm::StringRef Name) {
    spawn(Task, Name), run(Task), enter('S');
    Reader.stack({.id_low = uint32_t(Task), .size = 256, .used = 8}), kill(Task);
  };
  fillTables(), MeasuredJob(1, "good1"), MeasuredJob(2, "good2");
  MeasuredJob(3, "job1"), job(4, "job2"), MeasuredJob(5, "job3"), finish();
  const std::vector<ContextId> Partly = Stacks.finish().PartlyMeasured;
  ASSERT_EQ(Partly.size(), 1U);
  EXPECT_EQ(label(Partly[0]), "job* (0x3 and others)");
}

TEST_F(Rows, RowOfQueuesShowsTheFullest) {
  fillTables();
  make(1, CT_QUEUE, "q1"), send(CT_TAG_OBJECT_LEVEL, {1, 4, 4}), drop(1);
  make(2, CT_QUEUE, "q2"), send(CT_TAG_OBJECT_LEVEL, {2, 5, 100}), drop(2), finish();
  ASSERT_EQ(Waits.Queues.size(), 1U);
  EXPECT_EQ(Waits.Queues[0].Highest, 4U);
  EXPECT_EQ(Waits.Queues[0].Capacity, 4U);
}

TEST_F(Rows, NoTwoThatAreAliveShareARow) {
  struct Watcher : Analysis {
    Detail detail() const override { return Detail::Tasks; }
    void event(const Event &E) override { Last = E; }
    Event Last;
  } Seen;
  Reader.add(Seen);
  std::mt19937 Random(14);
  std::map<uint64_t, std::string> Alive;
  for (uint64_t Step = 0; Step < 4 * Many; ++Step) {
    const auto Old = std::next(Alive.begin(), Random() % (Alive.size() + 1));
    if (const uint64_t Id = 1 + Random() % Late; Old == Alive.end() && !Alive.contains(Id)) {
      Alive[Id] = {char('a' + Random() % 3), char('0' + Random() % 3)};
      spawn(Id, Alive[Id]), make(Id, CT_SEMAPHORE, Alive[Id]);
    } else if (Old != Alive.end()) {
      pass(1), run(Old->first), send(CT_TAG_OBJECT_GIVE, {Old->first});
      const Event &E = Seen.Last;
      ASSERT_EQ(Events.Contexts[E.Task].id(E.At), Old->first);
      ASSERT_EQ(Events.Objects[E.Object].id(E.At), Old->first);
      ASSERT_EQ(Events.Contexts[E.Task].plainLabel(E.At), Old->second);
      ASSERT_EQ(Events.Objects[E.Object].plainLabel(E.At), Old->second);
      if (Random() % 3 == 0)
        kill(Old->first), drop(Old->first), Alive.erase(Old);
    }
  }
  finish();
  EXPECT_TRUE(llvm::any_of(Events.Contexts, [](auto &Row) { return Row.Earlier.has_value(); }));
  EXPECT_LT(Events.Contexts.size() + Events.Objects.size(), 2 * SpareRows::OwnRows + 100);
  EXPECT_THAT(warnings(), IsEmpty());
}

} // namespace
} // namespace ct
