// Each task's stack: its size, the most of it that was used, and the calls that went deepest.
#ifndef CT_ANALYZER_STACKS_STACKANALYSIS_H
#define CT_ANALYZER_STACKS_STACKANALYSIS_H

#include "analyzer/events/EventReader.h"

namespace ct {

/// Of the fullest life, if the task has had several.
struct StackUse {
  ContextId Task = NoTask;
  uint64_t Lowest = 0;
  uint64_t Size = 0;            ///< 0 if no event gave it.
  std::optional<uint64_t> Mark; ///< The bytes whose paint is gone.
  /// The deepest call with function events: its depth in bytes, itself and its callers, and when.
  uint64_t CallBytes = 0;
  CallChain Chain;
  Moment ChainAt;

  /// Without a mark it is a lower bound. A call may also have left some paint untouched.
  uint64_t used() const { return Mark.value_or(CallBytes); }
  /// From 0 to 1.
  double share() const { return Size ? static_cast<double>(used()) / Size : 0; }
  /// It may have run over.
  bool isFull() const { return Size && used() >= Size; }
};

struct StackResult {
  std::vector<StackUse> Stacks;          ///< The fullest first.
  std::vector<ContextId> Unknown;        ///< Tasks that ran, and of whose stacks nothing was sent.
  std::vector<ContextId> PartlyMeasured; ///< Rows of several tasks, of which one ran with no mark.
};

class StackAnalysis final : public Analysis {
public:
  explicit StackAnalysis(EventReader &Reader) : Reader(Reader) { Reader.add(*this); }

  Detail detail() const override { return Detail::Rtos; }
  void event(const Event &E) override;
  void callBegan(ContextId Task, CallPathId Path, uint32_t Depth) override;
  void taskReplaced(ContextId Task) override;
  void endRun() override;
  StackResult finish();

private:
  void endLife(ContextId Task);

  const EventReader &Reader;
  std::map<ContextId, StackUse> Living, Fullest;
  std::set<ContextId> Ran, Measured;      ///< Both are of the task that has the row now.
  std::set<ContextId> Unmeasured;         ///< Rows that such a task has left with no mark.
  std::map<ContextId, uint64_t> Pointers; ///< Of the call that each context enters next.
};

std::vector<Gap> gapsOf(const StackResult &Result, const Recording &Events);

} // namespace ct

#endif
