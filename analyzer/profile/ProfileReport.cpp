#include "analyzer/profile/ProfileReport.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace ct {

/// Flame graph tools cannot show more, and each line repeats the whole path.
constexpr size_t DeepestFoldedStack = 1000;

template <typename Row>
static ArrayRef<Row> shown(const std::vector<Row> &Rows, const ProfileLayout &Layout) {
  return ArrayRef(Rows).take_front(Layout.MostRows);
}

static std::string moreRows(size_t Rows, const ProfileLayout &Layout) {
  return "(" + utostr(Rows - Layout.MostRows) + " more; see --top)";
}

static Table functionTable(const std::vector<FunctionStats> &Functions,
                           const ProfileResult &Profile, const Recording &Events,
                           const ProfileLayout &Layout) {
  std::vector<Table::Column> Columns;
  for (const char *Title : {"calls", "self", "total", "min", "mean", "max"})
    Columns.push_back({Title, Table::Right});
  Columns.insert(Columns.end(), {{"function"}, {"defined at"}});
  Table Rows(std::move(Columns));
  for (const FunctionStats &F : shown(Functions, Layout)) {
    const Site &Where = Events.Sites[F.Function];
    const Spread &Each = Profile.returned(F);
    auto OfOne = [&](double Ticks) { return Each.Count ? Events.formatDuration(Ticks) : "-"; };
    Rows.addRow({utostr(F.Calls), Events.formatDuration(Profile.selfTime(F)),
                 Events.formatDuration(Profile.totalTime(F)), Each.HasMin ? OfOne(Each.Min) : "-",
                 OfOne(Each.mean()), OfOne(Each.Max), Where.Function,
                 Where.File.empty() ? "" : Where.place()});
  }
  if (Functions.size() > Layout.MostRows)
    Rows.addRow({"", "", "", "", "", "", moreRows(Functions.size(), Layout)});
  return Rows;
}

static Table coreTable(const ProfileResult &Profile, const Recording &Events,
                       const ProfileLayout &Layout) {
  std::vector<Table::Column> Columns;
  for (const uint32_t Core : Profile.Cores)
    Columns.insert(Columns.end(),
                   {{"calls on core " + utostr(Core), Table::Right}, {"of self", Table::Right}});
  Columns.push_back({"function"});
  Table Rows(std::move(Columns));
  for (const FunctionStats &F : shown(Profile.Functions, Layout)) {
    std::vector<std::string> Cells;
    for (const CoreShare &Share : F.OnCores)
      Cells.insert(Cells.end(),
                   {utostr(Share.Calls),
                    Events.Timed && F.SelfTime
                        ? utostr(std::llround(100.0 * Share.SelfTime / F.SelfTime)) + "%"
                        : "-"});
    Cells.resize(2 * Profile.Cores.size(), "-");
    Cells.push_back(Events.Sites[F.Function].Function);
    Rows.addRow(std::move(Cells));
  }
  return Rows;
}

static Table pairTable(const ProfileResult &Profile, const Recording &Events,
                       const ProfileLayout &Layout) {
  Table Rows({{"calls", Table::Right}, {"caller"}, {"callee"}, {""}});
  for (const CallPair &Pair : shown(Profile.Pairs, Layout))
    Rows.addRow({utostr(Pair.Calls), Events.Sites[Pair.Caller].Function,
                 Events.Sites[Pair.Callee].Function,
                 Pair.UncertainCalls ? "not certain for " + utostr(Pair.UncertainCalls) : ""});
  if (Profile.Pairs.size() > Layout.MostRows)
    Rows.addRow({"", moreRows(Profile.Pairs.size(), Layout)});
  return Rows;
}

/// Such as "main > walk (12 times) > visit".
static std::string chainText(const TaskProfile &Task, const Recording &Events) {
  std::vector<std::string> Steps;
  if (Task.DeepestChain.size() < Task.Depth)
    Steps.push_back("...");
  for (ArrayRef<SiteId> Rest = Task.DeepestChain; !Rest.empty();) {
    size_t Times = Rest.take_while([&](SiteId Next) { return Next == Rest.front(); }).size();
    Steps.push_back(Events.Sites[Rest.front()].Function +
                    (Times > 1 ? " (" + utostr(Times) + " times)" : ""));
    Rest = Rest.drop_front(Times);
  }
  return join(Steps, " > ") + (Task.ChainIsCertain ? "" : " (not certain)");
}

static Table chainTable(const ProfileResult &Profile, const Recording &Events) {
  Table Rows({{"task"}, {"depth", Table::Right}, {"deepest call chain"}});
  for (const TaskProfile &Task : Profile.Tasks)
    Rows.addRow({Events.Contexts[Task.Task].label(), utostr(Task.Depth), chainText(Task, Events)});
  return Rows;
}

