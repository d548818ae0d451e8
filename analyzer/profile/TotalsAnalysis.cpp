#include "analyzer/profile/TotalsAnalysis.h"
#include "llvm/ADT/DenseMap.h"
#include <cmath>

using namespace llvm;

namespace ct {

void TotalsAnalysis::totalsCost(const ct_totals_frame &Measured) {
  if (Measured.flags & CT_COST_CLOCK_MOVES) {
    Cost = Measured;
    CostRate = Rate;
  }
}

double TotalsAnalysis::scaleOf(double RunRate) const {
  return RunRate && Events.TicksPerSecond ? Events.TicksPerSecond / RunRate : 1;
}

std::map<SiteId, FunctionTotals> TotalsAnalysis::onOneClock() const {
  std::map<SiteId, FunctionTotals> Sums;
  for (const auto &[RunRate, Rows] : ByRate)
    for (auto [Function, Row] : Rows) {
      if (const double Scale = scaleOf(RunRate); Scale != 1) {
        const auto Scaled = [&](double Ticks) {
          return std::llround(std::clamp(Ticks * Scale, -0x1p62, 0x1p62));
        };
        Row.Self = Scaled(Row.Self);
        Row.Total = Scaled(Row.Total);
        Row.Longest = Row.Longest ? std::max(1LL, Scaled(Row.Longest)) : 0;
      }
      Sums[Function].add(Row);
    }
  return Sums;
}

void TotalsAnalysis::addTo(ProfileResult &Profile) const {
  const std::map<SiteId, FunctionTotals> Sums = onOneClock();
  if (Sums.empty())
    return;
  if (Cost && Profile.Functions.empty()) {
    const double Tick = scaleOf(CostRate) / (1 << CT_COST_FRACTION_BITS);
    Profile.Cost = CallCost{Cost->inside * Tick, Cost->outside * Tick};
  }
  Profile.IncludesWaiting |= Cost && Cost->flags & CT_COST_OF_THREADS;

  DenseMap<SiteId, size_t> Index;
  for (const auto &[At, Stats] : enumerate(Profile.Functions))
    Index[Stats.Function] = At;
  for (const auto &[Function, Row] : Sums) {
    const auto [Known, IsNew] = Index.try_emplace(Function, Profile.Functions.size());
    if (IsNew)
      Profile.Functions.push_back({Function});
    FunctionStats &Stats = Profile.Functions[Known->second];
    const int64_t Self = std::max<int64_t>(Row.Self, 0);
    const uint64_t Total = std::max(Row.Total, Self);
    Stats.Calls += Row.Calls;
    Stats.SelfTime += Self;
    Stats.NetSelfTime += Self;
    Stats.TotalTime += Total;
    Stats.NetTotalTime += Total;
    if (Row.Longest)
      for (Spread *Each : {&Stats.Returned, &Stats.NetReturned})
        Each->add({Row.Calls, 0, Row.Longest, Total, /*HasMin=*/false});
    Profile.Totals.push_back({Function, Row});
  }
}

} // namespace ct
