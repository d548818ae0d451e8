#include "analyzer/gaps/EventGaps.h"
#include "analyzer/events/WarningLog.h"
#include "analyzer/gaps/BuildGaps.h"
#include "analyzer/gaps/TotalsGaps.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

static Gap gapOf(const StreamWarning &Warning, const Recording &Events) {
  const bool IsOfClock =
      is_contained({"clock-stopped", "mixed-clocks", "time-backwards"}, StringRef(Warning.Kind));
  return {.Kind = Gap::EventWarning,
          .Affects = IsOfClock ? Figures(figure::Tasks | figure::Profile) : figure::Events,
          .What = Warning.Kind + " at " + Events.formatPosition(Warning.At),
          .Reason = Warning.Message +
                    (Warning.More ? " (and " + utostr(Warning.More) + " more)" : "") +
                    (Warning.Advice.empty() ? "" : "; " + Warning.Advice),
          .Count = 1 + Warning.More,
          .Time = Warning.At.Time};
}

std::vector<Gap> gapsOf(const Recording &Events) {
  std::vector<Gap> Gaps;
  const StreamWarning *FirstLoss = nullptr;
  for (const StreamWarning &Warning : Events.Warnings) {
    if (Warning.Kind == "lost-events")
      FirstLoss = FirstLoss ? FirstLoss : &Warning;
    else if (Warning.Kind != DamagedCapture)
      Gaps.push_back(gapOf(Warning, Events));
  }
  if (FirstLoss)
    Gaps.push_back(
        {.Kind = Gap::LostEvents,
         .Affects = figure::Events,
         .What = (Events.UncountedLosses ? "at least " : "") + plural(Events.LostEvents, "event"),
         .Reason = "they did not reach the capture, first at " +
                   Events.formatPosition(FirstLoss->At) + "; " + FirstLoss->Advice,
         .Count = Events.LostEvents,
         .Time = FirstLoss->At.Time});
  return Gaps;
}

std::vector<Gap> gapsOf(const MemoryResult &Memory, const Recording &Events) {
  std::vector<Gap> Gaps;
  const auto Add = [&](SiteId Id, StringRef What, const Twine &Reason) {
    const Site &Where = Events.Sites[Id];
    Gaps.push_back({Gap::Uncertain, figure::Memory, Where.File, Where.Line,
                    What.str() + (Where.File.empty() ? " at " + Where.Function : ""),
                    Reason.str()});
  };
  for (const Leak &L : Memory.Leaks)
    if (L.UncertainBlocks)
      Add(L.Site, "leak", "for " + plural(L.UncertainBlocks, "block") + ", " + explain(L.Doubts));
  for (const MemoryError &Error : Memory.Errors)
    if (!Error.Certain)
      Add(Error.Act.Site, kindName(Error.Kind), explain(Error.Doubts));
  if (Memory.UncheckedFrees)
    Gaps.push_back({Gap::Remark, figure::Memory, "", 0, plural(Memory.UncheckedFrees, "free"),
                    "their blocks were not seen to be allocated, so they could not be checked"});
  return Gaps;
}

std::vector<Gap> gapsOf(const ProfileResult &Profile, const Recording &Events) {
  std::vector<Gap> Gaps = gapsOfTotals(Profile, Events);
  for (const CallPair &Pair : Profile.Pairs)
    if (const Site &Callee = Events.Sites[Pair.Callee]; Pair.UncertainCalls)
      Gaps.push_back({Gap::Uncertain, figure::Profile, Callee.File, Callee.Line,
                      plural(Pair.UncertainCalls, "call") + " of " + Callee.Function + " by " +
                          Events.Sites[Pair.Caller].Function,
                      "after a jump that was not seen, the caller may have been another"});
  if (Profile.CallsWithUnknownCaller)
    Gaps.push_back({Gap::Uncertain, figure::Profile, "", 0,
                    plural(Profile.CallsWithUnknownCaller, "call"),
                    "they followed a longjmp to code without probes, and are in no pair"});
  if (Profile.UnfinishedCalls)
    Gaps.push_back({Gap::Remark, figure::Profile, "", 0, plural(Profile.UnfinishedCalls, "call"),
                    "no return was seen before the end, a longjmp or lost events; shortest, mean "
                    "and longest times leave them out"});
  return Gaps;
}

std::vector<Gap> gapsOf(const Timeline &Slices, const Recording &) {
  if (!Slices.NotesLeftOut)
    return {};
  return {{Gap::Remark, figure::Tasks, "", 0, plural(Slices.NotesLeftOut, "later mark"),
           "the timeline has no room for them; ct-report trace lists all"}};
}

std::vector<Gap> excludeFindings(MemoryResult &Memory, const Recording &Events,
                                 const FileChoice &Files) {
  std::vector<Gap> Gaps;
  const auto Excludes = [&](SiteId Id, StringRef What) {
    const Site &Where = Events.Sites[Id];
    if (Where.File.empty() || Files.takes(Where.File))
      return false;
    Gaps.push_back(gapOfUnchosen(Where.File, figure::Memory));
    Gaps.push_back({Gap::Exemption, figure::Memory, Where.File, Where.Line, What.str(),
                    "its file is excluded"});
    return true;
  };
  erase_if(Memory.Leaks, [&](const Leak &L) { return Excludes(L.Site, "leak"); });
  erase_if(Memory.Errors, [&](const auto &E) { return Excludes(E.Act.Site, kindName(E.Kind)); });
  return Gaps;
}

} // namespace ct
