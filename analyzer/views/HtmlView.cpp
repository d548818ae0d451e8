// ct-report html
#include "analyzer/coverage/Analysis.h"
#include "analyzer/html/HtmlReport.h"
#include "analyzer/views/EventResults.h"
#include "analyzer/views/EventViews.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("html", "Every view in one page that opens offline");

cl::opt<std::string> Title("title", cl::desc("The page's title (default: the project's folder)"),
                           cl::value_desc("TEXT"), cl::sub(Command), cl::cat(reportOptions()));
ScoringOptions Scoring(Command);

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

std::vector<Gap> gatherGaps(const Inputs &In, const Coverage &Covered, EventResults &Found,
                            const FileChoice &Files) {
  std::vector<Gap> Gaps = excludeFindings(Found.Memory, Found.Events, Files);
  append_range(Gaps, gapsOf(Found.Memory, Found.Events));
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
  Expected<Inputs> In = openInputs(DatabaseUse::Optional);
  if (!In)
    return In.takeError();
  CoverageCollector Collector(In->project());
  ModuleList Modules;
  Expected<EventResults> Found = analyseEvents(*In, {&Collector, &Modules});
  if (!Found)
    return Found.takeError();
  const CollectedTallies Tallies = Collector.finish();
  Expected<CoverageOptions> Options = Scoring.choose(*In, Tallies, Modules);
  if (!Options)
    return Options.takeError();
  Coverage Covered = analyseCoverage(In->project(), Tallies, *Options);
  const std::vector<Gap> Gaps = gatherGaps(*In, Covered, *Found, Options->Files);
  addSourcesOfSites(Covered, Found->Events, In->project());
  for (const std::string &Warning : Covered.Warnings)
    In->warn(Warning);

  if (Error Failure = writeReport([&](raw_ostream &Out) {
        writeHtmlReport(Out, {titleFor(*In), In->options().Captures, Gaps, Covered, Found->Events,
                              Found->Memory, Found->Tasks, Found->Slices, Found->Profile});
        return Error::success();
      }))
    return Failure;
  return judge({}, Gaps);
}

} // namespace

extern const View HtmlView;
const View HtmlView{Command, run};

} // namespace ct
