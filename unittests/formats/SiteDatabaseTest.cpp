#include "formats/database/SiteDatabase.h"
#include "formats/database/DatabaseWriter.h"
#include "formats/database/UnitEncoding.h"
#include "formats/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include "gmock/gmock.h"

using namespace ct;
using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

class Database : public testing::Test {
protected:
  void SetUp() override {
    SmallString<128> Path;
    ASSERT_FALSE(sys::fs::createUniqueDirectory("ct-test", Path));
    Root = Path.str();
    Writer = cantFail(DatabaseWriter::open(Root + "/.ct", Root));
  }
  void TearDown() override { sys::fs::remove_directories(Root); }

  SourceFile save(const std::string &Name, StringRef Text) {
    cantFail(writeFile(joinPath(Root, Name), Text));
    return {Name, xxh3_64bits(Text)};
  }
  UnitRecord unit(const std::string &Source, uint32_t Tags, StringRef Text = "") {
    return {.Source = Source, .TagCount = Tags, .Files = {save(Source, Text)}};
  }
  /// Returns the first tag.
  uint32_t build(UnitRecord Unit, StringRef Output = "out") {
    save(Output.str(), "");
    stampUnit(Unit);
    cantFail(Writer.store(Unit, joinPath(Root, Output)));
    return Unit.FirstTag;
  }
  SiteDatabase read() { return cantFail(readSiteDatabase(Root + "/.ct")); }

  std::string Root;
  DatabaseWriter Writer;
};

std::vector<std::string> sources(const std::vector<UnitRecord> &Units) {
  std::vector<std::string> Names;
  for (const UnitRecord &Unit : Units)
    Names.push_back(Unit.Source);
  return Names;
}

TEST_F(Database, RangesStartAtOneAndAreKept) {
  EXPECT_EQ(build(unit("b.c", 10)), 1u);
  EXPECT_EQ(build(unit("a.c", 5)), 11u);
  EXPECT_EQ(build(unit("b.c", 8, "shrunk")), 1u);
  EXPECT_EQ(build(unit("b.c", 12, "grown")), 16u);
  EXPECT_EQ(build(unit("b.c", 13, "grown again")), 16u);
  EXPECT_EQ(build(unit("a.c", 5)), 11u);
  EXPECT_THAT(sources(read().Units), ElementsAre("a.c", "b.c"));
  EXPECT_EQ(filesUnder(Root + "/.ct/units").size(), 2u);
  EXPECT_EQ(filesUnder(Root + "/.ct/history").size(), 3u);
}

TEST_F(Database, ConfigurationsShareARangeOnlyIfTheyAreEqual) {
  UnitRecord Plain = unit("a.c", 4), Other = Plain;
  Other.Tallies.emplace_back();
  EXPECT_EQ(build(Plain, "one"), 1u);
  EXPECT_EQ(build(Plain, "two"), 1u);
  EXPECT_EQ(build(Other, "one"), 5u);
  EXPECT_EQ(read().Units.size(), 2u);
}

TEST_F(Database, RunningOutOfTagsIsAnError) {
  EXPECT_EQ(build(unit("a.c", 0xffffe)), 1u);
  EXPECT_EQ(build(unit("b.c", 1)), 0xfffffu);
  UnitRecord Last = unit("c.c", 1);
  EXPECT_THAT(toString(Writer.store(Last, Root + "/out")), HasSubstr("tag numbers have run out"));
  EXPECT_THAT(sources(read().Units), ElementsAre("a.c", "b.c"));
}

TEST_F(Database, EarlierBuildsLastAsLongAsThePlan) {
  UnitRecord Unit = unit("a.c", 0);
  Unit.Tallies = {{Tally::Byte}};
  Unit.CounterBytes = 1;
  build(Unit);
  Unit.Tallies = {{Tally::Omitted}};
  build(Unit);
  EXPECT_THAT(sources(read().EarlierBuilds), ElementsAre("a.c"));
  build(unit("a.c", 0, "edited"));
  EXPECT_THAT(read().EarlierBuilds, IsEmpty());
  EXPECT_THAT(read().Dormant, IsEmpty());
}

