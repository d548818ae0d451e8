#include "analyzer/views/EventResults.h"
#include "analyzer/memory/MemoryAnalysis.h"
#include "analyzer/profile/ProfileAnalysis.h"
#include "analyzer/tasks/TaskAnalysis.h"
#include "analyzer/timeline/TimelineAnalysis.h"
#include "analyzer/views/EventViews.h"

using namespace llvm;

namespace ct {

/// The moments that the results name, of each kind the first few.
static std::vector<Landmark> landmarksOf(const EventResults &Found) {
  constexpr size_t MostOfAKind = 20;
  constexpr unsigned OfFinding = 16, OfResponse = 4;
  std::vector<Landmark> All;
  const auto AddPoint = [&](const Moment &At) { All.push_back({At.Time, At.Time}); };
  const auto AddSpan = [&](const TimeSpan &Span, unsigned Weight) {
    All.push_back({Span.Begin.Time, Span.End.Time, Weight});
  };
  const auto First = [&](const auto &Items) { return ArrayRef(Items).take_front(MostOfAKind); };
  for (const WaitFinding &F : First(Found.Waits.Findings)) {
    AddSpan(F.When, OfFinding);
    for (const LockStep &Step : First(F.Steps))
      AddSpan({Step.HeldSince, Step.WantedSince}, 1);
  }
  for (const QueueFill &Queue : First(Found.Waits.Queues))
    AddPoint(Queue.At);
  size_t Responses = 0;
  for (const TaskStats &Task : Found.Tasks.Tasks)
    if (Task.Timing.Worst && ++Responses <= 2 * MostOfAKind) {
      AddSpan(*Task.Timing.Worst, OfResponse);
      if (Task.Timing.LongestPeriod)
        AddSpan(*Task.Timing.LongestPeriod, 1);
    }
  for (const StackUse &Stack : First(Found.Stacks.Stacks))
    if (!Stack.Chain.empty())
      AddPoint(Stack.ChainAt);
  for (const HeapUse &Heap : First(Found.Memory.Heaps))
    AddPoint(Heap.PeakAt);
  for (const MemoryError &Mistake : First(Found.Memory.Errors))
    AddPoint(Mistake.Act.At);
  for (const Leak &Left : First(Found.Memory.Leaks))
    if (!Left.Origins.empty())
      AddPoint(Left.Origins.front().At);
  return All;
}

Expected<EventResults> analyseEvents(Inputs &In, const LeakPolicy &Leaks,
                                     std::optional<TimeBound> StarvedAfter,
                                     ArrayRef<CaptureSink *> Others) {
  std::unique_ptr<EventReader> Reader;
  if (Error Failure = makeEventReader(In).moveInto(Reader))
    return Failure;
  MemoryAnalysis Memory(*Reader, Leaks);
  StackAnalysis Stacks(*Reader);
  TaskAnalysis Tasks(*Reader);
  WaitAnalysis Waits(*Reader, StarvedAfter);
  TimelineAnalysis Slices(*Reader);
  ProfileAnalysis Profile(*Reader);
  std::vector<CaptureSink *> Sinks = Others;
  Sinks.push_back(Reader.get());
  if (Error Failure = In.read(Sinks))
    return Failure;
  EventResults Found{Reader->recording(), Memory.finish(), Stacks.finish(),
                     Tasks.finish(),      Waits.finish(),  Profile.finish()};
  if (Error Failure = Slices.finish(landmarksOf(Found)).moveInto(Found.Slices))
    return Failure;
  return Found;
}

} // namespace ct
