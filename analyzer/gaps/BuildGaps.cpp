#include "analyzer/gaps/BuildGaps.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

Gap gapOf(const Skip &Skipped, StringRef Path) {
  const Skip::Subject Of = Skipped.subject();
  // A wait without its line is still counted and timed.
  return {.Kind = Of == Skip::Waits ? Gap::Remark : Gap::NotMeasured,
          .Affects = Of == Skip::Memory       ? figure::Memory
                     : Of == Skip::CallEvents ? figure::Profile
                     : Of == Skip::Waits      ? figure::Tasks
                                              : figure::InsideFunctions,
          .File = Path.str(),
          .Line = Skipped.At.Line,
          .What = Skipped.What,
          .Reason = Skipped.Reason,
          .IsExempt = Of == Skip::LeftOutMacro};
}

static Gap gapOf(const Omission &Left) {
  std::vector<std::string> Names = Left.FirstNames;
  if (Names.size() < Left.Count)
    Names.emplace_back("...");
  if (!Left.IsExcluded)
    return {.Kind = Gap::LowerLevel,
            .Affects = figure::Coverage | figure::Profile,
            .File = Left.Path,
            .What = plural(Left.Count, "function"),
            .Reason = "built with --coverage=none and without --calls",
            .Count = Left.Count,
            .Names = std::move(Names)};
  return {.Kind = Gap::Excluded,
          .Affects = OfUnprobedFunction,
          .File = Left.Path,
          .What = Left.Count ? plural(Left.Count, "function") : "the whole source",
          .Reason = "excluded when it was built",
          .Names = std::move(Names)};
}

std::vector<Gap> gapsOfSources(ArrayRef<const UnitRecord *> Units) {
  std::vector<Gap> Gaps;
  std::map<std::pair<StringRef, bool>, const Omission *> Largest;
  for (const UnitRecord *Unit : Units) {
    if (!Unit->LeftAlone.empty())
      Gaps.push_back({Gap::SourceWithoutProbes,
                      Figures(OfUnprobedFunction & ~(Unit->WithoutMemory ? figure::Memory : 0)),
                      Unit->Source, 0, "", Unit->LeftAlone});
    for (const Omission &Left : Unit->Omissions)
      if (const Omission *&Known = Largest[{Left.Path, Left.IsExcluded}];
          !Known || Known->Count < Left.Count)
        Known = &Left;
  }
  for (const Omission *Left : make_second_range(Largest))
    Gaps.push_back(gapOf(*Left));
  return Gaps;
}

std::vector<Gap> gapsOfStaleUnits(const Project &Sites, ArrayRef<const UnitRecord *> Units,
                                  function_ref<bool(const std::string &)> IsWanted) {
  std::set<uint64_t> Plans;
  std::set<StringRef> Sources;
  for (const UnitRecord *Unit : Units) {
    Plans.insert(Unit->PlanStamp);
    Sources.insert(Unit->Source);
  }
  std::vector<Gap> Gaps;
  for (const auto &[Plan, Stale] : Sites.staleUnits()) {
    if (Plans.count(Plan) || !(IsWanted(Stale.Source) || IsWanted(Stale.ChangedFile)))
      continue;
    if (Stale.ChangedFile.empty())
      Gaps.push_back({Gap::StaleUnit, figure::Coverage, Stale.Source, 0, "",
                      "its source is gone; exclude it, or delete the database and build again"});
    else
      Gaps.push_back({Sources.count(Stale.Source) ? Gap::StaleUnit : Gap::StaleSource,
                      figure::Coverage, Stale.Source, 0, "",
                      "it was built before " + Stale.ChangedFile + " changed; build it again"});
  }
  return Gaps;
}

namespace {

/// The functions in each file that were built without `Option`.
class Lacking {
public:
  Lacking(Figures Affects, StringRef Option) : Affects(Affects), Option(Option) {}

  void note(StringRef Path, const Function &F, bool HasIt) {
    (HasIt ? With : Without)[Path].emplace(F.At.Line, F.Name);
  }

  /// Where nothing has the option, its view says so.
  void addTo(std::vector<Gap> &Gaps) {
    for (auto &[Path, Functions] : Without) {
      Gap Found{Gap::LowerLevel, Affects, Path.str(), 0, "", "built without " + Option.str()};
      for (const auto &F : Functions)
        if (const auto Others = With.find(Path); Others == With.end() || !Others->second.count(F))
          Found.Names.push_back(F.second.str());
      Found.Count = Found.Names.size();
      Found.What = plural(Found.Count, "function");
      if (Found.Count && !With.empty())
        Gaps.push_back(std::move(Found));
    }
  }

private:
  Figures Affects;
  StringRef Option;
  /// By line and name.
  std::map<StringRef, std::set<std::pair<uint32_t, StringRef>>> With, Without;
};

} // namespace

std::vector<Gap> gapsOfEventSites(ArrayRef<const UnitRecord *> Units) {
  std::vector<Gap> Gaps;
  Lacking Calls(figure::Profile, "--calls"), Memory(figure::Memory, "--memory");
  for (const UnitRecord *Unit : Units) {
    std::set<Location> Explained;
    for (const Skip &Skipped : Unit->Skips) {
      Gap Found = gapOf(Skipped, Unit->Files[Skipped.At.File].Path);
      if (Found.Affects == figure::Profile)
        Explained.insert(Skipped.At);
      if (Found.Affects & figure::Events)
        Gaps.push_back(std::move(Found));
    }
    const DenseSet<uint32_t> WithTotals(Unit->Totals.begin(), Unit->Totals.end());
    for (const auto &[Index, F] : enumerate(Unit->Functions)) {
      if (F.IsInitialiser || !Unit->LeftAlone.empty())
        continue;
      const std::string &Path = Unit->Files[F.At.File].Path;
      Memory.note(Path, F, !Unit->WithoutMemory);
      if (!F.NotInstrumented.empty())
        Gaps.push_back({Gap::NotInstrumented,
                        Figures(figure::Profile | (Unit->WithoutMemory ? 0 : figure::Memory)), Path,
                        F.At.Line, F.Name, F.NotInstrumented});
      else if (!Explained.count(F.At))
        Calls.note(Path, F, F.Tag || WithTotals.contains(Index));
    }
  }
  Calls.addTo(Gaps);
  Memory.addTo(Gaps);
  return Gaps;
}

Gap gapOfUnchosen(StringRef Path, Figures Affects) {
  return {
      Gap::Excluded, Affects, Path.str(), 0, "", "this report's --include or --exclude says so"};
}

void excludeFiles(std::vector<Gap> &Gaps, const FileChoice &Files) {
  for (Gap &G : Gaps)
    if (!G.File.empty() && !Files.takes(G.File))
      G = gapOfUnchosen(G.File, G.Affects);
}

} // namespace ct
