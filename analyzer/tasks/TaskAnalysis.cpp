#include "analyzer/tasks/TaskAnalysis.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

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
    ContextId &Last = LastEntered.try_emplace(E.At.Core, E.Task).first->second;
    Switches += std::exchange(Last, E.Task) != E.Task;
  } else if (E.Kind == Event::TaskPriority) {
    Task.Priority = E.Value;
  } else if (E.Kind == Event::Lost) {
    LastEntered.erase(E.At.Core);
  }
}

void TaskAnalysis::sliceBegan(ContextId Id, uint64_t Time, unsigned Nesting) {
  TaskStats &Task = statsOf(Id);
  SliceBegan.resize(Stats.size());
  SliceBegan[Id] = Reader.now();
  ++Task.Entries;
  Task.DeepestNesting = std::max(Task.DeepestNesting, Nesting);
  Task.Created = Task.Created.value_or(Time);
  Task.Deleted.reset();
  Task.DeleteSeen = false;
}

void TaskAnalysis::sliceEnded(const Slice &Ended) {
  TaskStats &Task = statsOf(Ended.Task);
  auto On = llvm::partition_point(Task.Cores, [&](auto &Known) { return Known.Core < Ended.Core; });
  if (On == Task.Cores.end() || On->Core != Ended.Core)
    On = Task.Cores.insert(On, {Ended.Core});
  On->RunTime += Ended.RunTime;
  if (!Ended.Whole)
    return;
  if (!Task.Slices.Count || Ended.RunTime > Task.Slices.Max)
    Task.LongestSlice = {SliceBegan[Ended.Task],
                         {Ended.End, Reader.now().Position, Reader.now().Run, Ended.Core}};
  Task.Slices.add(Ended.RunTime);
  if (!Task.DeleteSeen)
    Task.Deleted = Ended.End;
}

std::vector<CoreLoad> TaskAnalysis::coreLoads() const {
  struct Sum {
    uint64_t Busy = 0, Idle = 0;
  };
  std::map<uint32_t, Sum> Sums;
  for (const auto &[Id, Who] : llvm::enumerate(Reader.recording().Contexts))
    if (Who.Kind == Context::Outside && !Reader.processors().isUnknown(Id))
      Sums[Who.Id].Idle += Reader.processors().ownTime(Id);
    else if (Id < Stats.size())
      for (const CoreTime &On : Stats[Id].Cores)
        (isIdleTask(Who) ? Sums[On.Core].Idle : Sums[On.Core].Busy) += On.RunTime;
  std::vector<CoreLoad> Loads;
  for (const auto &[Core, Time] : Sums)
    Loads.push_back({Core, Time.Busy,
                     Time.Busy ? static_cast<double>(Time.Busy) / (Time.Busy + Time.Idle) : 0});
  return Loads;
}

TaskResult TaskAnalysis::finish() const {
  const Recording &Events = Reader.recording();
  uint64_t Duration = Events.duration();
  TaskResult Result;
  Result.Switches = Switches;
  Result.IncludesWaiting = Reader.processors().sawThreads();
  Result.SawWaits = States.sawWaits();
  if (!Result.IncludesWaiting)
    Result.Cores = coreLoads();
  for (ContextId Id = 0; Id < Events.Contexts.size(); ++Id) {
    TaskStats Task = Id < Stats.size() ? Stats[Id] : TaskStats();
    Task.Task = Id;
    Task.Timing = Responses.of(Id);
    if (Result.IncludesWaiting)
      Task.Cores.clear();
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
