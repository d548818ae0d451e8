#include "analyzer/coverage/carry/Counterparts.h"
#include "formats/database/Stamp.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>

using namespace llvm;

namespace ct {
namespace {

/// One function as it is written and expanded, and its builds: a header's has one in many units.
struct Version {
  std::vector<BuiltFunction> Builds;

  const Function &function() const { return Builds.front().function(); }
  const SourceFile &file() const { return Builds.front().file(); }
  const std::string &path() const { return file().Path; }
  uint64_t tokens() const { return function().TokenHash; }
};

using Versions = std::vector<const Version *>;

template <typename Predicate> Versions those(const Versions &All, Predicate Holds) {
  Versions Chosen;
  copy_if(All, std::back_inserter(Chosen), [&](const Version *V) { return Holds(*V); });
  return Chosen;
}

bool hasProbes(const Function &F) {
  return F.Level != CoverageLevel::None && F.NotInstrumented.empty();
}

/// The functions of a program, by their names. A lambda's name ends in its place, which may change.
class VersionsByName {
public:
  void add(const PlanTallies &Plan, const UnitRecord &Unit) {
    std::map<Key, unsigned> Namesakes;
    for (const auto &[Index, F] : enumerate(Unit.Functions)) {
      const StringRef Name = StringRef(F.Name).split('@').first;
      const Key Written{Name, Unit.Files[F.At.File].Path, F.At.Line, F.At.Column, F.TokenHash};
      Version &V = All[{Written, Namesakes[Written]++}];
      if (V.Builds.empty())
        ByName[{Name, F.IsInitialiser}].push_back(&V);
      V.Builds.push_back({&Plan, &Unit, Index});
    }
  }

  std::map<std::pair<StringRef, bool>, Versions> ByName;

private:
  using Key = std::tuple<StringRef, StringRef, uint32_t, uint32_t, uint64_t>;
  std::map<std::pair<Key, unsigned>, Version> All;
};

class CounterpartFinder {
public:
  CounterpartFinder(ArrayRef<const UnitRecord *> Units, ArrayRef<PlanTallies> Plans) {
    for (const PlanTallies &Plan : Plans)
      PresentPlans[Plan.Unit->PlanStamp] = &Plan;
    for (const UnitRecord *Unit : Units) {
      Present.add(*PresentPlans.at(Unit->PlanStamp), *Unit);
      PresentCode.try_emplace({Unit->PlanStamp, tokensOfUnit(*Unit)}, Unit);
    }
  }

  void follow(ArrayRef<PlanTallies> Program) {
    VersionsByName Earlier;
    for (const PlanTallies &Plan : Program) {
      Earlier.add(Plan, *Plan.Unit);
      if (const auto Same = PresentCode.find({Plan.Unit->PlanStamp, tokensOfUnit(*Plan.Unit)});
          Same != PresentCode.end())
        SameUnits[Plan.Unit] = Same->second;
    }
    for (const auto &[Name, Olds] : Earlier.ByName)
      for (const Version *Old : Olds)
        follow(*Old, Olds, Present.ByName[Name]);
  }

  Counterparts finish() {
    std::set<std::tuple<StringRef, uint32_t, uint32_t, StringRef>> Settled;
    const auto Settle = [&](const BuiltFunction &Built) {
      const Function &F = Built.function();
      return Settled.emplace(Built.file().Path, F.At.Line, F.At.Column, F.Name).second;
    };
    for (const BuiltFunction &New : make_second_range(Found.Unchanged))
      Settle(New);
    for (const auto &[New, Reason] : Refused)
      if (hasProbes(New->function()) && Settle(New->Builds.front()))
        Found.NotCarried.push_back({Gap::NotCarried, figure::Coverage, New->path(),
                                    New->function().At.Line, New->function().Name, Reason});
    return std::move(Found);
  }

private:
  /// `Olds` and `News` are all that have its name, then and now.
  void follow(const Version &Old, const Versions &Olds, const Versions &News) {
    std::vector<BuiltFunction> Replaced;
    for (const BuiltFunction &Build : Old.Builds) {
      if (!hasProbes(Build.function()))
        continue;
      if (!SameUnits.count(Build.Unit)) {
        Replaced.push_back(Build);
        continue;
      }
      const UnitRecord *Same = SameUnits.at(Build.Unit);
      Found.Unchanged.push_back({Build, {PresentPlans.at(Same->PlanStamp), Same, Build.Index}});
    }
    if (Replaced.empty())
      return;
    if (const Version *New = counterpartOf(Old, Olds, News))
      for (const BuiltFunction &Build : Replaced)
        pair(Build, *New);
  }

