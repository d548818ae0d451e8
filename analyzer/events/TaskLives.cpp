#include "analyzer/events/TaskLives.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

void TaskLives::beginRun() {
  Lives.clear();
  Captured.clear();
  UntoldPriorities.clear();
}

void TaskLives::name(uint64_t Id, StringRef Name) {
  Captured[Id] = Name;
  auto Found = Lives.find(Id);
  if (Found != Lives.end() && Contexts[Found->second.Task].Name.empty())
    Contexts.setName(Found->second.Task, Name);
}

void TaskLives::priority(uint64_t Id, uint64_t Priority) {
  const auto Found = Lives.find(Id);
  if (Found == Lives.end() || Found->second.Deleted) {
    UntoldPriorities[Id] = Priority;
    return;
  }
  for (Analysis *A : Analyses)
    A->priorityKept(Found->second.Task, Priority);
}

ContextId TaskLives::nextLife(uint64_t Id, StringRef Name, ContextId Before) {
  Contexts.noteGone(Before);
  const auto [Task, FormerId] = Contexts.nextTask(Id, Name, Now);
  if (FormerId && FormerId != Id)
    if (const auto Former = Lives.find(*FormerId);
        Former != Lives.end() && Former->second.Task == Task)
      Lives.erase(Former);
  return Task;
}

TaskLives::Life &TaskLives::find(Event::Class Kind, uint64_t Id, StringRef Name) {
  auto [Entry, IsNew] = Lives.try_emplace(Id);
  Life &Task = Entry->second;
  bool AfterGap = Task.Gaps != Gaps;
  bool OtherName = !Name.empty() && !Task.Name.empty() && Name != Task.Name;
  bool Reborn = Kind == Event::TaskCreate ? Task.Deleted || AfterGap
                                          : Kind == Event::TaskEnter && Task.Deleted && AfterGap;
  if (IsNew || OtherName || Reborn) {
    StringRef Label = Name;
    for (const NameMap *Names : {&Given, &Captured})
      if (auto Found = Names->find(Id); Label.empty() && Found != Names->end())
        Label = Found->second;
    Task = {nextLife(Id, Label, Task.Task)};
    if (const auto Kept = UntoldPriorities.extract(Id); Kept && Kind != Event::TaskCreate)
      priority(Id, Kept.mapped());
  } else if (AfterGap) {
    Task.Last = Life::Unknown;
  }
  if (Task.Name.empty() && !Name.empty()) {
    Task.Name = Name;
    if (Contexts[Task.Task].FormerNames.empty())
      Contexts.setName(Task.Task, Name);
  }
  Task.Gaps = Gaps;
  return Task;
}

void TaskLives::check(Event::Class Kind, const Life &Task) {
  auto Warn = [&](StringRef Mistake, StringRef What, StringRef Advice) {
    const Context &Who = Contexts[Task.Task];
    std::string Name = Who.Name.empty() ? "" : " \"" + Who.Name + "\"";
    Warnings.add(Mistake, Now, "task " + hex(Who.Id) + Name + " " + What, Advice);
  };
  if (Kind == Event::TaskCreate && Task.Last == Life::Created)
    Warn("double-create", "is created twice with no delete between",
         "send the create event from one hook only");
  else if (Kind == Event::TaskCreate && Task.Last != Life::Unknown)
    Warn("late-create", "is created after it has run",
         "send the create event before the task can be scheduled, or send none; if this is a new "
         "task with an old ID, send the old one's delete event");
  else if (Kind == Event::TaskEnter && Task.Deleted)
    Warn("run-after-delete", "is scheduled after its delete",
         "send the delete event once the task can no longer run, or send none; if this is a new "
         "task with an old ID, send its create event");
  else if (Kind == Event::TaskExit && Task.Last == Life::Exited)
    Warn("double-exit", "exits twice with no enter between",
         "send an enter event each time the task gets the processor, and one exit event when it "
         "loses it");
  else if (Kind == Event::TaskExit && Task.Last == Life::Created)
    Warn("exit-without-enter", "exits before it was ever entered",
         "send an enter event for the task that the scheduler starts first");
}

ContextId TaskLives::follow(Event::Class Kind, uint64_t Id, StringRef Name) {
  Life &Task = find(Kind, Id, Name);
  check(Kind, Task);
  if (Kind == Event::TaskDelete) {
    Task.Deleted = true;
    Contexts.noteGone(Task.Task);
  } else if (Kind == Event::TaskEnter) {
    Task.Last = Life::Entered;
    Task.Deleted = false;
    Contexts.noteAlive(Task.Task);
  } else if (Kind == Event::TaskExit) {
    Task.Last = Life::Exited;
  } else if (Task.Last == Life::Unknown) {
    Task.Last = Life::Created;
  }
  return Task.Task;
}

std::pair<ContextId, ContextId> TaskLives::rename(uint64_t Id, StringRef Name) {
  Life &Task = find(Event::TaskRename, Id, "");
  const ContextId Before = Task.Task;
  if (Name.empty())
    return {Before, Before};
  Task.Name = Name;
  const Context &Who = Contexts[Before];
  if (!Contexts.isShared(Before))
    Contexts.rename(Before, Name);
  else if (Who.Name != Name && !is_contained(Who.FormerNames, Name))
    Task.Task = nextLife(Id, Name, Before);
  return {Before, Task.Task};
}

} // namespace ct
