// Every analysis of events, in one pass over the captures.
#ifndef CT_ANALYZER_VIEWS_EVENTRESULTS_H
#define CT_ANALYZER_VIEWS_EVENTRESULTS_H

#include "analyzer/input/Inputs.h"
#include "analyzer/memory/MemoryResult.h"
#include "analyzer/profile/ProfileResult.h"
#include "analyzer/tasks/TaskResult.h"

namespace ct {

struct EventResults {
  Recording Events;
  MemoryResult Memory;
  TaskResult Tasks;
  Timeline Slices;
  ProfileResult Profile;
};

/// Reads the captures once, for `Others` too.
llvm::Expected<EventResults> analyseEvents(Inputs &In, llvm::ArrayRef<CaptureSink *> Others = {});

} // namespace ct

#endif
