// ct-report stacks
#include "analyzer/stacks/StackReport.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/EventViews.h"
#include "formats/support/Numbers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace stacks_view {

static cl::SubCommand Command("stacks", "Each task's stack: its size, and the most that was used");
static cl::opt<std::string> FailOver("fail-over",
                                     cl::desc("Exit with 1 if more of a stack was used, as in 80%"),
                                     cl::value_desc("PERCENT"), cl::sub(Command),
                                     cl::cat(reportOptions()));

/// It passes only if every task that ran has a mark.
static GateResult checkShare(double Percent, const StackResult &Result, const Recording &Events) {
  std::vector<std::string> Causes;
  for (const StackUse &Use : Result.Stacks)
    if (Use.used() * 100.0 > Percent * Use.Size && Use.Size)
      Causes.push_back(formatv("{0} used {1} of {2} bytes", Events.Contexts[Use.Task].title(),
                               Use.used(), Use.Size));
  for (const Gap &Missing : gapsOf(Result, Events))
    Causes.push_back(Missing.What + " is not measured");
  if (Result.Stacks.empty())
    Causes.emplace_back("no stack was seen");
  if (!Events.Complete)
    Causes.emplace_back("the capture is not whole, and may lack the mark of a task that ended");
  return {Causes.empty(),
          Causes.empty() ? "" : "--fail-over " + FailOver + ": " + printable(join(Causes, "; "))};
}

static Expected<Verdict> run() {
  static constexpr Format<decltype(writeStacksText)> Formats[] = {
      {"text", writeStacksText},
      {"json", writeStacksJson},
      {"csv", writeStacksCsv},
      {"markdown", writeStacksMarkdown}};
  const std::optional<double> Percent = parseWithUnit(FailOver, {{"%", 1}, {"", 1}});
  if (FailOver.getNumOccurrences() && !(Percent && *Percent >= 0 && *Percent <= 100))
    return createStringError("--fail-over: '" + FailOver + "' is no share from 0% to 100%");
  StackResult Result;
  EventInputs In(figure::Tasks);
  if (Error Failure = In.report<StackAnalysis>(Formats, Result))
    return Failure;
  std::vector<GateResult> Gates;
  if (Percent)
    Gates.push_back(checkShare(*Percent, Result, In.reader().recording()));
  return judge(std::move(Gates), In.gaps());
}

} // namespace stacks_view

extern const View StacksView;
const View StacksView{stacks_view::Command, stacks_view::run};

} // namespace ct
