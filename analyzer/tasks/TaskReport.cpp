#include "analyzer/tasks/TaskReport.h"
#include "analyzer/tasks/ResponseReport.h"
#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static auto allRows(const TaskResult &Tasks) {
  return concat<const TaskStats>(Tasks.Tasks, Tasks.Interrupts, Tasks.Outside);
}

static uint64_t firstIdOf(const Context &Who) {
  return Who.Earlier ? Who.Earlier->FirstId : Who.Id;
}

static std::string idInWords(const Context &Who) {
  if (Who.Kind != Context::Task)
    return Who.Kind == Context::Outside ? "" : utostr(Who.Id);
  return hex(firstIdOf(Who)) + (Who.Earlier ? " and others" : "");
}

static std::string coresOf(const TaskStats &Task) {
  return join(map_range(Task.Cores, [](const CoreTime &On) { return utostr(On.Core); }), " ");
}

/// Such as " on 2 cores" and the load of each, or nothing with one.
static std::string coresInWords(const TaskResult &Tasks, const Recording &Events) {
  if (Tasks.Cores.size() < 2)
    return "";
  std::string Text = " on " + plural(Tasks.Cores.size(), "core");
  if (!Events.Timed)
    return Text;
  Text += "; shares are of one core; the load is";
  ListSeparator Comma(",");
  for (const CoreLoad &Core : Tasks.Cores)
    Text += formatv("{0} {1:p1} on core {2}", StringRef(Comma), Core.Load, Core.Core);
  return Text;
}

static std::string headline(const TaskResult &Tasks, const Recording &Events) {
  std::string Length = Events.formatDuration(Events.duration());
  return plural(Tasks.Tasks.size(), "task") + ", " + plural(Tasks.Interrupts.size(), "interrupt") +
         " and " + utostr(Tasks.Switches) + (Tasks.Switches == 1 ? " switch" : " switches") +
         (!Events.Timed           ? ", with no clock"
          : Events.TicksPerSecond ? " in " + Length
                                  : " in " + Length + " ticks") +
         coresInWords(Tasks, Events) +
         (Events.Timed && Tasks.IncludesWaiting ? "; times include waiting" : "");
}

static std::string remark(const TaskStats &Task, const Recording &Events) {
  if (Task.DeepestNesting > 1)
    return "nested " + utostr(Task.DeepestNesting) + " deep";
  if (!Task.DeleteSeen)
    return "";
  return Events.Timed ? "deleted at " + Events.formatTime(*Task.Deleted) : "deleted";
}

static Table taskTable(const TaskResult &Tasks, const Recording &Events) {
  const bool HasCores = Tasks.Cores.size() > 1;
  std::vector<Table::Column> Columns{{"name"},
                                     {"ID", Table::Right},
                                     {"entries", Table::Right},
                                     {Tasks.IncludesWaiting ? "elapsed" : "run time", Table::Right},
                                     {"share", Table::Right},
                                     {"shortest", Table::Right},
                                     {"mean", Table::Right},
                                     {"longest", Table::Right},
                                     {""}};
  if (HasCores)
    Columns.insert(Columns.end() - 1, {"cores"});
  Table Rows(std::move(Columns));
  for (const TaskStats &Task : allRows(Tasks)) {
    const Context &Who = Events.Contexts[Task.Task];
    bool Outside = Who.Kind == Context::Outside;
    auto OfSlices = [&](double Ticks) {
      return Task.Slices.Count ? Events.formatDuration(Ticks) : Outside ? "" : "-";
    };
    std::vector<std::string> Cells{Who.plainLabel(),
                                   idInWords(Who),
                                   Outside ? "" : utostr(Task.Entries),
                                   Events.formatDuration(Task.RunTime),
                                   Events.Timed ? formatv("{0:p1}", Task.Share).str() : "-",
                                   OfSlices(Task.Slices.Min),
                                   OfSlices(Task.Slices.mean()),
                                   OfSlices(Task.Slices.Max),
                                   remark(Task, Events)};
    if (HasCores)
      Cells.insert(Cells.end() - 1, coresOf(Task));
    Rows.addRow(std::move(Cells));
  }
  return Rows;
}

