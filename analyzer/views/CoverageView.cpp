// ct-report coverage
#include "analyzer/coverage/ChangedLines.h"
#include "analyzer/coverage/Gates.h"
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/input/Inputs.h"
#include "analyzer/views/View.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("coverage", "What ran: functions, statements, decisions, MC/DC and calls");

cl::opt<bool> UniqueCause("unique-cause", cl::desc("Judge MC/DC by unique cause, not by masking"),
                          cl::sub(Command), cl::cat(reportOptions()));
cl::list<std::string> FailUnder(
    "fail-under",
    cl::desc("Exit with 1 if coverage is lower. METRIC is function, statement, line, decision, "
             "condition, mcdc or call"),
    cl::value_desc("METRIC=PERCENT,..."), cl::CommaSeparated, cl::sub(Command),
    cl::cat(reportOptions()));
cl::opt<std::string> Diff("diff",
                          cl::desc("Report only the lines that this unified diff adds or changes"),
                          cl::value_desc("FILE"), cl::sub(Command), cl::cat(reportOptions()));
cl::list<std::string> Tests("test", cl::desc("Count only the dumps of this name; repeatable"),
                            cl::value_desc("NAME"), cl::sub(Command), cl::cat(reportOptions()));

struct Format {
  StringRef Name;
  void (*Write)(const Coverage &, raw_ostream &);
  bool ShowsVectors = false;
};

const Format Formats[] = {{"text", writeCoverageSummary},
                          {"functions", writeCoverageByFunction},
                          {"source", writeAnnotatedSource, true},
                          {"json", writeCoverageJson, true},
                          {"lcov", writeLcov},
                          {"cobertura", writeCobertura},
                          {"gcov", writeGcovText},
                          {"csv", writeCoverageCsv},
                          {"markdown", writeCoverageMarkdown}};

constexpr uint64_t LargestCoberturaForGitLab = 10 << 20;

Expected<Coverage> measure(Inputs &In, bool FindVectors) {
  CoverageCollector Collector(In.project(), {Tests.begin(), Tests.end()});
  if (Error Failure = In.read({&Collector}))
    return Failure;
  CollectedTallies Tallies = Collector.finish();

  CoverageOptions Options{UniqueCause, FindVectors};
  if (Diff.getNumOccurrences()) {
    Expected<ChangedLines> Changed = readChangedLines(Diff, In.project(), Tallies.Plans);
    if (!Changed)
      return Changed.takeError();
    for (const std::string &Path : Changed->UnknownSources)
      In.warn("the diff changes " + Path + ", which is not instrumented and so is not counted");
    Options.OnlyLines = std::move(Changed->Lines);
  }

  Coverage Result = analyseCoverage(In.project(), Tallies, Options);
  for (const std::string &Name : Tests)
    if (!is_contained(Result.Tests, Name))
      return createStringError("no capture holds a dump named '" + Name +
                               "'; without --test, the report lists the names");
  if (!Result.Totals[Metric::Function].Applies)
    In.warn("no function is instrumented for coverage; build with --coverage=decision");
  for (const std::string &Warning : Result.Warnings)
    In.warn(Warning);
  Result.Warnings = In.warnings();
  return Result;
}

Expected<Verdict> run() {
  Expected<StringRef> Name =
      chooseFormat(to_vector(map_range(Formats, [](const Format &F) { return F.Name; })));
  if (!Name)
    return Name.takeError();
  const Format &Chosen = *find_if(Formats, [&](const Format &F) { return F.Name == *Name; });
  std::vector<Gate> Gates(FailUnder.size());
  for (auto [Text, G] : zip(FailUnder, Gates))
    if (Error Failure = parseGate(Text).moveInto(G))
      return Failure;

  Expected<Inputs> In = openInputs(DatabaseUse::Required);
  if (!In)
    return In.takeError();
  Expected<Coverage> Result = measure(*In, Chosen.ShowsVectors);
  if (!Result)
    return Result.takeError();
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        uint64_t Start = Out.tell();
        Chosen.Write(*Result, Out);
        if (Chosen.Write == writeCobertura && Out.tell() - Start > LargestCoberturaForGitLab)
          In->warn("the report is larger than the 10 MiB that GitLab reads; narrow it with --diff");
        return Error::success();
      }))
    return Failure;

  outs().flush();
  Verdict Outcome = Verdict::Passed;
  for (const Gate &G : Gates) {
    GateResult Checked = checkGate(G, *Result);
    if (!Checked.Passed) {
      errs() << "ct-report: gate failed: " << Checked.Message << '\n';
      Outcome = Verdict::GateFailed;
    } else if (!Checked.Message.empty()) {
      In->warn(Checked.Message);
    }
  }
  return Outcome;
}

} // namespace

extern const View CoverageView;
const View CoverageView{Command, run};

} // namespace ct
