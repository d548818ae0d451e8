#include "analyzer/tasks/TaskReport.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static StringRef roleName(const Context &Who) {
  static constexpr StringLiteral Names[] = {"outside", "task", "thread", "interrupt"};
  return Names[Who.Kind];
}

static auto allRows(const TaskResult &Tasks) {
  return concat<const TaskStats>(Tasks.Tasks, Tasks.Interrupts, Tasks.Outside);
}

static std::string headline(const TaskResult &Tasks, const Recording &Events) {
  std::string Length = Events.formatDuration(Events.duration());
  return plural(Tasks.Tasks.size(), "task") + ", " + plural(Tasks.Interrupts.size(), "interrupt") +
         " and " + utostr(Tasks.Switches) + (Tasks.Switches == 1 ? " switch" : " switches") +
         (!Events.Timed           ? ", with no clock"
          : Events.TicksPerSecond ? " in " + Length
                                  : " in " + Length + " ticks") +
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
  Table Rows({{"name"},
              {"ID", Table::Right},
              {"entries", Table::Right},
              {Tasks.IncludesWaiting ? "elapsed" : "run time", Table::Right},
              {"share", Table::Right},
              {"shortest", Table::Right},
              {"mean", Table::Right},
              {"longest", Table::Right},
              {""}});
  for (const TaskStats &Task : allRows(Tasks)) {
    const Context &Who = Events.Contexts[Task.Task];
    bool Outside = Who.Kind == Context::Outside;
    auto OfSlices = [&](double Ticks) {
      return Task.Slices.Count ? Events.formatDuration(Ticks) : Outside ? "" : "-";
    };
    Rows.addRow({Who.label(),
                 Outside                     ? ""
                 : Who.Kind == Context::Task ? hex(Who.Id)
                                             : utostr(Who.Id),
                 Outside ? "" : utostr(Task.Entries), Events.formatDuration(Task.RunTime),
                 Events.Timed ? formatv("{0:p1}", Task.Share).str() : "-",
                 OfSlices(Task.Slices.Min), OfSlices(Task.Slices.mean()), OfSlices(Task.Slices.Max),
                 remark(Task, Events)});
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
}

void writeTasksMarkdown(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  taskTable(Tasks, Events)
      .writeMarkdown(Out << "## Tasks\n\n"
                         << headline(Tasks, Events) << ".\n\n");
}

void writeTasksCsv(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  writeCsvRow(Out, {"kind", "id", "name", "entries", "run_time", "share", "min_slice", "mean_slice",
                    "max_slice", "includes_waiting"});
  for (const TaskStats &Task : allRows(Tasks)) {
    const Context &Who = Events.Contexts[Task.Task];
    std::vector<std::string> Cells{roleName(Who).str(),
                                   utostr(Who.Id),
                                   Who.label(),
                                   utostr(Task.Entries),
                                   ticksCell(Events, Task.RunTime),
                                   Events.Timed ? formatv("{0:f6}", Task.Share).str() : ""};
    append_range(Cells, spreadCells(Events, Task.Slices));
    Cells.emplace_back(Tasks.IncludesWaiting ? "true" : "false");
    writeCsvRow(Out, Cells);
  }
}

void writeTasksJson(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  EventJson Json(Out, Events);
  auto Fields = [&](const TaskStats &Task) {
    const Context &Who = Events.Contexts[Task.Task];
    Json.attribute("kind", roleName(Who));
    Json.attribute("id", Who.Id);
    Json.text("name", Who.label());
    Json.attribute("entries", Task.Entries);
    Json.ticks("run_time", Task.RunTime);
    Json.attribute("share", Events.Timed ? json::Value(Task.Share) : nullptr);
    Json.spread(Task.Slices, "_slice");
    if (Who.Kind == Context::Interrupt)
      Json.attribute("deepest_nesting", Task.DeepestNesting);
    if (Who.Kind != Context::Task)
      return;
    Json.attributeArray("former_names", [&] {
      for (StringRef Name : Who.FormerNames)
        Json.value(validUtf8(Name));
    });
    Json.ticks("created", Task.Created);
    Json.ticks("deleted", Task.Deleted);
    Json.attribute("create_seen", Task.CreateSeen);
    Json.attribute("delete_seen", Task.DeleteSeen);
  };
  Json.object([&] {
    Json.recording();
    Json.attribute("times_include_waiting", Tasks.IncludesWaiting);
    Json.attribute("switches", Tasks.Switches);
    Json.objects("tasks", Tasks.Tasks, Fields);
    Json.objects("interrupts", Tasks.Interrupts, Fields);
    Json.objects("outside", Tasks.Outside, Fields);
  });
  Out << '\n';
}

} // namespace ct
