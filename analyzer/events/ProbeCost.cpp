#include "analyzer/events/ProbeCost.h"
#include <algorithm>

namespace ct {

std::optional<ProbeCost> ProbeCost::of(const ct_cost_frame &Measured, double Scale) {
  if (!Measured.runs[CT_COST_NEAR] || !Measured.ticks[CT_COST_NEAR])
    return std::nullopt;
  auto Mean = [&](int Kind) {
    Kind = Measured.runs[Kind] ? Kind : CT_COST_NEAR;
    return double(Measured.ticks[Kind]) / Measured.runs[Kind] / CT_COST_EVENTS;
  };
  const double Near = Mean(CT_COST_NEAR);
  ProbeCost Cost;
  Cost.OfEvent = Scale * Near;
  // Each two events came with a call, a save and a restore. The call is the program's own.
  Cost.AroundCall = Scale * std::max(0.0, 2 * (Mean(CT_COST_CALLS) - Near)) * 2 / 3;
  Cost.OfByte = Scale * std::max(0.0, Mean(CT_COST_FAR) - Near) /
                (bytesOfNumber(CT_COST_FAR_SITE) - bytesOfNumber(0));
  Cost.MeasuredBytes = Cost.LastBytes =
      bytesOfNumber(uint64_t(Near) << CT_OP_BITS) + bytesOfNumber(0);
  return Cost;
}

} // namespace ct
