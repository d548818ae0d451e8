// The call stack of each context, from function entries and exits, and the tree of call paths.
#ifndef CT_ANALYZER_EVENTS_CALLSTACKS_H
#define CT_ANALYZER_EVENTS_CALLSTACKS_H

#include "analyzer/events/Event.h"
#include "llvm/ADT/DenseMap.h"

namespace ct {

/// Every `OwnTime` here is the context's own clock, which stands still while others run.
class CallStacks {
public:
  static constexpr CallPathId NoPath = UINT32_MAX;
  /// A new path past this many keeps only its last two functions, under a node for all such paths.
  static constexpr size_t MostPaths = 1 << 18;
  /// A deeper stack is one whose exits are missing.
  static constexpr size_t MostFrames = 1 << 20;

  struct Path {
    CallPathId Parent = NoPath; ///< NoPath in the root of a context.
    ContextId Task = NoTask;
    SiteId Function = ForeignSite; ///< ForeignSite in a root, and above the paths past MostPaths.
    uint32_t Counter = 0;          ///< Index into OpenCalls.
  };

  explicit CallStacks(const std::vector<Analysis *> &Analyses) : Analyses(Analyses) {}

  /// False if the stack was full, and has been abandoned.
  bool enter(ContextId Task, SiteId Function, uint64_t OwnTime);
  /// The innermost call returns.
  void exit(ContextId Task, uint64_t OwnTime) {
    pop(Task, Stacks[Task], OwnTime, /*Returned=*/true);
  }
  /// Ends the calls above the function's innermost one.
  void resume(ContextId Task, SiteId Function, uint64_t OwnTime);
  /// Ends all the calls of the context.
  void abandon(ContextId Task, uint64_t OwnTime);

  const std::vector<Path> &paths() const { return Paths; }
  /// That of the context's innermost call, or NoPath.
  CallPathId current(ContextId Task) const;
  size_t depth(ContextId Task) const {
    return Task < Stacks.size() ? Stacks[Task].Frames.size() : 0;
  }
  bool isInnermost(ContextId Task, SiteId Function) const {
    return depth(Task) && Stacks[Task].Frames.back().Function == Function;
  }
  bool isOpen(ContextId Task, SiteId Function) const;
  /// Innermost first, each function at the line where it is defined; at most 64 of them.
  CallChain chain(CallPathId Innermost, const Recording &Events) const;

private:
  struct Frame {
    CallPathId Path;
    SiteId Function;
    uint32_t Counter;
    uint64_t Began;
    uint64_t CalleeTime;
  };
  struct Stack {
    CallPathId Root = NoPath;
    std::vector<Frame> Frames;
  };

  void addRoot(ContextId Task);
  CallPathId child(CallPathId Parent, SiteId Function);
  CallPathId newPath(const Stack &Calls, CallPathId Caller, SiteId Function);
  void pop(ContextId Task, Stack &Calls, uint64_t OwnTime, bool Returned);

  const std::vector<Analysis *> &Analyses;
  std::vector<Stack> Stacks;
  std::vector<Path> Paths;
  llvm::DenseMap<uint64_t, CallPathId> Children; ///< By parent and function.
  llvm::DenseMap<std::pair<ContextId, SiteId>, uint32_t> Counters;
  std::vector<uint32_t> OpenCalls; ///< Of one function in one context.
};

} // namespace ct

#endif
