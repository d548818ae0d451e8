#include "analyzer/tasks/Deadlines.h"
#include "analyzer/tasks/Seats.h"
#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include <array>
#include <cmath>

using namespace llvm;

namespace ct {

constexpr std::array<StringLiteral, 3> DeadlineFigures{"response", "ready", "jitter"};

Expected<std::vector<Deadline>> parseDeadlines(StringRef Text) {
  const auto Refuse = [&](const Twine &Why) {
    return createStringError("--fail-over " + Text + ": " + Why);
  };
  const auto [Task, Limits] = Text.rsplit(':');
  if (Task.trim().empty() || Limits.empty())
    return Refuse("write TASK:FIGURE=TIME, as in control:response=2ms");
  std::vector<Deadline> Gates;
  for (StringRef Limit : split(Limits, ',')) {
    const auto [Name, Time] = Limit.split('=');
    const auto *const Figure = find(DeadlineFigures, Name.trim().lower());
    if (Figure == DeadlineFigures.end())
      return Refuse("'" + Name + "' is no figure; they are response, ready and jitter");
    const std::optional<TimeBound> Bound = parseTimeBound(Time.trim());
    if (!Bound)
      return Refuse("'" + Time + "' is no time; give ticks, or a number and s, ms, us or ns");
    Gates.push_back({Task.trim().str(),
                     static_cast<Deadline::Class>(Figure - DeadlineFigures.begin()), *Bound,
                     ("--fail-over " + Task + ":" + Limit).str()});
  }
  return Gates;
}

static bool hasFigure(Deadline::Class Figure, const ResponseStats &Timing) {
  return Figure == Deadline::Response ? Timing.Responses.Count != 0
         : Figure == Deadline::Ready  ? Timing.Ready.Count != 0
                                      : Timing.Periods.Count > 1;
}

/// How the task exceeds the limit, or nothing.
static std::string excess(Deadline::Class Figure, uint64_t Limit, const ResponseStats &Timing,
                          const Recording &Events) {
  const auto Words = [&](const TimeSpan &Span) {
    return lengthInWords(Span.length(), Events) + " from " + Events.formatMoment(Span.Begin);
  };
  if (Figure == Deadline::Jitter)
    return Timing.jitter() <= Limit ? ""
                                    : "has a jitter of " + lengthInWords(Timing.jitter(), Events) +
                                          ", with periods of " + Words(*Timing.ShortestPeriod) +
                                          " and " + Words(*Timing.LongestPeriod);
  const bool IsReady = Figure == Deadline::Ready;
  const std::string Verb = IsReady ? "was ready for " : "took ";
  if ((IsReady ? Timing.Ready : Timing.Responses).Max > Limit)
    return Verb + (IsReady ? Words(*Timing.LongestReady) : Words(*Timing.Worst));
  const std::optional<TimeSpan> &Open = IsReady ? Timing.OpenReady : Timing.OpenResponse;
  return Open && Open->length() > Limit ? Verb + Words(*Open) + " until the run ended" : "";
}

/// Two of one name that are alive at once are not.
static bool areLivesOfOneTask(const TaskStats &A, const TaskStats &B, const Recording &Events) {
  const auto EndsBefore = [&](const TaskStats &First, const TaskStats &Second) {
    if (!First.Created || !Second.Created)
      return false;
    return (First.DeleteSeen && First.Deleted <= Second.Created) ||
           any_of(Events.Runs, [&](const RunSpan &Run) {
             return First.Created < Run.Begin && Run.Begin <= Second.Created;
           });
  };
  const Context &One = Events.Contexts[A.Task], &Other = Events.Contexts[B.Task];
  return One.plainLabel() == Other.plainLabel() &&
         (One.Id == Other.Id || EndsBefore(A, B) || EndsBefore(B, A));
}

static std::string whyDeadlineFails(const Deadline &Gate, const TaskResult &Tasks,
                                    const Recording &Events) {
  const NamePattern Pattern(Gate.Task);
  std::vector<const TaskStats *> Chosen;
  for (const TaskStats &Task : Tasks.Tasks)
    if (Pattern.mayMatch(Events.Contexts[Task.Task]))
      Chosen.push_back(&Task);
  if (Chosen.empty())
    return "the capture has no such task";
  const auto IsIdle = [&](const TaskStats *Task) {
    return isIdleTask(Events.Contexts[Task->Task]) &&
           none_of(Tasks.Tasks, [&](const TaskStats &Other) {
             return Other.Priority && Other.Priority < Task->Priority;
           });
  };
  if (!all_of(Chosen, IsIdle))
    erase_if(Chosen, IsIdle);
  if (!Tasks.SawWaits)
    return "the capture has no events of waits; build with --waits";
  if (!Events.Timed)
    return "the capture has no clock";
  if (Gate.Limit.InSeconds && !Events.TicksPerSecond)
    return "the capture does not say how fast its clock runs; give ticks, with no unit";

  // A limit such as 0.3ms has no exact double, and must not come out a tick short.
  const double Ticks = Gate.Limit.Value * (Gate.Limit.InSeconds ? Events.TicksPerSecond : 1);
  const uint64_t Limit = std::floor(std::min(Ticks * (1 + 1e-14), 0x1p63));
  std::vector<std::string> Causes;
  for (const TaskStats *Task : Chosen) {
    const Context &Who = Events.Contexts[Task->Task];
    const auto StandsIn = [&](const TaskStats *Life) {
      return hasFigure(Gate.Figure, Life->Timing) && areLivesOfOneTask(*Task, *Life, Events);
    };
    std::string Cause = excess(Gate.Figure, Limit, Task->Timing, Events);
    if (Cause.empty() && Task->Timing.UnseenWakes)
      Cause = "ran with no ready event after " + plural(Task->Timing.UnseenWakes, "wait") +
              ", so the figure is not known";
    else if (Cause.empty() &&
             (Gate.Figure == Deadline::Ready
                  ? Task->Timing.ReadyForUnknownTime
                  : Gate.Figure == Deadline::Response && Task->Timing.RespondsForUnknownTime))
      Cause = "is kept from its work at the last event, and the capture does not say how long the "
              "run went on";
    else if (Cause.empty() && none_of(Chosen, StandsIn))
      Cause = Gate.Figure == Deadline::Response ? "has no whole response in the capture"
              : Gate.Figure == Deadline::Ready  ? "is never woken and then run in the capture"
                                                : "has fewer than two periods in the capture";
    if (!Cause.empty())
      Causes.push_back(Who.title() + " " + Cause);
  }
  const auto IsMeant = [&](const TaskStats *Task) {
    return Pattern.surelyMatches(Events.Contexts[Task->Task]);
  };
  if (Causes.empty() && none_of(Chosen, IsMeant))
    return "it is not known whether there is such a task among " +
           Events.Contexts[Chosen.front()->Task].label() + "; give a pattern that fits them all";
  if (Causes.empty() && !Events.Complete)
    return "the capture is not whole, and may hide a worse case";
  if (Causes.empty() && Events.MayLackTime)
    return "times may be too short, as the debugger halted the core while the clock ran; capture "
           "without --live or named dumps, on RISC-V with --ignore-faults, or use a clock that "
           "stops with the core";
  return join(Causes, "; ");
}

GateResult checkDeadline(const Deadline &Gate, const TaskResult &Tasks, const Recording &Events) {
  const std::string Cause = whyDeadlineFails(Gate, Tasks, Events);
  return withGaps({Cause.empty(), Cause.empty() ? "" : Gate.Text + ": " + Cause},
                  Gate.Text + ": the report", figure::Tasks, Events.Gaps);
}

} // namespace ct