  /// Says why, if there is none.
  const Version *counterpartOf(const Version &Old, const Versions &Olds, const Versions &News) {
    const auto IsEqual = [&](const Version &V) { return V.tokens() && V.tokens() == Old.tokens(); };
    const auto IsInItsFile = [&](const Version &V) { return V.path() == Old.path(); };
    // Whether one of `Others` is this function in this file, with whatever body.
    const auto IsAmong = [](const Version &V, const Versions &Others) {
      return any_of(Others, [&](const Version *Other) {
        return Other->path() == V.path() &&
               (Other->function().LinkageName == V.function().LinkageName ||
                (V.tokens() && Other->tokens() == V.tokens()));
      });
    };
    const Versions Equal = those(News, IsEqual);
    Versions Arrived = those(Equal, [&](const Version &V) { return !IsAmong(V, Olds); });

    if (const Versions Stayed = those(Equal, IsInItsFile); !Stayed.empty()) {
      refuse(Arrived, "it is a copy of the one in " + Old.path() + ", which has the coverage");
      return theOnly(Stayed, those(those(Olds, IsEqual), IsInItsFile));
    }
    if (const Versions Changed = successors(Old, Olds, those(News, IsInItsFile));
        !Changed.empty()) {
      for (const Version *New : Changed)
        refuse({New}, howItDiffers(Old, *New));
      return nullptr;
    }
    if (Arrived.empty()) {
      noteLoss(Old, those(News, [&](const Version &V) { return !IsAmong(V, Olds); }));
      return nullptr;
    }
    Versions Left =
        those(those(Olds, IsEqual), [&](const Version &V) { return !IsAmong(V, News); });
    // A file that has only another name settles which copy is which.
    const auto HasItsText = [&](const Version &V) { return V.file().Hash == Old.file().Hash; };
    if (const Versions Renamed = those(Arrived, HasItsText); !Renamed.empty())
      return theOnly(Renamed, those(Left, HasItsText));
    return theOnly(Arrived, Left);
  }

  /// Those of its file that it may have been changed into. Its overloads are not.
  static Versions successors(const Version &Old, const Versions &Olds, const Versions &InItsFile) {
    const Versions Linked = those(InItsFile, [&](const Version &V) {
      return V.function().LinkageName == Old.function().LinkageName;
    });
    return !Linked.empty() ? Linked : those(InItsFile, [&](const Version &V) {
      return none_of(Olds, [&](const Version *O) { return O->tokens() == V.tokens(); });
    });
  }

  static std::string howItDiffers(const Version &Old, const Version &New) {
    if (!Old.tokens() || !New.tokens())
      return "the database does not know the tokens of both builds, as where an earlier release "
             "made one; without --carry-over, a capture of unchanged sources still counts";
    if (withoutPlaces(Old.tokens()) == withoutPlaces(New.tokens()))
      return "only file names or line numbers in it have changed, such as those that assert takes "
             "from __FILE__ and __LINE__";
    return "it has changed, or a macro in it has";
  }

  const Version *theOnly(const Versions &News, const Versions &Olds) {
    if (News.size() == 1 && Olds.size() == 1)
      return News.front();
    refuse(News, "it has copies with the same name and tokens, so which one ran is not known");
    return nullptr;
  }

  void noteLoss(const Version &Old, const Versions &Elsewhere) {
    for (const Version *New : Elsewhere)
      refuse({New}, howItDiffers(Old, *New));
    const auto Ran = [](const BuiltFunction &B) {
      const Function &F = B.function();
      return hasProbes(F) && !F.IsInitialiser && B.Plan->Values[F.Entered];
    };
    if (Elsewhere.empty() && any_of(Old.Builds, Ran))
      Found.NotCarried.push_back({Gap::NotCarried, figure::Coverage, Old.path(), 0,
                                  Old.function().Name, "it ran, and the present build lacks it"});
  }

  /// A report adds up the units, so one of them is enough.
  void pair(const BuiltFunction &Old, const Version &New) {
    const auto Merit = [&](const BuiltFunction &B) {
      const Function &F = B.function();
      return std::tuple(F.IsInitialiser || canHappen(B.Unit->Tallies[F.Entered]), F.Level,
                        B.Unit->Source == Old.Unit->Source);
    };
    const BuiltFunction *Best = nullptr;
    for (const BuiltFunction &Build : New.Builds)
      if (hasProbes(Build.function()) && (!Best || Merit(Build) > Merit(*Best)) &&
          haveSameSites(Old, Build))
        Best = &Build;
    if (Best)
      Found.Unchanged.emplace_back(Old, *Best);
    else
      refuse({&New}, "its tokens are the same, but a constant, a type or a setting gives it other "
                     "statements or decisions");
  }

  void refuse(const Versions &News, const std::string &Reason) {
    for (const Version *New : News)
      Refused.emplace_back(New, Reason);
  }

  /// By PlanStamp and tokens.
  std::map<std::pair<uint64_t, uint64_t>, const UnitRecord *> PresentCode;
  std::map<const UnitRecord *, const UnitRecord *> SameUnits; ///< Those that were not replaced.
  std::map<uint64_t, const PlanTallies *> PresentPlans;
  VersionsByName Present;
  std::vector<std::pair<const Version *, std::string>> Refused;
  Counterparts Found;
};

} // namespace

Counterparts findCounterparts(const Project &Sites, const CollectedTallies &Tallies) {
  CounterpartFinder Finder(Sites.units(), Tallies.Plans);
  for (const std::vector<PlanTallies> &Program : Tallies.Earlier)
    Finder.follow(Program);
  return Finder.finish();
}

Counterparts findCounterparts(ArrayRef<PlanTallies> Earlier, ArrayRef<PlanTallies> Later) {
  std::vector<const UnitRecord *> Units;
  for (const PlanTallies &Plan : Later)
    Units.push_back(Plan.Unit);
  CounterpartFinder Finder(Units, Later);
  Finder.follow(Earlier);
  return Finder.finish();
}

} // namespace ct
