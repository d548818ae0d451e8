// ct-report coverage
#include "analyzer/coverage/ChangedLines.h"
#include "analyzer/coverage/Doubts.h"
#include "analyzer/coverage/Gates.h"
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/input/Inputs.h"
#include "analyzer/provenance/Provenance.h"
#include "analyzer/views/CarryOverOptions.h"
#include "analyzer/views/ChangeOptions.h"
#include "analyzer/views/SharedOptions.h"
#include "analyzer/views/View.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("coverage", "What ran: functions, statements, decisions, MC/DC and calls");

ScoringOptions Scoring(Command);
CarryOverOptions Carrying(Command);
ExemptionGate Flagged(Command);
cl::list<std::string> FailUnder(
    "fail-under",
    cl::desc("Exit with 1 if coverage is lower. METRIC is function, statement, line, decision, "
             "condition, mcdc or call"),
    cl::value_desc("METRIC=PERCENT,..."), cl::CommaSeparated, cl::sub(Command),
    cl::cat(reportOptions()));
cl::list<std::string> FailUnderFile("fail-under-file", cl::desc("The same for each file by itself"),
                                    cl::value_desc("METRIC=PERCENT,..."), cl::CommaSeparated,
                                    cl::sub(Command), cl::cat(reportOptions()));
ChangeOptions Changing(Command, "Report only the lines that this unified diff adds or changes");
cl::list<std::string> Tests("test", cl::desc("Count only the dumps of this name; repeatable"),
                            cl::value_desc("NAME"), cl::sub(Command), cl::cat(reportOptions()));

struct Format {
  StringRef Name;
  void (*Write)(const Coverage &, raw_ostream &);
  bool ShowsVectors = false;
  std::vector<Gap> (*OwnGaps)(const Coverage &) = nullptr;
};

const Format Formats[] = {{"text", writeCoverageSummary},
                          {"functions", writeCoverageByFunction},
                          {"source", writeAnnotatedSource, true},
                          {"json", writeCoverageJson, true},
                          {"lcov", writeLcov, false, gapsOfLcov},
                          {"lcov-mcdc", writeLcovWithMCDC, false, gapsOfLcov},
                          {"cobertura", writeCobertura},
                          {"sonarqube", writeSonarQube, false, gapsOfSonarQube},
                          {"gcov", writeGcovText},
                          {"csv", writeCoverageCsv},
                          {"markdown", writeCoverageMarkdown}};

constexpr uint64_t LargestCoberturaForGitLab = 10 << 20;

/// Of the project's ct.yaml, if it has one.
Expected<ProjectSettings> settingsOf(const Project &Sites) {
  const std::string Path = joinPath(Sites.root(), ProjectFileName);
  if (!sys::fs::exists(Path))
    return ProjectSettings();
  Expected<std::string> Text = readTextFile(Path);
  return Text ? parseProjectFile(*Text, Path) : Text.takeError();
}

Error noteUnknownFiles(Inputs &In, ArrayRef<std::string> Paths, CoverageOptions &Options) {
  Expected<ProjectSettings> Settings = Paths.empty() ? ProjectSettings() : settingsOf(In.project());
  if (!Settings)
    return Settings.takeError();
  for (const std::string &Path : Paths) {
    Gap Found{
        Gap::UnknownSource, figure::Coverage, Path, 0, "", "build it through ct-cc, or exclude it"};
    if (Settings->leavesOut({absolutePath(Path, In.project().root())}))
      Found = {Gap::Excluded, figure::Coverage, Path, 0, "", "ct.yaml says so"};
    else if (isHeaderName(Path))
      Found = {Gap::Remark, figure::Coverage,
               Path,        0,
               "",          "the diff changes it, and no unit has code of it"};
    else if (Options.Files.takes(Path))
      In.warn("the diff changes " + Path + ", which is not instrumented and so is not counted");
    Options.InputGaps.push_back(std::move(Found));
  }
  return Error::success();
}

Error narrowToChanges(Inputs &In, ArrayRef<PlanTallies> Plans, CoverageOptions &Options) {
  Expected<GitChanges> Changes = Changing.read();
  if (!Changes)
    return Changes.takeError();
  Expected<ChangedLines> Changed = readChangedLines(Changes->Diff, Changing.nameOfDiff(),
                                                    In.project(), Plans, Changes->Untracked);
  if (!Changed)
    return Changed.takeError();
  Options.OnlyLines = std::move(Changed->Lines);
  Options.ChangedWithoutSites = std::move(Changed->WithoutSites);
  return noteUnknownFiles(In, Changed->UnknownFiles, Options);
}

