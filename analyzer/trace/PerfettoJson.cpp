// The Trace Event Format, in which a track is a thread.
#include "analyzer/text/Escape.h"
#include "analyzer/trace/Perfetto.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

/// Viewers take the thread whose ID is the process's for its main thread.
constexpr uint32_t Process = 1;

class PerfettoJson final : public PerfettoWriter {
public:
  explicit PerfettoJson(raw_ostream &Out) : Out(Out), Json(Out) {
    Json.objectBegin();
    Json.attribute("displayTimeUnit", "ns");
    Json.attributeBegin("traceEvents");
    Json.arrayBegin();
    write("M", 0, 0, "process_name", json::Object{{"name", "target"}});
  }

  void addTrack(uint32_t Track, StringRef Name, bool CountsBytes) override {
    if (CountsBytes)
      Counters[Track] = Name;
    else
      write("M", Track, 0, "thread_name", json::Object{{"name", validUtf8(Name)}});
  }
  void begin(uint32_t Track, uint64_t Time, StringRef Name) override {
    write("B", Track, Time, Name);
  }
  void end(uint32_t Track, uint64_t Time) override { write("E", Track, Time, ""); }
  void instant(uint32_t Track, uint64_t Time, StringRef Name) override {
    write("i", Track, Time, Name);
  }
  void count(uint32_t Track, uint64_t Time, uint64_t Bytes) override {
    write("C", 0, Time, Counters[Track], json::Object{{"bytes", Bytes}});
  }

  void finish() override {
    Json.arrayEnd();
    Json.attributeEnd();
    Json.objectEnd();
    Out << '\n';
  }

private:
  void write(StringRef Phase, uint32_t Track, uint64_t Time, StringRef Name,
             json::Object Arguments = {}) {
    Json.object([&] {
      Json.attribute("ph", Phase);
      Json.attribute("pid", Process);
      Json.attribute("tid", Process + Track);
      Json.attributeBegin("ts");
      // In microseconds, with exactly the digits that the time has.
      Json.rawValue(
          [&](raw_ostream &Raw) { Raw << formatv("{0}.{1:d3}", Time / 1000, Time % 1000); });
      Json.attributeEnd();
      if (!Name.empty())
        Json.attribute("name", validUtf8(Name));
      if (!Arguments.empty())
        Json.attribute("args", std::move(Arguments));
    });
  }

  raw_ostream &Out;
  json::OStream Json;
  std::map<uint32_t, std::string> Counters;
};

} // namespace

std::unique_ptr<PerfettoWriter> makePerfettoJson(raw_ostream &Out) {
  return std::make_unique<PerfettoJson>(Out);
}

} // namespace ct
