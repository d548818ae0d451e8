// Whole events, and the interface of the analyses that take them one at a time.
#ifndef CT_ANALYZER_EVENTS_EVENT_H
#define CT_ANALYZER_EVENTS_EVENT_H

#include "analyzer/events/Recording.h"
#include "formats/capture/CaptureSink.h"
#include "formats/capture/EventTable.h"

namespace ct {

/// Index of a node in CallStacks' tree: a function, reached along one path in one task.
using CallPathId = uint32_t;

struct Event {
  using Class = EventKind;
  using enum EventKind;

  Class Kind = Mark;
  Moment At;               ///< And on which core.
  ContextId Task = NoTask; ///< Whom it is about, if it names a task or interrupt; else its sender.
  SiteId Site = ForeignSite;
  uint8_t Type = 0;    ///< An allocator's function type.
  uint32_t Number = 0; ///< Of a mark.
  uint64_t Heap = 0, Pointer = 0, Size = 0;
  uint64_t Value = 0; ///< Of a mark, a priority or a level; a signed error code; or events lost.
  ObjectId Object = NoObject;
  ObjectId FormerObject = NoObject; ///< Of an object's rename; it may be `Object` itself.
  /// Of an event of waits or stacks: who ran. The site of a task-ready is in this one's code.
  ContextId Sender = NoTask;
  BacktraceId Backtrace = NoBacktrace;
  const std::string *NewName = nullptr; ///< Of a rename; lives until the next one.

  const EventSpec &spec() const { return specOf(Kind); }
  Detail detail() const { return spec().Level; }
};

/// One stay of a task, thread or interrupt on a processor.
struct Slice {
  ContextId Task = NoTask;
  uint64_t Begin = 0, End = 0;
  uint64_t RunTime = 0; ///< Without the interrupts on top of it.
  bool Whole = true;    ///< False if lost events or the end of the run cut it off.
  uint32_t Core = 0;
};

struct FinishedCall {
  ContextId Task = NoTask;
  CallPathId Path = 0;
  uint64_t TotalTime = 0, SelfTime = 0; ///< While its own task ran.
  bool Returned = true;
  bool Outermost = true;              ///< Not inside another call of the same function.
  bool Paused = false;                ///< It was on a stack that is not running.
  double TotalCost = 0, SelfCost = 0; ///< The part of those times that went to recording events.
};

class Analysis {
public:
  virtual ~Analysis() = default;

  /// Which events event() gets. Calls are followed if any analysis asks for more than Tasks.
  virtual Detail detail() const = 0;

  virtual void beginRun(const RunInfo &) {}
  /// Comes after the open slices and calls have been ended.
  virtual void endRun() {}
  virtual void event(const Event &) {}

  /// `Nesting` counts the interrupts in progress, this one included.
  virtual void sliceBegan(ContextId, uint64_t /*Time*/, unsigned /*Nesting*/) {}
  virtual void sliceEnded(const Slice &) {}
  /// `Depth` is 1 for a call with no known caller.
  virtual void callBegan(ContextId, CallPathId, uint32_t /*Depth*/) {}
  virtual void callEnded(const FinishedCall &) {}
  /// Another stack of the context takes over, as a coroutine's does. Innermost first.
  virtual void callPaused(ContextId, CallPathId) {}
  /// Outermost first.
  virtual void callWentOn(ContextId, CallPathId) {}

  /// Whether the row of a task or object must not yet go to another; see SpareRows.
  virtual bool needsTask(ContextId) const { return false; }
  virtual bool needsObject(ObjectId) const { return false; }
  /// It goes to another with the event in hand.
  virtual void taskReplaced(ContextId) {}
  virtual void objectReplaced(ObjectId) {}
  /// The task's own priority, from a flight recorder that may have overwritten the event.
  virtual void priorityKept(ContextId, uint64_t /*Priority*/) {}

  /// Of --calls=totals. The ticks are those of the run in hand.
  virtual void totals(SiteId /*Function*/, const FunctionTotals & /*Gained*/) {}
  virtual void totalsCost(const ct_totals_frame &) {}
};

} // namespace ct

#endif
