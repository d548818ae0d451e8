// How each function's calls and own time are spread over the cores.
#ifndef CT_ANALYZER_PROFILE_CORESHARES_H
#define CT_ANALYZER_PROFILE_CORESHARES_H

#include "analyzer/events/EventReader.h"
#include "analyzer/profile/ProfileResult.h"
#include <map>

namespace ct {

/// Core 0 has what no other core has, so a capture of one core costs next to nothing.
class CoreShares final : public Analysis {
public:
  explicit CoreShares(EventReader &Reader) : Reader(Reader) { Reader.add(*this); }

  /// `Result` has its functions.
  void addTo(ProfileResult &Result) const;

  Detail detail() const override { return Detail::Rtos; }
  void sliceBegan(ContextId Task, uint64_t Time, unsigned Nesting) override;
  void callBegan(ContextId Task, CallPathId Path, uint32_t Depth) override;
  void callEnded(const FinishedCall &Call) override;
  void callPaused(ContextId Task, CallPathId Path) override;
  void callWentOn(ContextId Task, CallPathId Path) override { moveOn(Task, Path); }

private:
  struct Place {
    uint32_t Core = 0;
    CallPathId Path = CallStacks::NoPath;
    uint64_t Since = 0; ///< By the context's own clock.
  };

  /// Settles the time up to now. From here on it goes to `Path`.
  void moveOn(ContextId Task, CallPathId Path);
  void moveToThisCore(ContextId Task, CallPathId Path);
  CoreShare &shareOf(CallPathId Path, uint32_t Core);

  const EventReader &Reader;
  std::vector<Place> Places;
  std::map<SiteId, std::map<uint32_t, CoreShare>> Shares;
};

} // namespace ct

#endif
