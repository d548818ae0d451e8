// The memory view for people: text and Markdown.
#include "analyzer/events/EventOutput.h"
#include "analyzer/memory/MemoryReport.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace ct {

constexpr size_t OriginsShown = 5;
constexpr size_t FindingsInMarkdown = 50;
constexpr size_t GraphWidth = 32;

std::string describe(const Leak &L, const Recording &Events) {
  const Site &Where = Events.Sites[L.Site];
  std::string Text = plural(L.Bytes, "byte") + " in " + plural(L.Blocks, "block");
  if (!Where.What.empty())
    Text += " from " + Where.What;
  if (Where.Use == MemorySite::AddressTaken)
    Text += ", called through a pointer taken";
  if (!Where.File.empty() && !Where.Function.empty())
    Text += " in " + Where.Function;
  if (L.UncertainBlocks)
    Text += " (not certain" +
            (L.UncertainBlocks < L.Blocks ? " for " + utostr(L.UncertainBlocks) : "") + ": " +
            explain(L.Doubts) + ")";
  return Text;
}

std::optional<double> bytesPerSecond(const Growth &G, const Recording &Events) {
  if (!G.InTicks || !Events.Timed || !Events.TicksPerSecond)
    return std::nullopt;
  return G.bytesPerUnit() * Events.TicksPerSecond;
}

std::string describe(const Growth &G, const Recording &Events) {
  std::string Text = "grows by ";
  if (const std::optional<double> Rate = bytesPerSecond(G, Events))
    Text += formatv(*Rate < 1 ? "{0:f4}" : "{0:f1}", *Rate).str() + " bytes a second (" +
            plural(G.Bytes, "byte") + " in " + Events.formatDuration(G.Length) + ")";
  else
    Text += plural(G.Bytes, "byte") + " in " +
            plural(G.Length, G.InTicks                      ? "tick"
                             : Events.Runs[G.Run].IsListing ? "line"
                                                            : "event");
  return Text + " and holds " + utostr(G.LiveBytes) +
         (G.Doubts ? " (not certain: " + explain(G.Doubts) + ")" : "");
}

std::string describe(const BaselineUse &Baseline, const Recording &Events) {
  return "Not leaks: " + plural(Baseline.Bytes, "byte") + " in " +
         plural(Baseline.Blocks, "block") + " from before the baseline, " + Baseline.Name + " at " +
         Events.formatMoment(Baseline.At);
}

static std::string placeOf(const LeakAllowance &Entry) {
  return Entry.File + ":" + utostr(Entry.Line);
}

std::string describeExcess(const LeakAllowance &Entry) {
  const bool OfBytes = Entry.Bytes > Entry.MostBytes.value_or(UINT64_MAX);
  return "over the limit of " + placeOf(Entry) + ", which accepts " +
         (OfBytes ? plural(*Entry.MostBytes, "byte") : plural(*Entry.MostBlocks, "block")) +
         " and matches " + utostr(OfBytes ? Entry.Bytes : Entry.Blocks);
}

/// Such as "accepted by ct.yaml:7: It lives for ever."
static std::string describeAcceptance(const LeakAllowance &Entry) {
  return "accepted by " + placeOf(Entry) + ": " + Entry.Reason;
}

std::string describe(const MemoryError &Error) {
  return Error.Message + (Error.Count > 1 ? " (" + utostr(Error.Count) + " times)" : "") +
         (Error.Certain ? "" : " (not certain: " + explain(Error.Doubts) + ")");
}

static std::string headline(const MemoryResult &Memory) {
  const MemoryUse &Use = Memory.Instrumented;
  uint64_t Errors = 0, UncertainErrors = 0, UncertainBlocks = 0;
  for (const MemoryError &Error : Memory.Errors) {
    Errors += Error.Count;
    UncertainErrors += Error.Certain ? 0 : Error.Count;
  }
  for (const Leak &L : Memory.Leaks)
    UncertainBlocks += L.UncertainBlocks;
  uint64_t AcceptedBytes = 0, AcceptedBlocks = 0;
  for (const Leak &L : Memory.Accepted) {
    AcceptedBytes += L.Bytes;
    AcceptedBlocks += L.Blocks;
  }
  const BaselineUse Before = Memory.Baseline.value_or(BaselineUse());
  const std::string Accepted =
      plural(AcceptedBytes, "byte") + " accepted in " + plural(AcceptedBlocks, "block") + "; ";
  auto InDoubt = [](uint64_t Count) { return Count ? " (" + utostr(Count) + " not certain)" : ""; };
  return plural(Use.Allocations, "allocation") + " of " + plural(Use.Bytes, "byte") + ", at most " +
         utostr(Use.PeakBytes) + " in use; " +
         plural(Use.LiveBytes - Before.Bytes - AcceptedBytes, "byte") + " leaked in " +
         plural(Use.LiveBlocks - Before.Blocks - AcceptedBlocks, "block") +
         InDoubt(UncertainBlocks) + "; " + (AcceptedBlocks ? Accepted : "") +
         plural(Errors, "error") + InDoubt(UncertainErrors);
}