/// Gives each table, with its title or none, to `Write`.
static void forEachTable(const ProfileResult &Profile, const Recording &Events,
                         const ProfileLayout &Layout,
                         function_ref<void(StringRef, const Table &)> Write) {
  Write("", functionTable(Profile.Functions, Profile, Events, Layout));
  if (!Profile.Cores.empty())
    Write("", coreTable(Profile, Events, Layout));
  if (Layout.ByTask)
    for (const TaskProfile &Task : Profile.Tasks)
      Write("In " + Events.Contexts[Task.Task].label() + ":",
            functionTable(Task.Functions, Profile, Events, Layout));
  if (!Profile.Pairs.empty())
    Write("", pairTable(Profile, Events, Layout));
  if (!Profile.Tasks.empty())
    Write("", chainTable(Profile, Events));
}

static std::string headline(const ProfileResult &Profile, const Recording &Events) {
  uint64_t Calls = 0;
  for (const FunctionStats &F : Profile.Functions)
    Calls += F.Calls;
  std::string Text = plural(Calls, "call") + " of " + plural(Profile.Functions.size(), "function");
  if (Profile.UnfinishedCalls)
    Text += ", " + utostr(Profile.UnfinishedCalls) + " not seen to return";
  if (Profile.UncertainCalls)
    Text += ", " + utostr(Profile.UncertainCalls) + " whose caller is not certain";
  if (Profile.CallsWithUnknownCaller)
    Text += ", " + utostr(Profile.CallsWithUnknownCaller) + " whose caller is not known";
  if (!Profile.Totals.empty())
    Text +=
        "; callers are not known for " + plural(Profile.Totals.size(), "function") + " with totals";
  if (!Events.Timed)
    return Text + "; there is no clock";
  if (Profile.IncludesWaiting)
    Text += "; times include waiting";
  return Events.TicksPerSecond ? Text : Text + "; times are in ticks";
}

std::string costNote(const ProfileResult &Profile, const Recording &Events) {
  if (!Events.Timed)
    return "";
  if (!Profile.Cost)
    return "Times include the probes' own cost, which the capture does not give.";
  auto Length = [&](double Ticks) {
    return Events.formatDuration(Ticks) + (Events.TicksPerSecond ? "" : " ticks");
  };
  std::string Text = "The probes' cost is taken off: " + Length(Profile.Cost->Inside) +
                     " inside each call and " + Length(Profile.Cost->Outside) + " in its caller.";
  if (Profile.DearerEvents)
    Text += " Part of the cost of " + plural(Profile.DearerEvents, "other event") + " is left in.";
  return Text;
}

void writeProfileText(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events,
                      const ProfileLayout &Layout) {
  if (Profile.Functions.empty()) {
    Out << "No function was seen to be called. Instrument with --calls.\n";
    return;
  }
  Out << headline(Profile, Events) << '\n';
  if (Events.Timed)
    Out << costNote(Profile, Events) << '\n';
  forEachTable(Profile, Events, Layout, [&](StringRef Title, const Table &Rows) {
    Rows.writeText(Out << '\n' << printable(Title) << (Title.empty() ? "" : "\n"));
  });
}

void writeProfileMarkdown(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events,
                          const ProfileLayout &Layout) {
  Out << "## Profile\n\n" << headline(Profile, Events) << ".\n";
  if (Events.Timed)
    Out << costNote(Profile, Events) << '\n';
  forEachTable(Profile, Events, Layout, [&](StringRef Title, const Table &Rows) {
    Rows.writeMarkdown(Out << '\n' << escapeMarkdown(Title) << (Title.empty() ? "" : "\n\n"));
  });
}

void writeProfileCsv(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events,
                     const ProfileLayout &Layout) {
  auto WriteRows = [&](StringRef Task, ArrayRef<FunctionStats> Functions) {
    for (const FunctionStats &F : Functions) {
      const Site &Where = Events.Sites[F.Function];
      std::vector<std::string> Cells{Task.str(),
                                     Where.Function,
                                     Where.File,
                                     utostr(Where.Line),
                                     utostr(F.Calls),
                                     ticksCell(Events, F.SelfTime),
                                     ticksCell(Events, F.TotalTime)};
      append_range(Cells, spreadCells(Events, F.Returned));
      Cells.emplace_back(Profile.IncludesWaiting ? "true" : "false");
      for (uint64_t Net : {F.NetSelfTime, F.NetTotalTime})
        Cells.push_back(Profile.Cost ? ticksCell(Events, Net) : "");
      writeCsvRow(Out, ArrayRef(Cells).drop_front(!Layout.ByTask));
    }
  };
  const std::string Titles[] = {"task",
                                "function",
                                "file",
                                "line",
                                "calls",
                                "self_time",
                                "total_time",
                                "min_time",
                                "mean_time",
                                "max_time",
                                "includes_waiting",
                                "net_self_time",
                                "net_total_time"};
  writeCsvRow(Out, ArrayRef(Titles).drop_front(!Layout.ByTask));
  if (!Layout.ByTask)
    return WriteRows("", Profile.Functions);
  for (const TaskProfile &Task : Profile.Tasks)
    WriteRows(Events.Contexts[Task.Task].plainLabel(), Task.Functions);
  for (const FunctionStats &F : Profile.Functions)
    if (binary_search(make_first_range(Profile.Totals), F.Function))
      WriteRows("(not known)", F);
}

