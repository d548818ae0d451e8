#include "analyzer/tasks/ResponseReport.h"
#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

static std::optional<uint64_t> jitterOf(const ResponseStats &Timing) {
  return Timing.Periods.Count > 1 ? std::optional(Timing.jitter()) : std::nullopt;
}

static std::string blockInWords(const TimeBlocked &Lock, const Recording &Events) {
  const KernelObject &Object = Events.Objects[Lock.Object];
  std::string Text = (Object.Kind == CT_QUEUE ? "waiting for room in " : "waiting for ") +
                     Object.title() + atSite(Lock.Site, Events);
  if (Lock.Holder)
    Text += ", held by " + Events.Contexts[*Lock.Holder].title();
  if (Lock.Meanwhile.empty())
    return Text;
  const TimeTaken &Most = Lock.Meanwhile.front();
  return Text + "; meanwhile " + Events.Contexts[Most.By].title() + " ran for " +
         lengthInWords(Most.Time, Events) + mostlyIn(Most, Events);
}

std::vector<std::string> explain(const Response &Worst, const Recording &Events) {
  std::vector<std::pair<uint64_t, std::string>> Parts{{Worst.OwnTime, "running"}};
  for (const TimeTaken &Other : Worst.Others)
    Parts.emplace_back(Other.Time,
                       "to " + Events.Contexts[Other.By].title() + mostlyIn(Other, Events));
  for (const TimeBlocked &Lock : Worst.Locks)
    Parts.emplace_back(Lock.Time, blockInWords(Lock, Events));
  stable_sort(Parts, [](const auto &A, const auto &B) { return A.first > B.first; });
  std::vector<std::string> Lines;
  for (const auto &[Time, What] : Parts)
    Lines.push_back(lengthInWords(Time, Events) + " " + What);
  return Lines;
}

static std::string responseRemark(const ResponseStats &Timing, const Recording &Events) {
  std::vector<std::string> Parts;
  if (Timing.OpenReady && Timing.OpenReady->length() > Timing.Ready.Max)
    Parts.push_back("ready for the last " + lengthInWords(Timing.OpenReady->length(), Events));
  else if (Timing.OpenResponse && Timing.OpenResponse->length() > Timing.Responses.Max)
    Parts.push_back("at work for the last " + lengthInWords(Timing.OpenResponse->length(), Events));
  if (Timing.UnseenWakes)
    Parts.push_back("no ready event after " + plural(Timing.UnseenWakes, "wait"));
  return join(Parts, "; ");
}

static Table responseTable(const TaskResult &Tasks, const Recording &Events) {
  Table Rows({{"name"},
              {"priority", Table::Right},
              {"longest ready", Table::Right},
              {"responses", Table::Right},
              {"mean", Table::Right},
              {"worst", Table::Right},
              {"period", Table::Right},
              {"jitter", Table::Right},
              {""}});
  for (const TaskStats &Task : Tasks.Tasks) {
    const ResponseStats &Timing = Task.Timing;
    if (!Timing.Ready.Count && !Timing.OpenReady && !Timing.UnseenWakes)
      continue;
    const auto Cell = [&](bool IsKnown, double Ticks) {
      return IsKnown ? Events.formatDuration(Ticks) : "-";
    };
    Rows.addRow({Events.Contexts[Task.Task].label(), Task.Priority ? utostr(*Task.Priority) : "-",
                 Cell(Timing.Ready.Count, Timing.Ready.Max), utostr(Timing.Responses.Count),
                 Cell(Timing.Responses.Count, Timing.Responses.mean()),
                 Cell(Timing.Responses.Count, Timing.Responses.Max),
                 Cell(Timing.Periods.Count, Timing.Periods.mean()),
                 Cell(jitterOf(Timing).has_value(), Timing.jitter()),
                 responseRemark(Timing, Events)});
  }
  return Rows;
}

static std::string worstHeadline(const TaskStats &Task, const Recording &Events) {
  const Response &Worst = *Task.Timing.Worst;
  return "The worst response of " + Events.Contexts[Task.Task].title() + " took " +
         lengthInWords(Worst.length(), Events) + ", from " + Events.formatMoment(Worst.Begin) + ":";
}