/// Such as "in task uart_rx, at 150".
static std::string whoAndWhen(ContextId Task, const Moment &At, const Recording &Events) {
  return (Task == NoTask ? "" : "in " + printable(Events.Contexts[Task].title()) + ", ") + "at " +
         Events.formatMoment(At);
}

static Table useTable(std::vector<Table::Column> Before, std::vector<Table::Column> After = {}) {
  for (const char *Title : {"allocations", "frees", "bytes", "peak", "live bytes", "live blocks"})
    Before.push_back({Title, Table::Right});
  append_range(Before, After);
  return Table(std::move(Before));
}

static std::vector<std::string> useRow(std::vector<std::string> Before, const MemoryUse &Use,
                                       std::vector<std::string> After = {}) {
  for (uint64_t Figure :
       {Use.Allocations, Use.Frees, Use.Bytes, Use.PeakBytes, Use.LiveBytes, Use.LiveBlocks})
    Before.push_back(utostr(Figure));
  append_range(Before, After);
  return Before;
}

/// The tasks that freed a site's blocks, where one did not free its own.
static std::string handovers(const SiteUse &Row, const Recording &Events) {
  std::vector<std::string> Parts;
  for (const Handover &H : Row.Handovers)
    if (H.From != H.To)
      Parts.push_back(Events.Contexts[H.From].label() + " -> " + Events.Contexts[H.To].label() +
                      " (" + utostr(H.Blocks) + ")");
  return join(Parts, ", ");
}

static Table siteTable(const MemoryResult &Memory, const Recording &Events) {
  bool Handed = any_of(Memory.Sites, [&](auto &Row) { return !handovers(Row, Events).empty(); });
  Table Sites = useTable({{"site"}, {"call"}, {"calls", Table::Right}},
                         {{"failed", Table::Right}, {Handed ? "allocated -> freed by" : ""}});
  for (const SiteUse &Row : Memory.Sites) {
    const Site &Where = Events.Sites[Row.Site];
    std::vector<std::string> Cells{Where.place(), Where.What, utostr(Row.Calls)};
    if (Row.Use.Allocations || Row.Use.Failures)
      Cells = useRow(Cells, Row.Use, {utostr(Row.Use.Failures), handovers(Row, Events)});
    Sites.addRow(std::move(Cells));
  }
  return Sites;
}

/// The highest use in each share of the time, as bars.
static std::string graph(const HeapUse &Heap, const Recording &Events) {
  static constexpr StringLiteral Bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  double Begin = Events.Runs.front().Begin, Length = Events.Runs.back().End - Begin;
  std::string Text;
  auto Point = Heap.OverTime.begin();
  uint64_t InUse = 0;
  for (size_t Bar = 1; Bar <= GraphWidth; ++Bar) {
    uint64_t Highest = InUse;
    for (; Point != Heap.OverTime.end() && Point->Time <= Begin + Length * Bar / GraphWidth;
         ++Point) {
      Highest = std::max(Highest, Point->PeakBytes);
      InUse = Point->Bytes;
    }
    double Share =
        Highest ? static_cast<double>(Highest) / std::max(Heap.Use.PeakBytes, Highest) : 0;
    Text += Bars[static_cast<size_t>(std::ceil(Share * (std::size(Bars) - 1)))];
  }
  return "|" + Text + "|";
}

static Table heapTable(const MemoryResult &Memory, const Recording &Events) {
  Table Heaps = useTable({{"heap"}}, {{"peak at", Table::Right}, {"use over time"}});
  for (const HeapUse &Heap : Memory.Heaps)
    Heaps.addRow(
        useRow({hex(Heap.Id)}, Heap.Use, {Events.formatMoment(Heap.PeakAt), graph(Heap, Events)}));
  return Heaps;
}

static void writeLeak(raw_ostream &Out, const Leak &L, const Recording &Events) {
  Out << printable(Events.Sites[L.Site].place() + ": leak: " + describe(L, Events)) << '\n';
  for (const LeakOrigin &Origin : ArrayRef(L.Origins).take_front(OriginsShown)) {
    Out << "    ";
    if (L.Origins.size() > 1)
      Out << plural(Origin.Bytes, "byte") << " in " << plural(Origin.Blocks, "block") << ", ";
    Out << (Origin.Blocks > 1 ? "first allocated " : "allocated ")
        << whoAndWhen(Origin.Task, Origin.At, Events)
        << (Origin.Heap ? ", from heap " + hex(Origin.Heap) : "") << '\n';
    writeChain(Out, Origin.Chain, 6);
  }
  if (L.Origins.size() > OriginsShown)
    Out << "    and " << L.Origins.size() - OriginsShown << " more ways, which JSON lists\n";
}

