#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/Gates.h"
#include "analyzer/input/CaptureMerger.h"
#include "analyzer/text/Escape.h"
#include "formats/capture/CaptureReader.h"
#include "runtime/include/ct_tags.h"
#include <gmock/gmock.h>

using namespace ct;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

using Bytes = std::vector<uint8_t>;

/// Defines `f` on line 1 of util.h, with a statement for each tally on the given line.
UnitRecord unitOf(std::string Source, ProbeKind Probe, std::vector<Tally> Tallies,
                  std::vector<uint32_t> Lines) {
  UnitRecord Unit{.Source = Source, .TagCount = 2, .CounterBytes = 8, .Files = {{"util.h", 1}}};
  Unit.Tallies = Tallies;
  Function &F = Unit.Functions.emplace_back(Function{"f", "f", {0, 1, 1}, 9});
  F.Level = CoverageLevel::Statement;
  F.Probe = Probe;
  for (TallyId Id = 0; Id < Lines.size(); ++Id)
    F.Statements.push_back({{0, Lines[Id], 3}, Id});
  stampUnit(Unit);
  return Unit;
}

Project projectOf(std::vector<UnitRecord> Units, std::vector<UnitRecord> Earlier = {}) {
  return Project({{"/nowhere", Units, Earlier}});
}

void feed(CaptureSink &Sink, const UnitRecord &Unit, Bytes Counters, llvm::StringRef Test = "",
          bool BigEndian = false) {
  Counters.resize(Unit.CounterBytes);
  Sink.beginRun({.BigEndian = BigEndian});
  Sink.unit(Unit.Stamp, 100);
  Sink.counters(Unit.Stamp, Test, Counters);
  Sink.endRun();
}

/// Such as "2:1+" for a statement on line 2 that began at least once.
std::vector<std::string> statementsOf(const Project &Sites, CoverageCollector &Collector) {
  Coverage Result = analyseCoverage(Sites, Collector.finish());
  std::vector<std::string> Texts;
  for (const StatementCoverage &S : Result.Files.at(0).Statements)
    Texts.push_back(std::to_string(S.At.Line) + ":" +
                    (S.Began.State == Status::Unmeasured ? "?" : std::to_string(S.Began.Count)) +
                    (S.Began.AtLeast ? "+" : ""));
  return Texts;
}

const Tally Byte0{Tally::Byte, 0}, Byte1{Tally::Byte, 1}, Omitted{Tally::Omitted};
const Tally Count0{Tally::Count32, 0}, Count1{Tally::Count32, 4}, Both{Tally::Sum, 0, {0, 1}};

TEST(Coverage, FlagsStayAtOneOverSumsRunsAndUnits) {
  UnitRecord A = unitOf("a.c", ProbeKind::Flag, {Byte0, Byte1, Both}, {2, 3, 4});
  UnitRecord B = unitOf("b.c", ProbeKind::Bit, {{Tally::Bit, 9}, {Tally::Bit, 0}, Both}, {2, 3, 4});
  Project Sites = projectOf({A, B});
  CoverageCollector Collector(Sites);
  feed(Collector, A, {0x80, 7});
  feed(Collector, A, {1, 1});
  feed(Collector, B, {1, 2});
  EXPECT_THAT(statementsOf(Sites, Collector), ElementsAre("2:1+", "3:1+", "4:1+"));
}

TEST(Coverage, CountsAddUpOverByteOrdersAndUnits) {
  UnitRecord A = unitOf("a.c", ProbeKind::Count, {Count0, Count1, Both}, {2, 3, 4});
  UnitRecord B = unitOf("b.c", ProbeKind::Count, {Count0, Count1, Both}, {2, 3, 4});
  Project Sites = projectOf({A, B});
  CoverageCollector Collector(Sites);
  feed(Collector, A, {5, 0, 0, 0, 1});
  feed(Collector, B, {0, 0, 1, 0}, "", /*BigEndian=*/true);
  EXPECT_THAT(statementsOf(Sites, Collector), ElementsAre("2:261", "3:1", "4:262"));
}

TEST(Coverage, MacroThatExpandsDifferentlyLendsNoCounts) {
  UnitRecord A = unitOf("a.c", ProbeKind::Count, {Count0}, {2});
  UnitRecord B = unitOf("b.c", ProbeKind::Count, {Count0, Count1}, {2, 2});
  Project Sites = projectOf({A, B});
  CoverageCollector Collector(Sites);
  feed(Collector, A, {5});
  EXPECT_THAT(statementsOf(Sites, Collector), testing::UnorderedElementsAre("2:5", "2:0", "2:0"));
}

TEST(Coverage, OmittedProbeIsMeasuredOnlyByARunThatHadIt) {
  UnitRecord First = unitOf("a.c", ProbeKind::Flag, {Byte0, Omitted, Both}, {2, 3, 4});
  UnitRecord Second = unitOf("a.c", ProbeKind::Flag, {Omitted, Byte0, Both}, {2, 3, 4});
  Project Sites = projectOf({Second}, {First});
  CoverageCollector One(Sites), Two(Sites);
  feed(One, First, {0});
  EXPECT_THAT(statementsOf(Sites, One), ElementsAre("2:0", "3:?", "4:?"));
  feed(Two, First, {0});
  feed(Two, Second, {1});
  EXPECT_THAT(statementsOf(Sites, Two), ElementsAre("2:0", "3:1+", "4:1+"));
}