void writeProfileJson(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events) {
  EventJson Json(Out, Events);
  auto FunctionFields = [&](const FunctionStats &F) {
    const Site &Where = Events.Sites[F.Function];
    Json.text("name", Where.Function);
    Json.text("file", Where.File);
    Json.attribute("line", Where.Line);
    Json.attribute("calls", F.Calls);
    Json.attribute("unfinished_calls",
                   F.Returned.HasMin ? json::Value(F.Calls - F.Returned.Count) : nullptr);
    Json.ticks("self_time", F.SelfTime);
    Json.ticks("total_time", F.TotalTime);
    Json.ticks("net_self_time", Profile.Cost ? std::optional(F.NetSelfTime) : std::nullopt);
    Json.ticks("net_total_time", Profile.Cost ? std::optional(F.NetTotalTime) : std::nullopt);
    Json.spread(F.Returned, "_time");
    if (!F.OnCores.empty())
      Json.attributeArray("cores", [&] {
        for (size_t Index = 0; Index < F.OnCores.size(); ++Index)
          Json.object([&] {
            Json.attribute("core", Profile.Cores[Index]);
            Json.attribute("calls", F.OnCores[Index].Calls);
            Json.ticks("self_time", F.OnCores[Index].SelfTime);
          });
      });
  };
  Json.object([&] {
    Json.recording();
    Json.attribute("times_include_waiting", Profile.IncludesWaiting);
    Json.attribute("calls_with_unknown_caller", Profile.CallsWithUnknownCaller);
    if (Profile.Cost)
      Json.attributeObject("probe_cost", [&] {
        Json.attribute("inside_call", Profile.Cost->Inside);
        Json.attribute("in_caller", Profile.Cost->Outside);
        Json.attribute("dearer_events", Profile.DearerEvents);
      });
    else
      Json.attribute("probe_cost", nullptr);
    Json.attributeArray("functions_without_callers", [&] {
      for (const SiteId Function : make_first_range(Profile.Totals))
        Json.value(validUtf8(Events.Sites[Function].Function));
    });
    Json.objects("functions", Profile.Functions, FunctionFields);
    Json.objects("call_pairs", Profile.Pairs, [&](const CallPair &Pair) {
      Json.text("caller", Events.Sites[Pair.Caller].Function);
      Json.text("callee", Events.Sites[Pair.Callee].Function);
      Json.attribute("calls", Pair.Calls);
      Json.ticks("total_time", Pair.TotalTime);
      Json.ticks("net_total_time", Profile.Cost ? std::optional(Pair.NetTotalTime) : std::nullopt);
      Json.attribute("certain", !Pair.UncertainCalls);
      Json.attribute("uncertain_calls", Pair.UncertainCalls);
    });
    Json.objects("tasks", Profile.Tasks, [&](const TaskProfile &Task) {
      Json.task("task", Task.Task);
      Json.objects("functions", Task.Functions, FunctionFields);
      Json.attribute("depth", Task.Depth);
      Json.attribute("chain_is_certain", Task.ChainIsCertain);
      Json.attributeArray("deepest_chain", [&] {
        for (SiteId Function : Task.DeepestChain)
          Json.value(validUtf8(Events.Sites[Function].Function));
      });
    });
  });
  Out << '\n';
}

void writeFoldedStacks(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events) {
  const std::vector<ProfileNode> &Tree = Profile.Tree;
  // A node that is too deep gives its weight to its ancestor at the limit.
  std::vector<uint32_t> Depth(Tree.size()), Owner(Tree.size());
  std::vector<uint64_t> Weight(Tree.size());
  for (uint32_t Id = 0; Id < Tree.size(); ++Id) {
    uint32_t Parent = Tree[Id].Parent;
    Depth[Id] = Parent == ProfileNode::NoParent ? 0 : Depth[Parent] + 1;
    Owner[Id] = Depth[Id] > DeepestFoldedStack ? Owner[Parent] : Id;
    Weight[Owner[Id]] += Events.Timed ? Profile.selfTime(Tree[Id]) : Tree[Id].Calls;
  }
  for (uint32_t Id = 0; Id < Tree.size(); ++Id) {
    if (!Weight[Id])
      continue;
    std::vector<std::string> Names;
    for (uint32_t Step = Id; Step != ProfileNode::NoParent; Step = Tree[Step].Parent) {
      std::string &Name = Names.emplace_back(printable(nodeLabel(Tree[Step], Events)));
      // The format has no way to escape its separator.
      std::replace(Name.begin(), Name.end(), ';', ':');
      if (!Tree[Step].CallerIsCertain)
        Name += " (caller not certain)";
    }
    Out << join(reverse(Names), ";") << ' ' << Weight[Id] << '\n';
  }
  for (const auto &[Function, Row] : Profile.Totals)
    if (const int64_t Own = Events.Timed ? Row.Self : int64_t(Row.Calls); Own > 0) {
      std::string Name = printable(Events.Sites[Function].Function);
      std::replace(Name.begin(), Name.end(), ';', ':');
      Out << "(callers not known);" << Name << ' ' << Own << '\n';
    }
}

} // namespace ct
