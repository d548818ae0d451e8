// The packets are those of the ARMv7-M Architecture Reference Manual, appendix D4.
#include "analyzer/server/Swo.h"
#include "analyzer/text/Table.h"
#include "formats/capture/Frame.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

/// Five zero bytes and 0x80, which no other packets can spell.
constexpr uint64_t ItmSync = 0x80, ItmSyncMask = 0xffffffffffff;
constexpr uint32_t FormatterSync = 0xffffff7f;

constexpr uint8_t ItmOverflow = 0x70, GlobalTimeLow = 0x94, GlobalTimeHigh = 0xb4;
constexpr uint8_t ItmSizeBits = 0x03, FromHardware = 0x04, ItmContinues = 0x80;

bool isLocalTime(uint8_t Header) { return (Header & 0xcf) == 0xc0; }
bool isLongExtension(uint8_t Header) { return (Header & 0x8b) == 0x88; }
bool isStimulusPage(uint8_t Header) { return (Header & 0x8f) == 0x08; }

bool isWholePacket(StringRef Packet) {
  const uint8_t Header = Packet.front();
  const size_t Payload = Packet.size() - 1;
  if (const unsigned Size = Header & ItmSizeBits)
    return Payload == 1U << (Size - 1);
  if (!(Packet.back() & ItmContinues))
    return true;
  if (Header == GlobalTimeHigh)
    return Payload == 6;
  if (Header == GlobalTimeLow || isLocalTime(Header) || isLongExtension(Header))
    return Payload == 4;
  return true;
}

bool startsFrame(StringRef Word) {
  return Word == CT_TEXT_OPEN || (Word.size() == 4 && uint8_t(Word[0]) == CT_FRAME_SYNC &&
                                  WireFormat{uint8_t(Word[1])}.version() == CT_FORMAT_VERSION);
}

class SwoSource : public ByteSource {
public:
  SwoSource(std::unique_ptr<ByteSource> Wire, unsigned Port)
      : Wire(std::move(Wire)), Port(Port), Decoder(Port) {}

  std::string name() const override { return formatv("ITM port {0} of {1}", Port, Wire->name()); }

  Expected<std::optional<size_t>> read(MutableArrayRef<char> Buffer,
                                       std::chrono::milliseconds Patience) override {
    // The packet that was left open may add three bytes to those that come now.
    Expected<std::optional<size_t>> Length = Wire->read(Buffer.drop_back(3), Patience);
    if (!Length || !*Length)
      return Length;
    return Decoder.take({Buffer.data(), **Length}).copy(Buffer.data(), Buffer.size());
  }

  std::vector<std::string> warnings(bool SawFrames) const override {
    return Decoder.warnings(SawFrames);
  }

private:
  std::unique_ptr<ByteSource> Wire;
  unsigned Port;
  ItmDecoder Decoder;
};

} // namespace

std::string ItmDecoder::take(StringRef Bytes) {
  std::string Out;
  Taken += Bytes.size();
  for (const char Byte : Bytes) {
    Recent = Recent << 8 | uint8_t(Byte);
    SawFormatter |= uint32_t(Recent) == FormatterSync;
    Packet.push_back(Byte);
    if ((Recent & ItmSyncMask) == ItmSync)
      Page = 0;
    else if (isWholePacket(Packet))
      finishPacket(Out);
    else
      continue;
    Packet.clear();
  }
  return Out;
}

void ItmDecoder::finishPacket(std::string &Out) {
  const uint8_t Header = Packet.front();
  const StringRef Payload = Packet.substr(1);
  Overflows += Header == ItmOverflow;
  if (isStimulusPage(Header))
    Page = Header >> 4;
  if (!(Header & ItmSizeBits) || (Header & FromHardware))
    return;
  const unsigned InPage = Header >> 3;
  // A misread byte can pass for a change of page, and most chips never send one to undo it.
  if (InPage == Port && startsFrame(Payload))
    Page = 0;
  PortsSeen.insert(Page * PortsInPage + InPage);
  if (Page == 0 && InPage == Port)
    Out += Payload;
}

std::vector<std::string> ItmDecoder::warnings(bool SawFrames) const {
  if (SawFrames && Overflows)
    return {formatv("the ITM dropped packets ({0}); raise the SWO rate, or turn off timestamps, "
                    "PC sampling and other ports",
                    plural(Overflows, "overflow"))};
  if (SawFrames || !Taken)
    return {};
  if (SawFormatter)
    return {"the TPIU's formatter seems to be on; turn it off: '-formatter 0' in OpenOCD, or "
            "bit 1 of TPIU_FFCR"};
  // Noise has packets for most ports.
  if (!PortsSeen.empty() && PortsSeen.size() <= 4 && !PortsSeen.contains(Port))
    return {formatv("no packet is for port {0}; ports in use: {1}", Port,
                    make_range(PortsSeen.begin(), PortsSeen.end()))};
  return {formatv("{0} came, with no frame for port {1}; check the SWO rate, that the port is "
                  "enabled, and that the TPIU's formatter is off",
                  plural(Taken, "byte"), Port)};
}

std::unique_ptr<ByteSource> readSwo(std::unique_ptr<ByteSource> Wire, unsigned Port) {
  return std::make_unique<SwoSource>(std::move(Wire), Port);
}

} // namespace ct
