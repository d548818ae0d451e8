#include "instrumenter/probes/ProbeText.h"
#include "formats/support/Files.h"
#include "instrumenter/probes/FlagStore.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace ct {

static std::string word32(const Rendering &R) {
  return R.Plan.Target.IntBytes >= 4 ? "unsigned" : "unsigned long";
}

static std::string countType(const Rendering &R) {
  if (R.Layout.CountWidth == 4)
    return word32(R);
  return R.Plan.Target.LongBytes == 8 ? "unsigned long" : "unsigned long long";
}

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
             ? "__extension__({" + word32(R) + " ct_n=" + Counter + "+1;if(ct_n)" + Counter +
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
  unsigned FirstByte = R.Layout.firstByte();
  switch (Probe.Kind) {
  case Tally::Byte: {
    // A relaxed atomic is no race, and orders nothing that would hide one.
    if (R.Request.Compiler.ChecksRaces)
      return atRunTime("__atomic_store_n(&ct_c.b[" + Plus(Probe.Slot - FirstByte) + "],1,0)", In);
    std::string Instruction = flagInstruction(R.Request.Compiler, "ct_c.b", Probe.Slot - FirstByte,
                                              R.Layout.FirstSlot[In.Function] - FirstByte);
    if (!Instruction.empty() && Index.empty() && In.allowsStatements())
      return "__extension__({" + Instruction + "})";
    return atRunTime("(void)(ct_c.b[" + Plus(Probe.Slot - FirstByte) + "]=1)", In);
  }
  case Tally::Bit: {
    unsigned Bit = Probe.Slot - 8 * FirstByte;
    if (!R.Request.Compiler.BitBand)
      return atRunTime("ct_set_bit(" + Plus(Bit) + ")", In);
    if (R.can().InlineAssembly && Index.empty() && In.allowsStatements())
      return "__extension__({" +
             bitBandInstruction("ct_c.b", Bit, R.Layout.FirstSlot[In.Function] - 8 * FirstByte) +
             "})";
    return atRunTime(
        "(void)(*(volatile unsigned char*)" + bitBandAlias("ct_c.b", Plus(Bit)) + "=1)", In);
  }
  case Tally::Count32:
  case Tally::Count64:
    return atRunTime(addOne(R, "ct_c.n[" + Plus(Probe.Slot / R.Layout.CountWidth) + "]", In), In);
  case Tally::Tag:
    return atRunTime("ct_probe_hit(" + Plus(R.FirstTag + Probe.Slot) + ")", In);
  case Tally::Sum:
  case Tally::Omitted:
    break;
  }
  return "";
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

static std::string sectionAttribute(StringRef Name) {
  std::string Attribute = "__section__(\"";
  llvm::raw_string_ostream(Attribute).write_escaped(Name);
  return Attribute + "\")";
}

