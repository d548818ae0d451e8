#include "analyzer/html/PageData.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

/// Fields at the end are left off if they are 0, as most are.
Value spansData(ArrayRef<TimelineSpan> Spans) {
  const auto Id = [](uint32_t Index) {
    return Index == TimelineSpan::Several ? -1 : int64_t(Index);
  };
  Array All;
  All.reserve(Spans.size());
  uint64_t LastEnd = 0;
  for (const TimelineSpan &S : Spans) {
    const uint64_t Length = S.End - S.Begin;
    SmallVector<int64_t, 9> Fields{int64_t(S.Begin - LastEnd),
                                   int64_t(Length),
                                   int64_t(Length - S.Time),
                                   int64_t(S.Count - 1),
                                   Id(S.Subject),
                                   S.Flags,
                                   Id(S.WokenBy),
                                   Id(S.Site),
                                   Id(S.WokenAt)};
    while (!Fields.empty() && !Fields.back())
      Fields.pop_back();
    Array Row;
    Row.reserve(Fields.size());
    for (int64_t Field : Fields)
      Row.push_back(Field);
    All.push_back(std::move(Row));
    LastEnd = S.End;
  }
  return All;
}

Value laneData(const TimelineLane &Lane) {
  constexpr const char *Kinds[] = {"running", "ready",     "preempted",
                                   "waiting", "suspended", "calling"};
  return Object{{"task", Lane.Task},
                {"kind", Kinds[static_cast<size_t>(Lane.Kind)]},
                {"level", Lane.Level},
                {"spans", spansData(Lane.Spans)}};
}

Value thinningData(const Thinning &How) {
  const auto Stretch = [](const auto &Ends) { return Array{Ends.first, Ends.second}; };
  return Object{{"resolution", How.Resolution}, {"exact", jsonList(How.Exact, Stretch)}};
}

} // namespace

Value timelineData(const Timeline &Kept, const Recording &Events) {
  const auto Note = [&](const TimelineNote &N) {
    constexpr const char *Kinds[] = {"mark", "fault", "lost"};
    return Object{{"kind", Kinds[N.Kind]},
                  {"task", N.Task},
                  {"time", N.At.Time},
                  {"number", N.Number},
                  {"value", N.Value ? std::to_string(*N.Value) : ""},
                  {"chain", chainData(Events.Backtraces[N.Backtrace])}};
  };
  return Object{{"lanes", jsonList(Kept.Lanes, laneData)}, {"ofTasks", thinningData(Kept.OfTasks)},
                {"ofCalls", thinningData(Kept.OfCalls)},   {"deeperCalls", Kept.DeeperCalls},
                {"deepestCall", Timeline::DeepestCall},    {"notes", jsonList(Kept.Notes, Note)}};
}

} // namespace ct
