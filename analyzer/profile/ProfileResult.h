// Where the time went. Times leave out other tasks and interrupts.
#ifndef CT_ANALYZER_PROFILE_PROFILERESULT_H
#define CT_ANALYZER_PROFILE_PROFILERESULT_H

#include "analyzer/events/Recording.h"
#include "formats/capture/FunctionTotals.h"

namespace ct {

/// What the probes of one call take, in ticks.
struct CallCost {
  double Inside = 0;  ///< Between its two readings of the clock, and so in its own time.
  double Outside = 0; ///< Before the first and after the second, and so in its caller's.
};

/// Of a function on one core: the calls that began there, and its own time with the probes' cost.
struct CoreShare {
  uint64_t Calls = 0, SelfTime = 0;
};

struct FunctionStats {
  SiteId Function = ForeignSite;
  uint64_t Calls = 0;
  uint64_t SelfTime = 0;
  uint64_t TotalTime = 0; ///< With its callees; recursion counts once.
  Spread Returned;        ///< The total time of each call that was seen to return.
  /// Without what the probes took; never below zero. They mean nothing without ProfileResult::Cost.
  uint64_t NetSelfTime = 0, NetTotalTime = 0;
  Spread NetReturned;
  std::vector<CoreShare> OnCores; ///< One for each of ProfileResult::Cores, and none in a task's.
};

struct CallPair {
  SiteId Caller = ForeignSite, Callee = ForeignSite;
  uint64_t Calls = 0;
  uint64_t TotalTime = 0;      ///< Of the callee, in calls that are not inside another of its own.
  uint64_t UncertainCalls = 0; ///< Those that may have had another caller.
  uint64_t NetTotalTime = 0;
};

struct TaskProfile {
  ContextId Task = NoTask;
  std::vector<FunctionStats> Functions; ///< Most self time first.
  uint32_t Depth = 0;                   ///< Of the deepest chain.
  std::vector<SiteId> DeepestChain;     ///< Outermost first.
  bool ChainIsCertain = true;
};

/// The calls of one function along one call path of one task.
struct ProfileNode {
  static constexpr uint32_t NoParent = UINT32_MAX;
  uint32_t Parent = NoParent; ///< Index of an earlier node. A node without one stands for a task.
  ContextId Task = NoTask;
  /// ForeignSite in a task's node, and in the one that stands for paths past the tree's limit.
  SiteId Function = ForeignSite;
  uint64_t Calls = 0, SelfTime = 0;
  uint64_t TotalTime = 0; ///< SelfTime and the TotalTime of its children.
  bool CallerIsCertain = true;
  uint64_t NetSelfTime = 0, NetTotalTime = 0;
};

struct ProfileResult {
  std::vector<FunctionStats> Functions; ///< Of all tasks; most self time first.
  std::vector<CallPair> Pairs;          ///< Most calls first.
  std::vector<TaskProfile> Tasks;
  std::vector<ProfileNode> Tree;
  std::vector<uint32_t> Cores;  ///< Their numbers, if there are several.
  uint64_t UnfinishedCalls = 0; ///< Left by longjmp, cut off by lost events, or open at the end.
  uint64_t UncertainCalls = 0;  ///< Of all pairs.
  /// They followed a longjmp to code without probes, and are in no pair.
  uint64_t CallsWithUnknownCaller = 0;
  bool IncludesWaiting = false; ///< Times are those of threads, which may have slept.
  /// Those of Functions with --calls=totals. What their rows hold is in no pair, task or node.
  std::vector<std::pair<SiteId, FunctionTotals>> Totals;
  std::optional<CallCost> Cost; ///< As the target measured it, if it did.
  /// Inside calls, and taken to cost what a function event does: allocations, marks and the like.
  uint64_t DearerEvents = 0;

  /// What reports show: net times if the cost is known, and else those that the clock gave.
  template <typename Row> uint64_t selfTime(const Row &R) const {
    return Cost ? R.NetSelfTime : R.SelfTime;
  }
  template <typename Row> uint64_t totalTime(const Row &R) const {
    return Cost ? R.NetTotalTime : R.TotalTime;
  }
  const Spread &returned(const FunctionStats &F) const { return Cost ? F.NetReturned : F.Returned; }
};

/// A sentence or two on whether the times shown hold the probes' cost; empty without a clock.
std::string costNote(const ProfileResult &Profile, const Recording &Events);

/// What a flame graph calls the node: its task, its function, or "(deeper calls)".
std::string nodeLabel(const ProfileNode &Node, const Recording &Events);

} // namespace ct

#endif
