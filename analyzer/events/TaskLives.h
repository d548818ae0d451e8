// Which task an ID means at each point of a run, and the mistakes that hooks make.
#ifndef CT_ANALYZER_EVENTS_TASKLIVES_H
#define CT_ANALYZER_EVENTS_TASKLIVES_H

#include "analyzer/events/ContextTable.h"
#include "analyzer/events/Event.h"
#include "analyzer/events/WarningLog.h"
#include "formats/configuration/NameMap.h"
#include <unordered_map>

namespace ct {

class TaskLives {
public:
  /// `Given` names the tasks that the capture does not name.
  TaskLives(ContextTable &Contexts, WarningLog &Warnings, const std::vector<Analysis *> &Analyses,
            const Moment &Now, NameMap Given)
      : Contexts(Contexts), Warnings(Warnings), Analyses(Analyses), Now(Now),
        Given(std::move(Given)) {}

  void beginRun();
  /// A name that the capture holds apart from its events.
  void name(uint64_t Id, llvm::StringRef Name);
  /// Likewise. The analyses hear of it once an event has named the task.
  void priority(uint64_t Id, uint64_t Priority);
  /// From here on, no event is held against those before.
  void eventsLost() { ++Gaps; }
  bool knows(uint64_t Id) const { return Lives.contains(Id); }
  bool any() const { return !Lives.empty(); }

  /// The task that a create, enter, delete or exit event is about. `Name` may be empty.
  ContextId follow(Event::Class Kind, uint64_t Id, llvm::StringRef Name);
  /// The task that any other event names.
  ContextId named(uint64_t Id) { return find(Event::TaskReady, Id, "").Task; }
  /// The task's context before and after. They differ if earlier lives share the first, and went
  /// by other names.
  std::pair<ContextId, ContextId> rename(uint64_t Id, llvm::StringRef Name);

private:
  struct Life {
    ContextId Task = NoTask;
    std::string Name; ///< As its events gave it.
    enum : uint8_t { Unknown, Created, Entered, Exited } Last = Unknown;
    bool Deleted = false;
    uint64_t Gaps = 0; ///< At its last event.
  };

  ContextId nextLife(uint64_t Id, llvm::StringRef Name, ContextId Before);
  Life &find(Event::Class Kind, uint64_t Id, llvm::StringRef Name);
  void check(Event::Class Kind, const Life &Task);

  ContextTable &Contexts;
  WarningLog &Warnings;
  const std::vector<Analysis *> &Analyses;
  const Moment &Now;
  NameMap Given, Captured;
  std::map<uint64_t, uint64_t> UntoldPriorities;
  std::unordered_map<uint64_t, Life> Lives;
  uint64_t Gaps = 0;
};

} // namespace ct

#endif
