// ct-report memory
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
cl::opt<bool> FailOnError("fail-on-error", cl::desc("Exit with 1 if there was a memory error"),
                          cl::sub(Command), cl::cat(reportOptions()));

/// A gate passes only on evidence: not if nothing was seen, nor if events are missing.
Verdict checkGates(const MemoryResult &Memory, const Recording &Events) {
  Verdict Outcome = Verdict::Passed;
  auto Check = [&](const cl::opt<bool> &Gate, size_t Findings, StringRef Noun) {
    std::string Cause = Findings               ? "found " + plural(Findings, Noun)
                        : Memory.Sites.empty() ? "no instrumented allocator was called"
                        : !Events.Complete
                            ? "the capture is not whole, and may hide a " + Noun.str()
                            : "";
    if (!Gate || Cause.empty())
      return;
    errs() << "ct-report: --" << Gate.ArgStr << ": " << Cause << '\n';
    Outcome = Verdict::GateFailed;
  };
  Check(FailOnLeak, Memory.Leaks.size(), "leak");
  Check(FailOnError, Memory.Errors.size(), "memory error");
  return Outcome;
}

Expected<Verdict> run() {
  static constexpr Format<decltype(writeMemoryText)> Formats[] = {
      {"text", writeMemoryText},
      {"json", writeMemoryJson},
      {"sarif", writeMemorySarif},
      {"csv", writeMemoryCsv},
      {"markdown", writeMemoryMarkdown}};
  MemoryResult Memory;
  EventInputs In;
  if (Error Failure = In.report<MemoryAnalysis>(Formats, Memory))
    return Failure;
  return checkGates(Memory, In.reader().recording());
}

} // namespace

extern const View MemoryView;
const View MemoryView{Command, run};

} // namespace ct
