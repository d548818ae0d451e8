// ct-report trace
#include "analyzer/memory/MemoryAnalysis.h"
#include "analyzer/text/Table.h"
#include "analyzer/trace/MarkTiming.h"
#include "analyzer/trace/TraceWriters.h"
#include "analyzer/trace/TrackExport.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/View.h"
#include "formats/support/NumberOption.h"
#include "formats/support/Numbers.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("trace", "List the events, time marks, or export for Perfetto");
cl::opt<Detail>
    Level("level", cl::desc("How much to show"), cl::init(Detail::Source),
          cl::values(clEnumValN(Detail::Rtos, "rtos", "Tasks, interrupts, memory, marks"),
                     clEnumValN(Detail::Function, "function", "And calls"),
                     clEnumValN(Detail::Source, "source", "And probes (default)")),
          cl::sub(Command), cl::cat(reportOptions()));
cl::list<std::string> Tasks("task", cl::desc("Only this task or interrupt: a name, pattern or ID"),
                            cl::value_desc("NAME"), cl::sub(Command), cl::cat(reportOptions()));
cl::list<std::string> Cores("core", cl::desc("Only what happens on this core"), cl::value_desc("N"),
                            cl::sub(Command), cl::cat(reportOptions()));
cl::list<std::string> Functions("function", cl::desc("Only what happens inside this function"),
                                cl::value_desc("NAME"), cl::sub(Command), cl::cat(reportOptions()));
cl::opt<std::string> From("from", cl::desc("Start here: ticks, or such as 2.5ms"),
                          cl::value_desc("TIME"), cl::sub(Command), cl::cat(reportOptions()));
cl::opt<std::string> To("to", cl::desc("Stop here"), cl::value_desc("TIME"), cl::sub(Command),
                        cl::cat(reportOptions()));
constexpr StringLiteral TriggerForms =
    "fault, error, lost, mark:N, interrupt:N, task:NAME or function:NAME";
const std::string TriggerHelp = "Only the events around one: " + TriggerForms.str();
cl::opt<std::string> TriggerText("trigger", cl::desc(TriggerHelp), cl::value_desc("EVENT"),
                                 cl::sub(Command), cl::cat(reportOptions()));
NumberOption<unsigned> Occurrence("occurrence", cl::desc("Trigger the Nth time (default 1)"),
                                  cl::value_desc("N"), cl::init(1), cl::sub(Command),
                                  cl::cat(reportOptions()));
NumberOption<unsigned> Before("before", cl::desc("Events before the trigger (default 40)"),
                              cl::value_desc("N"), cl::init(40), cl::sub(Command),
                              cl::cat(reportOptions()));
NumberOption<unsigned> After("after", cl::desc("Events after the trigger (default 10)"),
                             cl::value_desc("N"), cl::init(10), cl::sub(Command),
                             cl::cat(reportOptions()));
cl::list<std::string> Between("between", cl::desc("Give the times from mark A to mark B"),
                              cl::value_desc("A:B"), cl::sub(Command), cl::cat(reportOptions()));

Expected<TraceSelection> selection() {
  TraceSelection Chosen{Level};
  for (const std::string &Name : Tasks)
    Chosen.Tasks.emplace_back(Name);
  for (const std::string &Number : Cores)
    if (!parseNumberInto(Number, Chosen.Cores.emplace_back()))
      return createStringError("--core: '" + Number + "' is not the number of a core, from 0");
  for (const std::string &Name : Functions)
    Chosen.Functions.emplace_back(Name);
  for (auto [Option, Bound] : {std::pair(&From, &Chosen.From), std::pair(&To, &Chosen.To)})
    if (Option->getNumOccurrences() && !(*Bound = parseTimeBound(*Option)))
      return createStringError("--" + Option->ArgStr + ": '" + Option->getValue() +
                               "' is no time; give ticks, or a number and s, ms, us or ns");
  if (Chosen.From && Chosen.To && Chosen.From->InSeconds == Chosen.To->InSeconds &&
      Chosen.From->Value > Chosen.To->Value)
    return createStringError("--from is later than --to");
  return Chosen;
}

/// Sets up `Memory` if the trigger needs it.
Expected<Trigger> parseTrigger(EventReader &Reader, std::optional<MemoryAnalysis> &Memory) {
  const Recording &Events = Reader.recording();
  Trigger Window{nullptr, Detail::Tasks, Occurrence, Before, After};
  auto [Kind, Argument] = StringRef(TriggerText).split(':');
  uint64_t Number = 0;
  bool HasNumber = parseNumberInto(Argument, Number);
  NamePattern Name(Argument);
  if (TriggerText == "fault" || TriggerText == "lost") {
    Event::Class Wanted = Kind == "fault" ? Event::Fault : Event::Lost;
    Window.Fires = [Wanted](const Event &E) { return E.Kind == Wanted; };
  } else if (TriggerText == "error") {
    Window.Needs = Memory.emplace(Reader).detail();
    Window.Fires = [&Memory, Seen = uint64_t{0}](const Event &) mutable {
      return std::exchange(Seen, Memory->errorCount()) != Memory->errorCount();
    };
  } else if (Kind == "mark" && HasNumber) {
    Window.Fires = [Number](const Event &E) {
      return (E.Kind == Event::Mark || E.Kind == Event::MarkValue) && E.Number == Number;
    };
  } else if (Kind == "interrupt" && HasNumber) {
    Window.Fires = [Number, &Events](const Event &E) {
      return E.Kind == Event::InterruptEnter && Events.Contexts[E.Task].Id == Number;
    };
  } else if (Kind == "task" && !Argument.empty()) {
    Window.Fires = [Name, &Events](const Event &E) {
      return E.Kind == Event::TaskEnter && Name.matches(Events.Contexts[E.Task], E.At);
    };
  } else if (Kind == "function" && !Argument.empty()) {
    Window.Needs = Detail::Function;
    Window.Fires = [Name, &Events](const Event &E) {
      return E.Kind == Event::FunctionEnter && Name.matches(Events.Sites[E.Site].Function);
    };
  } else {
    return createStringError("--trigger: '" + TriggerText + "' is none of " + TriggerForms);
  }
  if (!Occurrence)
    return createStringError("--occurrence counts from 1");
  return Window;
}

