#include "formats/capture/TagListing.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::HasSubstr;

namespace ct {
namespace {

/// Such as "1000/s: D1 C2a@5", with "!" before a warning, or the error.
std::string read(StringRef Listing) {
  struct : CaptureSink {
    void beginRun(const RunInfo &Info) override {
      HasTimes = Info.HasTimes;
      Text += Info.TicksPerSecond ? formatv("{0:f0}/s:", Info.TicksPerSecond).str() : "";
    }
    void dataTag(uint64_t Value) override { Text += formatv(" D{0:x-}", Value); }
    void controlTag(uint32_t Tag, uint64_t Time, uint64_t) override {
      Text += formatv(HasTimes ? " C{0:x-}@{1}" : " C{0:x-}", Tag, Time);
    }
    void warning(StringRef Message) override { Text += " !" + Message.split(' ').first.str(); }
    std::string Text;
    bool HasTimes = false;
  } Sink;
  EXPECT_TRUE(looksLikeTagListing(Listing)) << Listing.str();
  if (Error Failure = readTagListing(*MemoryBuffer::getMemBufferCopy(Listing, "t"), Sink))
    return toString(std::move(Failure));
  return StringRef(Sink.Text).ltrim().str();
}

TEST(TagListing, SpellingsOfOneListingAgree) {
  for (StringRef Listing : {
           "0 D 0xab\n15 C 0x2a\n",
           "\uFEFF0,D,0xab\r\n15,C,0x2a",
           "0\td\t0XAB\r15\tc\t2Ah\r",
           "Board rev C 2;;\n;;\nTIME;PORT;VALUE\n0;D;AB\n\n;;\n15,0;C;2A\n",
           "sep=,\n\"time\",\"port\",\"value\"\n\"0\",\"D\",\"0xab\"\n\"15.0\",\"C\",\"0x2a\"\n",
           "value,note,port,time\nab,C,D,0\n2a,\"a, b\",C,1.5E+01\n",
           "# saved today\n[0] data: 0xab # first\n[0xf] ctrl: 0x2a\n",
           "#,Time,Port,Value\n1,0,D,0xab\n#,Time,Port,Value\n2, 15 , C , 0x2a,\n",
           "0, D 0xab\n15, C 0x2a\n",
           "NaN,D,0xab\n15,C,0x2a\n",
           "#VALUE!,D,0xab\n#9,C,0x1\n15,C,0x2a\n",
       })
    EXPECT_EQ(read(Listing), "Dab C2a@15") << Listing.str();
}

TEST(TagListing, Utf16IsRead) {
  EXPECT_EQ(read(StringRef("\xff\xfe"
                           "C\0 \0"
                           "7\0\n\0",
                           10)),
            "C7");
}

TEST(TagListing, RowNumbersAreNoTimes) {
  EXPECT_EQ(read("index,port,value\n1,D,0xffffffffffffffff\n2,C,1\n"), "Dffffffffffffffff C1");
}

TEST(TagListing, UnitsGiveTheRate) {
  EXPECT_EQ(read("time (us),port,value\n150,C,1\n"), "1000000/s: C1@150");
  EXPECT_EQ(read("Time [s];Port;Value\n-0,25;C;1\n1,5e-3;C;2\n"), "10000/s: C1@0 C2@2515");
  EXPECT_EQ(read("1.5 us C 1\n2ms C 2\n"), "10000000/s: C1@15 C2@20000");
  EXPECT_EQ(read("0.5 C 1\n"), "10/s: !t:1: C1@5");
}

TEST(TagListing, BadLinesAreNamedAndTheRestIsRead) {
  EXPECT_EQ(read("0 D 0xzz\n1 C 1\nboot\n2 C 0x100000000\nsoon C 2\n"),
            "!t:1: C1@1 !t:3: !t:4: !t:5: C2@1");
}

TEST(TagListing, AmbiguousTimesAreRefused) {
  EXPECT_THAT(read("900;C;1\n1.250;C;2\n"), HasSubstr("t:2: error: the time '1.250' may have"));
  EXPECT_THAT(read("\"1,250,000\",C,1\n"), HasSubstr("thousands separator"));
  EXPECT_THAT(read("12:00:01,C,1\n"), HasSubstr("t:1: error: '12:00:01' is no time"));
}

TEST(TagListing, MissingColumnIsNamed) {
  EXPECT_THAT(read("time,port\n0,D\n1,C\n"), HasSubstr("needs C or D and a hex value"));
}

TEST(TagListing, OtherFilesAreNotTakenForOne) {
  EXPECT_FALSE(looksLikeTagListing("int main(void) { return C; }\nplan C\n"));
  EXPECT_FALSE(looksLikeTagListing(std::string(100, '\0') + "\nC 1\n"));
}

} // namespace
} // namespace ct
