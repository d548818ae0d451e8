// The file is a magic word, a version byte, records, and the XXH3 hash of all that. A record is one
// call of CaptureSink: its kind, then LEB128 numbers, then, for some, a length and that many bytes.
#include "analyzer/input/MergedCapture.h"
#include "formats/Files.h"
#include "formats/Tallies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral Magic = "\x89"
                                "CTMERGE";
constexpr char Version = 1;
constexpr size_t HashBytes = 8;

enum Kind : uint8_t {
  BeginRun = 1,
  EndRun,
  Unit,
  Counters,
  DataTag,
  ControlTag,
  Thread,
  TaskName,
  Module,
  LostEvents,
  Warning
};

void put(std::string &Out, uint64_t Number) {
  uint8_t Bytes[10];
  Out.append(Bytes, Bytes + encodeULEB128(Number, Bytes));
}

void put(std::string &Out, StringRef Text) {
  put(Out, Text.size());
  Out += Text;
}

template <typename... Fields> void record(std::string &Out, Kind K, const Fields &...Values) {
  Out += char(K);
  (put(Out, Values), ...);
}

void recordRun(std::string &Out, const RunInfo &Info) {
  record(Out, BeginRun, Info.WordBytes, Info.BigEndian, Info.HasStamps, Info.HasTimes,
         bit_cast<uint64_t>(Info.TicksPerSecond), Info.SeesWholeHeap);
}

class Player {
public:
  Player(StringRef Records, CaptureSink &Sink) : Data(Records, true, 8), At(0), Sink(Sink) {}

  bool play() {
    bool Known = true;
    while (Known && At && !Data.eof(At))
      Known = playRecord(Kind(Data.getU8(At)));
    return !errorToBool(At.takeError()) && Known && !InRun;
  }

private:
  uint64_t number() { return Data.getULEB128(At); }
  StringRef text() { return Data.getBytes(At, number()); }

  bool playRecord(Kind K) {
    if (K != Warning && InRun == (K == BeginRun))
      return false;
    uint64_t First = K == EndRun || K == Warning ? 0 : number();
    switch (K) {
    case BeginRun:
      InRun = true;
      Time = Position = 0;
      Sink.beginRun({unsigned(First), number() != 0, number() != 0, number() != 0,
                     bit_cast<double>(number()), number() != 0});
      return true;
    case EndRun:
      InRun = false;
      Sink.endRun();
      return true;
    case Unit:
      Sink.unit(First, number());
      return true;
    case Counters: {
      StringRef Test = text();
      Sink.counters(First, Test, arrayRefFromStringRef(text()));
      return true;
    }
    case DataTag:
      Sink.dataTag(First);
      return true;
    case ControlTag:
      Time += number();
      Position += number();
      Sink.controlTag(First, Time, Position);
      return true;
    case Thread:
      Sink.thread(First, text());
      return true;
    case TaskName:
      Sink.taskName(First, text());
      return true;
    case Module:
      Sink.module(text(), First);
      return true;
    case LostEvents:
      Sink.lostEvents(First);
      return true;
    case Warning:
      Sink.warning(text());
      return true;
    }
    return false;
  }

  DataExtractor Data;
  DataExtractor::Cursor At;
  CaptureSink &Sink;
  bool InRun = false;
  uint64_t Time = 0, Position = 0;
};

} // namespace

bool looksLikeMergedCapture(StringRef Bytes) { return Bytes.starts_with(Magic); }

Error readMergedCapture(MemoryBufferRef File, CaptureSink &Sink) {
  StringRef Bytes = File.getBuffer(), Path = File.getBufferIdentifier();
  if (Bytes.size() > Magic.size() + HashBytes) {
    if (Bytes[Magic.size()] != Version)
      return errorIn(Path, "another version of ct-report merged it; merge its captures again");
    StringRef Hashed = Bytes.drop_back(HashBytes);
    if (xxh3_64bits(Hashed) == support::endian::read64le(Hashed.end()) &&
        Player(Hashed.drop_front(Magic.size() + 1), Sink).play())
      return Error::success();
  }
  return errorIn(Path, "it is damaged or cut short; merge its captures again");
}

void CaptureMerger::beginRun(const RunInfo &Next) {
  Info = Next;
  LastTime = LastPosition = 0;
  HasEvents = false;
  Run.clear();
  recordRun(Run, Info);
}

void CaptureMerger::endRun() {
  record(Run, EndRun);
  if (HasEvents)
    Runs.insert(std::move(Run));
}

void CaptureMerger::unit(uint64_t Stamp, uint32_t FirstTag) {
  // A listing's units are the database's, whenever it is read.
  if (!Info.HasStamps)
    return;
  Stamps.insert(Stamp);
  record(Run, Unit, Stamp, FirstTag);
}

void CaptureMerger::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  const UnitRecord &Record = *Sites.findUnit(Stamp);
  std::vector<uint64_t> &Sum = Values[{Stamp, Test.str()}];
  Sum.resize(Record.Tallies.size());
  addProbeValues(Record, Bytes, Info.BigEndian, Sum);
}

void CaptureMerger::dataTag(uint64_t Value) { record(Run, DataTag, Value); }

void CaptureMerger::controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) {
  HasEvents = true;
  record(Run, ControlTag, Tag, Time - LastTime, Position - LastPosition);
  LastTime = Time;
  LastPosition = Position;
}

void CaptureMerger::thread(uint64_t Id, StringRef Name) { record(Run, Thread, Id, Name); }

void CaptureMerger::taskName(uint64_t Id, StringRef Name) { record(Run, TaskName, Id, Name); }

void CaptureMerger::module(StringRef Path, uint64_t LoadBias) {
  record(Run, Module, LoadBias, Path);
}

void CaptureMerger::lostEvents(uint64_t Count) {
  HasEvents = true;
  record(Run, LostEvents, Count);
}

void CaptureMerger::warning(StringRef Message) { Warnings.insert(Message.str()); }

std::string CaptureMerger::finish() {
  std::string File = Magic.str() + Version;
  for (const std::string &Message : Warnings)
    record(File, Warning, Message);

  if (!Stamps.empty()) {
    recordRun(File, RunInfo());
    for (uint64_t Stamp : Stamps)
      record(File, Unit, Stamp, /*FirstTag=*/0);
    for (auto &[Key, Sum] : Values) {
      const UnitRecord &Record = *Sites.findUnit(Key.first);
      // Even a dump in which nothing ran is kept, for its name.
      std::vector<uint8_t> Bytes = takeCounters(Record, Sum);
      Bytes.resize(Record.CounterBytes);
      do {
        record(File, Counters, Key.first, Key.second, toStringRef(Bytes));
        Bytes = takeCounters(Record, Sum);
      } while (!Bytes.empty());
    }
    record(File, EndRun);
  }

  for (; !Runs.empty(); Runs.erase(Runs.begin()))
    File += *Runs.begin();
  char Hash[HashBytes];
  support::endian::write64le(Hash, xxh3_64bits(File));
  File.append(Hash, HashBytes);
  return File;
}

} // namespace ct
