#include "analyzer/events/SiteTable.h"
#include "runtime/include/ct_rtos.h"
#include "runtime/include/ct_tags.h"
#include "llvm/Support/FormatVariadic.h"
#include <utility>

using namespace llvm;

namespace ct {

using ProbeVisitor = function_ref<void(TallyId, const Location &, StringRef What)>;

/// Visits what each tally of `F` stands for, the most telling meaning last. A probe that serves
/// several statements stands before the last of them.
static void visitMeanings(const Function &F, ProbeVisitor Visit) {
  Visit(F.Entered, F.At, "");
  for (const CallSite &Call : F.Calls)
    Visit(Call.Made, Call.At, "");
  for (const Decision &D : F.Decisions) {
    for (const DecisionPath &Path : D.Paths)
      Visit(Path.Taken, D.At, "path " + Path.Values);
    if (D.ConditionsMeasured)
      for (const Condition &C : D.Conditions) {
        for (TallyId True : {C.TrueShown, C.True})
          Visit(True, C.At, C.Text + " is true");
        for (TallyId False : {C.FalseShown, C.False})
          Visit(False, C.At, C.Text + " is false");
      }
    for (const Outcome &O : D.Outcomes)
      Visit(O.Taken, D.At, D.Text + ": " + O.Label);
  }
  for (const Statement &S : F.Statements)
    Visit(S.Began, S.At, "");
}

/// The site number, within its unit, of the one tag probe that a tally counts.
static std::optional<uint32_t> probeTag(const UnitRecord &Unit, TallyId Id) {
  const Tally *T = &Unit.Tallies[Id];
  while (T->Kind == Tally::Sum && T->Terms.size() == 1)
    T = &Unit.Tallies[T->Terms.front()];
  return T->Kind == Tally::Tag ? std::optional(T->Slot) : std::nullopt;
}

void SiteTable::beginRun() {
  Ranges.clear();
  ByNumber.clear();
  Resolved.clear();
}

void SiteTable::addUnit(uint64_t Stamp, uint32_t FirstTag) {
  if (const UnitRecord *Unit = Units.findUnit(Stamp)) {
    Ranges.add(*Unit, FirstTag);
    Resolved.erase(Unit);
  }
}

SiteId &SiteTable::slot(uint32_t Number) {
  Number &= CT_TAG_SITE_MASK;
  if (Number >= ByNumber.size())
    ByNumber.resize(Number + 1, ForeignSite);
  return ByNumber[Number];
}

SiteId SiteTable::intern(Site Place, StringRef Identity) {
  std::string Key =
      formatv("{0}:{1}:{2}:{3}:{4}", Place.File, Place.Line, Place.Column, Place.What, Identity);
  auto [Entry, IsNew] = ByIdentity.try_emplace(Key, Sites.size());
  if (IsNew)
    Sites.push_back(std::move(Place));
  return Entry->second;
}

void SiteTable::addSites(const UnitRecord &Unit, uint32_t FirstTag) {
  auto SiteAt = [&](const Location &At, StringRef Function, StringRef What) {
    return Site{Function.str(), What.str(), Unit.Files[At.File].Path, At.Line, At.Column};
  };
  for (const Function &F : Unit.Functions) {
    if (F.Probe == ProbeKind::Tag && F.Level != CoverageLevel::None && F.NotInstrumented.empty())
      visitMeanings(F, [&](TallyId Id, const Location &At, StringRef What) {
        if (std::optional<uint32_t> Tag = probeTag(Unit, Id))
          slot(FirstTag + *Tag) = intern(SiteAt(At, F.Name, What), "probe");
      });
    if (F.Tag)
      slot(FirstTag + *F.Tag) = intern(SiteAt(F.At, F.Name, ""), F.LinkageName);
  }
  for (const MemorySite &M : Unit.MemorySites) {
    Site Place = SiteAt(M.At, M.Function, M.Allocator);
    Place.Use = M.Use;
    Place.Frees = M.Frees;
    SiteId Id = intern(std::move(Place), formatv("memory {0}", static_cast<int>(M.Use)).str());
    slot(FirstTag + M.Tag) = Id;
    Allocators[Id] = {&Unit, M.Type};
  }
  for (const BlockingSite &B : Unit.BlockingSites)
    slot(FirstTag + B.Tag) = intern(SiteAt(B.At, B.Function, B.Callee), "blocking");
}

SiteId SiteTable::ofTotals(uint64_t Stamp, size_t Row) {
  const UnitRecord &Unit = *Units.findUnit(Stamp);
  const Function &F = Unit.Functions[Unit.Totals[Row]];
  return intern({F.Name, "", Unit.Files[F.At.File].Path, F.At.Line, F.At.Column}, F.LinkageName);
}

SiteId SiteTable::resolve(uint32_t Number, const Moment &At) {
  TagRanges::Site Found = Ranges.find(Number);
  if (Found.Unit && Resolved.insert(Found.Unit).second)
    addSites(*Found.Unit, Number - Found.Tag);
  if (slot(Number) != ForeignSite)
    return slot(Number);
  if (Units.hasDatabase())
    Warnings.add("unknown-site", At, "the site database has no site " + hex(Number),
                 "give --db the database of the build that ran");
  else if (!std::exchange(MissedDatabase, true))
    Warnings.add("no-database", At, "there is no site database, so sites are shown as numbers",
                 "name its folder with --db");
  return slot(Number) = intern({"site " + hex(Number)}, hex(Number));
}

std::string SiteTable::errorName(SiteId Where, uint64_t Code) const {
  auto Found = Allocators.find(Where);
  std::string Name = Code == NOT_ENOUGH_MEMORY ? "NOT_ENOUGH_MEMORY" : "";
  if (Found == Allocators.end())
    return Name;
  // A map may spell a negative code as a 32-bit word, and a wrapper may send it as one.
  for (const ErrorName &Entry : Found->second.Unit->ErrorNames)
    if (static_cast<uint32_t>(Entry.Code) == static_cast<uint32_t>(Code) &&
        (Entry.Type == Found->second.Type || (!Entry.Type && Name.empty())))
      Name = Entry.Name;
  return Name;
}

} // namespace ct
