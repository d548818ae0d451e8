#include "analyzer/coverage/Analysis.h"
#include "analyzer/coverage/Exemptions.h"
#include "analyzer/coverage/Independence.h"
#include "analyzer/coverage/MergedSites.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace ct {
namespace {

Position positionOf(Location At) { return {At.Line, At.Column}; }

Hits hitsOf(const Seen &S, bool Exempt) {
  Status State = Exempt         ? Status::Exempt
                 : S.happened() ? Status::Covered
                 : S.Unmeasured ? Status::Unmeasured
                                : Status::Missed;
  return {SaturatingAdd<uint64_t>(S.Counted, S.Flagged), S.Flagged || (S.Counted && S.Unmeasured),
          State};
}

std::vector<uint32_t> indexesOf(const SmallBitVector &Bits) {
  std::vector<uint32_t> Indexes;
  for (unsigned Index : Bits.set_bits())
    Indexes.push_back(Index);
  return Indexes;
}

/// The least level that measures it. Calls have an option of their own.
CoverageLevel levelFor(Metric M) {
  using enum CoverageLevel;
  return std::array{Function, Statement, Statement, Decision, MCDC, MCDC, None}[size_t(M)];
}

/// The sites that start on one line.
struct LineSites {
  Seen Statements, Others; ///< Each has the highest count, and all the tests.
  bool HasStatement = false;
  bool Incomplete = false;
  bool Scored = false;

  void add(const Seen &Site, bool IsStatement) {
    Seen &Highest = IsStatement ? Statements : Others;
    if (hitsOf(Site, false).Count > hitsOf(Highest, false).Count) {
      Highest.Counted = Site.Counted;
      Highest.Flagged = Site.Flagged;
    }
    Highest.Unmeasured |= Site.Unmeasured;
    Highest.Tests |= Site.Tests;
    HasStatement |= IsStatement;
  }
  const Seen &seen() const { return HasStatement ? Statements : Others; }
};

/// By file and line.
using LineMap = std::map<std::pair<uint32_t, uint32_t>, LineSites>;

class Scorer {
public:
  Scorer(const MergedSites &Sites, const CoverageOptions &Options, Coverage &Result)
      : Sites(Sites), Options(Options), Result(Result), Exemptions(Sites.Files.size()) {
    for (const SourceFile &File : Sites.Files)
      Result.Files.push_back({File.Path});
    for (const Exemption &E : Sites.Exemptions)
      Exemptions[E.File].add(E);
  }

  /// Leaves a file in the result for each of Sites.Files.
  void score() {
    for (const auto &[Key, F] : Sites.Functions)
      scoreFunction(Key.At, F);
    for (const Skip &S : Sites.Skips)
      if (isWanted(S.At))
        fileOf(S.At).Gaps.push_back({positionOf(S.At), S.What, S.Reason, false, isExempt(S.At)});
    for (const auto &[Where, Line] : Lines) {
      Location At{Where.first, Where.second};
      Hits Ran = hitsOf(Line.seen(), isExempt(At));
      fileOf(At).Lines.push_back({At.Line, Ran, Ran.State == Status::Covered && Line.Incomplete,
                                  indexesOf(Line.seen().Tests)});
      if (Line.Scored)
        for (Scores *Totals : {&Result.Totals, &fileOf(At).Totals})
          (*Totals)[Metric::Line].add(Ran.State);
    }
    for (uint32_t File = 0; File < Exemptions.size(); ++File)
      for (const ExemptionCoverage &E : Exemptions[File].result())
        if (isWanted({File, E.FirstLine}, E.LastLine))
          Result.Files[File].Exemptions.push_back(E);
  }

private:
  FileCoverage &fileOf(Location At) { return Result.Files[At.File]; }
  bool isExempt(Location At) const { return Exemptions[At.File].exemptsCode(At.Line); }

  /// Whether the report is about the line of `At`, or any from there to `LastLine`.
  bool isWanted(Location At, uint32_t LastLine = 0) const {
    if (!Options.OnlyLines)
      return true;
    auto File = Options.OnlyLines->find(Sites.Files[At.File].Path);
    if (File == Options.OnlyLines->end())
      return false;
    auto Line = File->second.lower_bound(At.Line);
    return Line != File->second.end() && *Line <= std::max(At.Line, LastLine);
  }

