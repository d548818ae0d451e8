#include "analyzer/profile/HotFunctions.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/YAMLParser.h"
#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace ct {

/// A small function's mean call takes at most so many times as long as its probes.
constexpr int SmallInProbes = 4;
/// A hot one has at least so many calls, and causes at least this share of the events.
constexpr uint64_t FewestHotCalls = 10;
constexpr double LeastHotShare = 0.01;

/// No call is shorter than what its probes take inside it, so the shortest is a bound on that.
static double shortestMeanCall(const ProfileResult &Profile) {
  double Shortest = HUGE_VAL;
  for (const FunctionStats &F : Profile.Functions)
    if (F.Calls >= FewestHotCalls && F.TotalTime)
      Shortest = std::min(Shortest, double(F.TotalTime) / F.Calls);
  return Shortest;
}

HotFunctions findHotFunctions(const ProfileResult &Profile, const Recording &Events) {
  HotFunctions Hot;
  Hot.By = !Events.Timed  ? HotFunctions::CallsNothing
           : Profile.Cost ? HotFunctions::NetTime
                          : HotFunctions::GrossTime;
  const double Longest =
      SmallInProbes *
      (Profile.Cost ? Profile.Cost->Inside + Profile.Cost->Outside : shortestMeanCall(Profile));
  std::set<SiteId> Callers;
  for (const CallPair &Pair : Profile.Pairs)
    Callers.insert(Pair.Caller);
  // What these call is not known.
  for (SiteId Function : make_first_range(Profile.Totals))
    Callers.insert(Function);
  Hot.HasTotals = !Profile.Totals.empty();
  Hot.SawCalls = !Profile.Functions.empty();

  using Key = std::pair<StringRef, StringRef>;
  std::map<Key, HotFunction> ByName;
  std::set<Key> Large;
  uint64_t Calls = 0;
  for (const FunctionStats &F : Profile.Functions) {
    const Site &Where = Events.Sites[F.Function];
    const Key Name(Where.File, Where.Function);
    const uint64_t Time = Profile.Cost ? F.NetTotalTime : F.TotalTime;
    if (Events.Timed ? Time > Longest * F.Calls : Callers.count(F.Function))
      Large.insert(Name);
    HotFunction &Sum = ByName[Name];
    Sum = {Where.File, Where.Function, Sum.Calls + F.Calls, Sum.TotalTime + Time};
    Calls += F.Calls;
  }
  // A call that was cut off has sent one event, and a table of totals has sent none.
  Hot.Events = std::max(Events.Events, 2 * Calls - std::min(Calls, Profile.UnfinishedCalls));
  for (const auto &[Name, F] : ByName)
    if (!F.File.empty() && !Large.count(Name) && F.Calls >= FewestHotCalls &&
        2 * F.Calls >= LeastHotShare * Hot.Events) {
      Hot.Chosen.push_back(F);
      Hot.Saved = std::min(Hot.Events, Hot.Saved + 2 * F.Calls);
    }
  stable_sort(Hot.Chosen, [](const HotFunction &Left, const HotFunction &Right) {
    return Left.Calls > Right.Calls;
  });
  return Hot;
}

/// A pattern that matches `Text` alone, in quotes. Brackets escape, since a path's backslash is a
/// separator. YAML cannot hold a byte that is not UTF-8, so a star stands for it.
static std::string quotedPattern(StringRef Text, bool IsPath) {
  const bool IsUtf8 = json::isUTF8(Text);
  std::string Pattern;
  for (char C : Text) {
    if (C == '\\')
      Pattern += IsPath ? "?" : "\\\\";
    else if (!IsUtf8 && C & 0x80)
      Pattern += '*';
    else if (StringRef("*?[").contains(C))
      Pattern += {'[', C, ']'};
    else
      Pattern += C;
  }
  return '"' + yaml::escape(Pattern, /*EscapePrintable=*/false) + '"';
}

static std::string meaningOfSmall(HotFunctions::Measure By) {
  if (By == HotFunctions::CallsNothing)
    return "it calls no function with probes, as there is no clock";
  return formatv("a call takes at most {0} times as long as {1}", SmallInProbes,
                 By == HotFunctions::NetTime ? "its probes"
                                             : "the shortest, as the probes' cost is not known");
}

void writeRules(raw_ostream &Out, const HotFunctions &Hot, const Recording &Events) {
  auto Share = [&](uint64_t Part) { return formatv("{0:P1}", double(Part) / Hot.Events).str(); };
  if (Hot.HasTotals)
    Out << (Events.Timed
                ? "# Each call with totals counts as the two events of --calls.\n"
                : "# Without a clock, functions with totals cannot be told to be small.\n");
  if (Hot.Chosen.empty()) {
    Out << (Hot.SawCalls
                ? "# No small function causes a hundredth of the events, so no rule is needed.\n"
                : "# No call was seen. Instrument with --calls.\n");
    return;
  }
  Out << "# These rules save " << Hot.Saved << " of " << plural(Hot.Events, "event") << ", "
      << Share(Hot.Saved) << ". The time of these functions goes to their callers.\n"
      << "# Small means that " << meaningOfSmall(Hot.By) << ".\nrules:\n";
  for (const HotFunction &F : Hot.Chosen) {
    Out << "  # " << Share(2 * F.Calls) << ": " << plural(F.Calls, "call");
    if (Events.Timed)
      Out << " of " << Events.formatDuration(double(F.TotalTime) / F.Calls)
          << (Events.TicksPerSecond ? "" : " ticks");
    // Without a slash, it would match a file of that name in any folder.
    const std::string Path = StringRef(F.File).contains('/') ? F.File : "./" + F.File;
    Out << "\n  - path: " << quotedPattern(Path, /*IsPath=*/true)
        << "\n    function: " << quotedPattern(F.Name, /*IsPath=*/false) << "\n    calls: false\n";
  }
}

} // namespace ct
