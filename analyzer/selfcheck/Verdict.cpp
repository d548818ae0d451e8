#include "analyzer/selfcheck/Verdict.h"
#include "formats/support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct::selfcheck {

static bool checksMemory(const Words &Options, const Bench &Tools) {
  return is_contained(Options, "--memory") && !Tools.Given.IsBoard;
}

static Counting countingOf(const Case &Subject, const Words &Options) {
  if (is_contained(Options, "--probe=count"))
    return Subject.Races ? Counting::Lossy : Counting::Exact;
  return is_contained(Options, "--probe=atomic") || is_contained(Options, "--probe=tag")
             ? Counting::Exact
             : Counting::Flags;
}

/// Why the case cannot be tried, if that is known without a build.
static StringRef obstacleTo(const Case &Subject, const Words &Options, const Bench &Tools) {
  if (Subject.IsCxx && Tools.Given.Cxx.empty())
    return "it is C++, and no --cxx was given";
  if (Subject.MayDie && !checksMemory(Options, Tools))
    return "it corrupts the heap, which takes Linux and --memory";
  if (Tools.runnerCaptures() &&
      any_of(Subject.Answers, [](const Answer &Each) { return Each.Keyword == "TESTS"; }))
    return "it makes named dumps, which the runner's capture does not hold";
  return "";
}

static Error checkRun(const Case &Subject, Build Kind, const Bench &Tools) {
  Expected<Behaviour> Seen = Tools.run(Subject, Kind);
  if (!Seen || Subject.MayDie)
    return Seen.takeError();
  if (Seen->Status != 0)
    return createStringError("it ends with status " + Twine(Seen->Status) + ", not 0");
  if (Seen->Output == Subject.Output)
    return Error::success();
  StringRef Printed = Seen->Output, Wanted = Subject.Output;
  for (unsigned Line = 1;; ++Line)
    if (const StringRef Is = takeLine(Printed), Should = takeLine(Wanted);
        Is != Should || (Printed.empty() && Wanted.empty()))
      return createStringError(
          formatv("its output differs from {0}.out\nline {1} is '{2}', not '{3}'", Subject.Name,
                  Line, Is.take_front(200), Should));
}

static Error checkBehaviour(const Case &Subject, Build Kind, const Bench &Tools, Verdict &Into) {
  if (Error Failure = Tools.build(Subject, Kind))
    return Failure;
  Error Failure = checkRun(Subject, Kind, Tools);
  Into.HadBadRun |= static_cast<bool>(Failure);
  return Failure;
}

static Error checkProbes(const Case &Subject, const Bench &Tools, Verdict &Into) {
  if (Error Failure = checkBehaviour(Subject, Build::Probed, Tools, Into))
    return Failure;
  const Counting Counts = countingOf(Subject, Into.Options);
  for (const View Source : {View::Coverage, View::UniqueCause, View::Memory}) {
    if (Source == View::Memory ? !checksMemory(Into.Options, Tools)
                               : !hasAnswersIn(Subject, Source))
      continue;
    Expected<json::Value> Report = Tools.report(Subject, Source);
    if (!Report)
      return Report.takeError();
    append_range(Into.Answers, compareAnswers(Subject, Source, *Report, Counts));
  }
  std::string Wrong;
  for (const Comparison &Each : Into.Answers)
    if (Each.Reported != Each.Expected)
      Wrong += formatv("\n{0}:{1}: {2} is {3}, not {4}", Subject.Files[0].Name, Each.Line,
                       Each.Keyword, Each.Reported, Each.Expected);
  return Wrong.empty() ? Error::success() : createStringError("the report is wrong" + Wrong);
}

Verdict judge(const Case &Subject, const Bench &Tools) {
  Verdict Found{.Options = Tools.optionsFor(Subject)};
  Found.Reason = obstacleTo(Subject, Found.Options, Tools);
  if (!Found.Reason.empty())
    return Found;
  auto WorksPlain = [&] {
    Error Failure = checkBehaviour(Subject, Build::Plain, Tools, Found);
    if (!Failure)
      return true;
    Found.State = Result::NotRun;
    Found.Reason = "without probes, " + toString(std::move(Failure));
    Found.Answers.clear();
    return false;
  };
  if (!Tools.Given.IsQuick && !WorksPlain())
    return Found;
  Found.State = Result::Passed;
  if (Error Failure = checkProbes(Subject, Tools, Found)) {
    Found.State = Result::Failed;
    Found.Reason = "with probes, " + toString(std::move(Failure));
    if (Tools.Given.IsQuick)
      WorksPlain();
  }
  return Found;
}

} // namespace ct::selfcheck
