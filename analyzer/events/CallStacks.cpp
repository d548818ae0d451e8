#include "analyzer/events/CallStacks.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

namespace ct {

constexpr size_t LongestChain = 64;
/// An exit that fits no running call is looked for in the stacks that were paused last.
constexpr size_t PausedStacksSearched = 64;

static uint64_t childKey(CallPathId Parent, SiteId Function) {
  return uint64_t{Parent} << 32 | Function;
}

inline CallStacks::Stack &CallStacks::stackOf(ContextId Task) {
  if (LLVM_UNLIKELY(Task >= Stacks.size()))
    Stacks.resize(Task + 1);
  return Stacks[Task];
}

CallPathId CallStacks::child(CallPathId Parent, SiteId Function) {
  auto [Entry, IsNew] = Children.try_emplace(childKey(Parent, Function), Paths.size());
  if (IsNew) {
    ContextId Task = Paths[Parent].Task;
    uint32_t Counter = Counters.try_emplace({Task, Function}, OpenCalls.size()).first->second;
    OpenCalls.resize(Counters.size());
    Paths.push_back({Parent, Task, Function, Counter});
  }
  return Entry->second;
}

CallPathId CallStacks::newPath(const Stack &Calls, CallPathId Caller, SiteId Function) {
  if (Paths.size() < MostPaths || Caller == Calls.Root)
    return child(Caller, Function);
  CallPathId Deeper = child(Calls.Root, ForeignSite);
  return child(child(Deeper, Paths[Caller].Function), Function);
}

bool CallStacks::enter(ContextId Task, SiteId Function, uint64_t OwnTime) {
  Stack &Calls = stackOf(Task);
  if (LLVM_UNLIKELY(Calls.Root == NoPath)) {
    Calls.Root = Paths.size();
    Paths.push_back({NoPath, Task});
  }
  if (LLVM_UNLIKELY(Calls.Left))
    pause(Task, OwnTime);
  bool HasRoom = Calls.Frames.size() < MostFrames;
  if (!HasRoom)
    abandon(Task, OwnTime);
  UnknownCallers += Calls.Jumped && Calls.Frames.empty();

  CallPathId Caller = Calls.Frames.empty() ? Calls.Root : Calls.Frames.back().Path;
  auto Known = Children.find(childKey(Caller, Function));
  CallPathId Callee =
      LLVM_LIKELY(Known != Children.end()) ? Known->second : newPath(Calls, Caller, Function);
  uint32_t Counter = Paths[Callee].Counter;
  Calls.Frames.push_back({Callee, Function, Counter, OpenCalls[Counter]++ == 0, OwnTime});
  for (Analysis *A : Analyses)
    A->callBegan(Task, Callee, Calls.Frames.size());
  return HasRoom;
}

void CallStacks::pop(ContextId Task, Stack &Calls, uint64_t OwnTime, bool Returned) {
  const Frame &Top = Calls.Frames.back();
  uint64_t Total = OwnTime - Top.Began;
  --OpenCalls[Top.Counter];
  FinishedCall Call{Task, Top.Path, Total, Total - Top.CalleeTime, Returned, Top.Outermost};
  Call.SelfCost = Top.SelfCost;
  Call.TotalCost = Top.SelfCost + Top.CalleeCost;
  Calls.Frames.pop_back();
  if (LLVM_UNLIKELY(Calls.Left))
    Calls.Left = Calls.Jumped = false;
  if (!Calls.Frames.empty()) {
    Calls.Frames.back().CalleeTime += Total;
    Calls.Frames.back().CalleeCost += Call.TotalCost;
  }
  for (Analysis *A : Analyses)
    A->callEnded(Call);
}

void CallStacks::popTo(ContextId Task, size_t Depth, uint64_t OwnTime) {
  while (depth(Task) > Depth)
    pop(Task, Stacks[Task], OwnTime, /*Returned=*/false);
}

/// That of the innermost frame that passes the test, or 0.
template <typename Frames, typename Test> static size_t depthOf(const Frames &Open, Test Passes) {
  return Open.rend() - std::find_if(Open.rbegin(), Open.rend(), Passes);
}

/// The frame at `Depth` is in doubt, and those above it are stranded.
void CallStacks::doubt(const Stack &Calls, size_t Depth) {
  if (Depth)
    Paths[Calls.Frames[Depth - 1].Path].CalleesInDoubt = true;
  for (const Frame &Open : llvm::drop_begin(Calls.Frames, Depth))
    Paths[Open.Path].Stranded = true;
}

void CallStacks::strangerRan(ContextId Task) { doubt(stackOf(Task), depth(Task)); }

bool CallStacks::unwindTo(ContextId Task, SiteId Function, uint64_t OwnTime) {
  Stack &Calls = stackOf(Task);
  auto IsIt = [&](const Frame &Open) { return Open.Function == Function; };
  if (isOpen(Task, Function)) {
    if (!Calls.Left && !isInnermost(Task, Function))
      doubt(Calls, depthOf(Calls.Frames, IsIt));
  } else {
    auto Last =
        std::next(Calls.Paused.rbegin(), std::min(Calls.Paused.size(), PausedStacksSearched));
    auto Found = std::find_if(Calls.Paused.rbegin(), Last, [&](const PausedStack &Other) {
      return llvm::any_of(Other.Frames, IsIt);
    });
    if (Found == Last)
      return false;
    if (!Calls.Left)
      doubt(Calls, 0);
    goOn(Task, std::prev(Found.base()), OwnTime);
  }
  popTo(Task, depthOf(Calls.Frames, IsIt), OwnTime);
  Calls.Left = Calls.Jumped = false;
  return true;
}

bool CallStacks::claimInnermost(ContextId Task, SiteId Function, uint64_t Key) {
  if (!isInnermost(Task, Function))
    return false;
  uint64_t &Known = Stacks[Task].Frames.back().Key;
  Known = Known ? Known : Key;
  return Known == Key;
}

bool CallStacks::follow(const Event &E, llvm::ArrayRef<ContextId> RanBefore, uint64_t OwnTime) {
  Stack &Calls = stackOf(E.Task);
  if (E.Kind == Event::CallResumed) {
    CallPathId Before = depth(E.Task) ? Calls.Frames.back().Path : NoPath;
    resume(E.Task, E.Site, E.Pointer, OwnTime);
    return current(E.Task) != Before;
  }
  auto Claim = [&](ContextId Task) { return claimInnermost(Task, E.Site, E.Pointer); };
  if (!Claim(E.Task)) {
    // A kernel has announced its next task, which has a stack of its own here already.
    if (llvm::any_of(RanBefore, Claim))
      return false;
    if (!unwindTo(E.Task, E.Site, OwnTime) || !Claim(E.Task))
      strangerRan(E.Task);
  }
  Calls.Left = E.Kind != Event::CallSaved;
  Calls.Jumped = E.Kind == Event::CallJumps;
  return false;
}

void CallStacks::resume(ContextId Task, SiteId Function, uint64_t Key, uint64_t OwnTime) {
  Stack &Calls = Stacks[Task];
  auto IsIt = [&](const Frame &Open) { return Open.Key == Key && Open.Function == Function; };
  if (!depthOf(Calls.Frames, IsIt)) {
    auto Found = Calls.PausedByKey.find(Key);
    if (Found != Calls.PausedByKey.end() && llvm::any_of(Found->second->Frames, IsIt))
      goOn(Task, Found->second, OwnTime);
    else // The call began before lost events, or on another thread.
      pause(Task, OwnTime);
  }
  popTo(Task, depthOf(Calls.Frames, IsIt), OwnTime);
  Calls.Left = Calls.Jumped = false;
}

void CallStacks::pause(ContextId Task, uint64_t OwnTime) {
  Stack &Calls = Stacks[Task];
  Calls.Left = false;
  if (Calls.Frames.empty())
    return;
  auto Added = Calls.Paused.insert(Calls.Paused.end(),
                                   {std::exchange(Calls.Frames, {}), OwnTime, !Calls.Jumped});
  for (const Frame &Open : llvm::reverse(Added->Frames)) {
    --OpenCalls[Open.Counter];
    if (Open.Key) {
      const auto [Entry, IsNew] = Calls.PausedByKey.try_emplace(Open.Key, Added);
      if (!IsNew && Entry->second != Added && Entry->second->Switched && Added->Switched)
        Entry->second->HasTwin = Added->HasTwin = true;
      Entry->second = Added;
    }
    for (Analysis *A : Analyses)
      A->callPaused(Task, Open.Path);
  }
  if (Calls.Paused.size() > MostPaused)
    endOldestPaused(Task);
}

CallStacks::PausedStack CallStacks::takePaused(Stack &Calls, PausedStacks::iterator Which) {
  for (const Frame &Open : Which->Frames)
    if (auto Found = Calls.PausedByKey.find(Open.Key);
        Found != Calls.PausedByKey.end() && Found->second == Which)
      Calls.PausedByKey.erase(Found);
  PausedStack Taken = std::move(*Which);
  Calls.Paused.erase(Which);
  return Taken;
}

void CallStacks::goOn(ContextId Task, PausedStacks::iterator Which, uint64_t OwnTime) {
  Stack &Calls = Stacks[Task];
  PausedStack Next = takePaused(Calls, Which);
  pause(Task, OwnTime);
  Calls.Frames = std::move(Next.Frames);
  if (Next.HasTwin)
    doubt(Calls, 0);
  for (Frame &Open : Calls.Frames) {
    ++OpenCalls[Open.Counter];
    Open.Began += OwnTime - Next.Since;
    for (Analysis *A : Analyses)
      A->callWentOn(Task, Open.Path);
  }
}

void CallStacks::endOldestPaused(ContextId Task) {
  PausedStack Over = takePaused(Stacks[Task], Stacks[Task].Paused.begin());
  uint64_t Total = 0;
  double Cost = 0;
  for (const Frame &Open : llvm::reverse(Over.Frames)) {
    uint64_t InCallees = Open.CalleeTime + std::exchange(Total, Over.Since - Open.Began);
    Cost += Open.SelfCost + Open.CalleeCost;
    for (Analysis *A : Analyses)
      A->callEnded({Task, Open.Path, Total, Total - InCallees, /*Returned=*/false, Open.Outermost,
                    /*Paused=*/true, Cost, Open.SelfCost});
  }
}

void CallStacks::abandon(ContextId Task, uint64_t OwnTime) {
  Stack &Calls = stackOf(Task);
  popTo(Task, 0, OwnTime);
  while (!Calls.Paused.empty())
    endOldestPaused(Task);
  Calls.Left = Calls.Jumped = false;
}

CallPathId CallStacks::current(ContextId Task) const {
  return depth(Task) && !Stacks[Task].Left ? Stacks[Task].Frames.back().Path : NoPath;
}

bool CallStacks::isOpen(ContextId Task, SiteId Function) const {
  auto Found = Counters.find({Task, Function});
  return Found != Counters.end() && OpenCalls[Found->second];
}

CallChain CallStacks::chain(CallPathId Innermost, const Recording &Events) const {
  size_t Stranded = 0, Length = 0; // So many of the innermost are at or below a stranded call.
  for (CallPathId Id = Innermost; Id != NoPath; Id = Paths[Id].Parent)
    if (++Length; Paths[Id].Stranded)
      Stranded = Length;
  CallChain Chain;
  for (CallPathId Id = Innermost;
       Id != NoPath && Paths[Id].Function != ForeignSite && Chain.size() < LongestChain;
       Id = Paths[Id].Parent) {
    const Site &Function = Events.Sites[Paths[Id].Function];
    Chain.push_back({0, Function.Function, Function.File, Function.Line});
    Chain.back().AtDefinition = true;
    Chain.back().InDoubt = Paths[Id].CalleesInDoubt || Chain.size() <= Stranded;
  }
  return Chain;
}

} // namespace ct
