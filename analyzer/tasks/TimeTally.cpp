#include "analyzer/tasks/TimeTally.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace ct {

void TimeTally::add(const TimeTally &Other) {
  for (const auto &[Key, Time] : Other.Times)
    add(Key.first, Key.second, Time);
}

std::vector<TimeTaken> TimeTally::byContext() const {
  std::vector<TimeTaken> Rows;
  for (const auto &[Key, Time] :
       std::map<std::pair<ContextId, SiteId>, uint64_t>(Times.begin(), Times.end())) {
    if (Rows.empty() || Rows.back().By != Key.first)
      Rows.push_back({Key.first});
    TimeTaken &Row = Rows.back();
    Row.Time += Time;
    if (Key.second != ForeignSite && Time > Row.FunctionTime) {
      Row.Function = Key.second;
      Row.FunctionTime = Time;
    }
  }
  llvm::stable_sort(Rows, [](const TimeTaken &A, const TimeTaken &B) { return A.Time > B.Time; });
  return Rows;
}

} // namespace ct
