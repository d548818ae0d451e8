#include "analyzer/compare/Comparison.h"
#include "analyzer/compare/Projection.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace ct {
namespace {

/// Leaves each side with the units of its own build. An earlier program did not hold a source that
/// only the other side ran, though the database has it now.
void settleUnits(CollectedTallies &Before, CollectedTallies &After) {
  const std::array Sides = {&Before, &After};
  std::array<bool, 2> IsEarlier{};
  std::array<std::set<StringRef>, 2> Ran;
  for (const size_t Side : {0, 1}) {
    IsEarlier[Side] = !Sides[Side]->Earlier.empty();
    *Sides[Side] = asTheyWereBuilt(std::move(*Sides[Side]));
    for (const PlanTallies &Plan : Sides[Side]->Plans)
      if (Plan.Ran)
        Ran[Side].insert(Plan.Unit->Source);
  }
  for (const size_t Side : {0, 1}) {
    std::map<StringRef, uint64_t> Versions;
    for (const PlanTallies &Plan : Sides[Side]->Plans)
      if (Plan.Ran)
        for (const SourceFile &File : Plan.Unit->Files)
          Versions[File.Path] = File.Hash;
    const auto IsOfAnotherBuild = [&](const SourceFile &File) {
      const auto Known = Versions.find(File.Path);
      return Known != Versions.end() && Known->second != File.Hash;
    };
    erase_if(Sides[Side]->Plans, [&](const PlanTallies &Plan) {
      return IsEarlier[Side] && !Plan.Ran &&
             (Ran[1 - Side].count(Plan.Unit->Source) || any_of(Plan.Unit->Files, IsOfAnotherBuild));
    });
  }
}

Error checkOneBuild(const CollectedTallies &Tallies, StringRef Side) {
  std::map<StringRef, uint64_t> Versions;
  for (const PlanTallies &Plan : Tallies.Plans)
    for (const SourceFile &File : Plan.Unit->Files)
      if (Plan.Ran && Versions.emplace(File.Path, File.Hash).first->second != File.Hash)
        return createStringError("the " + Side + " captures hold two versions of " + File.Path +
                                 "; give each side the captures of one build");
  return Error::success();
}

StringRef innermostFunction(const FileCoverage &File, Position At) {
  for (const FunctionCoverage &F : reverse(File.Functions))
    if ((At.Column ? F.At <= At : F.At.Line <= At.Line) && At.Line <= F.EndLine)
      return F.Name;
  return "";
}

/// Both have the same sites.
void compareItems(const FileCoverage &Then, const FileCoverage &Now, CoverageComparison &Result) {
  const auto Note = [&](Metric Of, Position At, Status Was, Status Is, const Twine &What) {
    if ((Was == Status::Covered) == (Is == Status::Covered) || Was == Status::Exempt ||
        Is == Status::Exempt)
      return;
    const Shift How = Was == Status::Unmeasured  ? Shift::NewlyMeasured
                      : Is == Status::Unmeasured ? Shift::NoLongerMeasured
                      : Is == Status::Covered    ? Shift::Gained
                                                 : Shift::Lost;
    Result.Items.push_back({How, Of, Now.Path, At, innermostFunction(Now, At).str(), What.str()});
  };
  for (const auto &[Was, Is] : zip_equal(Then.Functions, Now.Functions))
    Note(Metric::Function, Is.At, Was.Entered.State, Is.Entered.State, "");
  for (const auto &[Was, Is] : zip_equal(Then.Statements, Now.Statements))
    Note(Metric::Statement, Is.At, Was.Began.State, Is.Began.State, "");
  if (Now.Totals[Metric::Line].Applies)
    for (const auto &[Was, Is] : zip_equal(Then.Lines, Now.Lines))
      Note(Metric::Line, {Is.Line}, Was.Ran.State, Is.Ran.State, "");
  for (const auto &[Was, Is] : zip_equal(Then.Calls, Now.Calls))
    Note(Metric::Call, Is.At, Was.Made.State, Is.Made.State, Is.Callee);
  for (const auto &[Old, New] : zip_equal(Then.Decisions, Now.Decisions)) {
    for (const auto &[Was, Is] : zip_equal(Old.Outcomes, New.Outcomes))
      Note(Metric::Decision, New.At, Was.Taken.State, Is.Taken.State, New.Text + ": " + Is.Label);
    if (!New.AtMCDCLevel)
      continue;
    for (const auto &[Was, Is] : zip_equal(Old.Conditions, New.Conditions)) {
      Note(Metric::Condition, Is.At, Was.True.State, Is.True.State, Is.Text + ": true");
      Note(Metric::Condition, Is.At, Was.False.State, Is.False.State, Is.Text + ": false");
      Note(Metric::MCDC, Is.At, Was.Independence, Is.Independence, Is.Text);
    }
  }
}

using FunctionsByPlace = std::map<WrittenFunction, const FunctionCoverage *>;

FunctionsByPlace functionsOf(const Coverage &Side) {
  FunctionsByPlace All;
  for (const FileCoverage &File : Side.Files)
    for (const FunctionCoverage &F : File.Functions)
      All[{File.Path, F.At, F.Name}] = &F;
  return All;
}

/// The later side has no sites for these, so no item can stand for them.
void noteDroppedMetrics(const FunctionCoverage &Old, const FunctionCoverage &New,
                        const std::string &Path, CoverageComparison &Result) {
  for (const Metric M : AllMetrics)
    if (Old.Totals[M].Covered && !New.Totals[M].Applies)
      Result.Items.push_back({Shift::NoLongerMeasured, M, Path, New.At, New.Name,
                              "all " + std::to_string(Old.Totals[M].Covered) + " that were covered",
                              Old.Totals[M].Covered});
}

/// If `Before` lacks exemptions, what it missed may be just what they now take.
std::string lossOfChanged(const Scores &Before, const Scores &After, bool LacksExemptions) {
  for (const Metric M : AllMetrics) {
    const Score &Was = Before[M], &Is = After[M];
    // A function may have lost its last call.
    if (Was.Covered && !Is.Applies && M != Metric::Call)
      return "it is no longer measured for " + nameOf(M).str() + " coverage";
    if (Was.Applies && Is.Total - Is.Covered > Was.Total - Was.Covered)
      return "it misses more of " + nameOf(M).str() + " coverage than before";
    if (LacksExemptions && Was.Applies && Is.Total > Is.Covered &&
        Is.Total - Is.Covered + Is.Exempt > Was.Total - Was.Covered + Was.Exempt)
      return "it may miss more of " + nameOf(M).str() +
             " coverage than before: an exemption is newer than the earlier build, whose text is "
             "gone";
  }
  return "";
}

/// Whether a function that `Other` lacks may be there all the same, without probes.
bool mayBeLeftOut(const FileCoverage &File, const Coverage &Other, const CollectedTallies &Own,
                  const Project &OtherSites) {
  const auto LeavesOut = [&](const Gap &G) {
    return G.File == File.Path && (G.Kind == Gap::Excluded || G.Kind == Gap::SourceWithoutProbes ||
                                   (G.Kind == Gap::LowerLevel && G.Affects & figure::Function));
  };
  if (any_of(Other.Gaps, LeavesOut))
    return true;
  if (any_of(Other.Files, [&](const FileCoverage &Twin) { return Twin.Path == File.Path; }))
    return false;
  for (const PlanTallies &Plan : Own.Plans)
    for (const SourceFile &Version : Plan.Unit->Files)
      if (Version.Path == File.Path)
        return OtherSites.readSource(Version).State != SourceState::Missing;
  return false;
}

/// Gives the earlier path of each linkage name that just one file has lost and just one has gained.
std::map<StringRef, StringRef> findMoved(const FunctionsByPlace &Olds,
                                         const FunctionsByPlace &News) {
  struct Paths {
    std::set<StringRef> Old, New;
  };
  std::map<StringRef, Paths> ByName;
  for (const auto &[Written, F] : Olds)
    ByName[F->LinkageName].Old.insert(std::get<0>(Written));
  for (const auto &[Written, F] : News)
    ByName[F->LinkageName].New.insert(std::get<0>(Written));
  std::map<StringRef, StringRef> Moved;
  for (const auto &[Name, In] : ByName) {
    const std::set<StringRef> Left = set_difference(In.Old, In.New);
    if (Left.size() == 1 && set_difference(In.New, In.Old).size() == 1)
      Moved[Name] = *Left.begin();
  }
  return Moved;
}

void listUnpaired(const ComparedSide &Before, const Coverage &Then, const ComparedSide &After,
                  const Coverage &Now, const Pairing &Pairs, CoverageComparison &Result) {
  FunctionsByPlace Olds = functionsOf(Then), News = functionsOf(Now);
  for (const auto &[Old, New] : Pairs.Written)
    if (Olds.count(Old) && News.count(New)) {
      ++Result.UnchangedFunctions;
      noteDroppedMetrics(*Olds[Old], *News[New], std::get<0>(New), Result);
    }
  for (const auto &[Old, New] : Pairs.Written) {
    Olds.erase(Old);
    News.erase(New);
  }
  std::map<std::pair<StringRef, StringRef>, const FunctionCoverage *> OldByName;
  for (const auto &[Written, F] : Olds)
    OldByName[{std::get<0>(Written), F->LinkageName}] = F;
  const std::map<StringRef, StringRef> Moved = findMoved(Olds, News);
  std::map<std::pair<StringRef, uint32_t>, StringRef> Refusals;
  for (const Gap &G : Pairs.Refusals)
    Refusals[{G.File, G.Line}] = G.Reason;

  for (const auto &[Written, F] : News) {
    const std::string &Path = std::get<0>(Written);
    UnpairedFunction Entry{UnpairedFunction::New,
                           Path,
                           F->Name,
                           F->At.Line,
                           {},
                           F->Totals,
                           Refusals[{Path, F->At.Line}].str()};
    auto Old = OldByName.extract({Path, F->LinkageName});
    if (const auto From = Moved.find(F->LinkageName); !Old && From != Moved.end()) {
      Old = OldByName.extract({From->second, F->LinkageName});
      Entry.Note =
          ("it was in " + From->second + (Entry.Note.empty() ? "" : "; ") + Entry.Note).str();
    }
    if (Old) {
      // One that has no probes on either side is a gap of both.
      if (Old.mapped()->Entered.State == Status::Unmeasured &&
          F->Entered.State == Status::Unmeasured)
        continue;
      Entry.Is = UnpairedFunction::Changed;
      Entry.Before = Old.mapped()->Totals;
      Entry.Loss = lossOfChanged(Entry.Before, Entry.After,
                                 Then.UnreadFiles.contains(Old.key().first.str()));
    }
    Result.Functions.push_back(std::move(Entry));
  }
  for (const FileCoverage &File : Then.Files)
    for (const FunctionCoverage &F : File.Functions) {
      if (!OldByName.count({File.Path, F.LinkageName}))
        continue;
      UnpairedFunction Entry{UnpairedFunction::Removed, File.Path, F.Name, F.At.Line, F.Totals};
      if (F.Entered.State == Status::Covered &&
          mayBeLeftOut(File, Now, Before.Tallies, After.Sites))
        Entry.Loss = "it may still be there: the later build leaves out code of its file";
      Result.Functions.push_back(std::move(Entry));
    }
  std::ranges::stable_sort(Result.Functions, {}, &UnpairedFunction::Is);
}

/// Initialisers have decisions and are no functions, so no list shows them.
void noteUnpairedInitialisers(const ComparedSide &After, const Pairing &Pairs,
                              std::vector<Gap> &Gaps) {
  std::set<WrittenFunction> Paired;
  for (const WrittenFunction &New : make_second_range(Pairs.Written))
    Paired.insert(New);
  for (const PlanTallies &Plan : After.Tallies.Plans)
    for (const auto &[Index, F] : enumerate(Plan.Unit->Functions))
      if (const BuiltFunction Built{&Plan, Plan.Unit, Index};
          F.IsInitialiser && !Paired.count(writtenAs(Built)) &&
          After.Options.Files.takes(Built.file().Path))
        Gaps.push_back({Gap::Remark, figure::Coverage, Built.file().Path, F.At.Line, F.Name,
                        "this initialiser is new or changed, and is only in the totals"});
}

std::vector<Gap> gapsOfBoth(std::vector<Gap> Then, std::vector<Gap> Now) {
  // The earlier text is expected to be gone, and exemptions are those of the later side.
  erase_if(Then, [](const Gap &G) {
    return G.Kind == Gap::ChangedSource || weightOf(G) == GapKind::Harmless ||
           G.Kind == Gap::Exemption;
  });
  std::set<std::string> OfThen, OfNow;
  for (const Gap &G : Then)
    OfThen.insert(describe(G));
  for (Gap &G : Now)
    if (!OfThen.count(*OfNow.insert(describe(G)).first) && weightOf(G) >= GapKind::Unasked)
      G.Reason += " (after)";
  for (Gap &G : Then)
    if (!OfNow.count(describe(G)))
      Now.emplace_back(std::move(G)).Reason += " (before)";
  return Now;
}

} // namespace