Error readAll(EventInputs &In, const TraceFilter &Filter) {
  if (Error Failure = In.read())
    return Failure;
  In.gatherGaps();
  if (StringRef Problem = Filter.clockProblem(); !Problem.empty())
    return createStringError(Problem);
  return Error::success();
}

template <auto MakeWriter>
Error writeListing(raw_ostream &Out, EventInputs &In, const TraceFilter &Filter) {
  std::optional<MemoryAnalysis> Memory;
  std::optional<Trigger> Window;
  if (TriggerText.getNumOccurrences())
    if (Error Failure = parseTrigger(In.reader(), Memory).moveInto(Window))
      return Failure;
  std::unique_ptr<TraceWriter> Writer = MakeWriter(Out, In.reader());
  TraceListing Listing(In.reader(), Filter, Window, *Writer);
  Error Failure = readAll(In, Filter);
  Writer->finish();
  if (Failure || Listing.linesWritten())
    return Failure;
  uint64_t Total = In.reader().recording().Events;
  if (Window)
    In.warn("the trigger '" + TriggerText + "' came " + plural(Listing.occurrences(), "time") +
            " in " + plural(Total, "event") + ", so nothing is listed");
  else
    In.warn(Total ? "none of " + plural(Total, "event") + " passes the filters"
                  : "there are no events; they come from RTOS hooks, --calls and --memory");
  return Error::success();
}

template <auto MakeWriter>
Error writeTracks(raw_ostream &Out, EventInputs &In, const TraceFilter &Filter) {
  if (TriggerText.getNumOccurrences())
    return createStringError("an export has no trigger; choose its window with --from and --to");
  if (MakeWriter == makePerfettoProtobuf && Out.is_displayed())
    return createStringError("this format is not text; name a file with -o");
  std::unique_ptr<PerfettoWriter> Writer = MakeWriter(Out);
  TrackExport Tracks(In.reader(), Filter, *Writer);
  MemoryAnalysis Memory(In.reader());
  Memory.ledger().HeapChanged = [&](uint64_t Heap, uint64_t Time, uint64_t Bytes) {
    Tracks.heapChanged(Heap, Time, Bytes);
  };
  Error Failure = readAll(In, Filter);
  Writer->finish();
  return Failure;
}

template <auto Write>
Error writeIntervals(raw_ostream &Out, EventInputs &In, const TraceFilter &Filter) {
  if (TriggerText.getNumOccurrences())
    return createStringError("--between has no trigger; choose its window with --from and --to");
  std::vector<MarkInterval> Wanted;
  for (StringRef Text : Between) {
    MarkInterval &Interval = Wanted.emplace_back();
    auto [First, Second] = Text.split(':');
    if (!parseNumberInto(First, Interval.From) || !parseNumberInto(Second, Interval.To))
      return createStringError("--between: '" + Text + "' is not two mark numbers, such as 1:2");
  }
  MarkTiming Timing(In.reader(), Filter, std::move(Wanted));
  if (Error Failure = readAll(In, Filter))
    return Failure;
  Write(Out, Timing.intervals(), In.reader().recording());
  return Error::success();
}

Expected<Verdict> run() {
  using Writer = Error(raw_ostream &, EventInputs &, const TraceFilter &);
  static constexpr Format<Writer> OfEvents[] = {
      {"text", writeListing<makeTextTrace>},
      {"json", writeListing<makeJsonTrace>},
      {"csv", writeListing<makeCsvTrace>},
      {"perfetto", writeTracks<makePerfettoJson>},
      {"perfetto-protobuf", writeTracks<makePerfettoProtobuf>}};
  static constexpr Format<Writer> OfIntervals[] = {{"text", writeIntervals<writeIntervalsText>},
                                                   {"json", writeIntervals<writeIntervalsJson>},
                                                   {"csv", writeIntervals<writeIntervalsCsv>}};
  Expected<Writer *> Write = Between.empty() ? chooseWriter(OfEvents) : chooseWriter(OfIntervals);
  if (!Write)
    return Write.takeError();
  Expected<TraceSelection> Chosen = selection();
  if (!Chosen)
    return Chosen.takeError();
  EventInputs In(figure::Events);
  if (Error Failure = In.open())
    return Failure;
  TraceFilter Filter(In.reader(), std::move(*Chosen));
  if (Error Failure = writeReport([&](raw_ostream &Out) { return (*Write)(Out, In, Filter); }))
    return Failure;
  In.warnOfGaps();
  In.printWarnings();
  return judge({}, In.gaps());
}

} // namespace

extern const View TraceView;
const View TraceView{Command, run};

} // namespace ct
