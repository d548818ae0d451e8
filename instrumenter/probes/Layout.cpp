#include "instrumenter/probes/Layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

namespace ct {

/// By file and name, so that a header's function is in the same share in every unit.
static bool isInPart(const Function &F, const UnitRecord &Unit, const UnitRequest &Request) {
  return Request.Parts == 1 ||
         llvm::xxh3_64bits(Unit.Files[F.At.File].Path + ":" + F.LinkageName) % Request.Parts ==
             Request.Part - 1;
}

static std::vector<ProbeGroup> wantedProbes(UnitPlan &Plan, const UnitRequest &Request) {
  std::vector<bool> Covered;
  if (Request.AlreadyCovered) {
    stampUnit(Plan.Record);
    Covered = Request.AlreadyCovered(Plan.Record.PlanStamp);
  }
  auto IsCovered = [&](CountId Probe) {
    TallyId Id = *Plan.Counts.probeTally(Probe);
    return Id < Covered.size() && Covered[Id];
  };
  std::vector<ProbeGroup> Wanted;
  for (const ProbeGroup &Group : Plan.Counts.probes())
    if (isInPart(Plan.Record.Functions[Group.Function], Plan.Record, Request) &&
        !llvm::all_of(llvm::seq(Group.Size),
                      [&](uint32_t I) { return IsCovered(later(Group.First, I)); }))
      Wanted.push_back(Group);
  return Wanted;
}

CounterLayout layOutCounters(UnitPlan &Plan, const UnitRequest &Request) {
  UnitRecord &Unit = Plan.Record;
  std::vector<ProbeGroup> Probes = wantedProbes(Plan, Request);
  CounterLayout Layout;
  Layout.CountWidth = Plan.Target.PointerBytes >= 8 ? 8 : 4;
  Layout.FirstSlot.assign(Unit.Functions.size(), UINT32_MAX);

  // Hands out slots from `Next` on to the probes of these kinds, and returns the next free one.
  auto Assign = [&](std::initializer_list<ProbeKind> Kinds, Tally::Storage Storage, uint32_t Next,
                    uint32_t Step) {
    for (const ProbeGroup &Group : Probes) {
      if (!llvm::is_contained(Kinds, Unit.Functions[Group.Function].Probe))
        continue;
      Layout.FirstSlot[Group.Function] = std::min(Layout.FirstSlot[Group.Function], Next);
      for (uint32_t I = 0; I < Group.Size; ++I, Next += Step)
        Unit.Tallies[*Plan.Counts.probeTally(later(Group.First, I))] = {Storage, Next, {}};
    }
    return Next;
  };
  uint32_t End =
      Assign({ProbeKind::Count, ProbeKind::Atomic},
             Layout.CountWidth == 8 ? Tally::Count64 : Tally::Count32, 0, Layout.CountWidth);
  Layout.Counts = End / Layout.CountWidth;
  // Flags start at an odd offset: see FlagStore.h.
  if (uint32_t AfterFlags = Assign({ProbeKind::Flag}, Tally::Byte, End + 1, 1);
      AfterFlags > End + 1)
    End = AfterFlags;
  End = llvm::divideCeil(Assign({ProbeKind::Bit}, Tally::Bit, End * 8, 1), 8);
  Unit.TagCount = Assign({ProbeKind::Tag}, Tally::Tag, Unit.TagCount, 1);

  Layout.Bytes = End - Layout.firstByte();
  Unit.CounterBytes = End;
  stampUnit(Unit);
  return Layout;
}

} // namespace ct