uint64_t CoverageComparison::count(Shift How, Metric Of) const {
  uint64_t Sum = 0;
  for (const ShiftedItem &Item : Items)
    Sum += Item.How == How && Item.Of == Of ? Item.Count : 0;
  return Sum;
}

uint64_t CoverageComparison::losses() const {
  uint64_t Sum = count_if(Functions, [](const UnpairedFunction &F) { return !F.Loss.empty(); });
  for (const Metric M : AllMetrics)
    Sum += count(Shift::Lost, M) + count(Shift::NoLongerMeasured, M);
  return Sum;
}

Expected<CoverageComparison> compareRuns(ComparedSide Before, ComparedSide After) {
  settleUnits(Before.Tallies, After.Tallies);
  if (Error Failure = checkOneBuild(Before.Tallies, "earlier"))
    return Failure;
  if (Error Failure = checkOneBuild(After.Tallies, "later"))
    return Failure;
  Before.Options.FindVectors = After.Options.FindVectors = false;
  const Coverage Then = analyseCoverage(Before.Sites, Before.Tallies, Before.Options),
                 Now = analyseCoverage(After.Sites, After.Tallies, After.Options);
  CoverageComparison Result{Now.UniqueCause, Then.Totals, Now.Totals};

  const Pairing Pairs = pairFunctions(Before.Tallies.Plans, After.Tallies.Plans);
  const Projection Projected(Pairs, After.Tallies.Plans);
  const Coverage Old = analyseCoverage(After.Sites, Projected.Before, After.Options),
                 New = analyseCoverage(After.Sites, Projected.After, After.Options);
  for (const auto &[Was, Is] : zip_equal(Old.Files, New.Files))
    compareItems(Was, Is, Result);
  listUnpaired(Before, Then, After, Now, Pairs, Result);
  std::ranges::stable_sort(Result.Items, {}, [](const ShiftedItem &Item) {
    return std::tie(Item.Path, Item.At, Item.Of);
  });

  Result.Gaps = gapsOfBoth(Then.Gaps, Now.Gaps);
  for (const std::string &Path : set_difference(Then.UnreadFiles, Now.UnreadFiles))
    Result.Gaps.push_back({Gap::Remark, figure::Coverage, Path, 0,
                           "its earlier figures lack an exemption",
                           "that is newer than the earlier build, whose text is gone"});
  noteUnpairedInitialisers(After, Pairs, Result.Gaps);
  putInOrder(Result.Gaps);
  return Result;
}

GateResult checkNoLoss(const CoverageComparison &Result) {
  GateResult Bare{true};
  const auto HidesHits = [](const Gap &G) {
    return G.Kind == Gap::DamagedData || G.Kind == Gap::LostEvents;
  };
  if (const uint64_t Losses = Result.losses())
    Bare = {false, "--fail-on-loss: the comparison finds " + std::to_string(Losses) +
                       (Losses == 1 ? " loss" : " losses")};
  else if (any_of(Result.Gaps, HidesHits))
    Bare = {false, "--fail-on-loss: a damaged capture may hide a loss"};
  else if (!Result.Before[Metric::Function].Applies || !Result.After[Metric::Function].Applies)
    Bare = {false, "--fail-on-loss: a side has no function that is measured for coverage"};
  return withGaps(std::move(Bare), "--fail-on-loss", figure::Coverage, Result.Gaps);
}

} // namespace ct
