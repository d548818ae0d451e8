// SARIF as GitHub reads it, which asks for more than the standard does: a file and a region in
// every location, and help for every rule.
#include "analyzer/events/EventOutput.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/memory/MemoryReport.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "formats/support/Files.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

/// GitHub refuses a run with more.
constexpr size_t MostResults = 25'000;

struct SarifRule {
  StringLiteral Id, Summary, Description, Help;
};

constexpr SarifRule Rules[] = {
    {"leak", "A block was still allocated when the run ended.",
     "A block from an instrumented call had not been freed at the end of the capture, whether or "
     "not the program could still reach it.",
     "Free the block on every way out of the code that owns it."},
    {"double-free", "A block was freed twice.",
     "A block was freed again, and its address had not been allocated in between.",
     "Give the block one owner, and drop other pointers to it when it is freed."},
    {"invalid-free", "A pointer that is not the start of a block was freed.",
     "The pointer lies inside a live block, or is not from the heap.",
     "Free the pointer that the allocator returned."},
    {"mismatched-free", "A block was freed by a function that does not belong to its allocator.",
     "The block came from another family of allocators, or from another pool.",
     "Pair malloc with free, new with delete and new[] with delete[], and return a block to its "
     "own pool."},
    {"out-of-memory", "An allocation failed.", "The allocator returned no block, or threw.",
     "Check the size that was asked for, and look for leaks in that heap."},
    {"failed-free", "The allocator refused to free a block.",
     "The allocator answered a free with an error, so the block is still live.",
     "Look up the allocator's error code, and check the call's result."}};

std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C) ? std::string(1, C)
                                                        : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// Brackets would start a link in a message.
std::string withoutLinks(StringRef Text) {
  std::string Escaped;
  for (char C : validUtf8(Text))
    Escaped += C == '[' || C == ']' ? std::string{'\\', C} : std::string{C};
  return Escaped;
}

json::Object message(StringRef Text) { return json::Object{{"text", withoutLinks(Text)}}; }

template <typename Place> bool isInAFile(const Place &Where) {
  return !Where.File.empty() && Where.Line;
}

/// The region is one character, since only the start of a site is known.
json::Object location(StringRef File, uint32_t Line, uint32_t Column, StringRef Function) {
  Column = std::max(Column, 1U);
  json::Object Region{
      {"startLine", Line}, {"startColumn", Column}, {"endLine", Line}, {"endColumn", Column + 1}};
  json::Object Location{
      {"physicalLocation", json::Object{{"artifactLocation", json::Object{{"uri", uriOf(File)}}},
                                        {"region", std::move(Region)}}}};
  if (!Function.empty())
    Location["logicalLocations"] = json::Array{json::Object{{"name", validUtf8(Function)}}};
  return Location;
}

json::Object location(const Site &Where) {
  return location(Where.File, Where.Line, Where.Column, Where.Function);
}

json::Array stacksOf(const CallChain &Chain) {
  json::Array Frames;
  for (const StackFrame &Frame : make_filter_range(Chain, isInAFile<StackFrame>)) {
    json::Object Location = location(Frame.File, Frame.Line, 1, Frame.Function);
    Location["message"] = message(describe(Frame));
    Frames.push_back(json::Object{{"location", std::move(Location)}});
  }
  if (Frames.empty())
    return {};
  size_t Unplaced = Chain.size() - Frames.size();
  json::Object Stack{{"frames", std::move(Frames)}};
  if (Unplaced)
    Stack["message"] =
        message("Without " + plural(Unplaced, "frame") + " whose source is not known");
  return json::Array{std::move(Stack)};
}

class SarifResults {
public:
  SarifResults(const MemoryResult &Memory, const Recording &Events)
      : Memory(Memory), Events(Events) {
    std::map<std::string, std::map<std::pair<uint32_t, uint32_t>, std::vector<SiteId>>> Alike;
    for (const SiteUse &Row : Memory.Sites) {
      const Site &Where = Events.Sites[Row.Site];
      Alike[nameOf(Where)][{Where.Line, Where.Column}].push_back(Row.Site);
    }
    for (const auto &Places : make_second_range(Alike))
      for (const auto &[Rank, Place] : enumerate(Places))
        for (SiteId Id : Place.second)
          Ranks[Id] = Rank;
  }

