#include "analyzer/probe/ProbePlan.h"
#include "analyzer/probe/FunctionEntries.h"
#include "analyzer/probe/HaltedCore.h"
#include "analyzer/probe/ImageCheck.h"
#include "formats/support/Numbers.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace ct {

static Expected<std::optional<double>> runningTime(const ProbeOptions &Options) {
  if (Options.For == "forever" || (Options.For.empty() && !Options.Until.empty()))
    return INFINITY;
  if (Options.For.empty()) {
    if (Options.Resets || !Options.TestStarts.empty() || !Options.TestEnds.empty())
      return createStringError("say how long the target runs, with --until or --for");
    return std::nullopt;
  }
  StringRef Text = Options.For;
  const double Scale = Text.consume_back("min") ? 60 : Text.consume_back("h") ? 3600 : 1;
  const std::optional<WrittenTime> Time = parseTime(Text);
  if (!Time || !(Time->Value > 0) || (Scale > 1 && Time->Unit))
    return createStringError("--for takes a time such as 500ms, 30s, 5min or 2h, or 'forever'");
  return double(Time->Value) * Scale / std::pow(10, Time->Unit.value_or(0));
}

/// `Text` is FUNCTION, or for a test FUNCTION:N.
static Error addWatches(Watch::Role Role, StringRef Text, const ProgramFile &Program,
                        ProbePlan &Plan) {
  const unsigned Most = HaltedCore::argumentRegisters(Program);
  unsigned Argument = 0;
  const bool IsGiven = Role != Watch::Until && !Text.rsplit(':').second.getAsInteger(10, Argument);
  const StringRef Name = IsGiven ? Text.rsplit(':').first : Text;
  if (Argument > Most)
    return createStringError(
        formatv("'{0}': only the first {1} arguments can be read", Text, Most));
  Expected<std::vector<FunctionEntry>> Entries = findEntries(Program, Name);
  if (!Entries)
    return Entries.takeError();
  for (const FunctionEntry &Entry : *Entries) {
    if (Argument && !Entry.HasArguments)
      return createStringError("the compiler has inlined '" + Name + "' or changed its " +
                               "parameters, so its argument cannot be read; name a function in " +
                               "another file than its callers");
    const unsigned Found =
        Entry.HasArguments && Entry.StringArgument <= Most ? Entry.StringArgument : 0;
    Plan.Asked.push_back({Role, Entry.Address, Name.str(), IsGiven ? Argument : Found});
  }
  if (any_of(*Entries, [](const FunctionEntry &Entry) { return Entry.HasDebugInformation; }))
    return Error::success();
  const CallGraph Calls(Program);
  if (none_of(*Entries,
              [&](const FunctionEntry &Entry) { return Calls.mayBeEntered(Entry.Address); }))
    Plan.PerhapsInlined.push_back(Name.str());
  return Error::success();
}

Expected<ProbePlan> makePlan(const ProbeOptions &Options, const ProgramFile &Program) {
  ProbePlan Plan;
  if (Error Failure = runningTime(Options).moveInto(Plan.Seconds))
    return Failure;
  if (Error Failure = findPatched(Program, Options.Patched).moveInto(Plan.Patched))
    return Failure;
  for (const auto &[Role, Names] : {std::pair(Watch::Until, &Options.Until),
                                    {Watch::TestStart, &Options.TestStarts},
                                    {Watch::TestEnd, &Options.TestEnds}})
    for (const std::string &Name : *Names)
      if (Error Failure = addWatches(Role, Name, Program, Plan))
        return Failure;
  return Plan;
}

} // namespace ct
