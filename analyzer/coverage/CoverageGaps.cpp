#include "analyzer/coverage/CoverageGaps.h"
#include "analyzer/coverage/Doubts.h"
#include "analyzer/coverage/ExemptionGaps.h"
#include "analyzer/gaps/BuildGaps.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

static std::string partOf(const ExemptionCoverage &E) {
  std::vector<std::string> Parts;
  if (!E.Outcome.empty())
    Parts.push_back((E.Condition.empty() ? "outcome '" : "value '") + E.Outcome + "'");
  if (!E.Condition.empty())
    Parts.push_back("condition '" + E.Condition + "'");
  if (!E.Decision.empty())
    Parts.push_back("decision '" + E.Decision + "'");
  return join(Parts, " of ");
}

std::string extentOf(const ExemptionCoverage &E) {
  const std::string Part = partOf(E);
  std::string Text = !Part.empty()     ? Part + " exempt"
                     : E.OnlyDecisions ? "decisions exempt"
                                       : "exempt";
  if (Part.empty() && E.LastLine != E.FirstLine)
    Text += E.LastLine == UINT32_MAX ? " through the end of the file"
                                     : " through line " + utostr(E.LastLine);
  if (!E.Spared.empty())
    Text += ", except for " + join(E.Spared, ", ");
  if (E.Ran)
    Text += !E.Outcome.empty()     ? ", BUT IT HAPPENED"
            : !E.Condition.empty() ? ", BUT IT WAS SHOWN"
            : E.OnlyDecisions      ? ", BUT EVERY OUTCOME WAS TAKEN"
                                   : ", BUT IT RAN";
  return Text + creditsOf(E.Id, E.Reviewer, E.Origin);
}

static void addGapsOfFile(const FileCoverage &File, std::vector<Gap> &Gaps) {
  if (File.Source.State == SourceState::Changed)
    Gaps.push_back({Gap::ChangedSource, figure::Coverage, File.Path, 0, "",
                    "changed since it was instrumented; rebuild and run again"});
  else if (File.Source.State == SourceState::Missing)
    Gaps.push_back({Gap::Remark, figure::Coverage, File.Path, 0, "", "its text was not found"});
  for (const ExemptionCoverage &E : File.Exemptions)
    Gaps.push_back({E.IsDeadCode ? Gap::DeadCode : Gap::Exemption,
                    E.OnlyDecisions ? Figures(figure::Decision | figure::Condition | figure::MCDC)
                                    : figure::Coverage,
                    File.Path, E.FirstLine, extentOf(E), E.Reason});
}

/// Unmeasured items have other causes too, which are gaps of their own.
static void addProbesLeftOut(const Coverage &Result, const Project &Sites,
                             ArrayRef<PlanTallies> Plans, std::vector<Gap> &Gaps) {
  std::set<StringRef> Paths;
  for (const PlanTallies &Plan : Plans)
    if (Plan.Unmeasured.any() || Sites.silentPlans().count(Plan.Unit->PlanStamp))
      for (const SourceFile &File : Plan.Unit->Files)
        Paths.insert(File.Path);
  for (const FileCoverage &File : Result.Files) {
    Gap Found{
        Gap::ProbesLeftOut,
        0,
        File.Path,
        0,
        "",
        "--part or --skip-covered left out their probes; add the captures of the other builds"};
    for (Metric M : AllMetrics) {
      if (const uint64_t Count = File.Totals[M].Unmeasured) {
        Found.What += (Found.Affects ? ", " : "") + titleOf(M).str() + " " + utostr(Count);
        Found.Affects |= figureOf(M);
      }
    }
    if (Found.Affects && Paths.count(File.Path))
      Gaps.push_back(std::move(Found));
  }
}

void completeGaps(Coverage &Result, const Project &Sites, const CollectedTallies &Tallies,
                  const CoverageOptions &Options) {
  std::vector<const UnitRecord *> Units;
  for (const PlanTallies &Plan : Tallies.Plans)
    Units.push_back(Plan.Unit);
  std::vector<Gap> &Gaps = Result.Gaps;
  append_range(Gaps, gapsOfSources(Units));
  for (const std::string &Source : Result.UnitsNeverRun)
    Gaps.push_back({Gap::UnitNeverRun, figure::Coverage, Source, 0, "", "no capture holds it"});
  const auto IsWanted = [&](const std::string &Path) {
    return !Options.OnlyLines || Options.OnlyLines->count(Path);
  };
  erase_if(Gaps, [&](const Gap &G) { return !IsWanted(G.File); });
  append_range(Gaps, gapsOfStaleUnits(Sites, Units, IsWanted));

  for (const FileCoverage &File : Result.Files)
    addGapsOfFile(File, Gaps);
  addProbesLeftOut(Result, Sites, Tallies.Plans, Gaps);
  append_range(Gaps, gapsOfStoppedRuns(Tallies.Plans, Result));
  for (const std::string &Warning : Tallies.Warnings)
    Gaps.push_back({Gap::DamagedData, figure::Coverage, "", 0, "", Warning});
  append_range(Gaps, Options.InputGaps);
  excludeFiles(Gaps, Options.Files);
  // Even where nothing was measured, the report says why.
  Gaps = gapsAffecting(Gaps, measuredFigures(Result.Totals) | figure::Function);
  putInOrder(Gaps);
}

} // namespace ct
