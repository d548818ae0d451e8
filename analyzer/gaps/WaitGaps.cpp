#include "analyzer/gaps/WaitGaps.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

std::vector<Gap> gapsOf(const WaitResult &Waits, const Recording &Events) {
  std::vector<Gap> Gaps;
  for (const WaitFinding &Found : Waits.Findings) {
    if (Found.Certain)
      continue;
    const ContextId Task = Found.Tasks.front();
    const Site &Where = Events.Sites[Found.Steps.empty() ? ForeignSite : Found.Steps[0].WantedAt];
    Gaps.push_back({.Kind = Gap::Uncertain,
                    .Affects = figure::Tasks,
                    .File = Where.File,
                    .Line = Where.Line,
                    .What = kindName(Found.Kind).str() + " of " +
                            Events.Contexts[Task].title(Found.momentOfTask(Task)) + " at " +
                            Events.formatMoment(Found.When.Begin),
                    .Reason = "events were lost",
                    .Time = Found.When.Begin.Time});
  }
  const auto Add = [&](Gap::Class Kind, uint64_t Count, StringRef Noun, StringRef Reason) {
    if (Count)
      Gaps.push_back({Kind, figure::Tasks, "", 0, plural(Count, Noun), Reason.str()});
  };
  Add(Gap::Remark, Waits.WaitsCutOff, "wait",
      "cut off by lost events, or sent while no task was known to run, and so in no row");
  Add(Gap::NotChecked, Waits.WaitsWithoutPriority, "wait",
      Events.Complete
          ? "another task ran in the holder's place, and not all their priorities are known; send "
            "ct_task_priority for each task"
          : "another task ran in the holder's place, and their priorities may be among the lost "
            "events");
  Add(Gap::NotChecked, Waits.MutexesAsSignals, "object",
      "a mutex that an interrupt has given has no holder from then on, and is in no finding");
  const auto IsUnknown = [](const KernelObject &Object) {
    return Object.Id && Object.Kind == CT_OTHER_OBJECT && Object.Name.empty();
  };
  Add(Gap::NotChecked, Events.Complete ? 0 : count_if(Events.Objects, IsUnknown), "object",
      "their creation is among the lost events, so their kinds and names are unknown, and their "
      "order is not checked; a flight recorder keeps CT_KEPT_OBJECTS of them");
  Add(Gap::NotChecked, Events.PerhapsForgotten, "object",
      "of unknown kind, and perhaps among those that were forgotten because too many were never "
      "deleted; send ct_object_delete for each");
  Add(Gap::NotChecked, Waits.FindingsLeftOut, "further finding",
      "the report has no room for more of that kind");
  if (Waits.LockOrderIsPartial)
    Gaps.push_back({Gap::NotChecked, figure::Tasks, "", 0, "lock order",
                    "the mutexes are nested in too many ways to try them all"});
  return Gaps;
}

} // namespace ct
