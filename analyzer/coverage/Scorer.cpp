#include "analyzer/coverage/Scorer.h"
#include "analyzer/coverage/Exemptions.h"
#include "analyzer/coverage/Independence.h"
#include "analyzer/gaps/BuildGaps.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace ct {
namespace {

Position positionOf(Location At) { return {At.Line, At.Column}; }

Hits hitsOf(const Seen &S, bool Exempt) {
  Status State = Exempt || S.isDead() ? Status::Exempt
                 : S.happened()       ? Status::Covered
                 : S.Unmeasured       ? Status::Unmeasured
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
  bool Incomplete = false;
  bool Scored = false;
  bool IsDead = true;
  bool IsExempt = true; ///< If only some of its sites are, it has the others.

  void add(const Seen &Site, bool IsStatement) {
    if (Site.isDead())
      return;
    IsDead = false;
    Seen &Highest = IsStatement ? Statements : Others;
    if (hitsOf(Site, false).Count > hitsOf(Highest, false).Count) {
      Highest.Counted = Site.Counted;
      Highest.Flagged = Site.Flagged;
    }
    Highest.Unmeasured |= Site.Unmeasured;
    Highest.Tests |= Site.Tests;
  }
  /// A loop that was entered by goto never began, and yet its test may have run.
  const Seen &seen() const {
    return Statements.happened() || (Statements.Unmeasured && !Others.happened()) ? Statements
                                                                                  : Others;
  }
};

/// By file and line.
using LineMap = std::map<std::pair<uint32_t, uint32_t>, LineSites>;

class Scorer {
public:
  Scorer(const MergedSites &Sites, const CoverageOptions &Options, Coverage &Result)
      : Sites(Sites), Options(Options), Result(Result), Exemptions(Sites.Files.size()) {
    for (const SourceFile &File : Sites.Files) {
      Result.Files.push_back({File.Path});
      IsChosen.push_back(Options.Files.takes(File.Path));
    }
    for (const Exemption &E : Sites.Exemptions)
      Exemptions[E.File].add(E);
  }

