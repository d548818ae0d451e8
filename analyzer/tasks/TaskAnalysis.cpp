#include "analyzer/tasks/TaskAnalysis.h"
#include "llvm/ADT/STLExtras.h"

namespace ct {

TaskStats &TaskAnalysis::statsOf(ContextId Task) {
  if (Task >= Stats.size())
    Stats.resize(Task + 1);
  return Stats[Task];
}

void TaskAnalysis::event(const Event &E) {
  TaskStats &Task = statsOf(E.Task);
  if (E.Kind == Event::TaskCreate && !Task.Created) {
    Task.Created = E.At.Time;
    Task.CreateSeen = true;
  } else if (E.Kind == Event::TaskDelete) {
    Task.Deleted = E.At.Time;
    Task.DeleteSeen = true;
  } else if (E.Kind == Event::TaskEnter) {
    Switches += LastEntered && LastEntered != E.Task;
    LastEntered = E.Task;
  } else if (E.Kind == Event::Lost) {
    LastEntered.reset();
  }
}

void TaskAnalysis::sliceBegan(ContextId Id, uint64_t Time, unsigned Nesting) {
  TaskStats &Task = statsOf(Id);
  ++Task.Entries;
  Task.DeepestNesting = std::max(Task.DeepestNesting, Nesting);
  Task.Created = Task.Created.value_or(Time);
  Task.Deleted.reset();
  Task.DeleteSeen = false;
}

void TaskAnalysis::sliceEnded(const Slice &Ended) {
  TaskStats &Task = statsOf(Ended.Task);
  if (!Ended.Whole)
    return;
  Task.Slices.add(Ended.RunTime);
  if (!Task.DeleteSeen)
    Task.Deleted = Ended.End;
}

TaskResult TaskAnalysis::finish() const {
  const Recording &Events = Reader.recording();
  uint64_t Duration = Events.duration();
  TaskResult Result;
  Result.Switches = Switches;
  Result.IncludesWaiting = Reader.processors().sawThreads();
  for (ContextId Id = 0; Id < Events.Contexts.size(); ++Id) {
    TaskStats Task = Id < Stats.size() ? Stats[Id] : TaskStats();
    Task.Task = Id;
    Task.RunTime = Reader.processors().ownTime(Id);
    Task.Share = Duration ? static_cast<double>(Task.RunTime) / Duration : 0;
    Context::Role Kind = Events.Contexts[Id].Kind;
    if (Kind == Context::Task || (Kind == Context::Thread && Task.Entries))
      Result.Tasks.push_back(Task);
    else if (Kind == Context::Interrupt && Task.Entries)
      Result.Interrupts.push_back(Task);
    else if (Kind == Context::Outside && Task.RunTime && Events.Timed)
      Result.Outside.push_back(Task);
  }
  llvm::sort(Result.Interrupts, [&](const TaskStats &Left, const TaskStats &Right) {
    return std::pair(Events.Contexts[Left.Task].Id, Left.Task) <
           std::pair(Events.Contexts[Right.Task].Id, Right.Task);
  });
  return Result;
}

} // namespace ct
