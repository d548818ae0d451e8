// The moment in each run before which no block is a leak.
#ifndef CT_ANALYZER_MEMORY_BASELINE_H
#define CT_ANALYZER_MEMORY_BASELINE_H

#include "analyzer/memory/MemoryResult.h"
#include "analyzer/trace/TraceFilter.h"

namespace ct {

/// A mark's number, or else a time.
struct BaselineChoice {
  std::string Text; ///< As it was written.
  std::optional<uint32_t> Mark;
  TimeBound Time;
};

/// Such as "mark:1", "2.5s" or "1500".
std::optional<BaselineChoice> parseBaseline(llvm::StringRef Text);

class BaselineWatch {
public:
  BaselineWatch(const Recording &Events, std::optional<BaselineChoice> Choice)
      : Events(Events), Choice(std::move(Choice)) {}

  void event(const Event &E);
  /// Before the blocks that are left are judged.
  void settleRun(const Moment &End);
  void forgetRun();

  /// That of the run being read, once it has come.
  const std::optional<Moment> &moment() const { return InRun; }
  /// Whether a block that is left is from before it, and then counts it.
  bool takes(const Moment &Allocated, uint64_t Bytes);

  std::optional<BaselineUse> finish() const;

private:
  void passTime(const Moment &Now);
  std::string problem() const;

  const Recording &Events;
  std::optional<BaselineChoice> Choice;
  std::optional<Moment> InRun;
  bool LostInRun = false;
  BaselineUse Use;
};

} // namespace ct

#endif
