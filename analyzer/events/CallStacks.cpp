#include "analyzer/events/CallStacks.h"

namespace ct {

constexpr size_t LongestChain = 64;

CallStacks::Stack &CallStacks::stackOf(ContextId Task) {
  if (Task >= Stacks.size())
    Stacks.resize(Task + 1);
  return Stacks[Task];
}

CallPathId CallStacks::child(CallPathId Parent, SiteId Function) {
  auto [Entry, IsNew] = Children.try_emplace({Parent, Function}, Paths.size());
  if (IsNew) {
    ContextId Task = Paths[Parent].Task;
    uint32_t Counter = Counters.try_emplace({Task, Function}, OpenCalls.size()).first->second;
    OpenCalls.resize(Counters.size());
    Paths.push_back({Parent, Task, Function, Counter});
  }
  return Entry->second;
}

CallPathId CallStacks::pathTo(const Stack &Calls, CallPathId Caller, SiteId Function) {
  if (Paths.size() < MostPaths || Caller == Calls.Root || Children.contains({Caller, Function}))
    return child(Caller, Function);
  CallPathId Deeper = child(Calls.Root, ForeignSite);
  return child(child(Deeper, Paths[Caller].Function), Function);
}

bool CallStacks::enter(ContextId Task, SiteId Function, uint64_t OwnTime) {
  Stack &Calls = stackOf(Task);
  if (Calls.Root == NoPath) {
    Calls.Root = Paths.size();
    Paths.push_back({NoPath, Task});
  }
  bool HasRoom = Calls.Frames.size() < MostFrames;
  if (!HasRoom)
    abandon(Task, OwnTime);

  CallPathId Caller = Calls.Frames.empty() ? Calls.Root : Calls.Frames.back().Path;
  CallPathId Callee = Paths[Caller].LastChild;
  if (Callee == NoPath || Paths[Callee].Function != Function) {
    Callee = pathTo(Calls, Caller, Function);
    Paths[Caller].LastChild = Callee;
  }
  ++OpenCalls[Paths[Callee].Counter];
  Calls.Frames.push_back({Callee, Function, OwnTime, 0});
  for (Analysis *A : Analyses)
    A->callBegan(Task, Callee, Calls.Frames.size());
  return HasRoom;
}

void CallStacks::pop(ContextId Task, Stack &Calls, uint64_t OwnTime, bool Returned) {
  const Frame &Top = Calls.Frames.back();
  uint64_t Total = OwnTime - Top.Began;
  bool Outermost = --OpenCalls[Paths[Top.Path].Counter] == 0;
  FinishedCall Call{Task, Top.Path, Total, Total - Top.CalleeTime, Returned, Outermost};
  Calls.Frames.pop_back();
  if (!Calls.Frames.empty())
    Calls.Frames.back().CalleeTime += Total;
  for (Analysis *A : Analyses)
    A->callEnded(Call);
}

void CallStacks::resume(ContextId Task, SiteId Function, uint64_t OwnTime) {
  Stack &Calls = stackOf(Task);
  while (!Calls.Frames.empty() && Calls.Frames.back().Function != Function)
    pop(Task, Calls, OwnTime, /*Returned=*/false);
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
