// Logs with several named dumps that start late, repeat themselves, or are damaged, cut or spliced.
#include "formats/capture/FrameScanner.h"
#include "unittests/formats/CaptureTesting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>
#include <set>

using namespace llvm;
using namespace testing;

namespace ct::test {
namespace {

struct LogLine {
  std::string Text;
  char Suite = 0; ///< 0 once it is damaged.
  size_t Index = 0;

  bool endsDump() const { return StringRef(Text).contains(CT_TEXT_OPEN "xxMC"); }
  void change(std::string To) {
    Text = std::move(To);
    Suite = FrameScanner(Text).next() ? Suite : 0;
  }
};
using LogLines = std::vector<LogLine>;

LogLines linesOf(StringRef Script, char Suite = 'a') {
  LogLines Lines;
  std::string Log = runScript(Script);
  for (StringRef Line : split(StringRef(Log).rtrim(), '\n'))
    Lines.push_back({Line.str(), Suite, Lines.size()});
  return Lines;
}

LogLines part(const LogLines &Log, size_t From, size_t To = SIZE_MAX) {
  return {Log.begin() + From, Log.begin() + std::min(To, Log.size())};
}

LogLines operator+(LogLines First, const LogLines &Second) {
  append_range(First, Second);
  return First;
}

Delivered readLog(const LogLines &Log) {
  std::string Text;
  for (const LogLine &Line : Log)
    Text += Line.Text + "\n";
  return deliver(Text);
}

/// Each dump is six lines: its start, three of counts, one of bits, and its end.
LogLines threeTests(StringRef Between = "") {
  return linesOf(formatv("count 0\ndump-text \"a\n{0}count 1\ncount 59\ndump-text \"b\n{0}"
                         "count 2\ncount 58\ndump-text \"c\n",
                         Between)
                     .str());
}

TEST(NamedDumps, DamagedLineGivesItsHitsToNoTest) {
  LogLines Log = threeTests();
  Log[7].Text.insert(24, "link up");
  Delivered Got = readLog(Log);
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" count 1", 1), Pair(" count 2", 1), Pair("a count 0", 1),
                                    Pair("b count 59", 1), Pair("c count 58", 1)));
  EXPECT_THAT(Got.Warnings, ElementsAre(StartsWith("run:8: a frame is damaged"),
                                        HasSubstr("test 'b'"), HasSubstr("test 'c'")));
}

TEST(NamedDumps, LogThatStartsLateCreditsFromItsSecondDump) {
  Delivered Got = readLog(part(threeTests(), 6));
  EXPECT_THAT(Got.Hits, ElementsAre(Pair(" count 0", 1), Pair(" count 1", 1), Pair(" count 59", 1),
                                    Pair("c count 2", 1), Pair("c count 58", 1)));
  EXPECT_THAT(Got.Warnings, ElementsAre(StartsWith("run:1: earlier dumps"), HasSubstr("test 'b'")));
}

TEST(NamedDumps, OneThatFollowsAResetNeedsNoOther) {
  Delivered Got = readLog(part(threeTests("reset\n"), 12));
  EXPECT_THAT(Got.Hits, ElementsAre(Pair("c count 2", 1), Pair("c count 58", 1)));
  EXPECT_THAT(Got.Warnings, ElementsAre(HasSubstr("earlier dumps")));
}

TEST(NamedDumps, AnyStretchThatIsRepeatedCountsOnce) {
  LogLines Log = threeTests("mark 1 2\n");
  Delivered Whole = readLog(Log);
  for (size_t From = 1; From < Log.size(); ++From)
    for (size_t To = From + 1; To <= Log.size(); ++To) {
      SCOPED_TRACE(formatv("lines {0} to {1}", From, To).str());
      Delivered Got = readLog(part(Log, 0, To) + part(Log, From));
      ASSERT_EQ(Got.Hits, Whole.Hits);
      ASSERT_EQ(Got.Events, Whole.Events);
      ASSERT_THAT(Got.Warnings, ElementsAre(HasSubstr("repeats itself")));
    }
}

TEST(NamedDumps, EveryLineTwiceCountsOnce) {
  LogLines Log = threeTests() + threeTests("reset\n"), Doubled;
  for (const LogLine &Line : Log)
    Doubled.insert(Doubled.end(), 2, Line);
  EXPECT_EQ(readLog(Doubled).Hits, readLog(Log).Hits);
}

/// Makes the logs of test suites, and does to them what consoles and people do.
class Mishaps {
public:
  explicit Mishaps(unsigned Seed) : Random(Seed) {}

  size_t below(size_t Limit) { return Random() % Limit; }

  /// Its tests' names start with `Name`, and its events are all different.
  LogLines suite(char Name) {
    std::string Script;
    size_t ResetOneIn = 1 + below(6);
    for (size_t Test = 0, Tests = 3 + below(4); Test < Tests; ++Test) {
      for (size_t Hit = below(8); Hit--;)
        Script += formatv("count {0}\nbit {1}\n", below(12) * 5, below(12) * 3);
      for (size_t Drain = below(3); Drain--;)
        Script += formatv("mark 1 {0}\n{1}", ++Marks, Test && Drain ? "drain-text\n" : "");
      Script += formatv("dump-text \"{0}{1}\n{2}", Name, Test, below(ResetOneIn) ? "" : "reset\n");
    }
    return linesOf(Script, Name);
  }