  void count(Metric M, Location At, Status State) {
    for (Scores *Totals : {&Result.Totals, &fileOf(At).Totals, &FunctionTotals})
      (*Totals)[M].add(State);
  }

  Hits countCode(Metric M, Location At, const Seen &Site) {
    Hits H = hitsOf(Site, isExempt(At));
    count(M, At, H.State);
    if (H.State == Status::Exempt && H.Count)
      Exemptions[At.File].noteCodeRan(At.Line);
    return H;
  }

  void addToLine(Location At, const Seen &Site, bool IsStatement, bool Complete) {
    for (LineMap *Map : {&Lines, &FunctionLines}) {
      LineSites &Line = (*Map)[{At.File, At.Line}];
      Line.add(Site, IsStatement);
      Line.Incomplete |= !Complete;
      Line.Scored |= ScoresLines;
    }
  }

  void noteLevel(Location At, const MergedFunction &F, bool Wanted) {
    for (Metric M : AllMetrics) {
      if (M == Metric::Call ? !F.Calls.empty() : F.Level >= levelFor(M))
        for (Scores *Totals : {&Result.Totals, &fileOf(At).Totals, &FunctionTotals})
          (*Totals)[M].Applies = true;
      else if (M != Metric::Call && Wanted && F.NotInstrumented.empty())
        Result.FunctionsBelowLevel[size_t(M)] += !F.Site->IsInitialiser;
    }
  }

  void scoreFunction(Location At, const MergedFunction &F) {
    FunctionTotals = {};
    FunctionLines.clear();
    ScoresLines = F.Level >= levelFor(Metric::Line);
    bool Wanted = isWanted(At, F.Site->EndLine);
    noteLevel(At, F, Wanted);

    for (const auto &[Key, Began] : F.Statements) {
      if (!isWanted(Key.At))
        continue;
      Hits H = countCode(Metric::Statement, Key.At, Began);
      fileOf(Key.At).Statements.push_back({positionOf(Key.At), H});
      addToLine(Key.At, Began, /*IsStatement=*/true, Began.happened());
    }
    for (const auto &[Key, D] : F.Decisions)
      scoreDecision(Key.At, D);
    for (const auto &[Key, Call] : F.Calls)
      if (isWanted(Key.At))
        fileOf(Key.At).Calls.push_back(
            {positionOf(Key.At), Call.Site->Callee, countCode(Metric::Call, Key.At, Call.Made)});

    if (!Wanted)
      return;
    for (const std::string &Reason : F.NotInstrumented)
      fileOf(At).Gaps.push_back({positionOf(At), F.Site->Name, Reason, true, isExempt(At)});
    if (F.Site->IsInitialiser || (F.Level == CoverageLevel::None && F.NotInstrumented.empty()))
      return;
    Hits Entered = countCode(Metric::Function, At, F.Entered);
    if (isWanted(At))
      addToLine(At, F.Entered, /*IsStatement=*/false, F.Entered.happened());
    for (const auto &[Where, Line] : FunctionLines)
      if (Line.Scored)
        FunctionTotals[Metric::Line].add(
            hitsOf(Line.seen(), isExempt({Where.first, Where.second})).State);
    fileOf(At).Functions.push_back({F.Site->Name, F.Site->LinkageName, positionOf(At),
                                    F.Site->EndLine, Entered, FunctionTotals,
                                    indexesOf(F.Entered.Tests)});
  }

