// How much of the time between two events went to recording them, by the target's own measure.
#ifndef CT_ANALYZER_EVENTS_PROBECOST_H
#define CT_ANALYZER_EVENTS_PROBECOST_H

#include "runtime/include/ct_wire.h"
#include <bit>
#include <cstdint>
#include <optional>

namespace ct {

/// An event reads the clock halfway, so the time between two holds the end of one and the start of
/// the next: the cost of one event, if both are function events or probes. All times are in ticks.
class ProbeCost {
public:
  /// Gives nothing if the clock did not move while the target measured. `Scale` leads from the
  /// run's ticks to the recording's.
  static std::optional<ProbeCost> of(const ct_cost_frame &Measured, double Scale);

  /// Of an event that comes right after another of the same site.
  double ofEvent() const { return OfEvent; }
  /// What probes add to a call beside its two events: registers are saved and restored.
  double aroundCall() const { return AroundCall; }
  /// Takes each event in turn, with the run's ticks since the one before, and gives our share of
  /// those. `Site` is that of a function event or probe.
  double upTo(uint64_t Ticks, std::optional<uint32_t> Site) {
    const double Ours = OfEvent + OfByte * (int(LastBytes) - int(MeasuredBytes));
    LastBytes =
        bytesOfNumber(Ticks << CT_OP_BITS) + bytesOfNumber(Site.value_or(LastSite) ^ LastSite);
    LastSite = Site.value_or(LastSite);
    return Ours;
  }

private:
  static unsigned bytesOfNumber(uint64_t Number) { return (std::bit_width(Number | 1) + 6) / 7; }

  double OfEvent = 0, AroundCall = 0, OfByte = 0;
  unsigned MeasuredBytes = 0, LastBytes = 0; ///< Of a record: each takes time to write.
  uint32_t LastSite = 0;
};

} // namespace ct

#endif
