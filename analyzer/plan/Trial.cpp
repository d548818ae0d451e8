#include "analyzer/plan/Trial.h"
#include "llvm/ADT/Sequence.h"
#include <set>

using namespace llvm;

namespace ct {

/// The tallies of the probes in `F`.
static std::vector<const Tally *> probesOf(const Function &F, const UnitRecord &Unit) {
  if (F.Level == CoverageLevel::None || !F.NotInstrumented.empty())
    return {};
  std::vector<TallyId> Due;
  if (!F.IsInitialiser)
    Due.push_back(F.Entered);
  for (const Statement &S : F.Statements)
    Due.push_back(S.Began);
  for (const CallSite &Call : F.Calls)
    Due.push_back(Call.Made);
  for (const Decision &D : F.Decisions) {
    for (const Outcome &O : D.Outcomes)
      Due.push_back(O.Taken);
    for (const DecisionPath &Path : D.Paths)
      Due.push_back(Path.Taken);
    if (D.ConditionsMeasured)
      for (const Condition &C : D.Conditions)
        append_values(Due, C.True, C.False, C.TrueShown, C.FalseShown);
  }
  std::set<TallyId> Seen;
  std::vector<const Tally *> Probes;
  while (!Due.empty()) {
    const TallyId Id = Due.back();
    Due.pop_back();
    if (!Seen.insert(Id).second)
      continue;
    const Tally &T = Unit.Tallies[Id];
    append_range(Due, T.Terms);
    if (T.Kind != Tally::Sum && T.Kind != Tally::Omitted)
      Probes.push_back(&T);
  }
  return Probes;
}

/// The linker drops counters with the code that uses them.
static bool isLinked(const Tally &Probe, const LinkedUnit *Unit) {
  const uint32_t Offset = Probe.Kind == Tally::Bit ? Probe.Slot / 8 : Probe.Slot;
  return Unit && (Probe.Kind == Tally::Tag || any_of(Unit->Pieces, [&](const LinkedPiece &Piece) {
                    return Offset - Piece.Offset < Piece.Counters.Size;
                  }));
}

void Trial::lineUp(ArrayRef<UnitRecord> Records, const LinkedImage &Image) {
  struct Found {
    RowEntry Entry;
    unsigned Holders = 0, Probes = 0;
  };
  std::vector<Found> All;
  std::map<uint64_t, size_t> Indices;
  std::map<ProbeKind, unsigned> Kinds = {{ProbeKind::Flag, 0}};
  for (const UnitRecord &Unit : Records) {
    const LinkedUnit *Linked = Image.find(Unit);
    for (const Function &F : Unit.Functions) {
      const auto [Index, IsNew] = Indices.try_emplace(partKey(F, Unit), All.size());
      if (IsNew)
        All.push_back({{Index->first, F.Name, {Unit.Files[F.At.File].Path, F.At.Line}}});
      ++All[Index->second].Holders;
      All[Index->second].Probes +=
          count_if(probesOf(F, Unit), [&](const Tally *Probe) { return isLinked(*Probe, Linked); });
      ++Kinds[F.Probe];
      SendsEvents |= F.Tag.has_value();
    }
    SendsEvents |= !Unit.MemorySites.empty() || !Unit.Totals.empty() || !Unit.BlockingSites.empty();
    SkipsCovered |= any_of(Unit.Tallies, [](const Tally &T) { return T.Kind == Tally::Omitted; });
  }
  Kind = max_element(Kinds, less_second())->first;

  // The functions of headers go last, where few parts have to compile all their units anew.
  std::stable_partition(All.begin(), All.end(), [](const Found &F) { return F.Holders == 1; });
  for (const Found &F : All) {
    Row.push_back(F.Entry);
    // The first probe of a function loads an address too.
    Weights.push_back({F.Probes ? F.Probes + 2.0 : 0, double(F.Probes)});
  }
  reweigh(Weights, Whole.Added);
}

Expected<std::vector<std::string>> Trial::compile(ArrayRef<size_t> Which,
                                                  const PartPlan &Plan) const {
  Expected<std::vector<std::string>> All = Shop->optionsFor(Plan);
  if (!All)
    return All;
  append_range(*All, Options);
  return Shop->compile(Which, *All);
}

Expected<Trial> Trial::survey(Workshop &Shop, const LinkedImage &Plain,
                              std::vector<std::string> Options) {
  Trial Result(Shop, Plain, std::move(Options));
  PartPlan OnePart;
  OnePart.Keys.resize(1);
  auto Objects = Result.compile(to_vector(seq(Shop.program().compiles().size())), OnePart);
  if (!Objects)
    return Objects.takeError();
  std::vector<UnitRecord> Records;
  for (const auto &[Index, Object] : enumerate(*Objects)) {
    Expected<std::optional<UnitRecord>> Record = Shop.recordOf(Index);
    if (!Record)
      return Record.takeError();
    const UnitRecord &Unit = Records.emplace_back(std::move(*Record).value_or(UnitRecord()));
    UnitObjects &Own = Result.Units.emplace_back();
    for (const Function &F : Unit.Functions)
      if (!probesOf(F, Unit).empty())
        Own.Keys.push_back(partKey(F, Unit));
    Own.ByChoice[std::vector(Own.Keys.size(), true)] = Object;
  }
  Expected<LinkedImage> Image = Shop.link(*Objects);
  if (!Image)
    return Image.takeError();
  Result.Whole = Image->over(Plain);
  Result.lineUp(Records, *Image);
  return Result;
}

PartPlan Trial::planOf(ArrayRef<Share> Parts) const {
  PartPlan Plan;
  for (const Share &Part : Parts) {
    std::vector<uint64_t> &Keys = Plan.Keys.emplace_back();
    for (size_t I = Part.Begin; I < Part.End; ++I)
      Keys.push_back(Row[I].Key);
    sort(Keys);
  }
  return Plan;
}

Expected<Excess> Trial::measure(size_t Begin, size_t End) {
  if (End - Begin == Row.size())
    return Whole;
  const PartPlan Plan = planOf({{Begin, End}, {0, Begin}, {End, Row.size()}});
  std::vector<std::string *> Slots;
  std::vector<size_t> Missing;
  for (const auto &[Index, Unit] : enumerate(Units)) {
    std::vector<bool> Choice;
    for (const uint64_t Key : Unit.Keys)
      Choice.push_back(Plan.partOf(Key) == 1U);
    if (Slots.emplace_back(&Unit.ByChoice[Choice])->empty())
      Missing.push_back(Index);
  }
  Expected<std::vector<std::string>> Made = compile(Missing, Plan);
  if (!Made)
    return Made.takeError();
  for (const auto &[Index, Object] : zip(Missing, *Made))
    *Slots[Index] = Object;
  Expected<LinkedImage> Image = Shop->link(to_vector(make_pointee_range(Slots)));
  if (!Image)
    return Image.takeError();
  return Image->over(*Plain);
}

} // namespace ct
