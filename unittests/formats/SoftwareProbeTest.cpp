// Events through the real runtime and the real decoder.
#include "unittests/formats/CaptureTesting.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;
using namespace testing;

namespace ct::test {
namespace {

/// Writes a script, and works out by itself which events should come of it.
class RandomSchedule {
public:
  explicit RandomSchedule(unsigned Seed, unsigned ClockBits = 32)
      : Random(Seed), ClockBits(ClockBits) {
    for (uint64_t I = 0; I < 5; ++I)
      Tasks.push_back({anyWidth() << 3 | I});
    call("enter", {Tasks[0].Id});
    expect(CT_TAG_TASK_ENTER | CT_TAG_BY_ID, {Tasks[0].Id});
  }

  void steps(unsigned Count) {
    while (Count--) {
      passTime();
      step();
    }
  }

  std::string Script;
  std::vector<SentEvent> Expected;

private:
  /// A wrapper that sends tag by tag may be in the middle of an event when it is switched out.
  struct Task {
    uint64_t Id = 0;
    std::vector<uint64_t> Sent;
  };

  uint64_t below(uint64_t Limit) { return Random() % Limit; }
  uint64_t anyWidth() { return Random() >> below(64); }
  uint32_t site() { return anyWidth() & CT_TAG_SITE_MASK; }

  void call(StringRef Name, ArrayRef<uint64_t> Arguments = {}, StringRef Text = "") {
    Script += Name;
    for (uint64_t Argument : Arguments)
      Script += " " + std::to_string(Argument);
    Script += Text.str() + "\n";
  }
  void expect(uint32_t Tag, std::vector<uint64_t> Data = {}) {
    Expected.push_back({Tag, std::move(Data), Time});
  }

  void passTime() {
    for (bool More = true; More;) {
      Time += below(uint64_t(1) << below(ClockBits));
      call("time", {Time & ((uint64_t(1) << ClockBits) - 1)});
      if ((More = below(3) == 0))
        call("tick");
    }
  }

  void enterByName(uint64_t Id) {
    std::string Name(below(40), ' ');
    for (char &Letter : Name)
      Letter = char('#' + below(220));
    std::vector<uint64_t> Data(std::min<size_t>(Name.size(), 31) / 4 + 1);
    for (size_t I = 0; I < Name.size() && I < 31; ++I)
      Data[Data.size() - 1 - I / 4] |= uint64_t(uint8_t(Name[I])) << (24 - I % 4 * 8);
    uint32_t Tag = CT_TAG_TASK_ENTER | CT_TAG_BY_NAME | (Data.size() - 1);
    Data.push_back(Id);
    if (below(2)) {
      call("task", {CT_TAG_TASK_ENTER, Id}, " \"" + Name);
    } else {
      for (uint64_t Value : Data)
        call("data", {Value});
      call("control", {Tag});
    }
    expect(Tag, Data);
  }

  void switchTask() {
    uint64_t From = Tasks[Running].Id, To = Tasks[Running = below(Tasks.size())].Id;
    expect(CT_TAG_TASK_EXIT | CT_TAG_BY_ID, {From});
    if (below(2)) {
      call("switch", {From, To});
    } else {
      call("exit", {From});
      passTime();
      if (below(2))
        return enterByName(To);
      call("enter", {To});
    }
    expect(CT_TAG_TASK_ENTER | CT_TAG_BY_ID, {To});
  }

  void interrupt() {
    uint64_t Number = below(0x10000), Block = anyWidth();
    uint32_t Tag = CT_TAG_FREE | site();
    call("isr-enter", {Number});
    expect(CT_TAG_ISR_ENTER | Number);
    call("data", {7});
    call("data", {Block});
    call("control", {Tag});
    expect(Tag, {7, Block});
    call("isr-exit", {Number});
    expect(CT_TAG_ISR_EXIT | Number);
  }

  void sendNextTag() {
    std::vector<uint64_t> &Sent = Tasks[Running].Sent;
    if (Sent.size() < 3)
      return call("data", {Sent.emplace_back(anyWidth())});
    uint32_t Tag = CT_TAG_ALLOCATE | site();
    call("control", {Tag});
    expect(Tag, std::exchange(Sent, {}));
  }

