// ct-report memory
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/memory/MemoryAnalysis.h"
#include "analyzer/memory/MemoryReport.h"
#include "analyzer/text/Table.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("memory", "Leaks, memory errors, and the use of each site, task and heap");
cl::opt<bool> FailOnLeak("fail-on-leak", cl::desc("Exit with 1 if a block leaked"),
                         cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> FailOnGrowth("fail-on-growth",
                           cl::desc("Exit with 1 if a site's live bytes keep growing"),
                           cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> FailOnError("fail-on-error", cl::desc("Exit with 1 if there was a memory error"),
                          cl::sub(Command), cl::cat(reportOptions()));
FileOptions Files(Command);
LeakOptions Leaks(Command);

/// A gate passes only on evidence: not if nothing was seen, nor if events are missing.
std::vector<GateResult> checkGates(const MemoryResult &Memory, const Recording &Events) {
  std::vector<GateResult> Gates;
  auto Check = [&](const cl::opt<bool> &Gate, size_t Findings, StringRef Noun) {
    const std::string Cause = Findings               ? "found " + plural(Findings, Noun)
                              : Memory.Sites.empty() ? "no instrumented allocator was called"
                              : !Events.Complete
                                  ? "the capture is not whole, and may hide a " + Noun.str()
                                  : "";
    const std::string Name = "--" + Gate.ArgStr.str() + ": ";
    if (Gate)
      Gates.push_back(withGaps({Cause.empty(), Cause.empty() ? "" : Name + Cause},
                               Name + "the report", figure::Memory, Events.Gaps));
  };
  Check(FailOnLeak, Memory.Leaks.size(), "leak");
  Check(FailOnGrowth, count_if(Memory.Growing, [](const Growth &G) { return !G.Allowance; }),
        "growing site");
  Check(FailOnError, Memory.Errors.size(), "memory error");
  return Gates;
}

Expected<Verdict> run() {
  static constexpr Format<decltype(writeMemoryText)> Formats[] = {
      {"text", writeMemoryText},
      {"json", writeMemoryJson},
      {"sarif", writeMemorySarif},
      {"csv", writeMemoryCsv},
      {"markdown", writeMemoryMarkdown}};
  auto Write = chooseWriter(Formats);
  if (!Write)
    return Write.takeError();
  EventInputs In(figure::Memory, &Files);
  if (Error Failure = In.open())
    return Failure;
  Expected<LeakPolicy> Policy = Leaks.choose(In.inputs());
  if (!Policy)
    return Policy.takeError();
  MemoryAnalysis Blocks(In.reader(), *Policy);
  if (Error Failure = In.read())
    return Failure;

  MemoryResult Memory = Blocks.finish();
  const Recording &Events = In.reader().recording();
  Expected<std::vector<Gap>> Gaps = settleLeaks(Memory, Events, In.files());
  if (!Gaps)
    return Gaps.takeError();
  if (isFormat("csv")) // It has no place for them.
    for (const Gap &G : *Gaps)
      In.warn(describe(G));
  append_range(*Gaps, excludeFindings(Memory, Events, In.files()));
  append_range(*Gaps, gapsOf(Memory, Events));
  if (Error Failure = In.write(*Write, Memory, std::move(*Gaps)))
    return Failure;
  return judge(checkGates(Memory, Events), In.gaps());
}

} // namespace

extern const View MemoryView;
const View MemoryView{Command, run};

} // namespace ct
