#include "analyzer/profile/CoreShares.h"

namespace ct {

CoreShare &CoreShares::shareOf(CallPathId Path, uint32_t Core) {
  return Shares[Reader.calls().paths()[Path].Function][Core];
}

void CoreShares::moveOn(ContextId Task, CallPathId Path) {
  if (Task >= Places.size())
    return;
  Place &At = Places[Task];
  const uint64_t Now = Reader.processors().ownTime(Task);
  if (At.Core && At.Path != CallStacks::NoPath)
    shareOf(At.Path, At.Core).SelfTime += Now - At.Since;
  At = {At.Core, Path, Now};
}

void CoreShares::moveToThisCore(ContextId Task, CallPathId Path) {
  if (Reader.now().Core && Task >= Places.size())
    Places.resize(Task + 1);
  moveOn(Task, Path);
  if (Task < Places.size())
    Places[Task].Core = Reader.now().Core;
}

void CoreShares::sliceBegan(ContextId Task, uint64_t, unsigned) {
  moveToThisCore(Task, Reader.calls().current(Task));
}

void CoreShares::callBegan(ContextId Task, CallPathId Path, uint32_t) {
  if (Places.empty() && !Reader.now().Core)
    return;
  moveToThisCore(Task, Path);
  if (const uint32_t Core = Reader.now().Core)
    ++shareOf(Path, Core).Calls;
}

void CoreShares::callPaused(ContextId Task, CallPathId Path) {
  moveOn(Task, Reader.calls().paths()[Path].Parent);
}

void CoreShares::callEnded(const FinishedCall &Call) {
  if (!Places.empty() && !Call.Paused)
    callPaused(Call.Task, Call.Path);
}

void CoreShares::addTo(ProfileResult &Result) const {
  const std::set<uint32_t> &Cores = Reader.processors().cores();
  if (Cores.size() < 2)
    return;
  Result.Cores.assign(Cores.begin(), Cores.end());
  for (FunctionStats &Function : Result.Functions) {
    Function.OnCores.assign(Cores.size(), {});
    CoreShare &Rest = Function.OnCores.front() = {Function.Calls, Function.SelfTime};
    if (const auto Found = Shares.find(Function.Function); Found != Shares.end())
      for (const auto &[Core, Share] : Found->second) {
        Function.OnCores[llvm::lower_bound(Result.Cores, Core) - Result.Cores.begin()] = Share;
        Rest.Calls -= std::min(Rest.Calls, Share.Calls);
        Rest.SelfTime -= std::min(Rest.SelfTime, Share.SelfTime);
      }
  }
}

} // namespace ct
