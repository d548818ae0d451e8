// Makes one finding of all that say the same, so that a capture of any length gives a short list.
#ifndef CT_ANALYZER_WAITS_FINDINGLOG_H
#define CT_ANALYZER_WAITS_FINDINGLOG_H

#include "analyzer/tasks/TaskStates.h"
#include "analyzer/waits/WaitResult.h"
#include <map>

namespace ct {

class FindingLog {
public:
  /// Fills in its objects, and the tasks that its steps name or that ran instead.
  void add(WaitFinding Found);
  /// By kind, then the worst first. An order of locks that has led to a deadlock is left to that.
  std::vector<WaitFinding> findings() const;
  bool namesTask(ContextId Id) const { return NamedTasks.contains(Id); }
  bool namesObject(ObjectId Id) const { return NamedObjects.contains(Id); }
  uint64_t leftOut() const { return LeftOut; }

private:
  static constexpr size_t MostOfAKind = 500;
  using Key = std::pair<std::vector<ObjectId>, std::vector<ContextId>>;
  std::map<WaitFinding::Class, std::map<Key, WaitFinding>> Kept;
  llvm::DenseSet<uint32_t> NamedTasks, NamedObjects; ///< Not those that ran instead.
  uint64_t LeftOut = 0;
};

/// From what `Waiter` is blocked on to its holder, and on while that one is blocked on a lock too.
/// If the last holder has come up before, the chain has run into a cycle.
std::vector<LockStep> chainOfHolders(ContextId Waiter, const TaskStates &States);

} // namespace ct

#endif
