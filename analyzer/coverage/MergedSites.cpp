#include "analyzer/coverage/MergedSites.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>
#include <tuple>

using namespace llvm;

namespace ct {

Seen &Seen::operator+=(const Seen &Other) {
  Counted = SaturatingAdd(Counted, Other.Counted);
  Flagged |= Other.Flagged;
  Unmeasured |= Other.Unmeasured;
  Tests |= Other.Tests;
  RuledOutBy = RuledOutBy ? RuledOutBy : Other.RuledOutBy;
  CanHappen |= Other.CanHappen;
  return *this;
}

namespace {

auto identityOf(const SourceFile &File) { return std::tie(File.Path, File.Hash); }
auto identityOf(const Skip &S) { return std::tie(S.At, S.What, S.Reason); }
auto identityOf(const Exemption &E) {
  return std::tie(E.File, E.FirstLine, E.LastLine, E.OnlyDecisions, E.Reason, E.Id, E.Reviewer,
                  E.Decision, E.Condition, E.Outcome, E.From, E.Origin, E.Anchor, E.Spared);
}

constexpr auto Precedes = [](const auto &A, const auto &B) {
  return identityOf(A) < identityOf(B);
};

template <typename T> void sortUnique(std::vector<T> &Items) {
  sort(Items, Precedes);
  Items.erase(unique(Items, [](const T &A, const T &B) { return !Precedes(A, B); }), Items.end());
}

/// An expanded __FILE__ differs between units that hold the same code.
std::string withoutStrings(StringRef Text) {
  std::string Code;
  while (!Text.empty()) {
    auto [Before, Rest] = Text.split('"');
    Code += Before;
    Text = Rest.split('"').second;
  }
  return Code;
}

std::string describe(const Decision &D) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << D.Shape << ' ' << int(D.Kind) << ' ' << withoutStrings(D.Text) << '\n';
  for (const Outcome &O : D.Outcomes)
    Out << O.Label << ' ' << O.At.Line << '\n';
  for (const Condition &C : D.Conditions)
    Out << C.At.Line << ' ' << C.At.Column << ' ' << withoutStrings(C.Text) << '\n';
  return Text;
}

/// The sites of one kind at each place of a function.
class Places {
public:
  void add(Location At, StringRef Description) {
    Place &P = All[At];
    P.Expansion = xxh3_64bits((Twine(P.Expansion) + " " + Description).str());
    ++P.Sites;
  }

  /// Where a place has several sites, they are known by what else is there too.
  void distinguishBy(const Places &Others) {
    for (auto &[At, P] : All)
      if (auto Other = Others.All.find(At); P.Sites > 1 && Other != Others.All.end())
        P.Expansion ^= Other->second.Expansion;
  }

  /// For the sites in the order in which they were added.
  SiteKey nextKey(Location At) {
    Place &P = All[At];
    return {At, P.Expansion, P.Keys++};
  }

private:
  struct Place {
    uint64_t Expansion = 0;
    uint32_t Sites = 0, Keys = 0;
  };
  std::map<Location, Place> All;
};

class UnitMerger {
public:
  UnitMerger(const PlanTallies &Plan, MergedSites &Merged) : Plan(Plan), Merged(Merged) {
    for (const SourceFile &File : Plan.Unit->Files)
      FileIndex.push_back(lower_bound(Merged.Files, File, Precedes) - Merged.Files.begin());
    for (const auto &[Name, Happened] : Plan.ByTest)
      Tests.emplace_back(lower_bound(Merged.Tests, Name) - Merged.Tests.begin(), &Happened);
  }

  /// Returns the files in which the unit measures decisions.
  std::set<uint32_t> merge() {
    std::set<uint32_t> Measured;
    // A file may be included twice in one unit, to define other functions each time.
    std::map<SiteKey, uint32_t> Namesakes;
    for (const Function &F : Plan.Unit->Functions) {
      SiteKey Key{place(F.At), xxh3_64bits(F.Name)};
      Key.Ordinal = Namesakes[Key]++;
      mergeFunction(F, Merged.Functions[Key]);
      if (F.Level >= CoverageLevel::Decision)
        Measured.insert(Key.At.File);
    }
    for (const Skip &S : Plan.Unit->Skips)
      Merged.Skips.push_back({place(S.At), S.What, S.Reason});
    for (const Exemption &Stored : Plan.Unit->Exemptions) {
      Exemption &E = Merged.Exemptions.emplace_back(Stored);
      E.File = FileIndex[E.File];
      // The unit may be of a database with another root.
      if (!E.Origin.empty())
        E.Origin.replace(0, E.Origin.rfind(':'), Plan.Unit->ProjectFile);
    }
    return Measured;
  }

private:
  Location place(Location At) const { return {FileIndex[At.File], At.Line, At.Column}; }

  void add(Seen &Into, TallyId Id, DeadCodeId Dead = 0) const {
    if (Dead && Dead <= Plan.Unit->DeadCode.size())
      Into.RuledOutBy = &Plan.Unit->DeadCode[Dead - 1];
    else
      Into.CanHappen = true;
    Into.Unmeasured |= Plan.Unmeasured[Id];
    if (!Plan.Values[Id])
      return;
    if (HasFlags)
      Into.Flagged = true;
    else
      Into.Counted = SaturatingAdd(Into.Counted, Plan.Values[Id]);
    Into.Tests.resize(Merged.Tests.size());
    for (auto [Index, Happened] : Tests)
      if (Happened->test(Id))
        Into.Tests.set(Index);
  }