///     static struct ct_counters_STAMP { volatile unsigned n[2]; volatile unsigned char b[9]; }
///     ct_c;
std::string counterDefinitions(const Rendering &R) {
  auto Uses = [&](ProbeKind Kind) {
    return llvm::any_of(R.Plan.Record.Functions,
                        [&](const Function &F) { return F.Probe == Kind; });
  };
  std::string Text = Uses(ProbeKind::Tag) ? runtimeFunction(R, "ct_probe_hit(unsigned long)") : "";
  if (!R.Plan.Record.CounterBytes)
    return Text;

  Text += "struct ct_counters_" + hexName(R.Plan.Record.Stamp) + "{";
  if (R.Layout.Counts)
    Text += formatv("volatile {0} n[{1}];", countType(R), R.Layout.Counts);
  if (R.Layout.Bytes)
    Text += formatv("volatile unsigned char b[{0}];", R.Layout.Bytes);
  Text += "};static ";
  std::string Section = R.Request.CounterSection;
  const CompilerFacts &Compiler = R.Request.Compiler;
  if (llvm::is_contained(Compiler.AddressSpaces, Section))
    Text += "__" + Section + " ";
  else if (!Compiler.CounterSpace.empty())
    Text += "__" + Compiler.CounterSpace + " ";
  Text += "struct ct_counters_" + hexName(R.Plan.Record.Stamp) + " ct_c";
  if (!R.can().WritableSections)
    Section.clear();
  if (Section.empty() && R.Request.Compiler.Hosted) // Whose runtime makes it writable.
    Section = "ct_counters";
  if (R.can().Sections)
    Text +=
        formatv(" __attribute__((__aligned__({0}){1}))", R.Layout.Counts ? R.Layout.CountWidth : 2,
                Section.empty() ? "" : "," + sectionAttribute(Section));
  Text += ";";

  if (Uses(ProbeKind::Count) && R.Layout.CountWidth == 4)
    Text += R.unseen() + "static " + (R.can().Attributes ? "__inline__ " : "") +
            "void ct_add_one(volatile " + word32(R) + "*c)" + afterParameters(R) + "{" + word32(R) +
            " n=*c+1;if(n)*c=n;}";
  if (Uses(ProbeKind::Atomic))
    Text += runtimeFunction(R, formatv("ct_probe_count{0}(volatile {1}*)",
                                       R.Layout.CountWidth == 8 ? "64" : "", countType(R))
                                   .str());
  // One copy in the unit leaves each probe a number and a call. Most calls find the bit set.
  if (Uses(ProbeKind::Bit) && R.Layout.Bytes && !R.Request.Compiler.BitBand)
    Text += runtimeFunction(R, "ct_probe_bit(volatile unsigned char*,unsigned)") + R.unseen() +
            "static " + (R.can().Attributes ? "__attribute__((__noinline__,__unused__)) " : "") +
            "void ct_set_bit(unsigned i)" + afterParameters(R) + "{if(!(" +
            (R.Request.Compiler.ChecksRaces ? "__atomic_load_n(ct_c.b+(i>>3),0)" : "ct_c.b[i>>3]") +
            ">>(i&7)&1))ct_probe_bit(ct_c.b,i);}";
  return Text;
}

std::string descriptorName(const UnitRecord &Unit) { return "ct_unit_" + hexName(Unit.Stamp); }

///     static const struct ct_descriptor ct_d __attribute__((section("ct_units"))) =
///         {&ct_c, SIZE, FIRST_TAG, STAMP_LOW, STAMP_HIGH};
std::string descriptorDefinition(const Rendering &R) {
  const UnitRecord &Unit = R.Plan.Record;
  bool InTable = R.Request.UnitTable || !R.can().Sections;
  if (!InTable && !Unit.CounterBytes && !Unit.TagCount)
    return "";

  // The layout of struct ct_unit in ct_unit.h, which the unit may also include.
  std::string Text =
      "struct ct_descriptor{volatile void*counters;" + word32(R) + " size,first_tag,low,high;};";
  if (InTable) {
    Text += R.isCxx() ? "extern \"C\" " : "";
    Text += "const struct ct_descriptor " + descriptorName(Unit);
  } else {
    // Without the alignment, a compiler may raise it and leave gaps between descriptors.
    Text += formatv("static const struct ct_descriptor ct_d __attribute__((__used__,{0}{1},"
                    "__aligned__({2})))",
                    R.can().Retain ? "__retain__," : "", sectionAttribute("ct_units"),
                    R.Plan.Target.PointerBytes < 4 ? 1 : R.Plan.Target.PointerBytes);
  }
  return Text + "={" +
         formatv("{0},{1}UL,{2}UL,{3:x}UL,{4:x}UL", Unit.CounterBytes ? "&ct_c" : "0",
                 Unit.CounterBytes, R.FirstTag, uint32_t(Unit.Stamp), uint32_t(Unit.Stamp >> 32))
             .str() +
         "};";
}

} // namespace ct
