// ct-report VIEW [options] CAPTURE...
#include "analyzer/views/CommandLine.h"
#include "analyzer/views/View.h"
#include "formats/support/Files.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;

namespace ct {
extern const View CoverageView;
extern const View CompareView;
extern const View TestsView;
extern const View MemoryView;
extern const View TasksView;
extern const View WaitsView;
extern const View StacksView;
extern const View ProfileView;
extern const View TraceView;
extern const View HtmlView;
extern const View MergeView;
extern const View PlanView;
extern const View PruneView;
extern const View ExemptView;

static const View *const Views[] = {
    &CoverageView, &CompareView, &TestsView, &MemoryView, &TasksView, &WaitsView, &StacksView,
    &ProfileView,  &TraceView,   &HtmlView,  &MergeView,  &PlanView,  &PruneView, &ExemptView,
};
} // namespace ct

static cl::extrahelp Examples(R"(
A CAPTURE is a capture file, a console log that holds one, a RAM dump (with --elf) or a tag
listing.

FORMATS:
  coverage   text, functions, source, json, lcov, lcov-mcdc, cobertura, sonarqube, gcov, csv,
             markdown
  compare    text, markdown, json
  tests      text, json, list
  memory     text, json, sarif, csv, markdown
  tasks      text, json, csv, markdown
  waits      text, json, csv, markdown
  stacks     text, json, csv, markdown
  profile    text, json, folded, rules, csv, markdown
  trace      text, json, csv, perfetto, perfetto-protobuf
  plan       text, json

EXAMPLES:
  ct-report coverage ct-*.ctc
  ct-report coverage --format lcov -o app.info --fail-under line=90,decision=80 console.log
  ct-report memory --elf app.elf ram.bin
  ct-report html -o report.html ct-*.ctc
  ct-report exempt src/flash.c:88 --reason 'Needs a worn-out sector.'
  ct-report plan --flash 16K --ram 2K

The exit status is 0 when done, 1 if a gate failed or no plan fits, and 2 for bad usage or input.
)");

int main(int Count, char **Arguments) {
  InitLLVM Init(Count, Arguments);
  std::signal(SIGXFSZ, SIG_IGN); // A limit on the size of files is no crash.
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "ct-report " CT_VERSION "\n"; });
  ct::captureArguments();
  cl::HideUnrelatedOptions(ct::reportOptions());
  for (const ct::View *V : ct::Views)
    cl::HideUnrelatedOptions(ct::reportOptions(), V->Command);
  if (!cl::ParseCommandLineOptions(Count, Arguments, "Reports on runs of an instrumented program\n",
                                   &errs()))
    return 2;

  std::string Names;
  for (const ct::View *V : ct::Views) {
    Names += (Names.empty() ? "" : ", ") + V->Command.getName().str();
    if (!V->Command)
      continue;
    ct::noteCommandLine(V->Command, {Arguments, size_t(Count)});
    Expected<ct::Verdict> Outcome = V->Run();
    if (!Outcome)
      return ct::reportError("ct-report", Outcome.takeError());
    return *Outcome == ct::Verdict::Passed ? 0 : 1;
  }
  return ct::reportError("ct-report",
                         createStringError("the first argument must be a view: " + Names));
}
