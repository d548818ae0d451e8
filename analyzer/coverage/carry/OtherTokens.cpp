#include "analyzer/coverage/carry/OtherTokens.h"
#include "formats/database/History.h"
#include "formats/database/Stamp.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

/// By their hashes alone, so that a file with another name is no change.
static void addUnmatched(ArrayRef<SourceFile> Files, ArrayRef<SourceFile> Others,
                         std::set<std::string> &Paths) {
  std::set<uint64_t> Hashes;
  for (const SourceFile &Other : Others)
    Hashes.insert(Other.Hash);
  for (const SourceFile &File : Files)
    if (!Hashes.count(File.Hash))
      Paths.insert(File.Path);
}

std::optional<std::set<std::string>> changedDeclarations(const UnitRecord &Old,
                                                         const UnitRecord &New) {
  if (!Old.TokenHash || !New.TokenHash)
    return std::nullopt;
  std::set<std::string> Paths;
  addUnmatched(Old.Declarations, New.Declarations, Paths);
  addUnmatched(New.Declarations, Old.Declarations, Paths);
  return Paths;
}

static std::optional<UnitRecord> recordWithStamp(const Project &Sites, uint64_t Stamp) {
  for (const SiteDatabase &Database : Sites.databases()) {
    for (const UnitRecord &Unit :
         concat<const UnitRecord>(Database.EarlierBuilds, Database.Dormant))
      if (Unit.Stamp == Stamp)
        return Unit;
    if (auto Unit = expectedToOptional(readFromHistory(Database.Folder, Stamp)))
      return Unit;
  }
  return std::nullopt;
}

static Gap remarkOnRelease(const UnitRecord &Unit) {
  return {Gap::Remark,
          figure::Coverage,
          Unit.Source,
          0,
          "",
          "a capture has the stamp of an earlier release, so whether a macro or a declaration has "
          "changed since is not known"};
}

/// Earlier releases put no tokens in a stamp, or only those of the functions.
static bool isOfEarlierRelease(uint64_t Stamp, const UnitRecord &SameLayout,
                               ArrayRef<const UnitRecord *> Present) {
  return Stamp == stampWith(SameLayout, 0) || any_of(Present, [&](const UnitRecord *Unit) {
           return Stamp == stampWith(SameLayout, tokensOfFunctions(*Unit));
         });
}

/// Both have one PlanStamp.
static void addChangesSince(const UnitRecord &Old, const UnitRecord &New, std::vector<Gap> &Gaps) {
  if (!tokensOfUnit(Old) || !tokensOfUnit(New))
    return Gaps.push_back(remarkOnRelease(New));
  const size_t Before = Gaps.size();
  for (const auto [Then, Now] : zip(Old.Functions, New.Functions))
    if (withoutPlaces(Then.TokenHash) != withoutPlaces(Now.TokenHash))
      Gaps.push_back({Gap::EarlierBuild, figure::Coverage, New.Files[Now.At.File].Path, Now.At.Line,
                      Now.Name, "a macro in it expands to something else now"});
  const auto Declared = changedDeclarations(Old, New);
  if (Declared && !Declared->empty())
    Gaps.push_back({Gap::EarlierBuild, figure::Coverage, New.Source, 0, "",
                    "declarations have changed in " + join(*Declared, ", ")});
  if (Declared && Gaps.size() == Before)
    Gaps.push_back({Gap::EarlierBuild, figure::Coverage, New.Source, 0, "",
                    "its preprocessed text has changed"});
}

std::vector<Gap> gapsOfOtherTokens(const Project &Sites, const std::set<uint64_t> &Captured) {
  std::map<uint64_t, std::vector<const UnitRecord *>> PresentByPlan;
  for (const SiteDatabase &Database : Sites.databases())
    for (const UnitRecord &Unit : Database.Units)
      PresentByPlan[Unit.PlanStamp].push_back(&Unit);
  std::vector<Gap> Gaps;
  for (const uint64_t Stamp : Captured) {
    const UnitRecord *StandIn = Sites.findUnit(Stamp);
    const auto Plan = StandIn ? PresentByPlan.find(StandIn->PlanStamp) : PresentByPlan.end();
    if (Plan == PresentByPlan.end())
      continue;
    const std::vector<const UnitRecord *> &Present = Plan->second;
    if (any_of(Present, [&](const UnitRecord *Unit) { return Unit->Stamp == Stamp; }))
      continue;
    const std::optional<UnitRecord> Old = recordWithStamp(Sites, Stamp);
    if (!Old && isOfEarlierRelease(Stamp, *StandIn, Present))
      Gaps.push_back(remarkOnRelease(*StandIn));
    else if (!Old)
      Gaps.push_back(
          {Gap::EarlierBuild, figure::Coverage, StandIn->Source, 0, "",
           "a macro or a declaration may differ; the database has no record of that build"});
    else if (none_of(Present,
                     [&](auto *Unit) { return tokensOfUnit(*Unit) == tokensOfUnit(*Old); }))
      addChangesSince(*Old, *Present.front(), Gaps);
  }
  return Gaps;
}

} // namespace ct