  void step() {
    uint32_t Site = site(), Typed = below(16) << CT_TAG_TYPE_SHIFT | Site;
    uint64_t A = anyWidth(), B = anyWidth(), C = anyWidth();
    switch (below(12)) {
    case 0:
      call("call", {Site});
      return expect(CT_TAG_FUNCTION_ENTER | Site);
    case 1:
      call("return", {Site});
      return expect(CT_TAG_FUNCTION_EXIT | Site);
    case 2:
      call("probe", {Site});
      return expect(CT_TAG_PROBE | Site);
    case 3:
      call("mark", {Site, A});
      return expect(CT_TAG_MARK_VALUE | Site, {A});
    case 4:
      call("allocate", {CT_TAG_ALLOCATE | Typed, A, B, C});
      return expect(CT_TAG_ALLOCATE | Typed, {A, B, C});
    case 5:
      call("free", {CT_TAG_FREE | Typed, A, B});
      return expect(CT_TAG_FREE | Typed, {A, B});
    case 6:
      return interrupt();
    case 7:
    case 8:
      return switchTask();
    default:
      return sendNextTag();
    }
  }

  std::mt19937_64 Random;
  unsigned ClockBits;
  std::vector<Task> Tasks;
  size_t Running = 0;
  uint64_t Time = 0;
};

void expectExact(unsigned Seed, unsigned ClockBits, StringRef Target) {
  SCOPED_TRACE(Seed);
  RandomSchedule Schedule(Seed, ClockBits);
  std::string Form = Seed % 2 ? "-text\n" : "\n";
  for (int Round = 0; Round < 40; ++Round) {
    Schedule.steps(20);
    Schedule.Script += "drain" + Form;
  }
  Delivered Got = deliver(runScript(Schedule.Script + "dump" + Form, Target));
  ASSERT_EQ(Got.Events, Schedule.Expected);
  EXPECT_THAT(Got.LostBefore, IsEmpty());
  EXPECT_THAT(Got.Warnings, IsEmpty());
  ASSERT_THAT(Got.Runs, SizeIs(1));
  EXPECT_TRUE(Got.Runs[0].HasTimes);
  EXPECT_EQ(Got.Runs[0].TicksPerSecond, 1000);
  EXPECT_GT(Got.Events.back().Time >> ClockBits, 1U) << "the clock should have wrapped";
}

TEST(SoftwareProbe, RandomSchedulesComeBackExactly) {
  for (unsigned Seed = 0; Seed < 60; ++Seed)
    expectExact(Seed, 32, "scripted-target");
}

TEST(SoftwareProbe, NarrowClockIsWidened) {
  for (unsigned Seed = 0; Seed < 10; ++Seed)
    expectExact(Seed, 16, "scripted-narrow-clock");
}

TEST(SoftwareProbe, FullBufferDropsWholeEventsAndCountsThem) {
  for (unsigned Seed = 0; Seed < 30; ++Seed) {
    RandomSchedule Schedule(Seed);
    for (int Round = 0; Round < 3; ++Round) {
      Schedule.steps(400);
      Schedule.Script += "dump\n";
    }
    Delivered Got = deliver(runScript(Schedule.Script));
    EXPECT_THAT(Got.LostBefore, SizeIs(3));
    size_t Next = 0;
    for (size_t I = 0; I < Got.Events.size(); ++I) {
      Next += Got.LostBefore[I];
      ASSERT_EQ(Got.Events[I], Schedule.Expected.at(Next++)) << "seed " << Seed;
    }
    EXPECT_EQ(Next + Got.LostBefore[Got.Events.size()], Schedule.Expected.size());
  }
}

/// Each event is a mark with the next number, so a loss that is counted wrongly shows in the next.
/// Returns how many events the capture accounts for.
uint64_t accountFor(const Delivered &Got) {
  EXPECT_EQ(Got.UncountedLosses, 0U);
  uint64_t Next = 0;
  for (size_t I = 0; I <= Got.Events.size(); ++I) {
    if (auto Loss = Got.LostBefore.find(I); Loss != Got.LostBefore.end())
      Next += Loss->second;
    if (I < Got.Events.size() && Got.Events[I].Data[0] != Next++)
      ADD_FAILURE() << "mark " << Got.Events[I].Data[0] << " stands at " << Next - 1;
  }
  return Next;
}

TEST(SoftwareProbe, EventsMadeAreReadOrCountedWhereverAnInterruptFalls) {
  for (StringRef Target : {"scripted-target", "scripted-flight-recorder"})
    for (unsigned Seed = 0; Seed < 100 && !HasFailure(); ++Seed) {
      SCOPED_TRACE(Target.str() + " " + std::to_string(Seed));
      std::mt19937 Random(Seed);
      auto Burst = [&] { return Random() % (Random() % 2 ? 900 : 10); };
      uint64_t Made = 0, DuringLast = 0;
      std::string Script = "dump\n";
      for (unsigned Round = Random() % 6 + 1; Round--;) {
        uint64_t Before = Burst(), During = DuringLast = Burst();
        bool Dumps = !Round || Random() % 2;
        // Copying the counters takes 32 locks.
        unsigned Unlocks = (Dumps ? 32 : 0) + Random() % 12 + 1;
        Script += formatv("interrupt 0 {0}\ninterrupt {1} {2}\n{3}\n", Before, Unlocks, During,
                          Dumps ? "dump" : "drain");
        Made += Before + During;
      }
      EXPECT_THAT(accountFor(deliver(runScript(Script, Target))), AnyOf(Made - DuringLast, Made));
      EXPECT_EQ(accountFor(deliver(runScript(Script + "interrupt\ndump\n", Target))), Made);
    }
}

TEST(SoftwareProbe, EventWhoseDataWasPushedOutIsLostWhole) {
  std::string Script = "enter 1\ndata 5\ndata 6\nenter 2\n";
  for (int I = 0; I < 23; ++I)
    Script += "data 9\n";
  Script += "enter 1\ncontrol " + std::to_string(CT_TAG_FREE) + "\ndump\n";
  EXPECT_EQ(deliver(runScript(Script)).Events.back(), (SentEvent{CT_TAG_LOST, {1}}));
}

TEST(SoftwareProbe, GuidesExampleOfAName) {
  EXPECT_THAT(
      deliver(runScript("task " + std::to_string(CT_TAG_TASK_ENTER) + " 1144 \"ct_demo\ndump\n"))
          .Events,
      ElementsAre(SentEvent{0x2a220001, {0x656d6f00, 0x63745f64, 0x478}}));
}

TEST(FlightRecorder, KeepsTheLastEvents) {
  for (unsigned Seed = 0; Seed < 30; ++Seed) {
    RandomSchedule Schedule(Seed);
    Schedule.steps(600);
    Delivered Got = deliver(runScript(Schedule.Script + "dump\n", "scripted-flight-recorder"));
    ASSERT_GT(Got.Events.size(), 60U);
    EXPECT_THAT(Got.Events,
                ElementsAreArray(ArrayRef(Schedule.Expected).take_back(Got.Events.size())));
    EXPECT_THAT(Got.LostBefore, ElementsAre(Pair(0, Schedule.Expected.size() - Got.Events.size())));
  }
}

TEST(FlightRecorder, KeepsTheLastName) {
  std::string Rename = "task " + std::to_string(CT_TAG_TASK_RENAME);
  std::string Script = "task " + std::to_string(CT_TAG_TASK_CREATE) + " 1 \"pthread\n" + Rename +
                       " 1 \"rx\n" + Rename + " 1\n" + Rename + " 1 \"\n" + Rename + " 2 \"tx\n";
  for (int I = 0; I < 2000; ++I)
    Script += "switch 1 2\n";
  EXPECT_THAT(deliver(runScript(Script + "dump\n", "scripted-flight-recorder")).Names,
              ElementsAre(Pair(1, "rx"), Pair(2, "tx")));
}

TEST(FlightRecorder, NamesOutliveWrappingButNotReuse) {
  std::string Create = "task " + std::to_string(CT_TAG_TASK_CREATE);
  std::string Delete = "task " + std::to_string(CT_TAG_TASK_DELETE);
  std::string Script = Create + " 1 \"idle\n" + Create + " 2 \"gone\n" + Create + " 3 \"old\n" +
                       Delete + " 2\n" + Create + " 4 \"takes the room of a deleted task\n" +
                       Delete + " 3\n" + Create + " 3\n";
  for (int I = 0; I < 2000; ++I)
    Script += "switch 1 4\n";
  EXPECT_THAT(deliver(runScript(Script + "dump\n", "scripted-flight-recorder")).Names,
              ElementsAre(Pair(1, "idle"), Pair(4, "takes the room of a deleted tas")));
}

} // namespace
} // namespace ct::test