  void mergeFunction(const Function &F, MergedFunction &Into) {
    if (!Into.Site)
      Into.Site = &F;
    Into.Holders.push_back(&Plan);
    Into.HasCallSites |= !Plan.Unit->WithoutCallSites;
    if (!F.NotInstrumented.empty()) {
      Into.NotInstrumented.insert(F.NotInstrumented);
      Into.Entered.Unmeasured = Into.Entered.CanHappen = true;
      return;
    }
    if (F.Level == CoverageLevel::None)
      return;
    Into.Level = std::max(Into.Level, F.Level);
    Into.UnitsWithDecisions += F.Level >= CoverageLevel::Decision;
    HasFlags = F.Probe == ProbeKind::Flag || F.Probe == ProbeKind::Bit;
    if (!F.IsInitialiser)
      add(Into.Entered, F.Entered, F.Dead);

    Places Statements, Decisions, Calls;
    for (const Statement &S : F.Statements)
      Statements.add(place(S.At), "");
    for (const Decision &D : F.Decisions)
      Decisions.add(place(D.At), describe(D));
    for (const CallSite &Call : F.Calls)
      Calls.add(place(Call.At), Call.Callee);
    Statements.distinguishBy(Decisions);

    for (const Statement &S : F.Statements)
      add(Into.Statements[Statements.nextKey(place(S.At))], S.Began, S.Dead);
    for (const Decision &D : F.Decisions)
      mergeDecision(D, F.Level, Into.Decisions[Decisions.nextKey(place(D.At))]);
    for (const CallSite &Call : F.Calls) {
      MergedCall &Target = Into.Calls[Calls.nextKey(place(Call.At))];
      Target.Site = &Call;
      add(Target.Made, Call.Made, Call.Dead);
    }
  }

  void mergeDecision(const Decision &D, CoverageLevel Level, MergedDecision &Into) {
    if (!Into.Site) {
      Into.Site = &D;
      for (const Outcome &O : D.Outcomes)
        Into.Outcomes.push_back({place(O.At)});
      for (const Condition &C : D.Conditions)
        Into.Conditions.push_back({place(C.At)});
    }
    Into.AtMCDCLevel |= Level == CoverageLevel::MCDC;
    ++Into.Units;
    for (auto [O, Target] : zip(D.Outcomes, Into.Outcomes)) {
      add(Target.Taken, O.Taken, D.Dead);
      const Tally &Taken = Plan.Unit->Tallies[O.Taken];
      Into.CanRun |= Taken.Kind != Tally::Sum || !Taken.Terms.empty();
    }
    if (!D.ConditionsMeasured)
      return;
    Into.ConditionsMeasured = true;
    for (auto [C, Target] : zip(D.Conditions, Into.Conditions)) {
      add(Target.True, C.True);
      add(Target.False, C.False);
      add(Target.TrueShown, C.TrueShown);
      add(Target.FalseShown, C.FalseShown);
    }
    for (const DecisionPath &Path : D.Paths) {
      MergedPath &Target = Into.Paths[Path.Values];
      Target.Result = Path.Result;
      add(Target.Taken, Path.Taken);
    }
  }

  const PlanTallies &Plan;
  MergedSites &Merged;
  std::vector<uint32_t> FileIndex;
  std::vector<std::pair<size_t, const BitVector *>> Tests;
  bool HasFlags = false; ///< Of the function in hand.
};

/// A unit that does not instantiate a template can only guess at its decisions. One that does may
/// find a condition to be constant or an `&&` to be overloaded, and knows better.
void dropGuesses(MergedFunction &F, uint32_t UnitsThatLooked) {
  std::erase_if(F.Decisions, [UnitsThatLooked](const auto &Entry) {
    return !Entry.second.CanRun && Entry.second.Units < UnitsThatLooked;
  });
}

} // namespace

MergedSites mergeSites(ArrayRef<PlanTallies> Plans) {
  MergedSites Merged;
  std::set<std::string> Tests;
  for (const PlanTallies &Plan : Plans) {
    append_range(Merged.Files, Plan.Unit->Files);
    for (const std::string &Name : make_first_range(Plan.ByTest))
      Tests.insert(Name);
  }
  sortUnique(Merged.Files);
  Merged.Tests.assign(Tests.begin(), Tests.end());
  std::vector<uint32_t> UnitsOfFile(Merged.Files.size());
  for (const PlanTallies &Plan : Plans)
    for (uint32_t File : UnitMerger(Plan, Merged).merge())
      ++UnitsOfFile[File];
  // An initialiser in which a unit finds no decision is not in its record at all.
  for (auto &[Key, F] : Merged.Functions)
    dropGuesses(F, F.Site->IsInitialiser ? UnitsOfFile[Key.At.File] : F.UnitsWithDecisions);
  sortUnique(Merged.Skips);
  sortUnique(Merged.Exemptions);
  return Merged;
}

} // namespace ct
