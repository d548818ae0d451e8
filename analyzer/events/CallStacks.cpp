#include "analyzer/events/CallStacks.h"

namespace ct {

constexpr size_t LongestChain = 64;

static uint64_t childKey(CallPathId Parent, SiteId Function) {
  return uint64_t{Parent} << 32 | Function;
}

void CallStacks::addRoot(ContextId Task) {
  Stacks.resize(std::max<size_t>(Stacks.size(), Task + 1));
  Stacks[Task].Root = Paths.size();
  Paths.push_back({NoPath, Task});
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
  if (LLVM_UNLIKELY(Task >= Stacks.size() || Stacks[Task].Root == NoPath))
    addRoot(Task);
  Stack &Calls = Stacks[Task];
  bool HasRoom = Calls.Frames.size() < MostFrames;
  if (!HasRoom)
    abandon(Task, OwnTime);

  CallPathId Caller = Calls.Frames.empty() ? Calls.Root : Calls.Frames.back().Path;
  auto Known = Children.find(childKey(Caller, Function));
  CallPathId Callee =
      LLVM_LIKELY(Known != Children.end()) ? Known->second : newPath(Calls, Caller, Function);
  ++OpenCalls[Paths[Callee].Counter];
  Calls.Frames.push_back({Callee, Function, Paths[Callee].Counter, OwnTime, 0});
  for (Analysis *A : Analyses)
    A->callBegan(Task, Callee, Calls.Frames.size());
  return HasRoom;
}

void CallStacks::pop(ContextId Task, Stack &Calls, uint64_t OwnTime, bool Returned) {
  const Frame &Top = Calls.Frames.back();
  uint64_t Total = OwnTime - Top.Began;
  bool Outermost = --OpenCalls[Top.Counter] == 0;
  FinishedCall Call{Task, Top.Path, Total, Total - Top.CalleeTime, Returned, Outermost};
  Calls.Frames.pop_back();
  if (!Calls.Frames.empty())
    Calls.Frames.back().CalleeTime += Total;
  for (Analysis *A : Analyses)
    A->callEnded(Call);
}

void CallStacks::resume(ContextId Task, SiteId Function, uint64_t OwnTime) {
  while (depth(Task) && !isInnermost(Task, Function))
    pop(Task, Stacks[Task], OwnTime, /*Returned=*/false);
}

void CallStacks::abandon(ContextId Task, uint64_t OwnTime) { resume(Task, ForeignSite, OwnTime); }

CallPathId CallStacks::current(ContextId Task) const {
  return depth(Task) ? Stacks[Task].Frames.back().Path : NoPath;
}

bool CallStacks::isOpen(ContextId Task, SiteId Function) const {
  auto Found = Counters.find({Task, Function});
  return Found != Counters.end() && OpenCalls[Found->second];
}

CallChain CallStacks::chain(CallPathId Innermost, const Recording &Events) const {
  CallChain Chain;
  for (CallPathId Id = Innermost;
       Id != NoPath && Paths[Id].Function != ForeignSite && Chain.size() < LongestChain;
       Id = Paths[Id].Parent) {
    const Site &Function = Events.Sites[Paths[Id].Function];
    Chain.push_back({0, Function.Function, Function.File, Function.Line});
  }
  return Chain;
}

} // namespace ct
