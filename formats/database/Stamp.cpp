#include "formats/database/Stamp.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace ct {
namespace {

/// Collects fields in a form that does not depend on the host.
class Digest {
public:
  template <typename... Fields> void add(const Fields &...Values) { (addOne(Values), ...); }
  uint64_t value() const { return llvm::xxh3_64bits(Bytes); }

private:
  void addOne(uint64_t Number) {
    Bytes.resize(Bytes.size() + sizeof Number);
    llvm::support::endian::write64le(&Bytes[Bytes.size() - sizeof Number], Number);
  }
  void addOne(const std::string &Text) {
    addOne(Text.size());
    Bytes += Text;
  }
  void addOne(const Location &At) { add(At.File, At.Line, At.Column); }

  std::string Bytes;
};

// Spelled text stays out: an expanded __FILE__ or __DATE__ differs between equal builds.
void addDecision(Digest &Sum, const Decision &D) {
  Sum.add(D.At, uint8_t(D.Kind), D.Shape, D.Outcomes.size(), D.Paths.size());
  for (const Outcome &O : D.Outcomes)
    Sum.add(O.At, O.Taken);
  for (const Condition &C : D.Conditions)
    Sum.add(C.At, C.True, C.False, C.TrueShown, C.FalseShown);
  for (const DecisionPath &Path : D.Paths)
    Sum.add(Path.Taken);
}

void addFunction(Digest &Sum, const Function &F) {
  Sum.add(F.At, F.Name, uint8_t(F.Level), uint8_t(F.Probe), F.NotInstrumented.empty(), F.Entered,
          F.Tag.value_or(UINT32_MAX), F.Statements.size(), F.Decisions.size(), F.Calls.size());
  for (const Statement &S : F.Statements)
    Sum.add(S.At, S.Began);
  for (const Decision &D : F.Decisions)
    addDecision(Sum, D);
  for (const CallSite &Call : F.Calls)
    Sum.add(Call.At, Call.Made);
}

} // namespace

uint64_t tokensOfFunctions(const UnitRecord &Unit) {
  Digest Tokens;
  bool AreKnown = false;
  for (const Function &F : Unit.Functions) {
    Tokens.add(F.TokenHash);
    AreKnown |= F.TokenHash != 0;
  }
  return AreKnown ? Tokens.value() : 0;
}

uint64_t tokensOfUnit(const UnitRecord &Unit) {
  return Unit.TokenHash ? Unit.TokenHash : tokensOfFunctions(Unit);
}

uint64_t stampWith(const UnitRecord &Unit, uint64_t Tokens) {
  Digest Layout;
  Layout.add(Unit.PlanStamp, Unit.CounterBytes);
  for (const Tally &T : Unit.Tallies)
    Layout.add(T.Kind, T.Slot);
  for (uint32_t Index : Unit.Totals)
    Layout.add(Index);
  return Layout.value() ^ (Tokens & TokenBitsOfStamp);
}

void stampUnit(UnitRecord &Unit) {
  Digest Plan;
  Plan.add(Unit.Source, Unit.Files.size(), Unit.Functions.size(), Unit.MemorySites.size());
  for (const SourceFile &File : Unit.Files)
    Plan.add(File.Path, File.Hash);
  for (const Function &F : Unit.Functions)
    addFunction(Plan, F);
  for (const MemorySite &Site : Unit.MemorySites)
    Plan.add(Site.At, Site.Use, Site.Tag, Site.Allocator, Site.Frees, Site.Type);
  for (const BlockingSite &Site : Unit.BlockingSites)
    Plan.add(Site.At, Site.Tag, Site.Callee);
  for (const Skip &Constant : Unit.DeadCode)
    Plan.add(Constant.At, Constant.Reason);
  for (const Tally &T : Unit.Tallies) {
    Plan.add(T.Kind == Tally::Sum, T.Terms.size());
    for (TallyId Term : T.Terms)
      Plan.add(Term);
  }
  Unit.PlanStamp = Plan.value();
  Unit.Stamp = stampWith(Unit, tokensOfUnit(Unit));
}

} // namespace ct
