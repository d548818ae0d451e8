// ct-report html
#include "analyzer/coverage/Analysis.h"
#include "analyzer/gaps/WaitGaps.h"
#include "analyzer/html/HtmlReport.h"
#include "analyzer/views/CarryOverOptions.h"
#include "analyzer/views/EventResults.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/StarvationOption.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("html", "Every view in one page that opens offline");

cl::opt<std::string> Title("title", cl::desc("The page's title (default: the project's folder)"),
                           cl::value_desc("TEXT"), cl::sub(Command), cl::cat(reportOptions()));
ScoringOptions Scoring(Command);
CarryOverOptions Carrying(Command);
LeakOptions Leaks(Command);
StarvationOption Starvation(Command);
ExemptionGate Flagged(Command);

std::string titleFor(const Inputs &In) {
  const Project &Sites = In.project();
  if (!Title.empty())
    return Title;
  return sys::path::filename(Sites.hasDatabase() ? Sites.root() : In.options().Captures.front())
      .str();
}

/// Leaks and calls link to their lines also in files that have no coverage probes.
void addSourcesOfSites(Coverage &Covered, const Recording &Events, const Project &Sites) {
  StringSet<> Wanted;
  for (const Site &Named : Events.Sites)
    Wanted.insert(Named.File);
  for (const FileCoverage &File : Covered.Files)
    Wanted.erase(File.Path);
  for (const UnitRecord *Unit : Sites.units())
    for (const SourceFile &File : Unit->Files)
      if (Wanted.erase(File.Path))
        Covered.Files.push_back({File.Path, Sites.readSource(File)});
}

Expected<std::vector<Gap>> gatherGaps(const Inputs &In, const Coverage &Covered,
                                      EventResults &Found, const FileChoice &Files) {
  std::vector<Gap> Gaps;
  if (Error Failure = settleLeaks(Found.Memory, Found.Events, Files).moveInto(Gaps))
    return Failure;
  append_range(Gaps, excludeFindings(Found.Memory, Found.Events, Files));
  append_range(Gaps, gapsOf(Found.Memory, Found.Events));
  for (Gap &OfStack : gapsOf(Found.Stacks, Found.Events)) {
    OfStack.Affects = figure::Memory; // The view that shows the stacks.
    Gaps.push_back(std::move(OfStack));
  }
  append_range(Gaps, gapsOf(Found.Waits, Found.Events));
  append_range(Gaps, gapsOf(Found.Profile, Found.Events));
  append_range(Gaps, gapsOf(Found.Slices, Found.Events));
  Gaps = gatherEventGaps(In, Found.Events, figure::Events, Files, std::move(Gaps));
  append_range(Gaps, Covered.Gaps);
  putInOrder(Gaps);
  return Gaps;
}

Expected<Verdict> run() {
  if (Error Failure = chooseFormat({"html"}).takeError())
    return Failure;
  if (outputPath() == "-" && outs().is_displayed())
    return createStringError("the page is not for a terminal; name a file with -o report.html");
  if (Error Failure = Starvation.parse())
    return Failure;
  Expected<Inputs> In = Carrying.openInputs(DatabaseUse::Optional);
  if (!In)
    return In.takeError();
  Expected<LeakPolicy> Policy = Leaks.choose(*In);
  if (!Policy)
    return Policy.takeError();
  CoverageCollector Collector(In->project());
  In->giveEarlierBuildsOnlyTo(Collector);
  ModuleList Modules;
  Expected<EventResults> Found =
      analyseEvents(*In, *Policy, Starvation.limit(), {&Collector, &Modules});
  if (!Found)
    return Found.takeError();
  if (Error Failure = Starvation.checkClock(Found->Waits, Found->Events))
    return Failure;
  const CollectedTallies Tallies = Collector.finish();
  Expected<CoverageOptions> Options = Scoring.choose(*In, Tallies, Modules);
  if (!Options)
    return Options.takeError();
  Coverage Covered = analyseWithCarryOver(In->project(), Tallies, *Options);
  std::vector<Gap> Gaps;
  if (Error Failure = gatherGaps(*In, Covered, *Found, Options->Files).moveInto(Gaps))
    return Failure;
  addSourcesOfSites(Covered, Found->Events, In->project());
  for (const std::string &Warning : Covered.Warnings)
    In->warn(Warning);

  if (Error Failure = writeReport([&](raw_ostream &Out) {
        writeHtmlReport(
            Out, {titleFor(*In), In->options().Captures, Gaps, Covered, *Found, provenanceOf(*In)});
        return Error::success();
      }))
    return Failure;
  return judge({Carrying.checkGate(Covered), Flagged.check(Covered)}, Gaps);
}

} // namespace

extern const View HtmlView;
const View HtmlView{Command, run};

} // namespace ct
