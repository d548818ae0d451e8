#include "instrumenter/probes/ProbeText.h"
#include "instrumenter/probes/CounterText.h"
#include "instrumenter/probes/FlagStore.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace ct {

///     (void)(ct_c.n[3] = ct_c.n[3] + 1)
///     ({ unsigned ct_n = ct_c.n[3] + 1; if (ct_n) ct_c.n[3] = ct_n; })
///     (void)__atomic_fetch_add(&ct_c.n[3], 1, 0)
static std::string addOne(const Rendering &R, const std::string &Counter, Surroundings In) {
  bool Wide = R.Layout.CountWidth == 8;
  if (R.Plan.Record.Functions[In.Function].Probe == ProbeKind::Atomic ||
      (Wide && R.Request.Compiler.ChecksRaces))
    return !Wide             ? "ct_probe_count(&" + Counter + ")"
           : R.can().Atomics ? "(void)__atomic_fetch_add(&" + Counter + ",1,0)"
                             : "ct_probe_count64(&" + Counter + ")";
  if (Wide)
    return "(void)(" + Counter + "=" + Counter + "+1)";
  // A narrow counter saturates. It is read once, or an interrupt could slip in and make it wrap.
  return R.can().StatementExpressions && In.allowsStatements()
             ? "__extension__({" + R.word32() + " ct_n=" + Counter + "+1;if(ct_n)" + Counter +
                   "=ct_n;})"
             : "ct_add_one(&" + Counter + ")";
}

std::string isConstantEvaluation(Surroundings In) {
  return In.FoldedEarly ? "::ct_constant()" : "__builtin_is_constant_evaluated()";
}

// GCC evaluates the call through a pointer while it tries to work out a whole function. When it
// compiles the function it sees a side effect, and drops the call with the test.
///     (__builtin_is_constant_evaluated() ? (void)0 : ACTION)
///     (__builtin_constant_p(ct_folder{ct_one}.f()) || __builtin_is_constant_evaluated() ? ...)
std::string atRunTime(const std::string &Action, Surroundings In, StringRef Known) {
  if (!In.MayBeConstant)
    return Action;
  std::string Folding;
  if (In.foldsThroughLocal())
    Folding = "::ct_folding(ct_local)||";
  else if (In.MustFold && !In.FoldedInParts)
    Folding = "__builtin_constant_p(::ct_folder{::ct_one}.f()" + Known.str() + ")||";
  return "(" + Folding + isConstantEvaluation(In) + "?(void)0:" + Action + ")";
}

///     constexpr int ct_one() { return 1; } struct ct_folder { int (*f)(); };
///     constexpr bool ct_constant() { return __builtin_is_constant_evaluated() || ct_no(); }
std::string foldingDefinitions(const Rendering &R) {
  std::string Text;
  if (R.Plan.Folds)
    Text += "constexpr int ct_one()noexcept{return 1;}struct ct_folder{int(*f)();};" + R.unseen() +
            "constexpr bool ct_folding(int n)noexcept{return "
            "__builtin_constant_p(ct_folder{ct_one}.f()+n);}";
  // Only the optimiser can see through ct_no.
  if (R.Plan.FoldsEarly)
    Text += R.unseen() + "inline bool ct_no()noexcept{return false;}" + R.unseen() +
            "constexpr bool ct_constant()noexcept{return __builtin_is_constant_evaluated()||"
            "ct_no();}";
  return Text;
}

