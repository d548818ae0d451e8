#include "analyzer/selection/ChangedBodies.h"
#include "analyzer/selection/Selection.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// Any site counts: a task's loop runs in tests that did not see it entered.
Seen anySiteOf(const MergedFunction &F) {
  Seen All = F.Entered;
  for (const Seen &Began : make_second_range(F.Statements))
    All += Began;
  for (const MergedDecision &D : make_second_range(F.Decisions))
    for (const MergedOutcome &O : D.Outcomes)
      All += O.Taken;
  return All;
}

/// Whether some unit may hold the file's functions without probes, and without a record of each.
bool mayRunUnseen(StringRef Path, ArrayRef<PlanTallies> Plans) {
  const bool IsIncluded = !isSourceName(Path);
  return any_of(Plans, [&](const PlanTallies &Plan) {
    const UnitRecord &Unit = *Plan.Unit;
    return (!Unit.LeftAlone.empty() && (IsIncluded || Unit.Source == Path)) ||
           any_of(Unit.Omissions, [&](const Omission &Left) {
             return IsIncluded ? !Left.Count || Left.Path == Path
                               : !Left.Count && Left.Path == Path;
           });
  });
}

/// A test can end in a call of it, with none of its probes passed.
bool hasLeanCalls(const MergedFunction &F) {
  return any_of(F.Holders, [&](const PlanTallies *Plan) {
    return any_of(Plan->Unit->Functions, [&](const Function &Built) {
      return !Built.PassingCalls.empty() && Built.At.Line == F.Site->At.Line &&
             Built.Name == F.Site->Name;
    });
  });
}

/// `Within` are the changed function, its other expansions, and those that are nested in it.
SelectionCause causeOf(const FileEdit &Change, ArrayRef<const MergedFunction *> Within,
                       const MergedSites &Merged, ArrayRef<PlanTallies> Plans) {
  const Function &Outer = *Within.front()->Site;
  SelectionCause Cause{Change.Path, Outer.At.Line, Outer.Name, "", /*SelectsAll=*/true};
  Seen All;
  bool HasTagProbes = false;
  for (const MergedFunction *F : Within) {
    All += anySiteOf(*F);
    All.Unmeasured |= F->Level == CoverageLevel::None;
    HasTagProbes |= F->Site->Probe == ProbeKind::Tag;
  }
  bool Unowned = false;
  std::vector<uint32_t> Tests = testsOf(All, Merged, Unowned);
  if (All.Unmeasured || HasTagProbes || mayRunUnseen(Change.Path, Plans)) {
    Cause.Reason = "it has changed, and may have run where no probe tells the test";
  } else if (any_of(make_pointee_range(Within), hasLeanCalls)) {
    Cause.Reason = "it has changed, and --lean does not show a test that left it in a call";
  } else if (Unowned) {
    Cause.Reason = "it has changed, and ran outside any test too";
  } else {
    Cause.Reason =
        Tests.empty() ? "it has changed, and no dump shows that it ran" : "it has changed";
    Cause.SelectsAll = false;
    Cause.Tests = std::move(Tests);
  }
  return Cause;
}

void addCauses(const FileEdit &Change, const MergedSites &Merged, ArrayRef<PlanTallies> Plans,
               std::vector<SelectionCause> &Causes) {
  if (!Change.Obstacle.empty()) {
    Causes.push_back({Change.Path, 0, "", Change.Obstacle, /*SelectsAll=*/true});
    return;
  }
  const uint32_t File =
      find_if(Merged.Files,
              [&](const SourceFile &F) { return F.Path == Change.Path && F.Hash == Change.Hash; }) -
      Merged.Files.begin();
  const auto InFile = make_range(Merged.Functions.lower_bound({{File}}),
                                 Merged.Functions.lower_bound({{File + 1}}));
  std::vector<const Function *> Functions;
  for (const MergedFunction &F : make_second_range(InFile))
    Functions.push_back(F.Site);
  const BodyChanges Changes = changedBodies(Change.Built, Change.Other, Functions);
  for (auto [First, Last] : Changes.Extents) {
    First.File = Last.File = File;
    std::vector<const MergedFunction *> Within;
    for (const auto &[Key, F] : InFile)
      if (Key.At >= First && Key.At <= Last)
        Within.push_back(&F);
    Causes.push_back(causeOf(Change, Within, Merged, Plans));
  }
  if (Changes.OtherLine)
    Causes.push_back({Change.Path, Changes.OtherLine, "", Changes.OtherReason.str(), true});
  else if (Changes.Extents.empty())
    Causes.push_back({Change.Path, 0, "", "only comments and space have changed"});
}

/// What an outer test ran may be the set-up of those within it, and it fails if one of them does.
std::vector<uint32_t> withNested(ArrayRef<uint32_t> Hit, ArrayRef<ChosenTest> Tests) {
  std::set<uint32_t> All(Hit.begin(), Hit.end());
  for (const uint32_t Test : Hit) {
    All.insert(Tests[Test].Inner.begin(), Tests[Test].Inner.end());
    All.insert(Tests[Test].Outer.begin(), Tests[Test].Outer.end());
  }
  return {All.begin(), All.end()};
}

} // namespace

void chooseAffected(const MergedSites &Merged, ArrayRef<PlanTallies> Plans,
                    ArrayRef<FileEdit> Edits, TestChoice &Result) {
  Result.HasDiff = true;
  for (const FileEdit &Change : Edits)
    addCauses(Change, Merged, Plans, Result.Causes);
  bool ChangesAFunction = false;
  for (SelectionCause &Cause : Result.Causes) {
    Result.SelectsAll |= Cause.SelectsAll;
    ChangesAFunction |= !Cause.Function.empty();
    Cause.Tests = withNested(Cause.Tests, Result.Tests);
    for (const uint32_t Test : Cause.Tests)
      Result.Tests[Test].IsAffected = true;
  }
  std::vector<uint32_t> Others;
  for (const auto &[Index, Test] : enumerate(Result.Tests))
    if (Result.SelectsAll || (ChangesAFunction && !Test.Doubt.empty()))
      Others.push_back(Index);
  for (const uint32_t Test : withNested(Others, Result.Tests))
    Result.Tests[Test].IsAffected = true;
}

} // namespace ct
