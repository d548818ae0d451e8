#include "analyzer/events/TimeAxis.h"
#include "analyzer/text/Table.h"
#include <utility>

using namespace llvm;

namespace ct {

void TimeAxis::beginRun(const RunInfo &Info) {
  Run = Info;
  RunEvents = 0;
  RunHasTotals = TotalsHaveTime = false;
  Origin = Events.Runs.empty() ? 0 : Events.Runs.back().End;
  Now = {Origin, 0, static_cast<uint32_t>(Events.Runs.size())};
  Events.Runs.push_back({Origin, Origin, !Info.HasStamps});
}

void TimeAxis::endRun() {
  const RunSpan &Span = Events.Runs.back();
  if (RunEvents > 1) {
    if (Run.HasTimes && Span.Begin == Span.End)
      noteStoppedClock(" in " + plural(RunEvents, "event"));
  } else if (RunHasTotals) {
    matchClock();
    if (Run.HasTimes && !TotalsHaveTime)
      noteStoppedClock("");
  }
}

void TimeAxis::noteStoppedClock(const Twine &During) {
  Events.Timed = false;
  Warnings.add("clock-stopped", Now, "the clock never moved" + During + ", so no time is shown",
               "start the port's timer, or choose another; QEMU has no DWT cycle counter");
}

/// Settles how this run's times go on the axis, where it follows the run before.
void TimeAxis::startClock(uint64_t Time) {
  FirstTime = Time;
  if (!Events.Events) {
    Origin = Time;
    for (RunSpan &Span : Events.Runs)
      Span.Begin = Span.End = Origin;
  }
  matchClock();
}

void TimeAxis::matchClock() {
  const bool IsFirst = !std::exchange(HasClock, true);
  if (IsFirst)
    Events.TicksPerSecond = Run.TicksPerSecond;
  bool Comparable = !Run.TicksPerSecond == !Events.TicksPerSecond;
  if (!IsFirst && Events.Timed && !(Run.HasTimes && Comparable))
    Warnings.add("mixed-clocks", Now,
                 "this run's clock cannot be compared with the first's, so no time is shown",
                 "report on the runs one by one");
  Events.Timed &= Run.HasTimes && Comparable;
  TickScale = Comparable && Run.TicksPerSecond ? Events.TicksPerSecond / Run.TicksPerSecond : 1;
}

uint64_t TimeAxis::onAxis(uint64_t Time) const {
  // Another thread's events may be older than the run's first.
  uint64_t Distance = Time < FirstTime ? FirstTime - Time : Time - FirstTime;
  if (TickScale != 1)
    Distance = static_cast<uint64_t>(std::min(Distance * TickScale, 0x1p63));
  return Time < FirstTime ? Origin - std::min(Origin, Distance) : Origin + Distance;
}

void TimeAxis::holdAt(uint64_t Time) {
  uint64_t Step = Time - std::exchange(Now.Time, Time);
  Warnings.add("time-backwards", Now,
               "time runs backwards by " + plural(Step, "tick") +
                   "; the event is taken to be at the time of the one before",
               "check that the clock counts up and that its wrapping is accounted for; if several "
               "cores record, set CT_CORES");
}

} // namespace ct
