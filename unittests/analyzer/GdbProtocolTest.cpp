// The client's side of GDB's remote protocol, against a server that follows a script.
#include "analyzer/probe/GdbClient.h"
#include "analyzer/probe/TargetDescription.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"
#include <deque>
#include <random>

using namespace llvm;
using namespace testing;

namespace ct {
namespace {

std::vector<std::string> splitPackets(StringRef Bytes, size_t Step) {
  PacketSplitter Splitter;
  std::vector<std::string> Found;
  for (size_t At = 0; At < Bytes.size(); At += Step) {
    Splitter.add(Bytes.substr(At, Step));
    while (std::optional<Packet> Next = Splitter.next())
      Found.push_back(Next->Kind == Packet::Whole ? Next->Payload
                                                  : std::string(1, " ?+-"[Next->Kind]));
  }
  return Found;
}

TEST(GdbPackets, HaveTheSumOfTheirBytes) { EXPECT_EQ(framePacket("OK"), "$OK#9a"); }

TEST(GdbPackets, AreFoundHoweverTheyArrive) {
  for (size_t Step : {1, 3, 100})
    EXPECT_THAT(splitPackets("noise+$OK#9A%Stop:T05#99-$cut$OK#00$#00", Step),
                ElementsAre("+", "OK", "-", "?", ""));
}

TEST(GdbPackets, RunsAreSpelledOut) {
  EXPECT_THAT(splitPackets(framePacket("10* 2") + framePacket("*!") + framePacket("1*"), 1),
              ElementsAre("100002", "?", "?"));
}

TEST(GdbPackets, NoiseDoesNotHideTheNextOne) {
  std::mt19937 Random(1);
  for (unsigned Round = 0; Round < 500; ++Round) {
    std::string Noise(Random() % 12, ' ');
    for (char &Byte : Noise)
      Byte = "$#%*}+-0a"[Random() % 9];
    EXPECT_EQ(splitPackets(Noise + "..$OK#9a", 1 + Round % 5).back(), "OK") << Noise;
  }
}

/// Sends the next of `Replies` for each packet or interrupt that it gets, and then hangs up.
struct ScriptedServer : Connection {
  std::string name() const override { return "script"; }
  bool write(StringRef Bytes) override {
    if (Bytes == "+")
      return true;
    Requests.push_back(Bytes.drop_while([](char C) { return C == '$'; }).split('#').first.str());
    if (Replies.empty())
      return false;
    Unsent += Replies.front();
    Replies.pop_front();
    return true;
  }
  Expected<std::optional<size_t>> read(MutableArrayRef<char> Buffer,
                                       std::chrono::milliseconds) override {
    return std::exchange(Unsent, "").copy(Buffer.data(), Buffer.size());
  }

  std::deque<std::string> Replies;
  std::vector<std::string> Requests;
  std::string Unsent;
};

struct GdbProtocol : Test {
  static std::string acked(StringRef Payload) { return "+" + framePacket(Payload); }

  ScriptedServer Server;
  std::string Printed;
  raw_string_ostream Console{Printed};
  GdbLink Link{Server, Console, std::chrono::milliseconds(200)};
  GdbClient Client{Link, Console};
};

TEST_F(GdbProtocol, DamagedPacketsAreSentAgainBothWays) {
  Server.Replies = {"-", "+$4142#00", framePacket("4142")};
  EXPECT_EQ(cantFail(Client.read(0x20, 2)), "AB");
  EXPECT_THAT(Server.Requests, ElementsAre("m20,2", "m20,2", "-"));
}

TEST_F(GdbProtocol, TextAndUnaskedStopsAreNoReplies) {
  Server.Replies = {framePacket("T02") + acked("O6869") + framePacket("S05") + framePacket("OK")};
  EXPECT_TRUE(cantFail(Client.write(0x20, "A")));
  EXPECT_EQ(Printed, "hi");
}

TEST_F(GdbProtocol, AShortReadGoesOnAndAnErrorIsNoData) {
  Server.Replies = {acked("E1"), acked("02"), acked("E01"), acked("E.no"), acked("xx")};
  EXPECT_EQ(cantFail(Client.read(0x20, 2)), "\xe1\x02");
  for (int Refusal = 0; Refusal < 3; ++Refusal)
    EXPECT_EQ(cantFail(Client.read(0x20, 1)), std::nullopt);
  EXPECT_EQ(Server.Requests[1], "m21,1");
}

TEST_F(GdbProtocol, ATargetThatStillRunsIsHalted) {
  Server.Replies = {acked(""),   acked(""),   acked("S00"),
                    acked("00"), acked("01"), framePacket("T02")};
  cantFail(Client.attach());
  EXPECT_EQ(Server.Requests.back(), "\x03");
}

TEST_F(GdbProtocol, AStaleStopDoesNotEndARun) {
  Server.Replies = {framePacket("T05") + "+", framePacket("T02")};
  EXPECT_TRUE(cantFail(Client.run([] { return true; })));
  EXPECT_THAT(Server.Requests, ElementsAre("c", "\x03"));
}

TEST_F(GdbProtocol, SemihostingGetsAConsoleAndNoFiles) {
  Server.Replies = {acked("Fopen,100/4,0,0"), acked("Fwrite,1,200,2"), acked("6869"), acked("T05")};
  EXPECT_FALSE(cantFail(Client.run([] { return false; })));
  EXPECT_THAT(Server.Requests, ElementsAre("c", "F-1,1", "m200,2", "F2,0"));
  EXPECT_EQ(Printed, "hi");
}

TEST_F(GdbProtocol, AProgramThatEndsIsAnError) {
  Server.Replies = {acked("W00")};
  EXPECT_THAT(toString(Client.run([] { return false; }).takeError()), HasSubstr("program ended"));
}

TEST_F(GdbProtocol, RegistersAreNumberedAcrossFiles) {
  Server.Replies = {acked("m<target><!-- <reg name='no'/> --><reg name='PC'/><xi:inc"),
                    acked("llude href=\"csr.xml\"/>}\x03<xi:include href='target.xml'/></target>"),
                    acked("l<reg\nname=\"mtvec\" regnum=\"838\"/><reg name=\"next\"/>")};
  const StringMap<unsigned> Numbers =
      cantFail(readRegisterNumbers([&](StringRef File) { return Client.description(File); }));
  EXPECT_EQ(Numbers, (StringMap<unsigned>{{"pc", 0}, {"mtvec", 838}, {"next", 839}}));
}

} // namespace
} // namespace ct
