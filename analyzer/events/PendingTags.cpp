#include "analyzer/events/PendingTags.h"
#include "analyzer/text/Table.h"

using namespace llvm;

namespace ct {

/// No context has this many in flight, so they are left over.
constexpr size_t MostDataTags = 1 << 16;

void PendingTags::add(ContextId Task, uint64_t Value, const Moment &Now) {
  Unfinished &Own = of(Task);
  if (Own.Data.size() == MostDataTags)
    dropLeftOvers(Task);
  if (Own.Data.empty())
    Own.Since = {Now.Time, Now.Position + 1, Now.Run, Now.Core};
  Own.Data.push_back(Value);
}

bool PendingTags::take(ContextId Task, uint32_t Tag, size_t Count, const Moment &Now,
                       std::vector<uint64_t> &Into) {
  std::vector<uint64_t> &Data = of(Task).Data;
  if (Data.size() < Count) {
    Warnings.add("missing-data", Now,
                 "control tag " + hex(Tag) + " needs " + plural(Count, "data tag") + " and has " +
                     Twine(Data.size()) + ", so its event is left out",
                 "send all of an event's data tags before its control tag");
    Data.clear();
    return false;
  }
  Into.assign(Data.end() - Count, Data.end());
  Data.resize(Data.size() - Count);
  return true;
}

void PendingTags::dropLeftOvers(ContextId Task) {
  Unfinished &Own = of(Task);
  if (Own.Data.empty())
    return;
  Warnings.add("leftover-data", Own.Since,
               "no control tag takes " + plural(Own.Data.size(), "data tag") + " from " +
                   Contexts[Task].title() + "; the first is " + hex(Own.Data.front()),
               "check how many data tags each hook and wrapper sends, unless the capture began or "
               "ended inside an event");
  Own.Data.clear();
}

void PendingTags::endRun() {
  for (ContextId Task = 0; Task < ByContext.size(); ++Task)
    dropLeftOvers(Task);
  ByContext.clear();
}

} // namespace ct
