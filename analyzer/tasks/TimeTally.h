// Adds up who had a processor, and in which function.
#ifndef CT_ANALYZER_TASKS_TIMETALLY_H
#define CT_ANALYZER_TASKS_TIMETALLY_H

#include "analyzer/tasks/TaskSpan.h"
#include "llvm/ADT/DenseMap.h"

namespace ct {

class TimeTally {
public:
  void add(ContextId Who, SiteId Function, uint64_t Time) {
    Times[{Who, Function}] += Time;
    Total += Time;
  }
  void add(const TimeTally &Other);
  void clear() {
    Times.clear();
    Total = 0;
  }

  bool empty() const { return Times.empty(); }
  uint64_t total() const { return Total; }
  /// The longest first.
  std::vector<TimeTaken> byContext() const;

private:
  llvm::SmallDenseMap<std::pair<ContextId, SiteId>, uint64_t, 8> Times;
  uint64_t Total = 0;
};

} // namespace ct

#endif
