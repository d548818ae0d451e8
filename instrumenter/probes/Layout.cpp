#include "instrumenter/probes/Layout.h"
#include "instrumenter/probes/FlagStore.h"
#include "instrumenter/probes/Parts.h"
#include "runtime/include/ct_totals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace ct {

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

namespace {

class SlotGiver {
public:
  SlotGiver(UnitPlan &Plan, std::vector<ProbeGroup> Wanted, bool InPieces, bool ByFunction)
      : Plan(Plan), Probes(std::move(Wanted)), ByFunction(InPieces && ByFunction) {
    Layout.CountWidth = Plan.Target.PointerBytes >= 8 ? 8 : 4;
    Layout.InPieces = InPieces;
    Layout.Functions.resize(Plan.Record.Functions.size());
    if (this->ByFunction)
      llvm::stable_sort(Probes, [](auto &A, auto &B) { return A.Function < B.Function; });
  }

  /// Places the probes that take RAM, and returns the bytes of them all.
  uint32_t placeCounters() {
    const unsigned Width = Layout.CountWidth;
    placeTotals();
    place({ProbeKind::Count, ProbeKind::Atomic}, CounterArray::Counts,
          Width == 8 ? Tally::Count64 : Tally::Count32, 8 * Width);
    place({ProbeKind::Flag}, CounterArray::Flags, Tally::Byte, 8);
    place({ProbeKind::Bit}, CounterArray::Bits, Tally::Bit, 1);
    return endOfArrays();
  }

  void placeTags() {
    for (const ProbeGroup &Group : Probes)
      if (kindOf(Group) == ProbeKind::Tag)
        for (uint32_t I = 0; I < Group.Size; ++I)
          tallyOf(Group, I) = {Tally::Tag, Plan.Record.TagCount++, {}};
  }

  CounterLayout Layout;

private:
  ProbeKind kindOf(const ProbeGroup &Group) const {
    return Plan.Record.Functions[Group.Function].Probe;
  }
  Tally &tallyOf(const ProbeGroup &Group, uint32_t Index) {
    return Plan.Record.Tallies[*Plan.Counts.probeTally(later(Group.First, Index))];
  }
  uint32_t endOfArrays() const {
    return Layout.Arrays.empty() ? 0 : Layout.Arrays.back().Offset + Layout.Arrays.back().Size;
  }

  void placeTotals() {
    for (const uint32_t Function : Plan.Record.Totals) {
      if (ByFunction || Layout.Arrays.empty())
        Layout.Arrays.push_back({CounterArray::Totals, endOfArrays()});
      Layout.Functions[Function].RowArray = Layout.Arrays.size() - 1;
      Layout.Functions[Function].RowOffset = endOfArrays();
      Layout.Arrays.back().Size += CT_TOTALS_ROW_BYTES;
    }
  }

  void place(std::initializer_list<ProbeKind> Kinds, CounterArray::Contents Holds,
             Tally::Storage Storage, unsigned BitsEach) {
    // FlagStore.h needs an odd address at or before the first flag, in an array at an even one. In
    // a struct that address must lie inside it.
    const bool HoldsFlags = Holds == CounterArray::Flags;
    std::optional<uint32_t> Owner;
    uint64_t NextBit = 0;
    for (const ProbeGroup &Group : Probes) {
      if (!llvm::is_contained(Kinds, kindOf(Group)))
        continue;
      // Bits are not worth a byte for each function.
      if (!Owner || (ByFunction && Holds != CounterArray::Bits && Owner != Group.Function)) {
        Layout.Arrays.push_back({Holds, endOfArrays()});
        NextBit = 8 * uint64_t(endOfArrays() + (HoldsFlags && !Layout.InPieces));
      }
      Owner = Group.Function;
      for (uint32_t I = 0; I < Group.Size; ++I, NextBit += BitsEach)
        tallyOf(Group, I) = {Storage, uint32_t(Storage == Tally::Bit ? NextBit : NextBit / 8), {}};
      CounterArray &Array = Layout.Arrays.back();
      Array.Size = llvm::alignTo(llvm::divideCeil(NextBit, 8) - Array.Offset,
                                 HoldsFlags && Layout.InPieces ? 2 : 1);
      CounterLayout::Share &Own = Layout.Functions[Group.Function];
      Own.Array = Layout.Arrays.size() - 1;
      Own.FirstSlot = std::min(Own.FirstSlot, tallyOf(Group, 0).Slot);
    }
  }

  UnitPlan &Plan;
  std::vector<ProbeGroup> Probes;
  bool ByFunction;
};

} // namespace

CounterLayout layOutCounters(UnitPlan &Plan, const UnitRequest &Request) {
  const CompilerFacts &Compiler = Request.Compiler;
  SlotGiver Slots(Plan, wantedProbes(Plan, Request),
                  Compiler.Can.DefineInAssembly && !Request.UnitTable && Request.SplitCounters,
                  Compiler.DropsFunctions);
  Plan.Record.CounterBytes = Slots.placeCounters();
  Slots.placeTags();
  shareBases(Slots.Layout, Compiler);
  stampUnit(Plan.Record);
  return std::move(Slots.Layout);
}

} // namespace ct