/// What follows the errors.
static void writeLeaks(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  Out << (Memory.Growing.empty() ? "" : "\n");
  for (const Growth &G : Memory.Growing)
    Out << printable(Events.Sites[G.Site].place() + ": growing: " + Events.Sites[G.Site].What +
                     " " + describe(G, Events) + (G.Allowance ? "; accepted" : ""))
        << '\n';
  Out << (Memory.Leaks.empty() ? "" : "\n");
  for (const Leak &L : Memory.Leaks) {
    writeLeak(Out, L, Events);
    if (L.Allowance)
      Out << "    " << printable(describeExcess(Memory.Allowances[*L.Allowance])) << '\n';
  }
  if (Memory.wantsBaseline())
    Out << '\n' << BaselineAdvice << ".\n";
  Out << (Memory.Accepted.empty() ? "" : "\n");
  for (const Leak &L : Memory.Accepted)
    Out << printable(Events.Sites[L.Site].place() + ": accepted: " + describe(L, Events))
        << "\n    " << printable(describeAcceptance(Memory.Allowances[*L.Allowance])) << '\n';
  if (Memory.Baseline)
    Out << '\n' << printable(describe(*Memory.Baseline, Events)) << ".\n";
}

void writeMemoryText(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  if (Memory.Sites.empty()) {
    Out << "The capture has no call of an instrumented allocator. If it should, instrument with "
           "--memory or --map.\n";
    return;
  }
  Out << headline(Memory) << '\n' << (Memory.Errors.empty() ? "" : "\n");
  for (const MemoryError &Error : Memory.Errors) {
    Out << printable(Events.Sites[Error.Act.Site].place()) << ": " << kindName(Error.Kind) << ": "
        << printable(describe(Error)) << "\n    " << (Error.Count > 1 ? "first " : "")
        << whoAndWhen(Error.Act.Task, Error.Act.At, Events) << '\n';
    writeChain(Out, Error.Chain, 6);
  }
  writeLeaks(Out, Memory, Events);

  Table Tasks = useTable({{"task"}}, {{"failed", Table::Right}});
  if (Memory.Tasks.size() > 1)
    for (const TaskUse &Task : Memory.Tasks)
      Tasks.addRow(
          useRow({Events.Contexts[Task.Task].label()}, Task.Use, {utostr(Task.Use.Failures)}));
  for (const Table &Part : {siteTable(Memory, Events), Tasks, heapTable(Memory, Events)})
    if (!Part.empty())
      Part.writeText(Out << '\n');
  if (const MemoryUse &Use = Memory.Foreign; Use.Allocations)
    Out << "\nThe heaps include " << plural(Use.Allocations, "allocation")
        << " by code that was not instrumented, which still holds " << plural(Use.LiveBytes, "byte")
        << " in " << plural(Use.LiveBlocks, "block") << ".\n";
}

void writeMemoryMarkdown(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  Out << "## Memory\n\n" << headline(Memory) << ".\n";
  Table Findings({{"Where"}, {"Kind"}, {"What"}});
  size_t Count = 0;
  auto Add = [&](SiteId Where, StringRef Kind, const std::string &What) {
    if (++Count <= FindingsInMarkdown)
      Findings.addRow({Events.Sites[Where].place(), Kind.str(), What});
  };
  for (const MemoryError &Error : Memory.Errors)
    Add(Error.Act.Site, kindName(Error.Kind), describe(Error));
  for (const Growth &G : Memory.Growing)
    Add(G.Site, "growing", describe(G, Events) + (G.Allowance ? "; accepted" : ""));
  for (const Leak &L : Memory.Leaks)
    Add(L.Site, "leak",
        describe(L, Events) +
            (L.Allowance ? "; " + describeExcess(Memory.Allowances[*L.Allowance]) : ""));
  for (const Leak &L : Memory.Accepted)
    Add(L.Site, "accepted",
        describe(L, Events) + "; " + describeAcceptance(Memory.Allowances[*L.Allowance]));
  if (Count)
    Findings.writeMarkdown(Out << '\n');
  if (Count > FindingsInMarkdown)
    Out << "\nAnd " << Count - FindingsInMarkdown << " more.\n";
  if (Memory.Baseline)
    Out << '\n' << escapeMarkdown(describe(*Memory.Baseline, Events)) << ".\n";
  if (Memory.wantsBaseline())
    Out << '\n' << escapeMarkdown(BaselineAdvice) << ".\n";
}

} // namespace ct
