// Every analysis of events, in one pass over the captures.
#ifndef CT_ANALYZER_VIEWS_EVENTRESULTS_H
#define CT_ANALYZER_VIEWS_EVENTRESULTS_H

#include "analyzer/input/Inputs.h"
#include "analyzer/memory/LeakPolicy.h"
#include "analyzer/profile/ProfileResult.h"
#include "analyzer/stacks/StackAnalysis.h"
#include "analyzer/tasks/TaskResult.h"
#include "analyzer/timeline/Timeline.h"
#include "analyzer/waits/WaitAnalysis.h"

namespace ct {

struct EventResults {
  Recording Events;
  MemoryResult Memory;
  StackResult Stacks;
  TaskResult Tasks;
  WaitResult Waits;
  ProfileResult Profile;
  Timeline Slices;
};

/// Reads the captures once, for `Others` too.
llvm::Expected<EventResults> analyseEvents(Inputs &In, const LeakPolicy &Leaks,
                                           std::optional<TimeBound> StarvedAfter,
                                           llvm::ArrayRef<CaptureSink *> Others = {});

} // namespace ct

#endif
