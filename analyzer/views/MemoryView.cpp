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
FileOptions Files(Command);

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
  MemoryResult Memory;
  EventInputs In(figure::Memory, &Files);
  if (Error Failure = In.report<MemoryAnalysis>(Formats, Memory))
    return Failure;
  return judge(checkGates(Memory, In.reader().recording()), In.gaps());
}

} // namespace

extern const View MemoryView;
const View MemoryView{Command, run};

} // namespace ct