  LogLines splice(const LogLines &First, const LogLines &Second) {
    size_t End = 1 + below(First.size());
    return part(First, 0, End) + part(Second, below(Second.size()));
  }

  void befall(LogLines &Log) {
    size_t From = below(Log.size()), To = From + 1 + below(below(2) ? 3 : Log.size() - From);
    std::string Text = Log[From].Text;
    size_t At = below(Text.size());
    switch (below(6)) {
    case 0:
      Log[From].change(Text.insert(At, "[wifi] up\r\n"));
      break;
    case 1:
      Text[At] ^= 1 << below(8);
      Log[From].change(Text);
      break;
    case 2:
      Log = part(Log, From);
      break;
    case 3:
      Log = part(Log, 0, From) + LogLines{{Text.substr(0, 5 + below(12))}};
      break;
    case 4:
      Log = part(Log, 0, From) + part(Log, std::min(To, Log.size() - 1));
      break;
    default:
      Log = part(Log, 0, To) + part(Log, From);
    }
  }

private:
  std::mt19937 Random;
  unsigned Marks = 0;
};

bool warnsOf(const Delivered &Got, StringRef Words) {
  return any_of(Got.Warnings, [&](StringRef Warning) { return Warning.contains(Words); });
}

/// Hits by test, where "" has those of all tests and of none.
using HitsByTest = std::map<std::string, std::map<std::string, uint64_t>>;

HitsByTest byTest(const Delivered &Got) {
  HitsByTest Hits;
  for (const auto &[Name, Count] : Got.Hits) {
    auto [Test, Counter] = StringRef(Name).split(' ');
    Hits[""][Counter.str()] += Count;
    if (!Test.empty())
      Hits[Test.str()][Counter.str()] += Count;
  }
  return Hits;
}

void expectTrueSubset(const Delivered &Part, const Delivered &Whole) {
  // This warning says that counts may be too high.
  bool CountsHold = !warnsOf(Part, "taken for a restart");
  HitsByTest Truth = byTest(Whole);
  for (const auto &[Test, Hits] : byTest(Part)) {
    if (!Test.empty() && Hits != Truth[Test] && CountsHold) {
      EXPECT_TRUE(warnsOf(Part, "test '" + Test + "'")) << Test;
    }
    for (const auto &[Counter, Count] : Hits)
      EXPECT_LE(CountsHold ? Count : 1, Truth[Test][Counter]) << Test << " " << Counter;
  }
  std::set<std::vector<uint64_t>> Marks;
  for (const SentEvent &Event : Part.Events) {
    EXPECT_THAT(Whole.Events, Contains(Event));
    EXPECT_TRUE(Marks.insert(Event.Data).second || !CountsHold) << Event.Data[0];
  }
}

/// Whether two runs are joined where their frames' numbers follow on, at once or after lines that
/// are the same in both. Nothing need show that.
bool hidesAJoin(const LogLines &Log) {
  const LogLine *Last = nullptr;
  for (const LogLine &Line : Log) {
    if (Last && Line.Suite && Line.Suite != Last->Suite &&
        Line.Index + 2 - Last->Index <= size_t(&Line - Last) + 2)
      return true;
    Last = Line.Suite ? &Line : Last;
  }
  return false;
}

/// Whether it is what runs that stopped after a dump would have sent. A line whose start is
/// damaged is not seen at all.
bool mayBeWhole(const LogLines &Log) {
  size_t Next = 0;
  bool MayEnd = true;
  for (const LogLine &Line : Log) {
    if (!StringRef(Line.Text).contains(CT_TEXT_OPEN))
      continue;
    if (!Line.Suite || (Line.Index != Next && (Line.Index || !MayEnd)))
      return false;
    Next = Line.Index + 1;
    MayEnd = Line.endsDump();
  }
  return MayEnd;
}

/// Such as " a0 a1 ? b7".
std::string outline(const LogLines &Log) {
  std::string Text;
  for (const LogLine &Line : Log)
    Text += Line.Suite ? std::string{' ', Line.Suite} + utostr(Line.Index) : " ?";
  return Text;
}

TEST(NamedDumps, AnyMishapLeavesATrueSubsetAndAWarning) {
  for (unsigned Seed = 0; Seed < 30; ++Seed) {
    Mishaps Chance(Seed);
    LogLines First = Chance.suite('a'), Second = Chance.suite('b');
    Delivered OneRun = readLog(First), TwoRuns = readLog(First + Second);
    ASSERT_THAT(TwoRuns.Warnings, IsEmpty());
    for (unsigned Trial = 0; Trial < 100; ++Trial) {
      LogLines Log = Trial % 3 == 0   ? First
                     : Trial % 3 == 1 ? First + Second
                                      : Chance.splice(First, Second);
      for (size_t Count = Chance.below(3) + (Trial % 3 < 2); Count--;)
        Chance.befall(Log);
      if (hidesAJoin(Log))
        continue;
      Delivered Got = readLog(Log);
      expectTrueSubset(Got, Trial % 3 ? TwoRuns : OneRun);
      EXPECT_TRUE(!Got.Warnings.empty() || !Got.Failure.empty() || mayBeWhole(Log));
      ASSERT_FALSE(HasFailure()) << "seed " << Seed << ", trial " << Trial << ":" << outline(Log);
    }
  }
}

} // namespace
} // namespace ct::test
