// The call stack of each context, from function entries and exits, and the tree of call paths.
//
// A context may leave its stack by longjmp or swapcontext. If the next event does not lead back
// into it, the stack is paused, and calls have no caller until one does.
#ifndef CT_ANALYZER_EVENTS_CALLSTACKS_H
#define CT_ANALYZER_EVENTS_CALLSTACKS_H

#include "analyzer/events/Event.h"
#include "llvm/ADT/DenseMap.h"
#include <list>
#include <map>

namespace ct {

/// Every `OwnTime` here is the context's own clock, which stands still while others run.
class CallStacks {
public:
  static constexpr CallPathId NoPath = UINT32_MAX;
  /// A new path past this many keeps only its last two functions, under a node for all such paths.
  static constexpr size_t MostPaths = 1 << 18;
  /// A deeper stack is one whose exits are missing.
  static constexpr size_t MostFrames = 1 << 20;

  /// Past this many paused stacks in one context, the oldest is taken to be over.
  static constexpr size_t MostPaused = 1 << 16;

  struct Path {
    CallPathId Parent = NoPath; ///< NoPath in the root of a context.
    ContextId Task = NoTask;
    SiteId Function = ForeignSite; ///< ForeignSite in a root, and above the paths past MostPaths.
    uint32_t Counter = 0;          ///< Index into OpenCalls.
    /// After a jump or a switch of stacks in code without probes, calls go to whichever call was
    /// innermost. That shows only later, as an exit that does not fit.
    bool CalleesInDoubt = false; ///< Such an exit came while this call was open.
    bool Stranded = false;       ///< It skipped this call, so all below is in doubt too.
  };

  explicit CallStacks(const std::vector<Analysis *> &Analyses) : Analyses(Analyses) {}

  /// False if the stack was full, and has been abandoned.
  bool enter(ContextId Task, SiteId Function, uint64_t OwnTime);
  /// The innermost call returns.
  void exit(ContextId Task, uint64_t OwnTime) {
    pop(Task, Stacks[Task], OwnTime, /*Returned=*/true);
  }
  /// So much of the innermost call's own time went to recording events.
  void charge(ContextId Task, double Cost) {
    if (depth(Task))
      Stacks[Task].Frames.back().SelfCost += Cost;
  }
  /// The function is about to return or to go on: makes its likeliest call the innermost. Fails if
  /// none is open.
  bool unwindTo(ContextId Task, SiteId Function, uint64_t OwnTime);
  /// Follows CallSaved, CallResumed, CallJumps or CallSwitches. Returns whether calls changed.
  bool follow(const Event &E, llvm::ArrayRef<ContextId> RanBefore, uint64_t OwnTime);
  /// Ends all the calls of the context.
  void abandon(ContextId Task, uint64_t OwnTime);
  /// A function has sent an event, and was not seen to be called.
  void strangerRan(ContextId Task);

  /// Those that followed a longjmp to a place that is not known.
  uint64_t callsWithUnknownCaller() const { return UnknownCallers; }
  const std::vector<Path> &paths() const { return Paths; }
  /// That of the context's innermost call, or NoPath.
  CallPathId current(ContextId Task) const;
  size_t depth(ContextId Task) const {
    return Task < Stacks.size() ? Stacks[Task].Frames.size() : 0;
  }
  bool isInnermost(ContextId Task, SiteId Function) const {
    return depth(Task) && Stacks[Task].Frames.back().Function == Function;
  }
  /// Innermost first, each function at the line where it is defined; at most 64 of them.
  CallChain chain(CallPathId Innermost, const Recording &Events) const;

private:
  struct Frame {
    CallPathId Path;
    SiteId Function;
    uint32_t Counter;
    bool Outermost;
    uint64_t Began; ///< Moved on by the time that it was paused.
    uint64_t CalleeTime = 0;
    uint64_t Key = 0; ///< The address that stands for it in events, once one has given it.
    double SelfCost = 0, CalleeCost = 0;
  };
  struct PausedStack {
    std::vector<Frame> Frames;
    uint64_t Since;
    bool Switched = false; ///< It was not left by longjmp, and so is likely to go on.
    bool HasTwin =
        false; ///< Another lay at its address, as where coroutines take turns on a stack.
  };
  using PausedStacks = std::list<PausedStack>;
  struct Stack {
    // A copy's iterators would lead into the original.
    Stack() = default;
    Stack(Stack &&) = default;

    CallPathId Root = NoPath;
    std::vector<Frame> Frames;
    bool Left = false;   ///< The innermost call has said that it jumps or switches.
    bool Jumped = false; ///< By longjmp, and no event has said where to.
    PausedStacks Paused; ///< Oldest first.
    std::map<uint64_t, PausedStacks::iterator> PausedByKey;
  };

  Stack &stackOf(ContextId Task);
  CallPathId child(CallPathId Parent, SiteId Function);
  CallPathId newPath(const Stack &Calls, CallPathId Caller, SiteId Function);
  bool isOpen(ContextId Task, SiteId Function) const;
  void pop(ContextId Task, Stack &Calls, uint64_t OwnTime, bool Returned);
  void popTo(ContextId Task, size_t Depth, uint64_t OwnTime);
  void doubt(const Stack &Calls, size_t Depth);
  /// Whether the innermost call can be the one with this key, which it then keeps.
  bool claimInnermost(ContextId Task, SiteId Function, uint64_t Key);
  void resume(ContextId Task, SiteId Function, uint64_t Key, uint64_t OwnTime);
  void pause(ContextId Task, uint64_t OwnTime);
  void goOn(ContextId Task, PausedStacks::iterator Which, uint64_t OwnTime);
  PausedStack takePaused(Stack &Calls, PausedStacks::iterator Which);
  void endOldestPaused(ContextId Task);

  const std::vector<Analysis *> &Analyses;
  std::vector<Stack> Stacks;
  std::vector<Path> Paths;
  llvm::DenseMap<uint64_t, CallPathId> Children; ///< By parent and function.
  llvm::DenseMap<std::pair<ContextId, SiteId>, uint32_t> Counters;
  std::vector<uint32_t> OpenCalls; ///< Of one function, on the running stack of one context.
  uint64_t UnknownCallers = 0;
};

} // namespace ct

#endif