TEST_F(Database, StaleUnitsAreDormant) {
  build(unit("edited.c", 1), "old");
  build(unit("edited.c", 1, "edited"), "new");
  build(unit("gone.c", 1));
  sys::fs::remove(Root + "/gone.c");
  for (const char *Name : {"old_header.c", "new_header.c"}) {
    UnitRecord Unit = unit(Name, 1);
    Unit.Files.push_back(save("a.h", Name));
    build(Unit);
  }
  EXPECT_THAT(sources(read().Units), ElementsAre("edited.c", "new_header.c"));
  EXPECT_THAT(sources(read().Dormant), ElementsAre("edited.c", "gone.c", "old_header.c"));
}

TEST_F(Database, MovesWithItsProject) {
  build(unit("a.c", 1));
  ASSERT_FALSE(sys::fs::rename(Root, Root + "-moved"));
  Root += "-moved";
  EXPECT_EQ(read().Root, Root);
  EXPECT_EQ(cantFail(DatabaseWriter::open(Root + "/.ct", "/elsewhere")).root(), Root);
}

/// Has every field of version 1, none at its default.
UnitRecord sampleUnit() {
  Location At{1, 200, 3};
  Decision D{DecisionKind::Loop,      At,   "a && b",         {{"true", At, 1}}, "cc&",
             {{At, "a", 1, 2, 3, 4}}, true, {{"TF", true, 2}}};
  UnitRecord Unit{"src/a.c", 0x1122334455667788, 0x99aabbccddeeff00, 300, 7, 16};
  Unit.Files = {{"src/a.c", 1}, {"a.h", UINT64_MAX}};
  Unit.Tallies = {{Tally::Byte, 1},       {Tally::Bit, 17}, {Tally::Count32, 4},
                  {Tally::Count64, 8},    {Tally::Tag, 2},  {Tally::Omitted, 1},
                  {Tally::Sum, 0, {0, 1}}};
  Unit.Functions = {{"ns::f",
                     "_ZN2ns1fEv",
                     At,
                     210,
                     true,
                     CoverageLevel::MCDC,
                     ProbeKind::Bit,
                     "why",
                     6,
                     3,
                     {{At, 5}},
                     {D},
                     {{At, "g", 4}}}};
  Unit.MemorySites = {{MemorySite::AddressTaken, At, 4, "ns::f", "free", true, 6}};
  Unit.Skips = {{At, "what", "reason"}};
  Unit.Exemptions = {{1, 5, 9, true, "worn"}};
  Unit.ErrorNames = {{uint64_t(-12), 10, "ENOMEM"}};
  return Unit;
}

TEST(UnitEncoding, Version1StaysReadable) {
  SiteDatabase Kept = cantFail(readSiteDatabase(CT_TESTS_DIR "/samples/site_database_v1"));
  ASSERT_EQ(Kept.Units.size(), 1u);
  EXPECT_EQ(encodeUnit(Kept.Units[0]), encodeUnit(sampleUnit()));
  EXPECT_EQ(Kept.Units[0].Functions[0].Decisions[0].Conditions[0].FalseShown, 4u);
  EXPECT_EQ(Kept.Root, "/project");
}

TEST(UnitEncoding, BlockingSitesAreKeptAndChecked) {
  UnitRecord Unit = sampleUnit();
  Unit.BlockingSites = {{{0, 7, 3}, Unit.TagCount - 1, "ns::f", "take"}};
  EXPECT_EQ(cantFail(decodeUnit(encodeUnit(Unit), "u")).BlockingSites.at(0).Callee, "take");
  Unit.BlockingSites[0].Tag = Unit.TagCount;
  EXPECT_THAT(toString(decodeUnit(encodeUnit(Unit), "u").takeError()), HasSubstr("damaged"));
}

TEST(UnitEncoding, DamageIsRefused) {
  const std::string Bytes = encodeUnit(sampleUnit());
  for (size_t I = 0; I < Bytes.size(); ++I) {
    std::string Changed = Bytes;
    Changed[I] ^= 0x41;
    EXPECT_TRUE(errorToBool(decodeUnit(Changed, "u").takeError())) << I;
    EXPECT_TRUE(errorToBool(decodeUnit(Bytes.substr(0, I), "u").takeError())) << I;
  }
  UnitRecord Unit = sampleUnit();
  Unit.CounterBytes = 15;
  EXPECT_THAT(toString(decodeUnit(encodeUnit(Unit), "u").takeError()), HasSubstr("damaged"));
}

} // namespace
