#include "analyzer/events/EventOutput.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/memory/MemoryReport.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {
namespace {

/// GitHub refuses a run with more.
constexpr size_t MostResults = 25'000;

constexpr std::pair<StringLiteral, StringLiteral> Rules[] = {
    {"leak", "A block was still allocated when the run ended."},
    {"double-free", "A block was freed twice."},
    {"invalid-free", "A pointer that is not the start of a block was freed."},
    {"mismatched-free", "A block was freed by a function that does not belong to its allocator."},
    {"out-of-memory", "An allocation failed."},
    {"failed-free", "The allocator refused to free a block."}};

std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C) ? std::string(1, C)
                                                        : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// Brackets would start a link in a message.
json::Object message(StringRef Text) {
  std::string Escaped;
  for (char C : validUtf8(Text))
    Escaped += C == '[' || C == ']' ? std::string{'\\', C} : std::string{C};
  return json::Object{{"text", Escaped}};
}

json::Object location(StringRef File, uint32_t Line, StringRef Function) {
  json::Object Location;
  if (!Function.empty())
    Location["logicalLocations"] = json::Array{json::Object{{"name", validUtf8(Function)}}};
  if (!File.empty() && Line)
    Location["physicalLocation"] =
        json::Object{{"artifactLocation", json::Object{{"uri", uriOf(File)}}},
                     {"region", json::Object{{"startLine", Line}}}};
  return Location;
}

class SarifResults {
public:
  explicit SarifResults(const Recording &Events) : Events(Events) {}

  json::Object &add(StringRef Rule, StringRef Level, SiteId Id, StringRef Text,
                    const CallChain &Chain) {
    const Site &Where = Events.Sites[Id];
    // Without the line, so that it outlives edits; findings that are alike are numbered.
    std::string Key = formatv("{0}:{1}:{2}:{3}", Rule, Where.File, Where.Function, Where.What);
    std::string Print = hexName(xxh3_64bits(Key)) + ":" + utostr(++Alike[Key]);
    Results.push_back(
        json::Object{{"ruleId", Rule},
                     {"level", Level},
                     {"message", message(Text)},
                     {"locations", json::Array{location(Where.File, Where.Line, Where.Function)}},
                     {"partialFingerprints", json::Object{{"ctSite/v1", Print}}}});
    json::Object &Result = *Results.back().getAsObject();
    json::Array Frames;
    for (const StackFrame &Frame : Chain)
      Frames.push_back(
          json::Object{{"location", location(Frame.File, Frame.Line, Frame.Function)}});
    if (!Frames.empty())
      Result["stacks"] = json::Array{json::Object{{"frames", std::move(Frames)}}};
    return Result;
  }

  void add(const MemoryError &Error) {
    json::Array Related;
    auto Relate = [&](const std::optional<MemoryAct> &Act, StringRef What) {
      if (!Act)
        return;
      const Site &Where = Events.Sites[Act->Site];
      json::Object Location = location(Where.File, Where.Line, Where.Function);
      Location["id"] = Related.size() + 1;
      Location["message"] = message(What);
      Related.push_back(std::move(Location));
    };
    Relate(Error.Allocated, "allocated here");
    Relate(Error.FirstFreed, "first freed here");
    add(kindName(Error.Kind), Error.Certain ? "error" : "warning", Error.Act.Site, describe(Error),
        Error.Chain)["relatedLocations"] = std::move(Related);
  }

  json::Array Results;

private:
  const Recording &Events;
  StringMap<unsigned> Alike;
};

} // namespace

void writeMemorySarif(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  SarifResults Found(Events);
  for (const MemoryError &Error : ArrayRef(Memory.Errors).take_front(MostResults))
    Found.add(Error);
  for (const Leak &L : ArrayRef(Memory.Leaks).take_front(MostResults - Found.Results.size()))
    Found.add("leak", L.UncertainBlocks == L.Blocks ? "note" : "warning", L.Site,
              "Leak of " + describe(L, Events), L.Origins.front().Chain);

  json::Array Descriptors, Notes;
  for (const auto &[Id, Text] : Rules)
    Descriptors.push_back(json::Object{{"id", Id}, {"shortDescription", message(Text)}});
  for (const Gap &G : Events.Gaps)
    Notes.push_back(json::Object{{"message", message(describe(G))}});
  if (size_t LeftOut = Memory.Errors.size() + Memory.Leaks.size() - Found.Results.size())
    Notes.push_back(json::Object{{"message", message(utostr(LeftOut) + " findings are left out")}});

  json::Object Driver{
      {"name", "ct-report"}, {"version", CT_VERSION}, {"rules", std::move(Descriptors)}};
  json::Object Invocation{{"executionSuccessful", true},
                          {"toolExecutionNotifications", std::move(Notes)}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Driver)}}},
                   {"invocations", json::Array{std::move(Invocation)}},
                   {"results", std::move(Found.Results)}};
  json::Object Log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", json::Array{std::move(Run)}}};
  Out << formatv("{0:2}\n", json::Value(std::move(Log)));
}

} // namespace ct
