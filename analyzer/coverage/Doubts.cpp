#include "analyzer/coverage/Doubts.h"
#include "formats/database/Tallies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace ct {
namespace {

/// The tallies that miss what ran before a call that never returned.
BitVector talliesBeforeCalls(const PlanTallies &Plan) {
  const UnitRecord &Unit = *Plan.Unit;
  BitVector BeforeCall(Unit.Tallies.size());
  for (const Function &F : Unit.Functions)
    for (TallyId Id : F.PassingCalls)
      BeforeCall.set(Id);
  for (size_t Id = 0; Id < Unit.Tallies.size(); ++Id)
    if (any_of(Unit.Tallies[Id].Terms, [&](TallyId Term) { return BeforeCall[Term]; }))
      BeforeCall.set(Id);
  return BeforeCall;
}

/// Flags show a stop only if no earlier pass has gone on.
bool showsStop(const WayOn &Way, ProbeKind Probe, const PlanTallies &Plan) {
  uint64_t WentOn = 0;
  for (TallyId Id : Way.To) {
    if (Plan.Unmeasured[Id])
      return false;
    WentOn = SaturatingAdd<uint64_t>(WentOn, Plan.Values[Id]);
  }
  return Plan.Values[Way.From] > WentOn && (!WentOn || givesCounts(Probe));
}

/// The tallies that control was on its way to, and that a call may have kept from their probes.
BitVector talliesInDoubt(const PlanTallies &Plan) {
  const std::vector<Tally> &Tallies = Plan.Unit->Tallies;
  BitVector Awaited(Tallies.size());
  for (const Function &F : Plan.Unit->Functions)
    for (const WayOn &Way : F.WaysOn)
      if (showsStop(Way, F.Probe, Plan))
        for (TallyId Id : Way.To)
          Awaited.set(Id);
  // A sum has no probe, so control may have gone on to any of its terms, which have lower numbers.
  for (size_t Id = Tallies.size(); Id--;)
    if (Awaited[Id])
      for (TallyId Term : Tallies[Id].Terms)
        Awaited.set(Term);
  return Awaited &= talliesBeforeCalls(Plan);
}

bool isMissed(const FileCoverage &File, Location At) {
  const Position Wanted{At.Line, At.Column};
  const auto First = partition_point(File.Statements, [&](auto &S) { return S.At < Wanted; });
  for (auto S = First; S != File.Statements.end() && S->At == Wanted; ++S)
    if (S->Began.State == Status::Missed)
      return true;
  return false;
}

/// Such as "lines 3-5, 9".
std::string listOfLines(const std::set<uint32_t> &Lines) {
  std::vector<std::string> Ranges;
  for (auto Line = Lines.begin(); Line != Lines.end();) {
    const uint32_t First = *Line;
    uint32_t Last = First;
    while (++Line != Lines.end() && *Line == Last + 1)
      ++Last;
    Ranges.push_back(utostr(First) + (Last == First ? "" : "-" + utostr(Last)));
  }
  return (Lines.size() == 1 ? "line " : "lines ") + join(Ranges, ", ");
}

/// The missed statements of the tallies that `Choose` gives.
std::vector<Gap> missedLines(ArrayRef<PlanTallies> Plans, const Coverage &Result,
                             BitVector (&Choose)(const PlanTallies &)) {
  StringMap<const FileCoverage *> Files;
  for (const FileCoverage &File : Result.Files)
    Files[File.Path] = &File;
  std::vector<Gap> Gaps;
  for (const PlanTallies &Plan : Plans) {
    const BitVector InDoubt = Choose(Plan);
    for (const Function &F : Plan.Unit->Functions) {
      std::map<std::string, std::set<uint32_t>> Lines;
      for (const Statement &S : F.Statements) {
        const std::string &Path = Plan.Unit->Files[S.At.File].Path;
        if (const FileCoverage *File = InDoubt[S.Began] ? Files.lookup(Path) : nullptr;
            File && isMissed(*File, S.At))
          Lines[Path].insert(S.At.Line);
      }
      for (const auto &[Path, Numbers] : Lines)
        Gaps.push_back({Gap::InDoubt, figure::Coverage, Path, *Numbers.begin(),
                        listOfLines(Numbers) + " of " + F.Name,
                        "a run stopped between two probes of --lean, so some of this may have run",
                        Numbers.size()});
    }
  }
  return Gaps;
}

} // namespace

std::vector<Gap> gapsOfStoppedRuns(ArrayRef<PlanTallies> Plans, const Coverage &Result) {
  return missedLines(Plans, Result, talliesInDoubt);
}

bool leanMayHideLines(ArrayRef<PlanTallies> Plans, const Coverage &Result) {
  return !missedLines(Plans, Result, talliesBeforeCalls).empty();
}

} // namespace ct
