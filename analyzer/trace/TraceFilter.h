// Which events a trace shows.
#ifndef CT_ANALYZER_TRACE_TRACEFILTER_H
#define CT_ANALYZER_TRACE_TRACEFILTER_H

#include "analyzer/events/EventReader.h"
#include "formats/support/PathPattern.h"

namespace ct {

/// A name as it stands, or a pattern with * and ?.
class NamePattern {
public:
  explicit NamePattern(llvm::StringRef Text) : Text(Text) {}

  bool matches(llvm::StringRef Name) const { return matchesName(Text, Name); }
  /// By its label, a former name, a task's or thread's ID, or as in "interrupt 5".
  bool matches(const Context &Who, const Moment &At = {}) const;
  /// Also if only some of the tasks that have had the row may have had such a name.
  bool mayMatch(const Context &Who) const;
  /// Only if all of them had.
  bool surelyMatches(const Context &Who) const;

private:
  std::string Text;
};

struct TimeBound {
  double Value = 0;
  bool InSeconds = false; ///< Else in ticks.
};

/// Such as "1500" or "2.5ms".
std::optional<TimeBound> parseTimeBound(llvm::StringRef Text);

struct TraceSelection {
  Detail Level = Detail::Source;
  std::vector<NamePattern> Tasks;
  std::vector<uint32_t> Cores;
  std::vector<NamePattern> Functions; ///< With all that happens in their calls.
  std::optional<TimeBound> From, To;
};

/// Joins the reader before the analyses that ask it.
class TraceFilter final : public Analysis {
public:
  TraceFilter(EventReader &Reader, TraceSelection Selection)
      : Reader(Reader), Selection(std::move(Selection)) {
    Reader.add(*this);
  }

  Detail level() const { return Selection.Level; }
  /// In ticks; known from the first event on.
  uint64_t from() const { return ticks(Selection.From, 0); }
  uint64_t to() const { return ticks(Selection.To, UINT64_MAX); }
  bool wantsTask(ContextId Task) const;
  bool wantsCore(uint32_t Core) const {
    return Selection.Cores.empty() || llvm::is_contained(Selection.Cores, Core);
  }
  /// Whether the task is now inside a chosen function, or none was chosen.
  bool wantsCall(ContextId Task) const;
  /// For the event being read.
  bool wants(const Event &E) const;

  /// Why the capture's clock gives the chosen times no meaning, or nothing.
  llvm::StringRef clockProblem() const;

  Detail detail() const override {
    return Selection.Functions.empty() ? Detail::Tasks : Detail::Rtos;
  }
  void callBegan(ContextId Task, CallPathId Path, uint32_t) override { callWentOn(Task, Path); }
  void callEnded(const FinishedCall &Call) override {
    if (!Call.Paused)
      callPaused(Call.Task, Call.Path);
  }
  void callPaused(ContextId Task, CallPathId Path) override;
  void callWentOn(ContextId Task, CallPathId Path) override;

private:
  uint64_t ticks(const std::optional<TimeBound> &Bound, uint64_t Otherwise) const;
  bool isChosen(SiteId Id) const;

  const EventReader &Reader;
  TraceSelection Selection;
  std::vector<uint32_t> ChosenCalls; ///< How many are open in each context.
  mutable std::vector<bool> ChosenSites;
};

} // namespace ct

#endif
