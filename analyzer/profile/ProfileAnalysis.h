// Adds up calls and times for each call path, and derives all else from those at the end.
#ifndef CT_ANALYZER_PROFILE_PROFILEANALYSIS_H
#define CT_ANALYZER_PROFILE_PROFILEANALYSIS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/profile/CoreShares.h"
#include "analyzer/profile/ProfileResult.h"
#include "analyzer/profile/TotalsAnalysis.h"
#include <cmath>
#include <map>

namespace ct {

class ProfileAnalysis final : public Analysis {
public:
  explicit ProfileAnalysis(EventReader &Reader) : Reader(Reader), Totals(Reader), Shares(Reader) {
    Reader.add(*this);
  }

  ProfileResult finish() const;

  Detail detail() const override { return Detail::Rtos; }
  void endRun() override;
  void callBegan(ContextId Task, CallPathId Path, uint32_t Depth) override;
  void callEnded(const FinishedCall &Call) override;

private:
  /// A coarse clock makes one call's net time negative as often as too long, so only sums are cut
  /// off at zero.
  struct Sums {
    FunctionStats Gross;
    double SelfCost = 0, TotalCost = 0, ReturnedCost = 0;
    double NetMin = HUGE_VAL, NetMax = 0;

    void add(const Sums &Part);
    FunctionStats stats(SiteId Function) const;
  };
  using FunctionTable = std::map<SiteId, Sums>;
  struct Deepest {
    uint32_t Depth = 0;
    CallPathId Path = CallStacks::NoPath;
  };
  std::vector<ProfileNode> tree() const;
  std::vector<FunctionStats> ranked(const FunctionTable &Table, const ProfileResult &Profile) const;

  const EventReader &Reader;
  TotalsAnalysis Totals;
  CoreShares Shares;
  std::vector<Sums> ByPath;
  uint64_t Calls = 0, CallsOfEarlierRuns = 0;
  std::optional<CallCost> CostOfCalls = CallCost(); ///< Their sum, unless a run did not give it.
  std::vector<Deepest> ByTask;
};

} // namespace ct

#endif
