#include "analyzer/events/TaskLives.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

void TaskLives::beginRun() {
  Lives.clear();
  Captured.clear();
}

void TaskLives::name(uint64_t Id, StringRef Name) {
  Captured[Id] = Name;
  auto Found = Lives.find(Id);
  if (Found != Lives.end() && Contexts[Found->second.Task].Name.empty())
    Contexts[Found->second.Task].Name = Name;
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
    Task = {Contexts.nextLife(Context::Task, Id, Label)};
  } else if (AfterGap) {
    Task.Last = Life::Unknown;
  }
  if (Task.Name.empty() && !Name.empty()) {
    Task.Name = Name;
    if (Contexts[Task.Task].FormerNames.empty())
      Contexts[Task.Task].Name = Name;
  }
  Task.Gaps = Gaps;
  return Task;
}

void TaskLives::check(Event::Class Kind, const Life &Task, const Moment &At) {
  auto Warn = [&](StringRef Mistake, StringRef What, StringRef Advice) {
    const Context &Who = Contexts[Task.Task];
    std::string Name = Who.Name.empty() ? "" : " \"" + Who.Name + "\"";
    Warnings.add(Mistake, At, "task " + hex(Who.Id) + Name + " " + What, Advice);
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

ContextId TaskLives::follow(Event::Class Kind, uint64_t Id, StringRef Name, const Moment &At) {
  Life &Task = find(Kind, Id, Name);
  check(Kind, Task, At);
  if (Kind == Event::TaskDelete) {
    Task.Deleted = true;
  } else if (Kind == Event::TaskEnter) {
    Task.Last = Life::Entered;
    Task.Deleted = false;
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
  Context &Who = Contexts[Before];
  if (!Contexts.isShared(Before))
    Who.rename(Name);
  else if (Who.Name != Name && !is_contained(Who.FormerNames, Name))
    Task.Task = Contexts.nextLife(Context::Task, Id, Name);
  return {Before, Task.Task};
}

} // namespace ct
