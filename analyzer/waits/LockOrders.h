// Finds mutexes that are taken in orders that could close a cycle of waits.
#ifndef CT_ANALYZER_WAITS_LOCKORDERS_H
#define CT_ANALYZER_WAITS_LOCKORDERS_H

#include "analyzer/waits/FindingLog.h"

namespace ct {

class LockOrders final : public StateListener {
public:
  LockOrders(TaskStates &States, FindingLog &Log) : States(States), Log(Log) { States.add(*this); }

  /// There were too many orders, or too many ways through them, to check all.
  bool isPartial() const { return Partial; }

  /// Whether an order of this task may yet be part of a finding.
  bool namesTask(ContextId Id) const { return OrdersOfTask.lookup(Id); }

  void eventComes(const Event &E) override;
  void objectReplaced(ObjectId Id) override { forgetObject(Id); }
  void statesForgotten(TaskSpan::Ending Why) override;

private:
  /// A task wanted one mutex while it held these.
  struct Order {
    ObjectId Wanted = NoObject;
    std::vector<ObjectId> AllHeld; ///< Sorted.
    ContextId Task = NoTask;

    auto operator<=>(const Order &) const = default;
  };
  using Orders = std::map<Order, LockStep>;
  using Path = std::vector<const Orders::value_type *>;

  void wants(const Event &E);
  bool isWellKnown(const Orders &Known, const Order &Seen) const;
  void uncount(const Order &Gone);
  void forgetObject(ObjectId Id);
  llvm::DenseSet<ObjectId> leadingTo(ObjectId Goal) const;
  void closeCycles(Path &SoFar, const llvm::DenseSet<ObjectId> &Useful);

  const TaskStates &States;
  FindingLog &Log;
  std::map<ObjectId, Orders> ByHeld;
  std::map<ObjectId, llvm::DenseSet<ObjectId>> HeldBefore; ///< By the one that was wanted.
  llvm::DenseMap<ContextId, size_t> OrdersOfTask;
  size_t OrderCount = 0, StepsLeft = 0;
  bool Partial = false;
};

} // namespace ct

#endif