  void score() {
    for (const auto &[Key, F] : Sites.Functions)
      if (IsChosen[Key.At.File])
        scoreFunction(Key.At, F);
      else if (!Options.OnlyLines || Options.OnlyLines->count(fileOf(Key.At).Path))
        Unchosen.insert(Key.At.File);
    FunctionName = "";
    for (const Skip &S : Sites.Skips)
      if (isWanted(S.At))
        noteUnprobed(S.At, gapOf(S, fileOf(S.At).Path));
    for (const auto &[Where, Line] : Lines) {
      Location At{Where.first, Where.second};
      Hits Ran = hitsOf(Line.seen(), Line.IsDead || Line.IsExempt);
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
    for (const auto &[Key, Names] : BelowLevel)
      noteLowerLevel(Key.first, Key.second, Names);
    for (uint32_t File : Unchosen)
      Result.Gaps.push_back(gapOfUnchosen(Sites.Files[File].Path, figure::Coverage));
  }

private:
  FileCoverage &fileOf(Location At) { return Result.Files[At.File]; }
  FileExemptions::LineOfFunction lineOf(Location At) const { return {At.Line, FunctionName}; }
  bool isExempt(Location At) const { return Exemptions[At.File].exemptsCode(lineOf(At)); }

  /// Whether the report is about the line of `At`, or any from there to `LastLine`.
  bool isWanted(Location At, uint32_t LastLine = 0) const {
    if (!Options.OnlyLines || !IsChosen[At.File])
      return IsChosen[At.File];
    auto File = Options.OnlyLines->find(Sites.Files[At.File].Path);
    if (File == Options.OnlyLines->end())
      return false;
    auto Line = File->second.lower_bound(At.Line);
    return Line != File->second.end() && *Line <= std::max(At.Line, LastLine);
  }

  void noteUnprobed(Location At, Gap Found) {
    const bool Exempt = isExempt(At) || (Found.IsExempt && Found.Affects == figure::MCDC);
    fileOf(At).WithoutProbes.push_back(
        {positionOf(At), Found.What, Found.Reason, Found.Kind != Gap::NotMeasured, Exempt});
    Found.IsExempt |= Exempt;
    // A source without probes is a gap of its own, whichever of its lines the report is about.
    if (Found.Kind != Gap::SourceWithoutProbes)
      Result.Gaps.push_back(std::move(Found));
  }

  void noteLowerLevel(uint32_t File, Figures Lacking, const std::vector<std::string> &Names) {
    std::vector<std::string> Titles;
    for (Metric M : AllMetrics)
      if (Lacking & figureOf(M) && Result.Totals[M].Applies)
        Titles.push_back(nameOf(M).str());
    if (!Titles.empty())
      Result.Gaps.push_back({.Kind = Gap::LowerLevel,
                             .Affects = Lacking,
                             .File = Sites.Files[File].Path,
                             .What = plural(Names.size(), "function"),
                             .Reason = "not built for " + join(Titles, ", ") + " coverage",
                             .Count = Names.size(),
                             .Names = Names});
  }

  void count(Metric M, Location At, Status State) {
    for (Scores *Totals : {&Result.Totals, &fileOf(At).Totals, &FunctionTotals})
      (*Totals)[M].add(State);
  }

  Hits countCode(Metric M, Location At, const Seen &Site) {
    Hits H = hitsOf(Site, isExempt(At));
    count(M, At, H.State);
    if (H.State == Status::Exempt && H.Count)
      Exemptions[At.File].noteCodeRan(lineOf(At));
    if (Site.isDead())
      Exemptions[At.File].noteDead(At.Line, *Site.RuledOutBy);
    return H;
  }

  void addToLine(Location At, const Seen &Site, bool IsStatement, bool Complete) {
    const bool Exempt = isExempt(At);
    for (LineMap *Map : {&Lines, &FunctionLines}) {
      LineSites &Line = (*Map)[{At.File, At.Line}];
      if (Exempt && !Line.IsExempt)
        continue;
      if (!Exempt && Line.IsExempt)
        Line = {.IsExempt = false};
      Line.add(Site, IsStatement);
      Line.Incomplete |= !Complete && !Site.isDead();
      Line.Scored |= ScoresLines;
    }
  }

  void noteLevel(Location At, const MergedFunction &F, bool Wanted) {
    Figures Lacking = F.HasCallSites && F.Level >= CoverageLevel::Statement ? 0 : figure::Call;
    for (Metric M : AllMetrics) {
      if (M == Metric::Call ? !F.Calls.empty() : F.Level >= levelFor(M))
        for (Scores *Totals : {&Result.Totals, &fileOf(At).Totals, &FunctionTotals})
          (*Totals)[M].Applies = true;
      else if (M != Metric::Call)
        Lacking |= figureOf(M);
    }
    if (Wanted && F.NotInstrumented.empty() && !F.Site->IsInitialiser)
      BelowLevel[{At.File, Lacking}].push_back(F.Site->Name);
  }

  void scoreFunction(Location At, const MergedFunction &F) {
    FunctionName = F.Site->Name;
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
    const bool IsSource = !F.Holders[0]->Unit->LeftAlone.empty();
    for (const std::string &Reason : F.NotInstrumented)
      noteUnprobed(At, {IsSource ? Gap::SourceWithoutProbes : Gap::NotInstrumented,
                        figure::Coverage, fileOf(At).Path, At.Line, F.Site->Name, Reason});
    if (F.Site->IsInitialiser || (F.Level == CoverageLevel::None && F.NotInstrumented.empty()))
      return;
    Hits Entered = countCode(Metric::Function, At, F.Entered);
    if (isWanted(At))
      addToLine(At, F.Entered, /*IsStatement=*/false, F.Entered.happened());
    for (const LineSites &Line : make_second_range(FunctionLines))
      if (Line.Scored)
        FunctionTotals[Metric::Line].add(hitsOf(Line.seen(), Line.IsDead || Line.IsExempt).State);
    fileOf(At).Functions.push_back({F.Site->Name, F.Site->LinkageName, positionOf(At),
                                    F.Site->EndLine, Entered, FunctionTotals,
                                    indexesOf(F.Entered.Tests)});
  }

  void scoreDecision(Location At, const MergedDecision &D) {
    auto PartIsWanted = [this](const auto &Part) { return isWanted(Part.At); };
    bool IsSwitch = D.Site->Kind == DecisionKind::Switch;
    Seen Evaluated;
    for (const MergedOutcome &O : D.Outcomes)
      Evaluated += O.Taken;
    const bool IsDead = Evaluated.isDead();
    const bool Exempt = IsDead || Exemptions[At.File].exemptsDecisions(lineOf(At));
    DecisionCoverage Scored{positionOf(At), D.Site->Kind, D.Site->Text};
    for (auto [O, Site] : zip(D.Outcomes, D.Site->Outcomes)) {
      // An arm of a switch may be exempt by itself.
      Location Where = IsSwitch && !Exempt ? O.At : At;
      Hits Taken =
          hitsOf(O.Taken, IsDead || Exemptions[Where.File].exemptsDecisions(lineOf(Where)));
      if (Taken.State == Status::Exempt)
        Exemptions[Where.File].noteOutcome(lineOf(Where), Taken.Count);
      Scored.Outcomes.push_back({Site.Label, O.At.Line, Taken});
    }
    // Only now, since an exemption is judged by all its outcomes.
    if (!isWanted(At) && none_of(D.Conditions, PartIsWanted) &&
        !(IsSwitch && any_of(D.Outcomes, PartIsWanted)))
      return;
    if (IsDead)
      Exemptions[At.File].noteDead(At.Line, *Evaluated.RuledOutBy);
    Scored.Evaluated = Evaluated.happened();
    if (!IsSwitch)
      scoreConditions(At, D, Exempt, Scored);
    exemptParts(D, Scored, Exemptions[At.File]);
    countDecision(At, Scored, Evaluated);
    fileOf(At).Decisions.push_back(std::move(Scored));
  }

  void countDecision(Location At, const DecisionCoverage &D, const Seen &Evaluated) {
    bool Complete = true;
    for (const OutcomeCoverage &O : D.Outcomes) {
      Complete &= O.Taken.State == Status::Covered || O.Taken.State == Status::Exempt;
      count(Metric::Decision, At, O.Taken.State);
    }
    addToLine(At, Evaluated, /*IsStatement=*/false, Complete);
    if (!D.AtMCDCLevel)
      return;
    for (const ConditionCoverage &C : D.Conditions) {
      count(Metric::Condition, At, C.True.State);
      count(Metric::Condition, At, C.False.State);
      count(Metric::MCDC, At, C.Independence);
    }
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
      noteUnprobed(At, {Gap::NotMeasured, figure::MCDC, fileOf(At).Path, At.Line,
                        "unique-cause MC/DC of " + D.Site->Text, Obstacle, 1, Exempt});
    if (Exempt)
      for (ConditionCoverage &C : Scored.Conditions)
        exemptCondition(C);
  }

  const MergedSites &Sites;
  const CoverageOptions &Options;
  Coverage &Result;
  std::vector<FileExemptions> Exemptions;
  std::vector<bool> IsChosen;
  std::set<uint32_t> Unchosen; ///< Those of the other files that hold a function.
  /// The names of functions, by their file and the figures that they are not in.
  std::map<std::pair<uint32_t, Figures>, std::vector<std::string>> BelowLevel;
  LineMap Lines;
  // Of the function in hand.
  StringRef FunctionName;
  Scores FunctionTotals;
  LineMap FunctionLines;
  bool ScoresLines = false;
};

} // namespace

void scoreSites(const MergedSites &Sites, const CoverageOptions &Options, Coverage &Result) {
  Scorer(Sites, Options, Result).score();
}

} // namespace ct
