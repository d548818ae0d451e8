#include "analyzer/gaps/TotalsGaps.h"
#include "analyzer/text/Table.h"
#include <cmath>

using namespace llvm;

namespace ct {
namespace {

struct DoubtText {
  FunctionTotals::Doubt Doubt;
  bool IsOfTime;
  const char *Reason;
};

constexpr DoubtText DoubtTexts[] = {
    {FunctionTotals::CallsSaturated, false,
     "its count is a lower bound: the target has no room for more; call ct_reset after each dump"},
    {FunctionTotals::LongestSaturated, true, "its longest call is a lower bound"},
    {FunctionTotals::LacksTime, true,
     "its times are lower bounds: a call outlasted the clock's period, began before a fork, or ran "
     "in a task that found no room in CT_TOTALS_TASKS"},
    {FunctionTotals::RecursionUnclear, true,
     "its total time is not certain: its calls of itself could not be told from others"},
    {FunctionTotals::Damaged, false,
     "its totals hold what no probe writes, so its times are left out; the program or its start-up "
     "code has overwritten them"}};

/// A coarse clock and an error in the probes' cost explain a little less than nothing.
double slackOf(double Calls, const std::optional<CallCost> &Cost) {
  constexpr double CallsOfSlack = 1000;
  return (Calls + CallsOfSlack) * (1 + (Cost ? Cost->Inside + Cost->Outside : 0));
}

bool isImpossible(const FunctionTotals &Row, double Slack) {
  return Row.Self < -Slack || (Row.Self > Row.Total + Slack && !Row.Doubts);
}

/// All of a total is some function's self time, and no call is longer than the longest.
bool countsTwice(const FunctionTotals &Row, double AllSelfTime, double Slack) {
  constexpr double Rounding = 1.01;
  return !Row.Doubts &&
         Row.Total > Rounding * std::min(AllSelfTime, (Row.Calls + 1.0) * Row.Longest) + Slack;
}

} // namespace

std::vector<Gap> gapsOfTotals(const ProfileResult &Profile, const Recording &Events) {
  std::vector<Gap> Gaps;
  if (Profile.Totals.empty())
    return Gaps;
  double AllSelfTime = 0, AllCalls = 0;
  for (const auto &[Function, Row] : Profile.Totals) {
    AllCalls += Row.Calls;
    AllSelfTime += Row.Doubts & (FunctionTotals::LacksTime | FunctionTotals::Damaged)
                       ? HUGE_VAL
                       : std::max<double>(Row.Self, 0);
  }
  for (const auto &[Function, Row] : Profile.Totals) {
    // On Linux the probes' cost varies by half, and a caller has that error for each call it makes.
    const double Slack = slackOf(Profile.IncludesWaiting ? AllCalls : Row.Calls, Profile.Cost);
    const Site &Where = Events.Sites[Function];
    const auto Add = [&](Gap::Class Kind, const char *Reason) {
      Gaps.push_back({Kind, figure::Profile, Where.File, Where.Line, Where.Function, Reason});
    };
    for (const DoubtText &Text : DoubtTexts)
      if (Row.Doubts & Text.Doubt && (Events.Timed || !Text.IsOfTime))
        Add(Gap::Uncertain, Text.Reason);
    if (Events.Timed && !Row.Longest)
      Add(Gap::Remark, "no call of it has returned, so its totals hold no time");
    else if (Events.Timed && isImpossible(Row, Slack))
      Add(Gap::Uncertain, "its times cannot be right; tasks or coroutines switch without hooks, or "
                          "the clock does not count up");
    else if (Events.Timed && countsTwice(Row, AllSelfTime, Slack))
      Add(Gap::Uncertain, "its total time is too high: it is recursive and has several tasks, or "
                          "ct_reset was called within it");
  }
  const auto Remark = [&](const char *Reason, Gap::Class Kind = Gap::Remark) {
    Gaps.push_back({Kind, figure::Profile, "", 0,
                    plural(Profile.Totals.size(), "function") + " with --calls=totals", Reason});
  };
  Remark("their callers, tasks and shortest calls are not known, and a call that has not returned "
         "is counted without its time, which lowers the mean");
  if (!Events.Timed)
    Remark("there is no clock that runs, so they have only counts; set `clock`, or CT_CLOCK");
  else if (!Profile.Tree.empty())
    Remark("to these, a function with events is part of its caller, probes included, and the same "
           "holds the other way round, so such time is in two rows",
           Gap::Uncertain);
  return Gaps;
}

} // namespace ct
