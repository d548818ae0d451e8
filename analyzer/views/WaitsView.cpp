// ct-report waits
#include "analyzer/gaps/WaitGaps.h"
#include "analyzer/text/Table.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/StarvationOption.h"
#include "analyzer/waits/WaitAnalysis.h"
#include "analyzer/waits/WaitReport.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("waits", "What tasks waited for; inversions, deadlocks and starvation");
cl::list<std::string>
    FailOnFinding("fail-on-finding",
                  cl::desc("Exit with 1 on any finding, or on one of these kinds"),
                  cl::value_desc("KIND,..."), cl::ValueOptional, cl::CommaSeparated,
                  cl::sub(Command), cl::cat(reportOptions()));
StarvationOption StarvedAfter(Command);

Expected<std::vector<WaitFinding::Class>> gatedKinds() {
  std::vector<WaitFinding::Class> Kinds;
  for (StringRef Name : FailOnFinding) {
    const size_t Before = Kinds.size();
    for (WaitFinding::Class Kind : {WaitFinding::Deadlock, WaitFinding::PriorityInversion,
                                    WaitFinding::Starvation, WaitFinding::LockOrder})
      if (Name.empty() || Name.trim() == kindName(Kind))
        Kinds.push_back(Kind);
    if (Kinds.size() == Before)
      return createStringError("--fail-on-finding: '" + Name +
                               "' is no kind; they are priority-inversion, deadlock, starvation "
                               "and lock-order");
  }
  return Kinds;
}

/// The gate passes only on evidence: not if nothing was seen, nor if something went unchecked.
std::string whyGateFails(ArrayRef<WaitFinding::Class> Kinds, const WaitResult &Waits,
                         const Recording &Events) {
  std::map<WaitFinding::Class, size_t> Counts;
  for (const WaitFinding &Found : Waits.Findings)
    if (is_contained(Kinds, Found.Kind))
      ++Counts[Found.Kind];
  std::vector<std::string> Parts;
  for (const auto &[Kind, Count] : Counts)
    Parts.push_back(plural(Count, (kindName(Kind) + " finding").str()));
  if (!Parts.empty())
    return join(Parts, ", ");
  if (!Waits.SawWaits)
    return "the capture has no events of waits; build with --waits";
  if (!Events.Complete)
    return "the capture is not whole, and may hide a finding";
  if (Events.PerhapsForgotten)
    return "objects that were never deleted have been forgotten, which may hide a finding";
  if (Waits.WaitsWithoutPriority && is_contained(Kinds, WaitFinding::PriorityInversion))
    return "priorities are missing, which may hide an inversion";
  if (Waits.LockOrderIsPartial && is_contained(Kinds, WaitFinding::LockOrder))
    return "not every order of locks was checked";
  return "";
}

Expected<Verdict> run() {
  static constexpr Format<decltype(writeWaitsText)> Formats[] = {{"text", writeWaitsText},
                                                                 {"json", writeWaitsJson},
                                                                 {"csv", writeWaitsCsv},
                                                                 {"markdown", writeWaitsMarkdown}};
  auto Write = chooseWriter(Formats);
  if (!Write)
    return Write.takeError();
  Expected<std::vector<WaitFinding::Class>> Kinds = gatedKinds();
  if (!Kinds)
    return Kinds.takeError();
  if (Error Failure = StarvedAfter.parse())
    return Failure;
  EventInputs In(figure::Tasks);
  if (Error Failure = In.open())
    return Failure;
  WaitAnalysis Analyse(In.reader(), StarvedAfter.limit());
  if (Error Failure = In.read())
    return Failure;
  const WaitResult Waits = Analyse.finish();
  const Recording &Events = In.reader().recording();
  if (Error Failure = StarvedAfter.checkClock(Waits, Events))
    return Failure;
  if (Error Failure = In.write(*Write, Waits, gapsOf(Waits, Events)))
    return Failure;
  if (isFormat("csv") && !Waits.Findings.empty())
    In.warn("CSV has no place for the " + plural(Waits.Findings.size(), "finding") +
            "; see another format");
  if (Kinds->empty())
    return judge({}, In.gaps());
  const std::string Cause = whyGateFails(*Kinds, Waits, Events);
  return judge({withGaps({Cause.empty(), Cause.empty() ? "" : "--fail-on-finding: " + Cause},
                         "--fail-on-finding: the report", figure::Tasks, In.gaps())},
               In.gaps());
}

} // namespace

extern const View WaitsView;
const View WaitsView{Command, run};

} // namespace ct
