#include "analyzer/server/Swo.h"
#include "formats/capture/Frame.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>
#include <random>

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace ct {
namespace {

std::string portOneOf(StringRef Hex) { return ItmDecoder(1).take(fromHex(Hex)); }

std::vector<std::string> swoWarnings(StringRef Hex, bool SawFrames) {
  ItmDecoder Decoder(1);
  Decoder.take(fromHex(Hex));
  return Decoder.warnings(SawFrames);
}

/// Sends frames to one port, among packets of all the other kinds.
struct BusyItm {
  explicit BusyItm(unsigned Seed) : Random(Seed), Port(below(32)) {}

  unsigned below(unsigned Limit) { return Random() % Limit; }

  std::string noise(size_t Size) {
    std::string Bytes;
    while (Bytes.size() < Size)
      Bytes += char(below(3) ? below(256) : 0);
    return Bytes;
  }

  void source(unsigned Address, StringRef Payload, bool IsHardware = false) {
    Wire += char(Address << 3 | IsHardware << 2 | (Payload.size() == 4 ? 3 : Payload.size()));
    Wire += Payload;
  }

  void continued(unsigned Header, unsigned Size) {
    Wire += char(Header);
    while (Size--)
      Wire += char(below(128) | (Size ? 0x80 : 0));
  }

  void otherPacket() {
    switch (below(32)) {
    case 0:
      return source((Port + 1 + below(31)) % 32, noise(1 << below(3)));
    case 1:
      return source(below(24), noise(1 << below(3)), true);
    case 2:
      return continued(0xc0 | below(4) << 4, 1 + below(4));
    case 3:
      return continued((1 + below(7)) << 4, 0); // A short timestamp, or an overflow.
    case 4:
      return continued(0x94, 1 + below(4));
    case 5:
      return continued(0xb4, below(2) ? 4 : 6);
    case 6:
      return continued(0x8c | below(8) << 4, 1 + below(4));
    default:
      return;
    }
  }

  std::string frame() {
    std::string Bytes;
    raw_string_ostream Out(Bytes);
    FrameWriter(Out, WireFormat::of(4, false)).write(CT_FRAME_EVENTS, noise(100 + below(150)));
    for (StringRef Left = Bytes; !Left.empty(); otherPacket()) {
      size_t Size = Left.size() == Bytes.size() ? 4 : 1 << below(3);
      Size = Size > Left.size() ? 1 : Size;
      source(Port, Left.take_front(Size));
      Left = Left.drop_front(Size);
    }
    return Bytes;
  }

  std::string decodeInPieces() {
    ItmDecoder Decoder(Port);
    std::string Bytes;
    for (StringRef Left = Wire; !Left.empty();) {
      const size_t Size = 1 + below(20);
      Bytes += Decoder.take(Left.take_front(Size));
      Left = Left.substr(Size);
    }
    return Bytes;
  }

  std::mt19937 Random;
  unsigned Port;
  std::string Wire;
};

// clang-format off
TEST(Swo, PacketsOfEachSize) { EXPECT_EQ(portOneOf("0961" "0a6263" "0b64656667"), "abcdefg"); }

TEST(Swo, OtherPortsAndHardwareArePassedOver) {
  EXPECT_EQ(portOneOf("0109" "1309610961" "0e0961" "0962"), "b");
}

TEST(Swo, TimestampsArePassedOver) {
  EXPECT_EQ(portOneOf("30" "c08909" "9489898909" "b4898989898909" "0961"), "a");
}

TEST(Swo, LastByteOfAnExtensionHasEightBits) { EXPECT_EQ(portOneOf("8c818181ff" "0961"), "a"); }

TEST(Swo, Port33IsNotPort1) { EXPECT_EQ(portOneOf("18" "0961" "08" "0962"), "b"); }

TEST(Swo, SyncEndsAnyPacketAndPage) {
  EXPECT_EQ(portOneOf("18" "1361" "000000000080" "0962"), "b");
}

TEST(Swo, ZerosInPayloadsAreNoSync) {
  EXPECT_EQ(toHex(portOneOf("0b00000000" "0b00000080")), "0000000000000080");
}

TEST(Swo, OverflowsAreCounted) {
  EXPECT_THAT(swoWarnings("70" "0970" "70", true), ElementsAre(HasSubstr("(2 overflows)")));
}

TEST(Swo, SaysWhyNoFrameCame) {
  EXPECT_THAT(swoWarnings("0161" "1961", false), ElementsAre(HasSubstr("ports in use: 0, 3")));
  EXPECT_THAT(swoWarnings("ffffff7f", false), ElementsAre(HasSubstr("formatter seems to be on")));
  EXPECT_THAT(swoWarnings("0961", false), ElementsAre(HasSubstr("check the SWO rate")));
  EXPECT_THAT(swoWarnings("0bffffff7f", true), IsEmpty());
}
// clang-format on

TEST(Swo, AnyMixOfPacketsGivesThePortsBytes) {
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    BusyItm Itm(Seed);
    std::string Sent;
    for (int Count = 0; Count < 4; ++Count) {
      Sent += Itm.frame();
      Itm.continued(0x08 | (1 + Itm.below(7)) << 4, 0);
      Itm.source(Itm.Port, Itm.noise(2));
      Itm.Wire += Itm.below(2) ? "\x08" : std::string(5 + Itm.below(4), 0) + "\x80";
    }
    ASSERT_EQ(Itm.decodeInPieces(), Sent) << "seed " << Seed;
  }
}

TEST(Swo, ALateStartOrNoiseCostsTheFrameAndAtMostTheNext) {
  for (unsigned Seed = 0; Seed < 1000; ++Seed) {
    BusyItm Itm(Seed);
    Itm.frame();
    Itm.Wire.replace(0, Itm.below(Itm.Wire.size()), Itm.noise(Seed % 2 * 30));
    Itm.frame();
    std::string Sent = Itm.frame();
    Sent += Itm.frame();
    ASSERT_TRUE(StringRef(Itm.decodeInPieces()).ends_with(Sent)) << "seed " << Seed;
  }
}

} // namespace
} // namespace ct