  void scoreDecision(Location At, const MergedDecision &D) {
    auto PartIsWanted = [this](const auto &Part) { return isWanted(Part.At); };
    bool IsSwitch = D.Site->Kind == DecisionKind::Switch;
    if (!isWanted(At) && none_of(D.Conditions, PartIsWanted) &&
        !(IsSwitch && any_of(D.Outcomes, PartIsWanted)))
      return;
    DecisionCoverage Scored{positionOf(At), D.Site->Kind, D.Site->Text};
    bool Exempt = Exemptions[At.File].exemptsDecisions(At.Line);
    bool Complete = true;
    Seen Evaluated;
    for (auto [O, Site] : zip(D.Outcomes, D.Site->Outcomes)) {
      // An arm of a switch may be exempt by itself.
      Location Where = IsSwitch && !Exempt ? O.At : At;
      Hits Taken = hitsOf(O.Taken, Exemptions[Where.File].exemptsDecisions(Where.Line));
      if (Taken.State == Status::Exempt)
        Exemptions[Where.File].noteOutcome(Where.Line, Taken.Count);
      else
        Complete &= Taken.State == Status::Covered;
      count(Metric::Decision, At, Taken.State);
      Scored.Outcomes.push_back({Site.Label, O.At.Line, Taken});
      Evaluated += O.Taken;
    }
    Scored.Evaluated = Evaluated.happened();
    addToLine(At, Evaluated, /*IsStatement=*/false, Complete);
    if (!IsSwitch)
      scoreConditions(At, D, Exempt, Scored);
    fileOf(At).Decisions.push_back(std::move(Scored));
  }

  void scoreConditions(Location At, const MergedDecision &D, bool Exempt,
                       DecisionCoverage &Scored) {
    Scored.AtMCDCLevel = D.AtMCDCLevel;
    Seen Unmeasured{.Unmeasured = true};
    for (auto [C, Site] : zip(D.Conditions, D.Site->Conditions))
      Scored.Conditions.push_back({positionOf(C.At), Site.Text,
                                   hitsOf(D.ConditionsMeasured ? C.True : Unmeasured, Exempt),
                                   hitsOf(D.ConditionsMeasured ? C.False : Unmeasured, Exempt)});
    std::string Obstacle = judgeIndependence(D, Options, Scored.Conditions);
    if (!Obstacle.empty())
      fileOf(At).Gaps.push_back(
          {positionOf(At), "unique-cause MC/DC of " + D.Site->Text, Obstacle, false, Exempt});
    for (ConditionCoverage &C : Scored.Conditions) {
      if (Exempt)
        C.Independence = Status::Exempt;
      if (!D.AtMCDCLevel)
        continue;
      count(Metric::Condition, At, C.True.State);
      count(Metric::Condition, At, C.False.State);
      count(Metric::MCDC, At, C.Independence);
    }
  }

  const MergedSites &Sites;
  const CoverageOptions &Options;
  Coverage &Result;
  std::vector<FileExemptions> Exemptions;
  LineMap Lines;
  // Of the function in hand.
  Scores FunctionTotals;
  LineMap FunctionLines;
  bool ScoresLines = false;
};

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
  Scorer(Merged, Options, Result).score();
  Result.Tests = Merged.Tests;
  Result.Warnings = Tallies.Warnings;

  auto IsEmpty = [](const FileCoverage &File) {
    return File.Lines.empty() && File.Functions.empty() && File.Calls.empty() && File.Gaps.empty();
  };
  for (auto [File, Version] : zip(Result.Files, Merged.Files)) {
    if (IsEmpty(File))
      continue;
    // A function may hold text from another file, and a lambda lies inside its function.
    putInOrder(File.Statements);
    putInOrder(File.Decisions);
    putInOrder(File.Calls);
    putInOrder(File.Gaps);
    makeLinkageNamesUnique(File);
    File.Source = Sites.readSource(Version);
    if (File.Source.State == SourceState::Changed)
      Result.Warnings.push_back(File.Path + " has changed since it was instrumented, so its lines "
                                            "are not annotated; rebuild and run again");
  }
  erase_if(Result.Files, IsEmpty);

  for (const PlanTallies &Plan : Tallies.Plans)
    if (!Plan.Ran && Plan.Unit->CounterBytes + Plan.Unit->TagCount > 0 &&
        !Sites.silentPlans().count(Plan.Unit->PlanStamp))
      Result.UnitsNeverRun.push_back(Plan.Unit->Source);
  Result.UnitsNeverRun.erase(unique(Result.UnitsNeverRun), Result.UnitsNeverRun.end());
  return Result;
}

} // namespace ct
