// Adds up calls and times for each call path, and derives all else from those at the end.
#ifndef CT_ANALYZER_PROFILE_PROFILEANALYSIS_H
#define CT_ANALYZER_PROFILE_PROFILEANALYSIS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/profile/ProfileResult.h"

namespace ct {

class ProfileAnalysis final : public Analysis {
public:
  explicit ProfileAnalysis(EventReader &Reader) : Reader(Reader) { Reader.add(*this); }

  ProfileResult finish() const;

  Detail detail() const override { return Detail::Rtos; }
  void callBegan(ContextId Task, CallPathId Path, uint32_t Depth) override;
  void callEnded(const FinishedCall &Call) override;

private:
  struct Deepest {
    uint32_t Depth = 0;
    CallPathId Path = CallStacks::NoPath;
  };
  std::vector<ProfileNode> tree() const;

  const EventReader &Reader;
  std::vector<FunctionStats> ByPath;
  std::vector<Deepest> ByTask;
};

} // namespace ct

#endif
