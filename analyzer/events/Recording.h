// What all analyses of events share: the clock, who ran, the sites, and what went wrong.
#ifndef CT_ANALYZER_EVENTS_RECORDING_H
#define CT_ANALYZER_EVENTS_RECORDING_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/symbols/Symbolizer.h"
#include "formats/database/UnitRecord.h"
#include "runtime/include/ct_tags.h"
#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ct {

using ContextId = uint32_t;   ///< Index into Recording::Contexts.
using SiteId = uint32_t;      ///< Index into Recording::Sites.
using ObjectId = uint32_t;    ///< Index into Recording::Objects.
using BacktraceId = uint32_t; ///< Index into Recording::Backtraces.

constexpr ContextId NoTask = 0;        ///< Start-up code, a scheduler, or a program without tasks.
constexpr ContextId UnknownTask = 1;   ///< From lost events until the next task event.
constexpr SiteId ForeignSite = 0;      ///< Code that was not instrumented.
constexpr ObjectId NoObject = 0;       ///< What a task that sleeps waits for.
constexpr BacktraceId NoBacktrace = 0; ///< Has no frames.

/// When an event happened, and where it stands in its capture.
struct Moment {
  /// In ticks. Runs follow one another on one axis. Without a clock, each event is one tick.
  uint64_t Time = 0;
  uint64_t Position = 0; ///< A listing's line, else the event's number.
  uint32_t Run = 0;      ///< Index into Recording::Runs.
  uint32_t Core = 0;
};

/// Of a row that tasks or objects have had in turn; see SpareRows. Its ID and name are the last's.
struct EarlierOwners {
  uint64_t FirstId = 0;
  std::string NamePrefix; ///< What all their names start with.
  bool NamesDiffer = false;
  Moment Until; ///< The event with which the last took over.

  void add(llvm::StringRef Name);
};

/// Something with a call stack of its own. A task ID that is used again gives a new one.
///
/// Where a method takes a moment, it speaks of whoever had the row then, if that is still known.
/// Otherwise it speaks of all who have had it.
struct Context {
  enum Role : uint8_t { Outside, Task, Thread, Interrupt };
  Role Kind = Outside;
  uint64_t Id = 0;  ///< The task's or thread's ID, or the interrupt's number.
  std::string Name; ///< Any bytes; may be empty.
  /// The last few that a renamed task had, oldest first.
  std::vector<std::string> FormerNames;
  bool HasNamesake = false; ///< Another of its kind has its name, and another ID.
  std::optional<EarlierOwners> Earlier;

  void rename(llvm::StringRef To);
  /// None if it stands for several.
  std::optional<uint64_t> id(const Moment &At = {}) const;
  /// For programs: the name, or such as "task 0x478" or "interrupt 5".
  std::string plainLabel(const Moment &At = {}) const;
  /// For people: the same, or such as "worker (0x478)" if the name does not say which it is.
  std::string label(const Moment &At = {}) const;
  /// The label that it would have without a name.
  std::string number() const;
  /// For a sentence: such as "task idle" or "interrupt 5".
  std::string title(const Moment &At = {}) const;
};

/// A mutex, a queue or their kin. Those that had the same ID, kind and name are one. The methods
/// are as those of a Context.
struct KernelObject {
  uint64_t Id = 0;
  uint8_t Kind = CT_OTHER_OBJECT; ///< Also if its creation is not in the capture.
  std::string Name;               ///< Any bytes; may be empty.
  bool HasNamesake = false;
  std::optional<EarlierOwners> Earlier;

  /// Such as "mutex".
  llvm::StringRef kindName() const;
  /// Also none for a sleep.
  std::optional<uint64_t> id(const Moment &At = {}) const;
  /// The name, or such as "mutex 0x478".
  std::string plainLabel(const Moment &At = {}) const;
  std::string label(const Moment &At = {}) const;
  /// For a sentence: such as "mutex bus".
  std::string title(const Moment &At = {}) const;
};

/// A function, a use of an allocator or a probe. Units that share a header share its sites.
struct Site {
  std::string Function; ///< The function itself, or the one that holds the site.
  std::string What;     ///< The allocator, or the outcome that a probe stands for.
  std::string File;     ///< Relative to the project's root; empty if no database has the site.
  uint32_t Line = 0, Column = 0;
  MemorySite::Usage Use = MemorySite::Call;
  bool Frees = false;

  /// "file:line", or what stands for it.
  std::string place() const;
};

using CallChain = std::vector<StackFrame>; ///< Innermost first.

struct StreamWarning {
  std::string Kind; ///< Such as "double-exit".
  std::string Message;
  std::string Advice; ///< How to mend it; may be empty.
  Moment At;
  uint64_t More = 0; ///< Later warnings of this kind that are not listed.
};

struct RunSpan {
  uint64_t Begin = 0, End = 0; ///< The times of its first and last event.
  bool IsListing = false;
  bool MayLackEnd = false; ///< It was cut short, or is damaged at a place that is not known.
  bool EndIsKnown = false; ///< Else it may have gone on for any time after its last event.
};

/// The least, greatest and sum of some durations.
struct Spread {
  uint64_t Count = 0, Min = 0, Max = 0, Sum = 0;
  bool HasMin = true;

  void add(uint64_t Value) { add({1, Value, Value, Value}); }
  void add(const Spread &Other) {
    if (!Other.Count)
      return;
    Min = Count ? std::min(Min, Other.Min) : Other.Min;
    Max = std::max(Max, Other.Max);
    Sum += Other.Sum;
    Count += Other.Count;
    HasMin &= Other.HasMin;
  }
  double mean() const { return Count ? static_cast<double>(Sum) / Count : 0; }
};

struct Provenance;

struct Recording {
  /// False if a run has no clock, or one that never moved: times then give the order at most.
  bool Timed = true;
  double TicksPerSecond = 0; ///< 0 if it is not known.
  uint64_t Events = 0;
  uint64_t LostEvents = 0; ///< At least.
  /// Places where events are missing and their number is not known. Each is 1 in LostEvents.
  uint64_t UncountedLosses = 0;
  bool Complete = true;     ///< False if events were lost, or something could not be read.
  bool MayLackTime = false; ///< More may be taken out for a debugger's halts than they lasted.
  /// Objects first seen in use, after one that was never deleted had to give up its row.
  uint64_t PerhapsForgotten = 0;
  std::vector<RunSpan> Runs;
  std::vector<Context> Contexts{{Context::Outside, 0, "(no task)"},
                                {Context::Outside, 0, "(unknown task)"}};
  std::vector<KernelObject> Objects{{0, CT_OTHER_OBJECT, "(sleep)"}};
  std::vector<Site> Sites{{"(not instrumented)"}};
  std::vector<CallChain> Backtraces{CallChain()};
  std::vector<StreamWarning> Warnings; ///< The first few of each kind.
  std::vector<Gap> Gaps;               ///< Of the whole report, once its view has gathered them.
  std::shared_ptr<const Provenance> MadeFrom; ///< Likewise, if its format has room for it.

  /// The sum of the runs' lengths.
  uint64_t duration() const;
  /// A length of time, such as "1.25 ms", "150" if the rate is not known, or "-" without a clock.
  std::string formatDuration(double Ticks) const;
  /// A point in time, to the tick.
  std::string formatTime(uint64_t Ticks) const;
  /// Such as "line 12" or "run 2, event 40".
  std::string formatPosition(const Moment &At) const;
  /// The time if there is a clock, else the position.
  std::string formatMoment(const Moment &At) const;
};

/// Such as "0x478".
std::string hex(uint64_t Value);

} // namespace ct

#endif
