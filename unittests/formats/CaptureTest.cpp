// Dumps, runs and damage, in binary captures and in console logs.
#include "formats/capture/CaptureWriter.h"
#include "formats/capture/Frame.h"
#include "unittests/formats/CaptureTesting.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace testing;

namespace ct::test {
namespace {

bool isCapture(StringRef Bytes) { return holdsCapture(*MemoryBuffer::getMemBuffer(Bytes)); }

TEST(Dumps, RepeatedOnesCountNothingTwice) {
  Delivered Got =
      deliver(runScript("set 0 255\nbit 0\ndump\ncount 0\ncount 59\nbit 2\nbit 100\ndump\ndump\n"));
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" bit 0", 1), Pair(" bit 100", 1), Pair(" bit 2", 1),
                                    Pair(" count 0", 256), Pair(" count 59", 1)));
  EXPECT_THAT(Got.Runs, SizeIs(1));
  EXPECT_THAT(Got.Warnings, IsEmpty());
}

TEST(Dumps, NamedOnesGetWhatRanSinceTheLast) {
  EXPECT_THAT(
      deliver(runScript("count 1\nbit 1\ndump \"a\nreset\nbit 1\ndump \"b\ncount 2\ndump\n")).Hits,
      ElementsAre(Pair(" count 2", 1), Pair("a bit 1", 1), Pair("a count 1", 1),
                  Pair("b bit 1", 1)));
}

TEST(Dumps, CountSaturates) {
  EXPECT_THAT(deliver(runScript("set 0 4294967294\ncount 0\ncount 0\ndump\n")).Hits,
              ElementsAre(Pair(" count 0", UINT32_MAX)));
}

TEST(Dumps, RestartsInOneLogAddUp) {
  std::string Run = runScript("count 0\nenter 1\ndump-text\n");
  Delivered Got = deliver(Run + "rebooting\n" + runScript("count 0\nenter 2\ndump-text\n"));
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" count 0", 2)));
  EXPECT_THAT(Got.Runs, SizeIs(2));
  EXPECT_THAT(Got.Warnings, IsEmpty());

  Got = deliver(Run + "rebooting\n" + Run);
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" count 0", 2)));
  EXPECT_THAT(Got.Warnings, ElementsAre(HasSubstr("taken for a restart")));
}

TEST(Dumps, MissedRestartInventsNoBits) {
  for (StringRef Bit : {"0", "4"}) {
    std::string Second = runScript("dump\nbit " + Bit.str() + "\ndump-text\n");
    Delivered Got = deliver(runScript("bit 2\ndump-text\n") + Second.substr(Second.find("#ct:")));
    EXPECT_THAT(Got.Hits, ElementsAre(Pair(" bit 2", 1)));
    EXPECT_THAT(Got.Warnings, ElementsAre(HasSubstr("went down")));
  }
}

/// Two runs with named and repeated dumps, a reset, and events that are all different.
std::string sampleCapture(const std::string &Form) {
  std::string First = "set 0 255\nbit 0\nenter 1\ndump" + Form + " \"a\ncount 0\nbit 2\n";
  for (int I = 0; I < 150; ++I)
    First += "time " + utostr(I * 40) + "\ncall " + utostr(I) + "\n";
  return runScript(First + "drain" + Form + "\ndump" + Form + "\nreset\ncount 50\ndump" + Form +
                   " \"b\n") +
         runScript("bit 4\ncount 0\nenter 2\ndump" + Form + "\n");
}

/// A hit may have lost its test, but none may be made up.
void expectSubset(const Delivered &Part, const Delivered &Whole) {
  auto Totals = [](const Delivered &From) {
    std::map<std::string, uint64_t> Sum;
    for (const auto &[Name, Count] : From.Hits)
      Sum[Name.substr(Name.find(' '))] += Count;
    return Sum;
  };
  std::map<std::string, uint64_t> Most = Totals(Whole);
  for (const auto &[Name, Count] : Totals(Part))
    ASSERT_LE(Count, Most[Name]) << Name;
  for (const auto &[Name, Count] : Part.Hits)
    ASSERT_TRUE(Name[0] == ' ' || (Whole.Hits.contains(Name) && Count <= Whole.Hits.at(Name)))
        << Name;
  auto Next = Whole.Events.begin();
  for (const SentEvent &Event : Part.Events) {
    Next = std::find(Next, Whole.Events.end(), Event);
    ASSERT_NE(Next++, Whole.Events.end());
  }
}

