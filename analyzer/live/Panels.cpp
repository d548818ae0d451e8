#include "analyzer/live/Panels.h"
#include "analyzer/events/WarningLog.h"
#include "analyzer/memory/MemoryReport.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

constexpr size_t WidestTaskName = 24;

static Panel panelOf(const Table &Rows) {
  std::string Text;
  raw_string_ostream Out(Text);
  Rows.writeText(Out);
  Panel Made;
  for (StringRef Line : split(StringRef(Text).rtrim('\n'), '\n'))
    Made.Lines.push_back(Line.str());
  return Made;
}

static Panel sentence(std::string Text) { return {{std::move(Text)}, /*IsProse=*/true}; }

static std::string shareOf(uint64_t Part, uint64_t Whole) {
  return Whole ? formatv("{0:f1}%", 100.0 * std::min(Part, Whole) / Whole).str() : "-";
}

static uint64_t timeOnCore(const TaskStats &Task, uint32_t Core, const Recording &Events) {
  // Each core has a context of its own for the time outside tasks.
  if (const Context &Who = Events.Contexts[Task.Task];
      Who.Kind == Context::Outside && Task.Task != UnknownTask)
    return Who.Id == Core ? Task.RunTime : 0;
  const auto On = find_if(Task.Cores, [&](const CoreTime &Known) { return Known.Core == Core; });
  return On == Task.Cores.end() ? 0 : On->RunTime;
}

Panel taskPanel(const TaskResult &Tasks, const Recording &Events, const RunTimes &Before,
                RunTimes &Now) {
  if (Tasks.Tasks.empty() && Tasks.Interrupts.empty())
    return sentence("Tasks: no task switch has come; they are sent by an RTOS's hooks.");
  Now.Duration = Events.Timed ? Events.duration() : 0;
  const uint64_t Recent = Now.Duration - std::min(Now.Duration, Before.Duration);
  const bool HasCores = Tasks.Cores.size() > 1;

  std::vector<std::pair<uint64_t, std::vector<std::string>>> Rows;
  for (const TaskStats &Task :
       concat<const TaskStats>(Tasks.Tasks, Tasks.Interrupts, Tasks.Outside)) {
    auto &[Busy, Cells] = Rows.emplace_back();
    Cells.push_back(clipToWidth(Events.Contexts[Task.Task].label(), WidestTaskName));
    for (size_t Index = 0; Index < (HasCores ? Tasks.Cores.size() : 1); ++Index) {
      const uint32_t Core = HasCores ? Tasks.Cores[Index].Core : 0;
      uint64_t Time = HasCores ? timeOnCore(Task, Core, Events) : Task.RunTime;
      const std::string Key = utostr(Task.Task) + "/" + utostr(Core);
      const auto Earlier = Before.OfTasks.find(Key);
      Now.OfTasks[Key] = Time;
      Time -= Earlier == Before.OfTasks.end() ? 0 : std::min(Time, Earlier->second);
      Busy += Time;
      Cells.push_back(shareOf(Time, Recent));
    }
    Cells.insert(Cells.end(), {shareOf(Task.RunTime, Now.Duration), utostr(Task.Entries)});
  }
  llvm::sort(Rows, [](const auto &Left, const auto &Right) {
    return std::tie(Right.first, Left.second) < std::tie(Left.first, Right.second);
  });

  std::vector<Table::Column> Columns{{"task"}};
  if (HasCores)
    for (const CoreLoad &Core : Tasks.Cores)
      Columns.push_back({"core " + utostr(Core.Core), Table::Right});
  else
    Columns.push_back({"load", Table::Right});
  Columns.insert(Columns.end(), {{"overall", Table::Right}, {"entries", Table::Right}});
  Table Loads(std::move(Columns));
  for (auto &Row : Rows)
    Loads.addRow(std::move(Row.second));

  const auto Length = [&](uint64_t Ticks) {
    return Events.TicksPerSecond ? Events.formatDuration(Ticks) : plural(Ticks, "tick");
  };
  Panel Made = panelOf(Loads);
  Made.Lines.insert(Made.Lines.begin(),
                    !Events.Timed ? "Tasks: there is no clock, so no load"
                    : !Recent
                        ? "Tasks: no new events; " + Length(Now.Duration) + " so far"
                        : "Tasks: the last " + Length(Recent) + " of " + Length(Now.Duration) +
                              (Tasks.IncludesWaiting ? "; a thread's waits count too" : ""));
  return Made;
}

Panel heapPanel(const MemoryResult &Memory) {
  if (Memory.Heaps.empty())
    return sentence("Heap: no allocation has come; they are sent with --memory or --map.");
  std::vector<Table::Column> Columns{{"heap"}};
  for (const char *Title : {"bytes in use", "peak", "allocations", "frees"})
    Columns.push_back({Title, Table::Right});
  Table Heaps(std::move(Columns));
  for (const HeapUse &Heap : Memory.Heaps)
    Heaps.addRow({hex(Heap.Id), utostr(Heap.OverTime.empty() ? 0 : Heap.OverTime.back().Bytes),
                  utostr(Heap.Use.PeakBytes), utostr(Heap.Use.Allocations),
                  utostr(Heap.Use.Frees)});
  return panelOf(Heaps);
}

Panel findingsPanel(const MemoryResult &Memory, const Recording &Events) {
  Panel Made{.IsProse = true};
  for (const MemoryError &Error : Memory.Errors)
    Made.Lines.push_back(Events.Sites[Error.Act.Site].place() + ": " + kindName(Error.Kind).str() +
                         ": " + describe(Error));
  return Made;
}

Panel coveragePanel(const Scores &Totals, bool SawCounters) {
  if (!measuredFigures(Totals))
    return sentence("Coverage: nothing was instrumented for it.");
  if (!SawCounters && none_of(Totals.Of, [](const Score &S) { return S.Covered; }))
    return sentence("Coverage: no counters have come yet; each ct_dump sends them.");
  Table Metrics(
      {{"coverage"}, {"", Table::Right}, {"covered", Table::Right}, {"of", Table::Right}});
  for (Metric M : AllMetrics)
    if (const Score &S = Totals[M]; S.Applies)
      Metrics.addRow({titleOf(M).str(), percentOf(S), utostr(S.Covered), utostr(S.Total)});
  return panelOf(Metrics);
}

Panel warningPanel(const Recording &Events, ArrayRef<Gap> Damage) {
  Panel Made{.IsProse = true};
  // The end of a growing capture is a loss of unknown size, and may lie inside an event.
  if (const uint64_t Lost = Events.LostEvents - Events.UncountedLosses)
    Made.Lines.push_back("Warning: " + plural(Lost, "event") +
                         " lost, so loads and the heap may be off.");
  StringSet<> Kinds{"lost-events", "leftover-data", "no-database", DamagedCapture};
  for (const StreamWarning &Warning : Events.Warnings)
    if (Kinds.insert(Warning.Kind).second)
      Made.Lines.push_back("Warning: " + Warning.Message + " [" + Warning.Kind + "]");
  for (const Gap &G : Damage)
    if (!StringRef(G.Reason).contains("cut short"))
      Made.Lines.push_back("Warning: " + G.Reason);
  return Made;
}

} // namespace ct