void writeTasksText(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  if (Tasks.Tasks.empty() && Tasks.Interrupts.empty()) {
    Out << "No task or interrupt was seen. The RTOS's hooks send their events; with "
           "--calls=totals alone, they need CT_TASK_EVENTS=1.\n";
    return;
  }
  taskTable(Tasks, Events).writeText(Out << headline(Tasks, Events) << "\n\n");
  writeResponsesText(Out, Tasks, Events);
}

void writeTasksMarkdown(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  taskTable(Tasks, Events)
      .writeMarkdown(Out << "## Tasks\n\n"
                         << headline(Tasks, Events) << ".\n\n");
  writeResponsesMarkdown(Out, Tasks, Events);
}

void writeTasksCsv(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  std::vector<std::string> Titles{
      "kind",      "id",         "name",      "entries",          "run_time", "share",
      "min_slice", "mean_slice", "max_slice", "includes_waiting", "cores"};
  append_range(Titles, responseCsvTitles());
  writeCsvRow(Out, Titles);
  for (const TaskStats &Task : allRows(Tasks)) {
    const Context &Who = Events.Contexts[Task.Task];
    std::vector<std::string> Cells{roleName(Who).str(),
                                   utostr(firstIdOf(Who)),
                                   Who.plainLabel(),
                                   utostr(Task.Entries),
                                   ticksCell(Events, Task.RunTime),
                                   Events.Timed ? formatv("{0:f6}", Task.Share).str() : ""};
    append_range(Cells, spreadCells(Events, Task.Slices));
    Cells.emplace_back(Tasks.IncludesWaiting ? "true" : "false");
    Cells.push_back(coresOf(Task));
    append_range(Cells, responseCsvCells(Task.Timing, Events));
    writeCsvRow(Out, Cells);
  }
}

void writeTasksJson(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  EventJson Json(Out, Events);
  auto Fields = [&](const TaskStats &Task) {
    const Context &Who = Events.Contexts[Task.Task];
    Json.attribute("kind", roleName(Who));
    Json.attribute("id", firstIdOf(Who));
    Json.text("name", Who.plainLabel());
    Json.attribute("entries", Task.Entries);
    Json.ticks("run_time", Task.RunTime);
    Json.attribute("share", Events.Timed ? json::Value(Task.Share) : nullptr);
    Json.spread(Task.Slices, "_slice");
    writeSpan(Json, "longest_slice", Task.LongestSlice);
    Json.objects("cores", Task.Cores, [&](const CoreTime &On) {
      Json.attribute("core", On.Core);
      Json.ticks("run_time", On.RunTime);
    });
    if (Who.Kind == Context::Interrupt)
      Json.attribute("deepest_nesting", Task.DeepestNesting);
    if (Who.Kind != Context::Task)
      return;
    Json.attributeArray("former_names", [&] {
      for (StringRef Name : Who.FormerNames)
        Json.value(validUtf8(Name));
    });
    Json.attribute("several", Who.Earlier.has_value());
    Json.ticks("created", Task.Created);
    Json.ticks("deleted", Task.Deleted);
    Json.attribute("create_seen", Task.CreateSeen);
    Json.attribute("delete_seen", Task.DeleteSeen);
    Json.attribute("priority", Task.Priority);
    writeResponsesJson(Json, Task.Timing, Events);
  };
  Json.object([&] {
    Json.recording();
    Json.attribute("times_include_waiting", Tasks.IncludesWaiting);
    Json.attribute("switches", Tasks.Switches);
    Json.objects("cores", Tasks.Cores, [&](const CoreLoad &Core) {
      Json.attribute("core", Core.Core);
      Json.ticks("busy_time", Core.BusyTime);
      Json.attribute("load", Events.Timed ? json::Value(Core.Load) : nullptr);
    });
    Json.objects("tasks", Tasks.Tasks, Fields);
    Json.objects("interrupts", Tasks.Interrupts, Fields);
    Json.objects("outside", Tasks.Outside, Fields);
  });
  Out << '\n';
}

} // namespace ct
