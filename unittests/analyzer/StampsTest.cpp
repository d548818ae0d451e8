#include "analyzer/coverage/carry/OtherTokens.h"
#include "analyzer/input/Project.h"
#include "formats/database/DatabaseWriter.h"
#include "formats/database/Stamp.h"
#include "formats/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"

using namespace ct;
using namespace llvm;

namespace {

/// Builds of one source whose tokens differ only in bits that a stamp has no room for.
class CollidingStamps : public testing::Test {
protected:
  void SetUp() override {
    SmallString<128> Path;
    ASSERT_FALSE(sys::fs::createUniqueDirectory("ct-test", Path));
    Root = Path.str();
  }
  void TearDown() override { sys::fs::remove_directories(Root); }

  uint64_t build(uint64_t Version, StringRef Folder = "db") const {
    UnitRecord Unit{.Source = "a.c", .TokenHash = Version * (TokenBitsOfStamp + 1)};
    stampUnit(Unit);
    DatabaseWriter Writer = cantFail(DatabaseWriter::open(joinPath(Root, Folder), Root));
    cantFail(Writer.store(Unit, joinPath(Root, "a.o")));
    return Unit.Stamp;
  }

  bool isEarlier(uint64_t Stamp, ArrayRef<StringRef> Folders = {"db"}) const {
    std::vector<SiteDatabase> Databases;
    for (StringRef Folder : Folders)
      Databases.push_back(cantFail(readSiteDatabase(joinPath(Root, Folder))));
    Project Sites(std::move(Databases), /*TakesEarlierBuilds=*/true);
    cantFail(Sites.recall(Stamp));
    return Sites.isEarlier(*Sites.findUnit(Stamp));
  }

  std::string Root;
};

TEST_F(CollidingStamps, EachBuildGetsItsOwnAndKeepsIt) {
  const std::vector<uint64_t> Stamps = {build(1), build(2), build(3)};
  EXPECT_EQ(std::set(Stamps.begin(), Stamps.end()).size(), 3u);
  EXPECT_EQ(layoutOf(Stamps[2]), layoutOf(Stamps[0]));
  EXPECT_EQ(build(2), Stamps[1]);
  EXPECT_TRUE(isEarlier(Stamps[0]));
  EXPECT_FALSE(isEarlier(Stamps[1]));
  EXPECT_TRUE(isEarlier(Stamps[2]));
}

TEST_F(CollidingStamps, OneThatTwoDatabasesShareCountsAsTheEarlierBuilds) {
  const uint64_t Stamp = build(1, "old");
  build(2, "old");
  ASSERT_EQ(build(3), Stamp);
  EXPECT_FALSE(isEarlier(Stamp));
  EXPECT_TRUE(isEarlier(Stamp, {"db", "old"}));
}

TEST(Stamps, WithNoRecordOnlyThoseOfEarlierReleasesPassForUnchanged) {
  const auto Built = [](uint64_t OfUnit, uint64_t OfFunction) {
    UnitRecord Unit{.Source = "a.c", .TokenHash = OfUnit};
    Unit.Functions.emplace_back().TokenHash = OfFunction;
    stampUnit(Unit);
    return Unit;
  };
  std::vector<SiteDatabase> Databases(1);
  Databases[0].Units = {Built(1, 10)};
  const Project Sites(std::move(Databases), /*TakesEarlierBuilds=*/false);
  const auto KindOfGap = [&](const UnitRecord &Captured) {
    return gapsOfOtherTokens(Sites, {Captured.Stamp}).at(0).Kind;
  };
  EXPECT_EQ(KindOfGap(Built(0, 0)), Gap::Remark);
  EXPECT_EQ(KindOfGap(Built(0, 10)), Gap::Remark);
  EXPECT_EQ(KindOfGap(Built(0, 11)), Gap::EarlierBuild);
  EXPECT_EQ(KindOfGap(Built(2, 10)), Gap::EarlierBuild);
}

} // namespace
