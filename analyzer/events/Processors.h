// Who has the processor, and how much time each context has had. Each core is a processor;
// each thread of a hosted program counts as one of its own.
#ifndef CT_ANALYZER_EVENTS_PROCESSORS_H
#define CT_ANALYZER_EVENTS_PROCESSORS_H

#include "analyzer/events/ContextTable.h"
#include "analyzer/events/Event.h"
#include "analyzer/events/WarningLog.h"
#include <array>
#include <set>

namespace ct {

class Processors {
public:
  Processors(ContextTable &Contexts, WarningLog &Warnings, const std::vector<Analysis *> &Analyses)
      : Contexts(Contexts), Warnings(Warnings), Analyses(Analyses) {}

  /// Brings each core up to the last event of any.
  void catchUpCores();
  /// Ends every slice at the last event of its processor.
  void endRun();
  /// The events that follow are this thread's.
  void selectThread(uint64_t Id, llvm::StringRef Name);
  /// The events that follow are this core's.
  void selectCore(uint32_t Core);

  /// The innermost interrupt, or else the task.
  ContextId running() const { return Now->Running; }
  /// Who will have had the time up to the next event.
  ContextId charged() const { return Now->Charged; }
  /// The two that ran before it, the later first.
  llvm::ArrayRef<ContextId> ranBefore() const { return Now->RanBefore; }
  /// A task that another core has entered, though this one has yet to say that it left; or NoTask.
  ContextId takenAway() const { return Now->TakenAway; }
  /// Who runs here when no task does. No two processors have the same.
  ContextId idle() const { return Now->Idle; }
  bool onThread() const { return Now->IsThread; }
  /// The time of this processor's last event, or 0.
  uint64_t time() const { return Now->Time; }
  /// Stands still while the context is switched out or interrupted.
  uint64_t ownTime(ContextId Id) const { return Id < Clocks.size() ? Clocks[Id].OwnTime : 0; }
  /// The time of the last event on the processor that the context is on, if it is on one.
  std::optional<uint64_t> lastTimeOf(ContextId Id) const {
    return Id < Clocks.size() && Clocks[Id].On ? std::optional(Clocks[Id].On->Time) : std::nullopt;
  }
  /// A thread's waits send no event, so they count in its times.
  bool sawThreads() const { return SawThreads; }
  /// The numbers of the cores so far, 0 among them. A software probe names all before its events.
  const std::set<uint32_t> &cores() const { return CoreNumbers; }
  /// Whether it stands for whoever ran after lost events: UnknownTask, or its like on another core.
  bool isUnknown(ContextId Id) const { return Unknowns.contains(Id); }
  /// Whether the context is known to be on another core than this one.
  bool runsElsewhere(ContextId Id) const;
  /// Whether a core has lost events and sent none since, so that what it does now is unseen.
  bool isAnyCoreUnseen() const { return UnseenCores; }
  /// This core is seen from here on. Returns whether it was not.
  bool seeCore();

  /// Comes before each event. `Time` is not before time().
  void advance(uint64_t Time) {
    if (!Now->Started)
      start(Time);
    Clocks[Now->Charged].OwnTime += Time - Now->Time;
    Now->Time = Time;
    Now->Charged = Now->Running;
  }

  void enterTask(ContextId Task);
  void exitTask(ContextId Task);
  /// If `Before` has this processor, `After` has it from now on.
  void replaceTask(ContextId Before, ContextId After);
  ContextId enterInterrupt(uint64_t Number, llvm::StringRef Name, const Moment &At);
  ContextId exitInterrupt(uint64_t Number, llvm::StringRef Name, const Moment &At);
  /// Ends the slices here. If there are tasks, which one runs is unknown until an event says so.
  void eventsLost(bool HasTasks);

private:
  struct Processor {
    ContextId Idle = NoTask; ///< Who runs when no task does: NoTask, or the thread.
    ContextId Task = NoTask;
    ContextId Unknown = UnknownTask; ///< Who runs after lost events. Each core has its own.
    ContextId TakenAway = NoTask;    ///< Another core entered it before this one said it had left.
    std::vector<ContextId> Interrupts;
    ContextId Running = NoTask;
    std::array<ContextId, 2> RanBefore{};
    ContextId Charged = NoTask; ///< Who had the time since the last event.
    uint64_t Time = 0;
    uint32_t Core = 0;
    bool IsThread = false;
    bool Started = false;
    bool LostEvents = false;
    bool IsUnseen = false;
  };
  struct Clock {
    uint64_t OwnTime = 0;
    Processor *On = nullptr; ///< During a slice.
    uint64_t Begin = 0, OwnTimeAtBegin = 0;
  };

  void start(uint64_t Time);
  void catchUp(Processor &On, uint64_t Time);
  void takeFromProcessor(ContextId Task);
  void beginSlice(ContextId Id, unsigned Nesting);
  void endSlice(ContextId Id, bool Whole);
  void leaveTask(Processor &On, bool Whole);
  void leaveInterrupts(Processor &On, size_t Keep);
  void settle(Processor &On);
  ContextId interruptContext(uint64_t Number, llvm::StringRef Name, unsigned Level);

  ContextTable &Contexts;
  WarningLog &Warnings;
  const std::vector<Analysis *> &Analyses;
  std::vector<Clock> Clocks{UnknownTask + 1};
  std::map<uint64_t, Processor> Cores, Threads;
  Processor *Now = &Cores[0];
  /// By core and number. An interrupt on top of another of its number has a context of its own.
  std::map<std::pair<uint32_t, uint64_t>, llvm::SmallVector<ContextId, 1>> InterruptLevels;
  bool SawThreads = false;
  std::set<uint32_t> CoreNumbers{0};
  std::set<ContextId> Unknowns{UnknownTask};
  unsigned UnseenCores = 0;
};

} // namespace ct

#endif
