// What each context has sent towards its next event. A wrapper may be preempted between its tags.
#ifndef CT_ANALYZER_EVENTS_PENDINGTAGS_H
#define CT_ANALYZER_EVENTS_PENDINGTAGS_H

#include "analyzer/events/ContextTable.h"
#include "analyzer/events/WarningLog.h"

namespace ct {

class PendingTags {
public:
  /// What earlier events have said of those to come.
  struct Preface {
    BacktraceId Backtrace = NoBacktrace;
    SiteId BlockingCall = ForeignSite; ///< That it is in, for the events that carry no site.
  };

  PendingTags(ContextTable &Contexts, WarningLog &Warnings)
      : Contexts(Contexts), Warnings(Warnings) {}

  Preface &operator[](ContextId Task) { return of(Task); }
  /// `Now` is that of the last event.
  void add(ContextId Task, uint64_t Value, const Moment &Now);
  /// Moves the last `Count` data tags `Into` there, in the order sent. With fewer, it warns of
  /// control tag `Tag` and fails.
  bool take(ContextId Task, uint32_t Tag, size_t Count, const Moment &Now,
            std::vector<uint64_t> &Into);
  void discardData(ContextId Task) { of(Task).Data.clear(); }
  /// As discardData, with a warning if there are any.
  void dropLeftOvers(ContextId Task);
  void endRun();

private:
  struct Unfinished : Preface {
    std::vector<uint64_t> Data;
    Moment Since; ///< About where the oldest of them stands.
  };

  Unfinished &of(ContextId Task) {
    if (Task >= ByContext.size())
      ByContext.resize(Task + 1);
    return ByContext[Task];
  }

  ContextTable &Contexts;
  WarningLog &Warnings;
  std::vector<Unfinished> ByContext;
};

} // namespace ct

#endif