bool complains(const Delivered &Got) { return !Got.Warnings.empty() || !Got.Failure.empty(); }

TEST(Damage, CutAtEveryLength) {
  std::string Capture = sampleCapture("");
  Delivered Whole = deliver(Capture);
  ASSERT_FALSE(complains(Whole));
  ASSERT_THAT(Whole.Events, SizeIs(152));
  // A cut just after a dump leaves a whole capture.
  std::set<size_t> AfterDumps;
  for (size_t At = 0; auto Next = frameAt(StringRef(Capture).substr(At));)
    if (At += Next->size(); Next->Kind == CT_FRAME_END)
      AfterDumps.insert(At);
  for (size_t Length = 0; Length < Capture.size(); ++Length) {
    SCOPED_TRACE(Length);
    Delivered Part = deliver(StringRef(Capture).take_front(Length));
    expectSubset(Part, Whole);
    ASSERT_NE(complains(Part), AfterDumps.contains(Length));
  }
}

TEST(Damage, AnyOneByteChanged) {
  std::string Capture = sampleCapture("");
  Delivered Whole = deliver(Capture);
  for (size_t At = 0; At < Capture.size(); ++At)
    for (int Change : {0x01, 0x10, 0xff}) {
      SCOPED_TRACE(At);
      std::string Changed = Capture;
      Changed[At] = char(Changed[At] ^ Change);
      Delivered Part = deliver(Changed);
      expectSubset(Part, Whole);
      ASSERT_TRUE(complains(Part));
    }
}

TEST(Damage, AnyOneLetterOfALogChangedOrCut) {
  std::string Log = sampleCapture("-text");
  Delivered Whole = deliver(Log);
  for (size_t At = 0; At < Log.size(); At += 3) {
    SCOPED_TRACE(At);
    std::string Changed = Log;
    Changed[At] ^= 2;
    Delivered Part = deliver(Changed);
    expectSubset(Part, Whole);
    ASSERT_TRUE(complains(Part) || (Part.Hits == Whole.Hits && Part.Events == Whole.Events));
    expectSubset(deliver(StringRef(Log).take_front(At)), Whole);
  }
}

TEST(Damage, AnyOneLineMissing) {
  std::string Log = sampleCapture("-text");
  Delivered Whole = deliver(Log);
  for (size_t At = 0, End; (End = Log.find('\n', At)) != Log.npos; At = End + 1) {
    SCOPED_TRACE(At);
    Delivered Part = deliver(Log.substr(0, At) + Log.substr(End + 1));
    expectSubset(Part, Whole);
    ASSERT_TRUE(complains(Part));
  }
}

TEST(Damage, LineCostsOnlyItsOwnFrame) {
  std::string Log = runScript("count 0\ncount 30\ncount 59\nbit 1\nenter 1\ndump-text\n");
  Log.insert(Log.find('\n', Log.find('\n') + 1) + 40, "[wifi] up");
  Delivered Got = deliver(Log);
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" bit 1", 1), Pair(" count 0", 1), Pair(" count 59", 1)));
  EXPECT_THAT(Got.Events, SizeIs(1));
  EXPECT_THAT(Got.Warnings, ElementsAre(StartsWith("run:3: a frame is damaged")));
}

TEST(ConsoleLog, SurvivesWhatTerminalsAdd) {
  std::string Log = sampleCapture("-text"), Noisy = "\xef\xbb\xbf"
                                                    "booting \xc7\x8e\r\n";
  for (StringRef Line : split(StringRef(Log).rtrim(), '\n'))
    Noisy += "[12:00:01.5] \x1b[32mready> " + Line.str() + "\x1b[0m \r\r\ntick # 5\r\n";
  std::string Utf16 = "\xff\xfe";
  for (char Letter : Log)
    Utf16 += {Letter, '\0'};
  Delivered Whole = deliver(sampleCapture(""));
  for (const std::string &Form :
       {Log, Noisy, Utf16, Utf16.substr(2), "\xc7\x12\xff" + Utf16, "\xff\xfe" + Log,
        "\xc7\x12" + Log, "\xff\xfe" + std::string(5000, 0) + Log,
        "\xff\xfe" + sampleCapture("")}) {
    ASSERT_TRUE(isCapture(Form));
    Delivered Got = deliver(Form);
    EXPECT_EQ(Got.Hits, Whole.Hits);
    EXPECT_EQ(Got.Events, Whole.Events);
    EXPECT_FALSE(complains(Got));
  }
  EXPECT_FALSE(isCapture("# ct: a listing\nC 0x2a500001\n"));
}

