// Adds up the rows of --calls=totals, and puts them into a profile.
#ifndef CT_ANALYZER_PROFILE_TOTALSANALYSIS_H
#define CT_ANALYZER_PROFILE_TOTALSANALYSIS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/profile/ProfileResult.h"

namespace ct {

class TotalsAnalysis final : public Analysis {
public:
  explicit TotalsAnalysis(EventReader &Reader) : Events(Reader.recording()) { Reader.add(*this); }

  /// `Profile` has what the events showed. The order of its functions is left to the caller.
  void addTo(ProfileResult &Profile) const;

  Detail detail() const override { return Detail::Tasks; }
  void beginRun(const RunInfo &Info) override { Rate = Info.TicksPerSecond; }
  void totals(SiteId Function, const FunctionTotals &Gained) override {
    ByRate[Rate][Function].add(Gained);
  }
  void totalsCost(const ct_totals_frame &Measured) override;

private:
  double scaleOf(double RunRate) const;
  std::map<SiteId, FunctionTotals> onOneClock() const;

  const Recording &Events;
  double Rate = 0; ///< Of the run in hand.
  std::map<double, std::map<SiteId, FunctionTotals>> ByRate;
  std::optional<ct_totals_frame> Cost; ///< The latest.
  double CostRate = 0;
};

} // namespace ct

#endif