///     (void)(ct_c.b[3] = 1)
///     ct_set_bit(3)
///     ct_probe_hit(42)
std::string probeText(const Rendering &R, CountId Count, Surroundings In, StringRef Index) {
  std::optional<TallyId> Id = R.Plan.Counts.probeTally(Count);
  if (!Id)
    return "";
  const Tally &Probe = R.Plan.Record.Tallies[*Id];
  auto Plus = [&](uint32_t Base) {
    return std::to_string(Base) + (Index.empty() ? "" : "+") + Index.str();
  };
  if (Probe.Kind == Tally::Tag)
    return atRunTime("ct_probe_hit(" + Plus(R.FirstTag + Probe.Slot) + ")", In);
  if (Probe.Kind == Tally::Sum || Probe.Kind == Tally::Omitted)
    return "";

  const CounterLayout::Share &Own = R.Layout.Functions[R.Plan.Counts.functionOf(Count)];
  const auto [Array, Start] = arrayNamed(R, Own.Array);
  switch (Probe.Kind) {
  case Tally::Byte: {
    const std::string Flag = Array + "[" + Plus(Probe.Slot - Start) + "]";
    // A relaxed atomic is no race, and orders nothing that would hide one.
    if (R.Request.Compiler.ChecksRaces)
      return atRunTime("__atomic_store_n(&" + Flag + ",1,0)", In);
    std::string Instruction =
        flagInstruction(R.Request.Compiler, Array, Probe.Slot - Start, Own.FirstSlot - Start);
    if (!Instruction.empty() && Index.empty() && In.allowsStatements())
      return "__extension__({" + Instruction + "})";
    return atRunTime("(void)(" + Flag + "=1)", In);
  }
  case Tally::Bit: {
    unsigned Bit = Probe.Slot - 8 * Start;
    if (!R.Request.Compiler.BitBand)
      return atRunTime("ct_set_bit(" + Plus(Bit) + ")", In);
    if (R.can().InlineAssembly && Index.empty() && In.allowsStatements())
      return "__extension__({" + bitBandInstruction(Array, Bit, Own.FirstSlot - 8 * Start) + "})";
    return atRunTime("(void)(*(volatile unsigned char*)" + bitBandAlias(Array, Plus(Bit)) + "=1)",
                     In);
  }
  default:
    return atRunTime(
        addOne(R, Array + "[" + Plus((Probe.Slot - Start) / R.Layout.CountWidth) + "]", In), In);
  }
}

/// For a function that probes call, from any thread or interrupt.
static std::string afterParameters(const Rendering &R) {
  return R.noThrow() + R.Request.Compiler.Reentrant;
}

///     extern "C" void ct_probe_hit(unsigned long) noexcept;
std::string runtimeFunction(const Rendering &R, StringRef NameAndParameters) {
  return formatv("extern {0}void {1}{2};", R.isCxx() ? "\"C\" " : "", NameAndParameters,
                 afterParameters(R));
}

std::string probeFunctions(const Rendering &R) {
  auto Uses = [&](ProbeKind Kind) {
    return llvm::any_of(R.Plan.Record.Functions,
                        [&](const Function &F) { return F.Probe == Kind; });
  };
  std::string Text = Uses(ProbeKind::Tag) ? runtimeFunction(R, "ct_probe_hit(unsigned long)") : "";
  if (!R.Plan.Record.CounterBytes)
    return Text;

  if (Uses(ProbeKind::Count) && R.Layout.CountWidth == 4)
    Text += R.unseen() + "static " + (R.can().Attributes ? "__inline__ " : "") +
            "void ct_add_one(volatile " + R.word32() + "*c)" + afterParameters(R) + "{" +
            R.word32() + " n=*c+1;if(n)*c=n;}";
  if (Uses(ProbeKind::Atomic))
    Text += runtimeFunction(R, formatv("ct_probe_count{0}(volatile {1}*)",
                                       R.Layout.CountWidth == 8 ? "64" : "", R.countType())
                                   .str());
  // One copy in the unit leaves each probe a number and a call. Most calls find the bit set.
  if (R.Layout.Arrays.back().Holds == CounterArray::Bits && !R.Request.Compiler.BitBand) {
    const std::string Bits = arrayNamed(R, R.Layout.Arrays.size() - 1).Name;
    Text += runtimeFunction(R, "ct_probe_bit(volatile unsigned char*,unsigned)") + R.unseen() +
            "static " + (R.can().Attributes ? "__attribute__((__noinline__,__unused__)) " : "") +
            "void ct_set_bit(unsigned i)" + afterParameters(R) + "{if(!(" +
            (R.Request.Compiler.ChecksRaces ? "__atomic_load_n(" + Bits + "+(i>>3),0)"
                                            : Bits + "[i>>3]") +
            ">>(i&7)&1))ct_probe_bit(" + Bits + ",i);}";
  }
  return Text;
}

} // namespace ct