void writeResponsesText(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  const Table Rows = responseTable(Tasks, Events);
  if (Rows.empty() || !Events.Timed)
    return;
  Rows.writeText(Out << "\nResponse times\n\n");
  for (const TaskStats &Task : Tasks.Tasks) {
    if (!Task.Timing.Worst)
      continue;
    Out << '\n' << printable(worstHeadline(Task, Events)) << '\n';
    for (const std::string &Line : explain(*Task.Timing.Worst, Events))
      Out << "  " << printable(Line) << '\n';
  }
}

void writeResponsesMarkdown(raw_ostream &Out, const TaskResult &Tasks, const Recording &Events) {
  const Table Rows = responseTable(Tasks, Events);
  if (Rows.empty() || !Events.Timed)
    return;
  Rows.writeMarkdown(Out << "\n### Response times\n\n");
  for (const TaskStats &Task : Tasks.Tasks) {
    if (!Task.Timing.Worst)
      continue;
    Out << '\n' << escapeMarkdown(worstHeadline(Task, Events)) << "\n\n";
    for (const std::string &Line : explain(*Task.Timing.Worst, Events))
      Out << "- " << escapeMarkdown(Line) << '\n';
  }
}

static void writeWorstJson(EventJson &Json, const Response &Worst) {
  Json.ticks("time", Worst.length());
  writeMoment(Json, "begin", Worst.Begin);
  writeMoment(Json, "end", Worst.End);
  Json.ticks("own_time", Worst.OwnTime);
  writeTimesTaken(Json, "others", Worst.Others);
  Json.objects("locks", Worst.Locks, [&](const TimeBlocked &Lock) {
    Json.kernelObject("object", Lock.Object);
    Json.ticks("time", Lock.Time);
    writeSite(Json, "site", Lock.Site);
    Json.task("holder", Lock.Holder.value_or(NoTask));
    writeTimesTaken(Json, "meanwhile", Lock.Meanwhile);
  });
}

void writeResponsesJson(EventJson &Json, const ResponseStats &Timing, const Recording &Events) {
  Json.spread(Timing.Ready, "_ready_time");
  writeSpan(Json, "longest_ready", Timing.LongestReady);
  Json.spread(Timing.Preempted, "_preempted_time");
  writeSpan(Json, "longest_preempted", Timing.LongestPreempted);
  Json.attribute("responses", Timing.Responses.Count);
  Json.spread(Timing.Responses, "_response_time");
  if (Timing.Worst && Events.Timed)
    Json.attributeObject("worst_response", [&] { writeWorstJson(Json, *Timing.Worst); });
  else
    Json.attribute("worst_response", nullptr);
  Json.spread(Timing.Periods, "_period");
  writeSpan(Json, "shortest_period", Timing.ShortestPeriod);
  writeSpan(Json, "longest_period", Timing.LongestPeriod);
  Json.ticks("jitter", jitterOf(Timing));
  writeSpan(Json, "open_ready", Timing.OpenReady);
  writeSpan(Json, "open_response", Timing.OpenResponse);
  Json.attribute("unseen_wakes", Timing.UnseenWakes);
}

std::vector<std::string> responseCsvTitles() {
  return {"responses",
          "min_ready_time",
          "mean_ready_time",
          "max_ready_time",
          "min_response_time",
          "mean_response_time",
          "max_response_time",
          "min_period",
          "mean_period",
          "max_period",
          "jitter"};
}

std::vector<std::string> responseCsvCells(const ResponseStats &Timing, const Recording &Events) {
  std::vector<std::string> Cells{utostr(Timing.Responses.Count)};
  for (const Spread *Times : {&Timing.Ready, &Timing.Responses, &Timing.Periods})
    append_range(Cells, spreadCells(Events, *Times));
  Cells.push_back(ticksCell(Events, jitterOf(Timing)));
  return Cells;
}

} // namespace ct
