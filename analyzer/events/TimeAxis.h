// Puts the runs of a recording one after another on one line of time, in the first one's ticks.
#ifndef CT_ANALYZER_EVENTS_TIMEAXIS_H
#define CT_ANALYZER_EVENTS_TIMEAXIS_H

#include "analyzer/events/WarningLog.h"
#include "formats/capture/CaptureSink.h"
#include "llvm/Support/Compiler.h"

namespace ct {

class TimeAxis {
public:
  TimeAxis(Recording &Events, WarningLog &Warnings) : Events(Events), Warnings(Warnings) {}

  void beginRun(const RunInfo &Info);
  void endRun();
  /// The run has rows of --calls=totals.
  void noteTotals() { RunHasTotals = true; }
  /// Its totals show that the clock has moved.
  void noteTimeInTotals() { TotalsHaveTime = true; }

  /// That of the event being read, or of the last one.
  const Moment &now() const { return Now; }
  void setPosition(uint64_t Position) { Now.Position = Position; }
  void setCore(uint32_t Core) { Now.Core = Core; }
  /// Of this run, so far.
  uint64_t events() const { return RunEvents; }
  /// From this run's ticks to the recording's. It is known from the run's first event on.
  double scale() const { return TickScale; }

  /// An event has come, at `Time` by the run's clock. `Earliest` is the time of the last event on
  /// its processor.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void advance(uint64_t Time, uint64_t Earliest) {
    if (!Run.HasTimes)
      Time = RunEvents;
    if (LLVM_UNLIKELY(!RunEvents))
      startClock(Time);
    Now.Time = Now.Run ? onAxis(Time) : Time;
    if (LLVM_UNLIKELY(Now.Time < Earliest))
      holdAt(Earliest);
    RunSpan &Span = Events.Runs.back();
    Span.Begin = std::min(Span.Begin, Now.Time);
    Span.End = std::max(Span.End, Now.Time);
    ++RunEvents;
    ++Events.Events;
  }

private:
  void startClock(uint64_t Time);
  void matchClock();
  uint64_t onAxis(uint64_t Time) const;
  void holdAt(uint64_t Time);
  void noteStoppedClock(const llvm::Twine &During);

  Recording &Events;
  WarningLog &Warnings;
  RunInfo Run;
  Moment Now;
  uint64_t RunEvents = 0;
  bool RunHasTotals = false, TotalsHaveTime = false; ///< Both of this run.
  bool HasClock = false;                             ///< Some run has set the axis's rate.
  uint64_t FirstTime = 0;                            ///< Of this run, as its capture has it.
  uint64_t Origin = 0;                               ///< The same on the axis.
  double TickScale = 1;
};

} // namespace ct

#endif