  void add(const Leak &L, bool IsAccepted) {
    const LeakAllowance *Entry = L.Allowance ? &Memory.Allowances[*L.Allowance] : nullptr;
    const auto Grows = find_if(Memory.Growing, [&](const Growth &G) { return G.Site == L.Site; });
    std::string Text = "Leak of " + describe(L, Events);
    if (Grows != Memory.Growing.end())
      Text += "; the site " + describe(*Grows, Events);
    if (Entry)
      Text += IsAccepted ? "; accepted: " + Entry->Reason : "; " + describeExcess(*Entry);
    const size_t Notes = Unplaced.size();
    json::Object *Result = add("leak", L.UncertainBlocks == L.Blocks ? "note" : "warning", L.Site,
                               L.Doubts, withoutLinks(Text), L.Origins.front().Chain, {});
    if (!Result) {
      if (IsAccepted && Unplaced.size() > Notes)
        (*Unplaced.back().getAsObject())["level"] = "note";
      return;
    }
    if (Grows != Memory.Growing.end())
      (*Result->getObject("properties"))["growing"] = true;
    if (IsAccepted)
      (*Result)["suppressions"] =
          json::Array{json::Object{{"kind", "external"},
                                   {"status", "accepted"},
                                   {"justification", validUtf8(Entry->Reason)},
                                   {"location", location(Entry->File, Entry->Line, 1, "")}}};
  }

  /// GitHub shows a related location only through a link in the message.
  void add(const MemoryError &Error) {
    std::string Text = withoutLinks(describe(Error));
    json::Array Related;
    for (auto [Act, What] : {std::pair(Error.Allocated, "allocated here"),
                             std::pair(Error.FirstFreed, "first freed here")}) {
      if (!Act || !isInAFile(Events.Sites[Act->Site]))
        continue;
      json::Object Location = location(Events.Sites[Act->Site]);
      Location["id"] = Related.size() + 1;
      Location["message"] = message(What);
      Related.push_back(std::move(Location));
      Text += formatv("; [{0}]({1})", What, Related.size());
    }
    add(kindName(Error.Kind), Error.Certain ? "error" : "warning", Error.Act.Site, Error.Doubts,
        Text, Error.Chain, std::move(Related));
  }

  json::Array Results;
  json::Array Unplaced; ///< Notifications, for the findings that have no file to stand in.

private:
  /// Without the line, so that a fingerprint outlives edits.
  static std::string nameOf(const Site &Where) {
    return formatv("{0}:{1}:{2}", Where.File, Where.Function, Where.What);
  }

  /// Null if it has no place among the results.
  json::Object *add(StringRef Rule, StringRef Level, SiteId Id, DoubtSet Doubts,
                    const std::string &Text, const CallChain &Chain, json::Array Related) {
    const Site &Where = Events.Sites[Id];
    if (Results.size() + Unplaced.size() == MostResults)
      return nullptr;
    if (!isInAFile(Where)) {
      std::string Note = withoutLinks(Rule.str() + " at " + Where.place() + ": ") + Text;
      Unplaced.push_back(
          json::Object{{"level", "error"}, {"message", json::Object{{"text", Note}}}});
      return nullptr;
    }
    std::string Key = Rule.str() + ":" + nameOf(Where);
    if (const unsigned Rank = Ranks.lookup(Id))
      Key += ":" + utostr(Rank);
    std::string Print = hexName(xxh3_64bits(Key)) + ":" + utostr(++Uses[Key]);
    Results.push_back(
        json::Object{{"ruleId", Rule},
                     {"level", Level},
                     {"message", json::Object{{"text", Text}}},
                     {"locations", json::Array{location(Where)}},
                     {"relatedLocations", std::move(Related)},
                     {"stacks", stacksOf(Chain)},
                     {"partialFingerprints",
                      json::Object{{"ctSite/v1", Print}, {"primaryLocationLineHash", Print}}},
                     {"properties", json::Object{{"certain", !Doubts}}}});
    return Results.back().getAsObject();
  }

  const MemoryResult &Memory;
  const Recording &Events;
  DenseMap<SiteId, unsigned> Ranks; ///< In the source, among the sites of one name.
  StringMap<unsigned> Uses;
};

} // namespace

void writeMemorySarif(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  SarifResults Found(Memory, Events);
  for (const MemoryError &Error : Memory.Errors)
    Found.add(Error);
  for (const Leak &L : Memory.Leaks)
    Found.add(L, /*IsAccepted=*/false);
  for (const Leak &L : Memory.Accepted)
    Found.add(L, /*IsAccepted=*/true);
  // SARIF wants the property on every result, or on none.
  if (!Memory.Accepted.empty())
    for (json::Value &Result : Found.Results)
      Result.getAsObject()->try_emplace("suppressions", json::Array());
  size_t LeftOut = Memory.Errors.size() + Memory.Leaks.size() + Memory.Accepted.size() -
                   Found.Results.size() - Found.Unplaced.size();

  json::Array Descriptors, Notes = std::move(Found.Unplaced);
  for (const SarifRule &Rule : Rules)
    Descriptors.push_back(json::Object{{"id", Rule.Id},
                                       {"shortDescription", message(Rule.Summary)},
                                       {"fullDescription", message(Rule.Description)},
                                       {"help", json::Object{{"text", Rule.Help}}}});
  for (const Gap &G : Events.Gaps)
    Notes.push_back(json::Object{{"message", message(describe(G))}});
  if (Memory.Baseline)
    Notes.push_back(
        json::Object{{"level", "note"}, {"message", message(describe(*Memory.Baseline, Events))}});
  if (LeftOut)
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
