#include "analyzer/views/EventViews.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/gaps/BuildGaps.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/provenance/Provenance.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {

static cl::opt<std::string> RtosMap("rtos-map",
                                    cl::desc("Names for task IDs: 'number, name' lines"),
                                    cl::value_desc("FILE"), cl::sub(cl::SubCommand::getAll()),
                                    cl::cat(reportOptions()));

Expected<std::unique_ptr<EventReader>> makeEventReader(const Inputs &In) {
  if (Error Failure = checkNotOutput(RtosMap))
    return Failure;
  Expected<NameMap> Names = RtosMap.empty() ? NameMap() : readNameMap(RtosMap);
  if (!Names)
    return Names.takeError();
  return std::make_unique<EventReader>(In.project(), In.options().Program, std::move(*Names));
}

Error EventInputs::open() {
  if (Error Failure = openInputs(DatabaseUse::Optional).moveInto(In))
    return Failure;
  In->expectEvents();
  if (Choice)
    Files = Choice->choose(*In);
  return makeEventReader(*In).moveInto(Reader);
}

std::vector<Gap> gatherEventGaps(const Inputs &In, const Recording &Events, Figures Shown,
                                 const FileChoice &Files, std::vector<Gap> More) {
  std::vector<Gap> Gaps = gapsOfSources(In.project().units());
  append_range(Gaps, gapsOfEventSites(In.project().units()));
  excludeFiles(Gaps, Files);
  // Where no unit was built for a figure, what one of them lacks changes nothing.
  Figures Built = figure::Tasks;
  bool SendsCalls = false;
  for (const UnitRecord *Unit : In.project().units()) {
    Built |= Unit->MemorySites.empty() && (Unit->LeftAlone.empty() || Unit->WithoutMemory)
                 ? 0
                 : figure::Memory;
    SendsCalls |= any_of(Unit->Functions, [](const Function &F) { return F.Tag; });
    if (SendsCalls || !Unit->Totals.empty() ||
        any_of(Unit->Skips, [](const Skip &S) { return S.subject() == Skip::CallEvents; }))
      Built |= figure::Profile;
  }
  for (Gap &G : Gaps)
    G.Affects &= Built;
  append_range(Gaps, In.gaps());
  append_range(Gaps, gapsOf(Events));
  const auto HasTotals = [](const UnitRecord *Unit) { return !Unit->Totals.empty(); };
  if (!SendsCalls && any_of(In.project().units(), HasTotals))
    for (Gap &G : Gaps)
      G.Affects &= G.Kind == Gap::LostEvents ? ~figure::Profile : ~0;
  append_range(Gaps, More);
  Gaps = gapsAffecting(Gaps, Shown);
  putInOrder(Gaps);
  return Gaps;
}

void EventInputs::gatherGaps(std::vector<Gap> More) {
  Reader->setGaps(gatherEventGaps(*In, Reader->recording(), Shown, Files, std::move(More)));
  if (In->options().Report.HasProvenance)
    Reader->setProvenance(std::make_shared<Provenance>(provenanceOf(*In)));
}

void EventInputs::writeGaps(raw_ostream &Out) {
  if (isFormat("text"))
    return writeGapsText(Out, gaps());
  if (isFormat("markdown"))
    return writeGapsMarkdown(Out, gaps());
  warnOfGaps();
}

void EventInputs::warnOfGaps() {
  if (const GateResult Unasked = checkNoGap(gaps());
      !Unasked.Passed && !isFormat("json") && !isFormat("sarif"))
    warn("the report leaves out " + summarise(Unasked.Causes) + "; --format json lists them");
}

void EventInputs::printWarnings() const {
  outs().flush();
  const Recording &Events = Reader->recording();
  for (const StreamWarning &Warning : Events.Warnings)
    if (Warning.Kind != DamagedCapture) // Inputs has printed those.
      errs() << "ct-report: warning: " << printable(describe(Warning, Events)) << '\n';
}

} // namespace ct
