// ct-report tests
#include "analyzer/gaps/BuildGaps.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/selection/Selection.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/ChangeOptions.h"
#include "analyzer/views/SharedOptions.h"
#include "analyzer/views/View.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("tests", "Which tests a change needs, and which add no coverage");

FileOptions Files(Command);
ChangeOptions Changing(Command, "Choose the tests that this unified diff may affect");
cl::list<std::string> Ignore("ignore",
                             cl::desc("Changes to files that match affect no test; repeatable"),
                             cl::value_desc("PATTERN"), cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> Redundant("redundant", cl::desc("With --format list: the tests that add no coverage"),
                        cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> UniqueCause("unique-cause", cl::desc("Keep MC/DC by unique cause, not by masking"),
                          cl::sub(Command), cl::cat(reportOptions()));

Error addAffected(const Inputs &In, const MergedSites &Merged, ArrayRef<PlanTallies> Plans,
                  TestChoice &Result) {
  Expected<GitChanges> Changes = Changing.read();
  if (!Changes)
    return Changes.takeError();
  std::vector<PathPattern> Ignored;
  for (const std::string &Text : Ignore)
    Ignored.emplace_back(Text, absolutePath("."));
  Expected<std::vector<FileEdit>> Edits =
      readEdits(*Changes, Changing.nameOfDiff(), In.project(), Plans, In.captures().stamps(),
                Ignored, Result.Gaps);
  if (!Edits)
    return Edits.takeError();
  chooseAffected(Merged, Plans, *Edits, Result);
  return Error::success();
}

/// Code without probes, for which a test that seems to add nothing may be the only one.
std::vector<Gap> gapsOfUnits(ArrayRef<PlanTallies> Plans) {
  std::vector<const UnitRecord *> Units;
  std::vector<Gap> Gaps;
  for (const PlanTallies &Plan : Plans) {
    const UnitRecord &Unit = *Units.emplace_back(Plan.Unit);
    for (const Function &F : Unit.Functions)
      if (!F.NotInstrumented.empty() && Unit.LeftAlone.empty())
        Gaps.push_back({Gap::NotInstrumented, figure::Coverage, Unit.Files[F.At.File].Path,
                        F.At.Line, F.Name, F.NotInstrumented});
    for (const Skip &Skipped : Unit.Skips)
      Gaps.push_back(gapOf(Skipped, Unit.Files[Skipped.At.File].Path));
    if (Plan.Unmeasured.any())
      Gaps.push_back({Gap::ProbesLeftOut, figure::Coverage, Unit.Source, 0, "",
                      "--part or --skip-covered left out some of its probes"});
  }
  append_range(Gaps, gapsOfSources(Units));
  return gapsAffecting(Gaps, figure::Coverage);
}

Expected<TestChoice> choose(Inputs &In) {
  TestCollector Collector(In.project());
  if (Error Failure = In.read({&Collector}))
    return Failure;
  const CollectedTallies Tallies = asTheyWereBuilt(Collector.finish());
  const MergedSites Merged = mergeSites(Tallies.Plans);
  TestChoice Result = listTests(Merged, Collector.doubtful(), Collector.nested());
  if (Result.Tests.empty())
    return createStringError("no capture holds a named dump; call ct_reset() before each test, "
                             "and ct_dump_named() after it");
  const FileChoice Chosen = Files.choose(In);
  chooseSmallSet(Merged, Chosen, UniqueCause, Result);
  append_range(Result.Gaps, gapsOfUnits(Tallies.Plans));
  excludeFiles(Result.Gaps, Chosen);
  if (Changing.areGiven())
    if (Error Failure = addAffected(In, Merged, Tallies.Plans, Result))
      return Failure;
  append_range(Result.Gaps, In.gaps());
  putInOrder(Result.Gaps);
  return Result;
}

/// Standard output has only the names, so the rest goes to standard error.
void writeList(const TestChoice &Result, raw_ostream &Out) {
  if (Result.SelectsAll)
    Out << "*\n"; // The names would leave out a test that is newer than the captures.
  else
    for (const ChosenTest &Test : Result.Tests)
      if (Result.HasDiff ? Test.IsAffected : Test.InSmallSet != Redundant)
        Out << printable(Test.Name) << '\n';
  for (const SelectionCause &Cause : Result.Causes)
    if (Cause.SelectsAll || (Cause.Tests.empty() && !Cause.Function.empty()))
      errs() << "ct-report: note: " << printable(Place{Cause.Path, Cause.Line}.text())
             << " selects " << (Cause.SelectsAll ? "every" : "no") << " test: " << Cause.Reason
             << '\n';
  if (!Result.Gaps.empty())
    errs() << "ct-report: note: --format text tells of " << summarise(Result.Gaps) << '\n';
}

Expected<Verdict> run() {
  Expected<StringRef> Format = chooseFormat({"text", "json", "list"});
  if (!Format)
    return Format.takeError();
  if (Changing.areGiven() && Redundant)
    return createStringError("give only one of --diff, --since and --redundant");
  Expected<Inputs> In =
      openInputs(DatabaseUse::Required, /*OutputMayBeAnInput=*/false, /*EarlierBuilds=*/true);
  if (!In)
    return In.takeError();
  Expected<TestChoice> Result = choose(*In);
  if (!Result)
    return Result.takeError();
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        if (*Format == "json")
          writeSelectionJson(*Result, provenanceOf(*In), Out);
        else
          (*Format == "list" ? writeList : writeSelectionText)(*Result, Out);
        return Error::success();
      }))
    return Failure;
  return judge({}, Result->Gaps);
}

} // namespace

extern const View TestsView;
const View TestsView{Command, run};

} // namespace ct
