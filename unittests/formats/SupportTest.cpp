#include "formats/database/Archive.h"
#include "formats/support/Numbers.h"
#include "formats/support/Text.h"
#include "gmock/gmock.h"

namespace ct {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Optional;

TEST(Numbers, LeadingZeroIsPadding) {
  EXPECT_EQ(parseNumber("010"), 10u);
  EXPECT_EQ(parseNumber(" 0X1fUL "), 31u);
  EXPECT_EQ(parseSignedNumber("-012"), uint64_t(-12));
  for (const char *Wrong : {"", "-1", "1f", "0x", "1 0", "1lul", "18446744073709551616"})
    EXPECT_EQ(parseNumber(Wrong), std::nullopt) << Wrong;
  uint8_t Byte = 7;
  EXPECT_FALSE(parseNumberInto("256", Byte));
  EXPECT_EQ(Byte, 7);
}

TEST(Numbers, TimesKeepTheirUnitAndDecimals) {
  EXPECT_THAT(parseTime("010"), Optional(FieldsAre(10, 0, std::nullopt)));
  EXPECT_THAT(parseTime("2.50 ms"), Optional(FieldsAre(2.5, 1, 3)));
  EXPECT_EQ(parseTime("2 parsecs").has_value(), false);
}

std::string decoded(const std::string &Bytes) {
  std::string Storage;
  return decodeText(Bytes, Storage).str();
}

TEST(Text, MarkOfUtf16IsNoiseBeforeAscii) {
  EXPECT_EQ(decoded("\xff\xfeo\0k\0"s), "ok");
  EXPECT_EQ(decoded("\xfe\xff\0o\0k"s), "ok");
  EXPECT_EQ(decoded("\xef\xbb\xbfok"), "ok");
  EXPECT_EQ(decoded("\xff\xfeok"), "\xff\xfeok");
}

TEST(Text, LinesEndInAnyWay) {
  EXPECT_THAT(splitLines("a\r\nb\rc\n\nd"), ElementsAre("a", "b", "c", "", "d"));
}

template <bool HasGrown> struct Grown {
  unsigned First = 0;
  std::string Later = "default";
  friend void transfer(Archive &IO, Grown &G) {
    IO(G.First);
    if (HasGrown)
      IO.added(G.Later);
  }
};

TEST(Archive, RecordsCanGainFields) {
  using Old = std::vector<Grown<false>>;
  using New = std::vector<Grown<true>>;
  const std::string FromOld = Archive::encode(Old{{1}, {2}});
  const std::string FromNew = Archive::encode(New{{1, "a"}, {2, "b"}});
  EXPECT_THAT(cantFail(Archive::decode<New>(FromOld, "f")),
              ElementsAre(FieldsAre(1, "default"), FieldsAre(2, "default")));
  EXPECT_THAT(cantFail(Archive::decode<Old>(FromNew, "f")),
              ElementsAre(FieldsAre(1, "default"), FieldsAre(2, "default")));
  EXPECT_THAT(cantFail(Archive::decode<New>(FromNew, "f")),
              ElementsAre(FieldsAre(1, "a"), FieldsAre(2, "b")));
}

} // namespace
} // namespace ct
