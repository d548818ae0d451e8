#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/CoverageGaps.h"
#include "analyzer/coverage/ExemptionGaps.h"
#include "analyzer/coverage/NeverCompiled.h"
#include "analyzer/coverage/Scorer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace ct {
namespace {

/// Sites at one position keep their order, which is outer before nested.
template <typename Site> void putInOrder(std::vector<Site> &Sites) {
  std::multimap<Position, Site> Ordered;
  for (Site &S : Sites)
    Ordered.emplace_hint(Ordered.end(), Position(S.At), std::move(S));
  llvm::move(make_second_range(Ordered), Sites.begin());
}

/// Two configurations may define one name in different places.
void makeLinkageNamesUnique(FileCoverage &File) {
  StringMap<unsigned> Uses;
  for (FunctionCoverage &F : File.Functions)
    if (unsigned Earlier = Uses[F.LinkageName]++)
      F.LinkageName += "." + utostr(Earlier);
}

} // namespace

Coverage analyseCoverage(const Project &Sites, const CollectedTallies &Tallies,
                         const CoverageOptions &Options) {
  MergedSites Merged = mergeSites(Tallies.Plans);
  Coverage Result{Sites.root().str(), Options.UniqueCause, Options.OnlyLines.has_value()};
  ExemptionFindings Findings = settleExemptions(Merged, Sites, Tallies.Plans, Options.Entries);
  if (Options.OnlyLinked)
    Result.Gaps = Options.OnlyLinked->dropOthers(Merged);
  scoreSites(Merged, Options, Result);
  Result.Tests = Merged.Tests;
  Result.Warnings = Tallies.Warnings;

  auto IsEmpty = [](const FileCoverage &File) {
    return File.Lines.empty() && File.Functions.empty() && File.Calls.empty() &&
           File.WithoutProbes.empty();
  };
  for (auto [File, Version] : zip(Result.Files, Merged.Files)) {
    if (IsEmpty(File))
      continue;
    // A function may hold text from another file, and a lambda lies inside its function.
    putInOrder(File.Statements);
    putInOrder(File.Decisions);
    putInOrder(File.Calls);
    putInOrder(File.WithoutProbes);
    makeLinkageNamesUnique(File);
    File.Source = Sites.readSource(Version);
    if (File.Source.State == SourceState::Changed)
      Result.Warnings.push_back(File.Path + " has changed since it was instrumented, so its lines "
                                            "are not annotated; rebuild and run again");
  }
  erase_if(Result.Files, IsEmpty);

  for (const PlanTallies &Plan : Tallies.Plans)
    if (!Plan.Ran && Plan.Unit->CounterBytes + Plan.Unit->TagCount > 0 &&
        !Sites.silentPlans().count(Plan.Unit->PlanStamp) &&
        Options.Files.takes(Plan.Unit->Source) &&
        !(Options.OnlyLinked && Options.OnlyLinked->lacks(Plan)))
      Result.UnitsNeverRun.push_back(Plan.Unit->Source);
  Result.UnitsNeverRun.erase(unique(Result.UnitsNeverRun), Result.UnitsNeverRun.end());
  completeGaps(Result, Sites, Tallies, Options);
  flagExemptions(Result, std::move(Findings), Options);
  addNeverCompiled(Result, Sites, Tallies, Options);
  return Result;
}

} // namespace ct
