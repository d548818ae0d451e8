// Perfetto's own form: a sequence of TracePacket messages that hold track events.
#include "analyzer/text/Escape.h"
#include "analyzer/trace/Perfetto.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace ct {
namespace {

// Field numbers and values from perfetto_trace.proto.
enum TraceField { Packet = 1 };
enum PacketField {
  Timestamp = 8,
  SequenceId = 10,
  TrackEvent = 11,
  InternedData = 12,
  SequenceFlags = 13,
  TrackDescriptor = 60
};
enum SequenceFlag { StateCleared = 1, NeedsState = 2 };
enum DescriptorField { Uuid = 1, TrackName = 2, Counter = 8, SiblingMerging = 15 };
enum Merging { NeverMerged = 2 };
enum CounterField { Unit = 3 };
enum CounterUnit { SizeBytes = 3 };
enum EventField { Type = 9, NameId = 10, TrackUuid = 11, EventName = 23, CounterValue = 30 };
enum EventType { SliceBegin = 1, SliceEnd = 2, Instant = 3, CounterChange = 4 };
enum InternedField { EventNames = 2 };
enum InternedNameField { InternedId = 1, InternedText = 2 };

class Message {
public:
  Message &number(unsigned Field, uint64_t Value) {
    varint(Field << 3);
    varint(Value);
    return *this;
  }
  Message &text(unsigned Field, StringRef Text) {
    constexpr unsigned LengthDelimited = 2;
    varint(Field << 3 | LengthDelimited);
    varint(Text.size());
    Bytes += Text;
    return *this;
  }
  Message &nested(unsigned Field, const Message &Inner) { return text(Field, Inner.Bytes); }
  StringRef bytes() const { return Bytes; }

private:
  void varint(uint64_t Value) {
    uint8_t Encoded[10];
    Bytes.append(Encoded, Encoded + encodeULEB128(Value, Encoded));
  }
  SmallString<64> Bytes;
};

class PerfettoProtobuf final : public PerfettoWriter {
public:
  explicit PerfettoProtobuf(raw_ostream &Out) : Out(Out) {
    write(Message().number(SequenceFlags, StateCleared));
  }

  void addTrack(uint32_t Track, StringRef Name, bool CountsBytes) override {
    Message Descriptor = Message().number(Uuid, Track).text(TrackName, validUtf8(Name));
    if (CountsBytes)
      Descriptor.nested(Counter, Message().number(Unit, SizeBytes));
    else // Only such a track can be renamed.
      Descriptor.number(SiblingMerging, NeverMerged);
    write(Message().nested(TrackDescriptor, Descriptor));
  }

  /// The name of a slice is written once, and then stands as a number.
  void begin(uint32_t Track, uint64_t Time, StringRef Name) override {
    auto [Entry, IsNew] = Names.try_emplace(Name, Names.size() + 1);
    Message Event = packet(Track, Time, SliceBegin, Message().number(NameId, Entry->second));
    if (IsNew) {
      Message Text =
          Message().number(InternedId, Entry->second).text(InternedText, validUtf8(Name));
      Event.nested(InternedData, Message().nested(EventNames, Text));
    }
    write(Event.number(SequenceFlags, NeedsState));
  }
  void end(uint32_t Track, uint64_t Time) override { write(packet(Track, Time, SliceEnd, {})); }
  void instant(uint32_t Track, uint64_t Time, StringRef Name) override {
    write(packet(Track, Time, Instant, Message().text(EventName, validUtf8(Name))));
  }
  void count(uint32_t Track, uint64_t Time, uint64_t Bytes) override {
    write(packet(Track, Time, CounterChange, Message().number(CounterValue, Bytes)));
  }

private:
  static Message packet(uint32_t Track, uint64_t Time, EventType Kind, Message Event) {
    Event.number(Type, Kind).number(TrackUuid, Track);
    return Message().number(Timestamp, Time).nested(TrackEvent, Event);
  }
  void write(Message Content) {
    Out << Message().nested(Packet, Content.number(SequenceId, 1)).bytes();
  }

  raw_ostream &Out;
  StringMap<uint64_t> Names;
};

} // namespace

std::unique_ptr<PerfettoWriter> makePerfettoProtobuf(raw_ostream &Out) {
  return std::make_unique<PerfettoProtobuf>(Out);
}

} // namespace ct
