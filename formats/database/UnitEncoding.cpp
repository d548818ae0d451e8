#include "formats/database/UnitEncoding.h"
#include "formats/database/Archive.h"
#include "runtime/include/ct_totals.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

static void transfer(Archive &IO, SourceFile &F) { IO(F.Path, F.Hash); }
static void transfer(Archive &IO, Location &L) { IO(L.File, L.Line, L.Column); }
static void transfer(Archive &IO, Tally &T) { IO(T.Kind, T.Slot, T.Terms); }
static void transfer(Archive &IO, Statement &S) {
  IO(S.At, S.Began);
  IO.added(S.Dead);
}
static void transfer(Archive &IO, Outcome &O) { IO(O.Label, O.At, O.Taken); }
static void transfer(Archive &IO, DecisionPath &P) { IO(P.Values, P.Result, P.Taken); }
static void transfer(Archive &IO, CallSite &C) {
  IO(C.At, C.Callee, C.Made);
  IO.added(C.Dead);
}
static void transfer(Archive &IO, Omission &O) { IO(O.Path, O.IsExcluded, O.Count, O.FirstNames); }
static void transfer(Archive &IO, Skip &S) { IO(S.At, S.What, S.Reason); }
static void transfer(Archive &IO, BlockingSite &B) { IO(B.At, B.Tag, B.Function, B.Callee); }
static void transfer(Archive &IO, WayOn &W) { IO(W.From, W.To); }
static void transfer(Archive &IO, ErrorName &E) { IO(E.Code, E.Type, E.Name); }

static void transfer(Archive &IO, Condition &C) {
  IO(C.At, C.Text, C.True, C.False, C.TrueShown, C.FalseShown);
}

static void transfer(Archive &IO, Decision &D) {
  IO(D.Kind, D.At, D.Text, D.Outcomes, D.Shape, D.Conditions, D.ConditionsMeasured, D.Paths);
  IO.added(D.Dead);
}

static void transfer(Archive &IO, Function &F) {
  IO(F.Name, F.LinkageName, F.At, F.EndLine, F.IsInitialiser, F.Level, F.Probe, F.NotInstrumented,
     F.Entered, F.Tag, F.Statements, F.Decisions, F.Calls);
  IO.added(F.Dead, F.PassingCalls, F.WaysOn);
  IO.added(F.TokenHash);
}

static void transfer(Archive &IO, MemorySite &M) {
  IO(M.Use, M.At, M.Tag, M.Function, M.Allocator, M.Frees, M.Type);
}

static void transfer(Archive &IO, Exemption &E) {
  IO(E.File, E.FirstLine, E.LastLine, E.OnlyDecisions, E.Reason);
  IO.added(E.Id, E.Reviewer, E.Condition, E.Outcome);
  IO.added(E.Decision, E.From, E.Origin, E.Anchor);
  IO.added(E.Spared);
}

static void transfer(Archive &IO, UnitRecord &U) {
  IO(U.Source, U.Stamp, U.PlanStamp, U.FirstTag, U.TagCount, U.CounterBytes, U.Files, U.Tallies,
     U.Functions, U.MemorySites, U.Skips, U.Exemptions, U.ErrorNames);
  IO.added(U.DeadCode, U.Omissions, U.LeftAlone, U.WithoutMemory, U.WithoutCallSites);
  IO.added(U.Totals, U.BlockingSites);
  IO.added(U.ProjectFile);
  IO.added(U.TokenHash, U.Declarations);
}

namespace {

/// Lets readers index by a record's numbers without checking each.
class RangeCheck {
public:
  explicit RangeCheck(const UnitRecord &Unit) : Unit(Unit) {}

  bool passes() const {
    for (size_t I = 0; I < Unit.Tallies.size(); ++I)
      if (!fits(Unit.Tallies[I], I))
        return false;
    if (Unit.Totals.size() > Unit.CounterBytes / CT_TOTALS_ROW_BYTES ||
        any_of(Unit.Totals, [&](uint32_t Index) { return Index >= Unit.Functions.size(); }))
      return false;
    return each(Unit.Functions) && each(Unit.MemorySites) && each(Unit.Skips) &&
           each(Unit.Exemptions) && each(Unit.DeadCode) && each(Unit.BlockingSites);
  }

private:
  template <typename T> bool each(const std::vector<T> &Items) const {
    return all_of(Items, [this](const T &Item) { return this->fits(Item); });
  }
  template <typename Site> bool isPlaced(const Site &S) const {
    return fits(S.At) && S.Dead <= Unit.DeadCode.size();
  }
  bool fits(TallyId Id) const { return Id < Unit.Tallies.size(); }
  bool fits(const Location &At) const { return At.File < Unit.Files.size(); }
  bool fits(const Statement &S) const { return isPlaced(S) && fits(S.Began); }
  bool fits(const Outcome &O) const { return fits(O.At) && fits(O.Taken); }
  bool fits(const DecisionPath &P) const { return fits(P.Taken); }
  bool fits(const CallSite &C) const { return isPlaced(C) && fits(C.Made); }
  bool fits(const WayOn &W) const { return fits(W.From) && each(W.To); }
  bool fits(const Skip &S) const { return fits(S.At); }
  bool fits(const Exemption &E) const { return E.File < Unit.Files.size(); }
  bool fits(const MemorySite &M) const { return fits(M.At) && M.Tag < Unit.TagCount; }
  bool fits(const BlockingSite &B) const { return fits(B.At) && B.Tag < Unit.TagCount; }
  bool fits(const Condition &C) const {
    return fits(C.At) && fits(std::max({C.True, C.False, C.TrueShown, C.FalseShown}));
  }
  bool fits(const Decision &D) const {
    return isPlaced(D) && each(D.Outcomes) && each(D.Conditions) && each(D.Paths);
  }
  bool fits(const Function &F) const {
    bool Probed = F.Level != CoverageLevel::None && F.NotInstrumented.empty() && !F.IsInitialiser;
    return isPlaced(F) && (!Probed || fits(F.Entered)) && (!F.Tag || *F.Tag < Unit.TagCount) &&
           each(F.Statements) && each(F.Decisions) && each(F.Calls) && each(F.PassingCalls) &&
           each(F.WaysOn);
  }

  bool fits(const Tally &T, size_t Index) const {
    uint64_t Slot = T.Slot;
    switch (T.Kind) {
    case Tally::Sum:
      return all_of(T.Terms, [&](TallyId Term) { return Term < Index; });
    case Tally::Byte:
      return Slot < Unit.CounterBytes;
    case Tally::Bit:
      return Slot / 8 < Unit.CounterBytes;
    case Tally::Count32:
      return Slot + 4 <= Unit.CounterBytes;
    case Tally::Count64:
      return Slot + 8 <= Unit.CounterBytes;
    case Tally::Tag:
      return Slot < Unit.TagCount;
    case Tally::Omitted:
      return true;
    }
    return false;
  }

  const UnitRecord &Unit;
};

} // namespace

std::string encodeUnit(const UnitRecord &Unit) { return Archive::encode(Unit); }

Expected<UnitRecord> decodeUnit(StringRef Bytes, StringRef Path) {
  Expected<UnitRecord> Unit = Archive::decode<UnitRecord>(Bytes, Path);
  if (Unit && !RangeCheck(*Unit).passes())
    return Archive::damaged(Path);
  return Unit;
}

Expected<UnitRecord> readUnit(StringRef Path) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  return decodeUnit(*Bytes, Path);
}

} // namespace ct
