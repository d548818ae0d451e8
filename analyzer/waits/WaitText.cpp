#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "analyzer/waits/WaitReport.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace ct {

static std::string waitsHeadline(const WaitResult &Waits, const Recording &Events) {
  if (!Waits.SawWaits)
    return "No event of an object or a wait was seen. Build with --waits, and the RTOS's hooks "
           "send them; see docs/waits.md";
  uint64_t Count = 0, Sleeps = 0;
  for (const WaitStats &Row : Waits.Waits)
    (Row.Object == NoObject ? Sleeps : Count) += Row.Times.Count;
  return plural(Count, "wait") + ", " + plural(Sleeps, "sleep") + " and " +
         plural(Waits.Findings.size(), "finding") +
         (Events.Timed ? " in " + lengthInWords(Events.duration(), Events) : ", with no clock");
}

static std::string awaited(ObjectId Object, bool ForRoom, const Recording &Events,
                           const Moment &At = {}) {
  return Object == NoObject ? Events.Objects[Object].label()
                            : (ForRoom ? "room in " : "") + Events.Objects[Object].title(At);
}

static std::string placeCell(SiteId Where, const Recording &Events) {
  return Where == ForeignSite ? "-" : Events.Sites[Where].place();
}

static std::string wakersCell(const WaitStats &Row, const Recording &Events) {
  // A task that is made anew for each job has many lives and one label.
  MapVector<std::string, uint64_t, StringMap<unsigned>> Counts;
  for (const Waker &By : Row.Wakers)
    Counts[Events.Contexts[By.Task].label()] += By.Count;
  std::vector<std::string> Parts;
  for (const auto &[Label, Count] : Counts)
    Parts.push_back(Label + " (" + utostr(Count) + ")");
  return join(Parts, ", ");
}

static Table waitTable(const WaitResult &Waits, const Recording &Events) {
  Table Rows({{"task"},
              {"waited for"},
              {"where"},
              {"count", Table::Right},
              {"total", Table::Right},
              {"longest", Table::Right},
              {"from", Table::Right},
              {"timeouts", Table::Right},
              {"woken by"}});
  for (const WaitStats &Row : Waits.Waits)
    Rows.addRow({Events.Contexts[Row.Task].label(), awaited(Row.Object, Row.ForRoom, Events),
                 placeCell(Row.Site, Events), utostr(Row.Times.Count),
                 Events.formatDuration(Row.Times.Sum), Events.formatDuration(Row.Times.Max),
                 Events.formatTime(Row.Longest.Begin.Time),
                 Row.Object == NoObject ? "" : utostr(Row.Timeouts), wakersCell(Row, Events)});
  return Rows;
}

static Table queueTable(const WaitResult &Waits, const Recording &Events) {
  Table Rows({{"queue"},
              {"highest fill", Table::Right},
              {"capacity", Table::Right},
              {"first at", Table::Right},
              {"by"},
              {"where"}});
  for (const QueueFill &Queue : Waits.Queues)
    Rows.addRow({Events.Objects[Queue.Object].label(),
                 (Queue.Exact ? "" : "at least ") + utostr(Queue.Highest),
                 Queue.Capacity ? utostr(Queue.Capacity) : "-",
                 Queue.Highest ? Events.formatMoment(Queue.At) : "-",
                 Queue.Highest ? Events.Contexts[Queue.By].label() : "-",
                 placeCell(Queue.Site, Events)});
  return Rows;
}

static Table openWaitTable(const WaitResult &Waits, const Recording &Events) {
  Table Rows(
      {{"task"}, {"waits for"}, {"where"}, {"since", Table::Right}, {"so far", Table::Right}});
  for (const TaskSpan &Wait : Waits.OpenWaits)
    Rows.addRow({Events.Contexts[Wait.Task].label(Wait.Begin),
                 awaited(Wait.Object, Wait.ForRoom, Events, Wait.Begin),
                 placeCell(Wait.Site, Events), Events.formatMoment(Wait.Begin),
                 Events.formatDuration(Wait.length())});
  return Rows;
}

static std::vector<std::pair<StringRef, Table>> waitSections(const WaitResult &Waits,
                                                             const Recording &Events) {
  std::vector<std::pair<StringRef, Table>> Sections{
      {"Waits", waitTable(Waits, Events)},
      {"Still waiting at the end", openWaitTable(Waits, Events)},
      {"Queues", queueTable(Waits, Events)}};
  erase_if(Sections, [](const auto &Section) { return Section.second.empty(); });
  return Sections;
}

void writeWaitsText(raw_ostream &Out, const WaitResult &Waits, const Recording &Events) {
  Out << waitsHeadline(Waits, Events) << '\n';
  for (const WaitFinding &Found : Waits.Findings) {
    const std::vector<std::string> Lines = explain(Found, Events);
    Out << '\n' << printable(Lines.front()) << " [" << kindName(Found.Kind) << "]\n";
    for (const std::string &Line : drop_begin(Lines))
      Out << "  " << printable(Line) << '\n';
  }
  for (const auto &[Title, Rows] : waitSections(Waits, Events))
    Rows.writeText(Out << '\n' << Title << "\n\n");
}

void writeWaitsMarkdown(raw_ostream &Out, const WaitResult &Waits, const Recording &Events) {
  Out << "## Waits\n\n" << waitsHeadline(Waits, Events) << ".\n";
  for (const WaitFinding &Found : Waits.Findings) {
    const std::vector<std::string> Lines = explain(Found, Events);
    Out << "\n**" << escapeMarkdown(Lines.front()) << "**\n\n";
    for (const std::string &Line : drop_begin(Lines))
      Out << "- " << escapeMarkdown(Line) << '\n';
  }
  for (const auto &[Title, Rows] : waitSections(Waits, Events))
    Rows.writeMarkdown(Out << "\n### " << Title << "\n\n");
}

void writeWaitsCsv(raw_ostream &Out, const WaitResult &Waits, const Recording &Events) {
  writeCsvRow(Out, {"task", "object", "for_room", "file", "line", "function", "count", "total_time",
                    "min_time", "mean_time", "max_time", "timeouts", "still_open", "woken_by",
                    "task_id", "object_id"});
  for (const WaitStats &Row : Waits.Waits) {
    const Site &Where = Events.Sites[Row.Site];
    std::vector<std::string> Cells{Events.Contexts[Row.Task].plainLabel(),
                                   Events.Objects[Row.Object].plainLabel(),
                                   Row.ForRoom ? "true" : "false",
                                   Where.File,
                                   Where.Line ? utostr(Where.Line) : "",
                                   Row.Site == ForeignSite ? "" : Where.Function,
                                   utostr(Row.Times.Count),
                                   ticksCell(Events, Row.Times.Sum)};
    append_range(Cells, spreadCells(Events, Row.Times));
    Cells.insert(Cells.end(),
                 {utostr(Row.Timeouts), utostr(Row.StillOpen), wakersCell(Row, Events),
                  idCell(Events.Contexts[Row.Task].id()), idCell(Events.Objects[Row.Object].id())});
    writeCsvRow(Out, Cells);
  }
}

} // namespace ct