TEST(Coverage, TagProbesFollowTheRangeOfTheirRun) {
  UnitRecord A = unitOf("a.c", ProbeKind::Tag, {{Tally::Tag, 1}, {Tally::Tag, 0}}, {2, 3});
  Project Sites = projectOf({A});
  CoverageCollector Collector(Sites);
  for (uint32_t FirstTag : {1, 50}) {
    Collector.beginRun({});
    Collector.unit(A.Stamp, FirstTag);
    Collector.controlTag(CT_TAG_PROBE | (FirstTag + 1), 0, 0);
    Collector.controlTag(CT_TAG_FUNCTION_ENTER | FirstTag, 0, 0);
  }
  EXPECT_THAT(statementsOf(Sites, Collector), ElementsAre("2:2", "3:0"));
}

TEST(Coverage, FunctionWithoutProbesIsNeverCovered) {
  UnitRecord A = unitOf("a.c", ProbeKind::Flag, {Byte0}, {2});
  A.Functions.push_back({.Name = "reset", .At = {0, 20, 1}, .NotInstrumented = "it is naked"});
  Project Sites = projectOf({A});
  CoverageCollector Collector(Sites);
  feed(Collector, A, {1});
  Coverage Result = analyseCoverage(Sites, Collector.finish());
  EXPECT_EQ(percentOf(Result.Totals[Metric::Function]), "50.0%");
  EXPECT_EQ(Result.Gaps.at(0).Reason, "it is naked");
  EXPECT_FALSE(checkGate(cantFail(parseGate("statement=100")), Result).Passed);
  GateResult Lower = checkGate(cantFail(parseGate("statement=99")), Result);
  EXPECT_TRUE(Lower.Passed);
  EXPECT_THAT(Lower.Message, HasSubstr("leaves out 1 function"));
}

bool passes(llvm::StringRef Text, uint64_t Covered, uint64_t Total) {
  Coverage Result;
  Result.Totals[Metric::Line] = {.Covered = Covered, .Total = Total, .Applies = true};
  return checkGate(cantFail(parseGate(Text)), Result).Passed;
}

TEST(Gates, AreExact) {
  EXPECT_TRUE(passes("line=29", 29, 100));
  EXPECT_TRUE(passes("66.6666%", 2, 3));
  EXPECT_FALSE(passes("66.6667", 2, 3));
  EXPECT_FALSE(passes("LINE = 100", 9999999, 10000000));
  EXPECT_FALSE(passes("mcdc=0", 1, 1));
  EXPECT_EQ(percentOf({.Covered = 9999, .Total = 10000}), "99.9%");
  for (const char *Bad : {"", "line", "line=", "101", "-1", "1e2", "50.00001", "branch=5"})
    EXPECT_TRUE(errorToBool(parseGate(Bad).takeError())) << Bad;
}

struct MergeTest : testing::Test {
  void read(llvm::StringRef File, CaptureSink &Sink) {
    cantFail(readCapture(*llvm::MemoryBuffer::getMemBuffer(File), Sink));
  }

  void feedRun(CaptureSink &Sink, int Number) {
    feed(Sink, Unit, {0xff, 0xff, 0xff, 0xff, uint8_t(Number)}, Number == 2 ? "second" : "");
    Sink.beginRun({.HasTimes = true});
    Sink.unit(Unit.Stamp, Number);
    Sink.dataTag(Number);
    Sink.controlTag(CT_TAG_MARK_VALUE, 10 * Number, 1);
    Sink.endRun();
  }

  std::string merge(std::vector<int> Runs, std::vector<std::string> Merged = {}) {
    CaptureMerger Merger(Sites);
    for (int Number : Runs)
      feedRun(Merger, Number);
    for (const std::string &File : Merged)
      read(File, Merger);
    std::string Result;
    llvm::raw_string_ostream Out(Result);
    Merger.finish(Out);
    return Result;
  }

  UnitRecord Unit = unitOf("a.c", ProbeKind::Count, {Count0, Count1}, {2, 3});
  Project Sites = projectOf({Unit});
};

TEST_F(MergeTest, OrderAndGroupingChangeNoByte) {
  EXPECT_EQ(merge({3, 1, 2}), merge({1, 2, 3}));
  EXPECT_EQ(merge({2}, {merge({3}), merge({1})}), merge({1, 2, 3}));
  EXPECT_NE(merge({1, 1}), merge({1}));
}

TEST_F(MergeTest, CountsOutgrowTheirCounters) {
  CoverageCollector Collector(Sites);
  read(merge({1, 2, 3}), Collector);
  EXPECT_THAT(statementsOf(Sites, Collector), ElementsAre("2:12884901885", "3:6"));
}

TEST(Escape, NamesStayText) {
  EXPECT_EQ(csvCell("=1+1"), "'=1+1");
  EXPECT_EQ(csvCell(" @a,\"b\""), "\"' @a,\"\"b\"\"\"");
  EXPECT_EQ(csvCell("-12"), "-12");
  EXPECT_EQ(csvCell("-1+1"), "'-1+1");
  EXPECT_EQ(escapeXml("</script>\"\x01"), "&lt;/script&gt;&quot;\\x01");
  EXPECT_EQ(escapeMarkdown("a|b<i>\n"), "a\\|b\\<i\\>\\\\x0a");
  EXPECT_EQ(printable("é\xff\x1b"), "é\xef\xbf\xbd\\x1b");
}

} // namespace
