#include "analyzer/views/EventResults.h"
#include "analyzer/memory/MemoryAnalysis.h"
#include "analyzer/profile/ProfileAnalysis.h"
#include "analyzer/tasks/TaskAnalysis.h"
#include "analyzer/tasks/TimelineAnalysis.h"
#include "analyzer/views/EventViews.h"

using namespace llvm;

namespace ct {

Expected<EventResults> analyseEvents(Inputs &In, ArrayRef<CaptureSink *> Others) {
  std::unique_ptr<EventReader> Reader;
  if (Error Failure = makeEventReader(In).moveInto(Reader))
    return Failure;
  MemoryAnalysis Memory(*Reader);
  TaskAnalysis Tasks(*Reader);
  TimelineAnalysis Slices(*Reader);
  ProfileAnalysis Profile(*Reader);
  std::vector<CaptureSink *> Sinks = Others;
  Sinks.push_back(Reader.get());
  if (Error Failure = In.read(Sinks))
    return Failure;
  return EventResults{Reader->recording(), Memory.finish(), Tasks.finish(), Slices.finish(),
                      Profile.finish()};
}

} // namespace ct
