// Assembles tags into events, follows who runs and what it has called, and feeds the analyses.
#ifndef CT_ANALYZER_EVENTS_EVENTREADER_H
#define CT_ANALYZER_EVENTS_EVENTREADER_H

#include "analyzer/events/BacktraceTable.h"
#include "analyzer/events/CallStacks.h"
#include "analyzer/events/ObjectLives.h"
#include "analyzer/events/PendingTags.h"
#include "analyzer/events/ProbeCost.h"
#include "analyzer/events/Processors.h"
#include "analyzer/events/ProgramNames.h"
#include "analyzer/events/SiteTable.h"
#include "analyzer/events/TaskLives.h"
#include "analyzer/events/TimeAxis.h"
#include <set>

namespace ct {

/// Of lost events on one core, the analyses hear where they begin. Until that core is seen again,
/// this comes before what the others do with tasks, objects, memory and marks. It is no event.
inline bool isGapOnOtherCore(const Event &E) { return E.Kind == Event::Damage && E.Value; }

class EventReader final : public CaptureSink {
public:
  /// `Program` is an ELF file that names frames and interrupts, and `Names` is an RTOS map; both
  /// may be empty.
  explicit EventReader(const Project &Units, llvm::StringRef Program = "", NameMap Names = {});
  EventReader(const EventReader &) = delete;

  /// Before the first run.
  void add(Analysis &Listener);
  /// The one analysis of its type, for others to build on. It joins when it is first asked for.
  template <typename AnalysisType> AnalysisType &shared() {
    static char Key;
    std::unique_ptr<Analysis> &Slot = Shared[&Key];
    if (!Slot)
      Slot = std::make_unique<AnalysisType>(*this);
    return static_cast<AnalysisType &>(*Slot);
  }
  /// From here on, even if no analysis has asked for them.
  void followCalls() { Wanted = std::max(Wanted, Detail::Rtos); }

  /// These grow as events are read.
  const Recording &recording() const { return Events; }
  void setGaps(std::vector<Gap> Gaps) { Events.Gaps = std::move(Gaps); }
  void setProvenance(std::shared_ptr<const Provenance> From) { Events.MadeFrom = std::move(From); }
  WarningLog &warnings() { return Warnings; }
  const SiteTable &sites() const { return Sites; }
  const CallStacks &calls() const { return Calls; }
  const Processors &processors() const { return Running; }
  /// That of the run being read, from its first event on, if it is known.
  const std::optional<ProbeCost> &cost() const { return Cost; }
  /// The events inside calls that were taken to cost what a function event does, and cost more.
  uint64_t dearerEvents() const { return DearerEvents; }
  /// That of the event being read, or of the last one.
  const Moment &now() const { return Now; }

  void beginRun(const RunInfo &Info) override;
  void endRun() override;
  void unit(uint64_t Stamp, uint32_t FirstTag) override { Sites.addUnit(Stamp, FirstTag); }
  void totals(uint64_t Stamp, llvm::ArrayRef<FunctionTotals> Rows) override;
  void totalsCost(const ct_totals_frame &Cost) override;
  void dataTag(uint64_t Value) override { Pending.add(Running.running(), Value, Now); }
  void controlTag(uint32_t Tag, uint64_t Time, uint64_t Position) override;
  void probeCost(const ct_cost_frame &Given) override { MeasuredCost = Given; }
  void runtimeTook(uint64_t Ticks) override { RuntimeTicks = Ticks; }
  void thread(uint64_t Id, llvm::StringRef Name) override { Running.selectThread(Id, Name); }
  void taskName(uint64_t Id, llvm::StringRef Name) override { Tasks.name(Id, Name); }
  void kept(const ct_kept_frame &Kept, llvm::StringRef Name) override;
  void stack(const ct_stack_frame &Found) override;
  void module(llvm::StringRef PathAndHash, uint64_t Bias) override;
  void lostEvents(uint64_t Count) override;
  void warning(llvm::StringRef Message) override;
  void cutShort() override { Events.Runs.back().MayLackEnd = true; }
  void caveat(llvm::StringRef Message) override { Warnings.add(DamagedCapture, Now, Message); }
  void mayLackTime() override { Events.MayLackTime = true; }

private:
  inline void arriveAt(Event::Class Kind, uint32_t Tag, uint64_t Time);
  inline void chargeCost(Event::Class Kind, uint32_t Tag);
  ProbeCost &costOnOtherCore();
  bool popData(uint32_t Tag, size_t Count);
  void forget(ContextId Task);
  void forgetAllButOtherCores();
  bool vacateTask(ContextId Task);
  bool vacateObject(ObjectId Object);
  void noteUnseenCore(Detail Level);
  bool unwindTo(SiteId Function, ContextId &Task);

  Event newEvent(Event::Class Kind) const { return {Kind, Now, Running.running()}; }
  void send(const Event &E);

  void readEntry(uint32_t SiteNumber);
  void readExit(uint32_t SiteNumber);
  void readByTable(uint32_t Tag, uint64_t Time);
  void passOver(uint32_t Tag);
  void skipSenseless(uint32_t Tag);
  /// These find the event's data tags in Operands.
  void readInFunction(Event::Class Kind, uint32_t Tag);
  void readTask(Event::Class Kind, uint32_t Tag);
  void readBacktrace(bool IsFault, uint32_t Form);
  void readObject(Event::Class Kind, uint32_t Tag);
  void readFields(const EventSpec &Spec, uint32_t Tag);
  void setField(Event &E, EventField Field, uint64_t Value);
  /// Gives `E` the site of its blocking call. Returns false if it says nothing else.
  bool followBlockingCall(Event &E, uint32_t SiteNumber);

  Recording Events;
  std::vector<Analysis *> Analyses;
  std::map<const void *, std::unique_ptr<Analysis>> Shared;
  Detail Wanted = Detail::Tasks;
  WarningLog Warnings{Events.Warnings};
  TimeAxis Axis{Events, Warnings};
  const Moment &Now = Axis.now();
  ContextTable Contexts{Events.Contexts, [this](ContextId Task) { return vacateTask(Task); }};
  SiteTable Sites;
  TaskLives Tasks;
  ObjectLives Objects{Events, Now, [this](ObjectId Object) { return vacateObject(Object); }};
  Processors Running{Contexts, Warnings, Analyses};
  CallStacks Calls{Analyses};
  BacktraceTable Backtraces;
  ProgramNames Symbols;
  PendingTags Pending{Contexts, Warnings};

  bool IsListing = false;
  ct_cost_frame MeasuredCost = {};
  std::optional<ProbeCost> Cost;
  std::map<uint32_t, ProbeCost> CostOnCores; ///< Each follows its own records. Without core 0.
  uint64_t RuntimeTicks = 0, DearerEvents = 0;
  std::vector<uint64_t> Operands; ///< Of the event being read, in the order sent.
  std::set<uint32_t> UnknownKinds;
  std::string NewName;
};

} // namespace ct

#endif