TEST(CaptureFormat, FirstVersionStaysReadable) {
  Delivered Got = deliver(cantFail(readFile(CT_TESTS_DIR "/samples/capture-1.log")));
  EXPECT_THAT(Got.Hits, ElementsAre(Pair("boot bit 9", 1), Pair("boot count 3", 300)));
  EXPECT_THAT(Got.Events,
              ElementsAre(SentEvent{0x2a210000, {5}, 10}, SentEvent{0x21000000 | 700, {}, 10},
                          SentEvent{0x27200001, {0, 4096, 24}, 500}, SentEvent{0x2a50000f, {}, 500},
                          SentEvent{0x25100002, {3}, 500}, SentEvent{0x2a410000, {5}, 500}));
  EXPECT_FALSE(complains(Got));
}

TEST(CaptureFormat, CountOfOverwrittenEventsStaysReadable) {
  Delivered Got =
      deliver(cantFail(readFile(CT_TESTS_DIR "/samples/capture-1-flight-recorder.log")));
  EXPECT_THAT(Got.Hits, ElementsAre(Pair("late count 2", 1)));
  EXPECT_THAT(Got.LostBefore, ElementsAre(Pair(0, 1000 - Got.Events.size())));
  EXPECT_FALSE(complains(Got));
}

TEST(CaptureFormat, LaterVersionIsRefused) {
  std::string Capture;
  raw_string_ostream Out(Capture);
  FrameWriter(Out, WireFormat{0x22}).write(CT_FRAME_END);
  EXPECT_TRUE(isCapture(Capture));
  EXPECT_THAT(deliver(Capture).Failure, HasSubstr("version 2"));
}

TEST(CaptureFormat, UnitPastTheLimitIsLeftOut) {
  std::string Capture;
  raw_string_ostream Out(Capture);
  FrameWriter(Out, WireFormat::of(4, false))
      .write(CT_FRAME_UNIT, ct_unit_frame{.stamp_low = BitUnit, .size = UINT32_MAX}, "\1");
  Delivered Got = deliver(Capture);
  EXPECT_THAT(Got.Hits, IsEmpty());
  EXPECT_THAT(Got.Warnings, Contains(HasSubstr("make no sense")));
}

TEST(CaptureWriter, WhatItWritesIsReadBackAndWrittenAlike) {
  std::string First, Second;
  raw_string_ostream FirstOut(First), SecondOut(Second);
  std::unique_ptr<CaptureSink> Writer = createCaptureWriter(FirstOut);
  Writer->beginRun({.WordBytes = 4, .BigEndian = true, .HasTimes = true});
  Writer->warning("it was damaged");
  Writer->unit(CountUnit, 7);
  for (StringRef Test : {"", "a", "a"})
    Writer->counters(CountUnit, Test, {0, 0, 1, 2});
  std::vector<std::string> Threads = {"b", "a", "b", "c", "a"};
  for (size_t I = 0; I < Threads.size(); ++I) {
    Writer->thread(Threads[I][0], Threads[I]);
    if (I == 2 || I == 3)
      Writer->lostEvents(I == 2 ? 0 : 9);
    Writer->dataTag(I);
    Writer->controlTag(CT_TAG_HEAP_END, 100 - I, 0);
  }
  Writer->endRun();

  Delivered Got = deliver(First);
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" count 0", 258), Pair("a count 0", 516)));
  EXPECT_EQ(Got.Threads, Threads);
  EXPECT_EQ(Got.Events.back(), (SentEvent{CT_TAG_HEAP_END, {4}, 96}));
  EXPECT_THAT(Got.LostBefore, ElementsAre(Pair(Le(2U), 0), Pair(3, 9)));
  EXPECT_THAT(Got.Warnings, ElementsAre("it was damaged"));

  std::string Plain = sampleCapture(""), Third;
  raw_string_ostream ThirdOut(Third);
  cantFail(readInto(Plain, *createCaptureWriter(SecondOut)));
  cantFail(readInto(Second, *createCaptureWriter(ThirdOut)));
  EXPECT_EQ(deliver(Second).Hits, deliver(Plain).Hits);
  EXPECT_EQ(deliver(Second).Events, deliver(Plain).Events);
  EXPECT_EQ(Third, Second);
}

} // namespace
} // namespace ct::test