Expected<Coverage> measure(Inputs &In, bool FindVectors) {
  CoverageCollector Collector(In.project(), {Tests.begin(), Tests.end()});
  ModuleList Modules;
  if (Error Failure = In.read({&Collector, &Modules}))
    return Failure;
  CollectedTallies Tallies = Collector.finish();
  CoverageOptions Options;
  if (Error Failure = Scoring.choose(In, Tallies, Modules).moveInto(Options))
    return Failure;
  // The formats that go through a file line by line show both.
  Options.FindVectors = Options.ListsFilesWithoutSites = FindVectors;
  if (Changing.areGiven())
    if (Error Failure = narrowToChanges(In, Tallies.Plans, Options))
      return Failure;

  Coverage Result = analyseWithCarryOver(In.project(), Tallies, Options);
  Result.CarriesOver = In.options().EarlierBuilds;
  for (const std::string &Name : Tests)
    if (!is_contained(Result.Tests, Name))
      return createStringError("no capture holds a dump named '" + Name +
                               "'; without --test, the report lists the names");
  if (!Result.Totals[Metric::Function].Applies)
    In.warn("no function of this report is instrumented for coverage; build with "
            "--coverage=decision");
  for (const std::string &Warning : Result.Warnings)
    In.warn(Warning);
  if (In.options().Report.HasProvenance)
    Result.MadeFrom = std::make_shared<Provenance>(provenanceOf(In));
  Result.Warnings = In.warnings();
  // Not in the report, which is that of the default probes if every call returned.
  if (leanMayHideLines(Tallies.Plans, Result))
    errs() << "ct-report: note: with --lean, code before a call that never returned may show as "
              "not run\n";
  return Result;
}

Expected<Verdict> run() {
  Expected<StringRef> Name =
      chooseFormat(to_vector(map_range(Formats, [](const Format &F) { return F.Name; })));
  if (!Name)
    return Name.takeError();
  const Format &Chosen = *find_if(Formats, [&](const Format &F) { return F.Name == *Name; });
  std::vector<Gate> Gates;
  for (const auto *Option : {std::addressof(FailUnder), std::addressof(FailUnderFile)})
    for (const std::string &Text : *Option) {
      if (Error Failure = parseGate(Text, Option->ArgStr).moveInto(Gates.emplace_back()))
        return Failure;
      Gates.back().OfEachFile = Option == std::addressof(FailUnderFile);
    }

  Expected<Inputs> In = Carrying.openInputs(DatabaseUse::Required);
  if (!In)
    return In.takeError();
  Expected<Coverage> Result = measure(*In, Chosen.ShowsVectors);
  if (!Result)
    return Result.takeError();
  if (const std::vector<Gap> Own = Chosen.OwnGaps ? Chosen.OwnGaps(*Result) : std::vector<Gap>();
      !Own.empty()) {
    In->warn("the report leaves out " + summarise(Own) +
             ", so its figures may be higher than the true ones; its comments name them");
    append_range(Result->Gaps, Own);
    putInOrder(Result->Gaps);
  }
  if (Chosen.Write == writeSonarQube)
    for (const StringRef Path : filesOfNoSonarLanguage(*Result))
      In->warn("SonarQube may know no language for " + Path.str() +
               ", and then refuse the report; add it to sonar.lang.patterns.cpp, or --exclude it");
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        uint64_t Start = Out.tell();
        Chosen.Write(*Result, Out);
        if (Chosen.Write == writeCobertura && Out.tell() - Start > LargestCoberturaForGitLab)
          In->warn("the report is larger than the 10 MiB that GitLab reads; narrow it with --diff");
        return Error::success();
      }))
    return Failure;

  std::vector<GateResult> Checked = {Flagged.check(*Result)};
  for (const Gate &G : Gates)
    Checked.push_back(checkGate(G, *Result));
  Checked.push_back(Carrying.checkGate(*Result));
  return judge(std::move(Checked), Result->Gaps);
}

} // namespace

extern const View CoverageView;
const View CoverageView{Command, run};

} // namespace ct
