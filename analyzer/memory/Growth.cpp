#include "analyzer/memory/Growth.h"
#include <utility>

using namespace llvm;

namespace ct {

constexpr size_t MostSteps = 256;

/// Leaves at most one step in each hundredth of the span, and one before it.
void GrowthWatch::coarsen(std::vector<Step> &Steps, const GrowthSpan &SoFar) {
  const uint64_t Begin = SoFar.along(SoFar.Begin), Width = SoFar.length() / 100 + 1;
  size_t Kept = 0;
  for (const Step &Next : Steps) {
    const uint64_t At = SoFar.along(Next.From);
    if (At <= Begin)
      Kept = 0;
    if (!Kept || At >= SoFar.along(Steps[Kept - 1].From) + Width)
      Steps[Kept++] = Next;
  }
  Steps.resize(Kept);
}

void GrowthWatch::sample(SiteId Site, uint64_t Bytes, const GrowthSpan &SoFar) {
  std::vector<Step> &Steps = Stairs[Site];
  Step New{SoFar.End, Bytes};
  for (; !Steps.empty() && Steps.back().Floor >= Bytes; Steps.pop_back())
    New.From = Steps.back().From;
  if (Steps.size() == MostSteps)
    coarsen(Steps, SoFar);
  Steps.push_back(New);
}

std::vector<Growth> GrowthWatch::endRun(const GrowthSpan &Whole) {
  std::vector<Growth> Found;
  const auto AtEighth = [&](unsigned Eighths) {
    return Whole.along(Whole.Begin) + static_cast<uint64_t>(Whole.length() / 8.0L * Eighths);
  };
  for (const auto &[Site, Steps] : std::exchange(Stairs, {})) {
    const auto FloorAt = [&, &Steps = Steps](unsigned Eighths) {
      uint64_t Floor = 0;
      for (const Step &S : Steps)
        Floor = Whole.along(S.From) <= AtEighth(Eighths) ? S.Floor : Floor;
      return Floor;
    };
    const uint64_t Early = FloorAt(2), Middle = FloorAt(4), Late = FloorAt(6), Last = FloorAt(7);
    // The last stretch is a quarter as long as the two before it, and may be a quarter as steep.
    if (Early < Middle && Middle < Late && Late < Last && Last - Late >= (Late - Early) / 16)
      Found.push_back({.Site = Site,
                       .Bytes = Last - Early,
                       .Length = AtEighth(7) - AtEighth(2),
                       .InTicks = Whole.HasClock,
                       .LiveBytes = Steps.back().Floor,
                       .Run = Whole.End.Run});
  }
  return Found;
}

} // namespace ct
