#include "instrumenter/probes/CounterText.h"
#include "formats/support/Files.h"
#include "instrumenter/probes/Pieces.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace ct {

/// A struct has at most one array of each kind.
static uint32_t bytesOf(CounterArray::Contents Kind, const CounterLayout &Layout) {
  const auto Found = llvm::find_if(Layout.Arrays, [&](auto &Array) { return Array.Holds == Kind; });
  return Found == Layout.Arrays.end() ? 0 : Found->Size;
}

NamedArray arrayNamed(const Rendering &R, uint32_t Index) {
  const CounterArray &Array = R.Layout.Arrays[Index];
  if (R.Layout.InPieces)
    return {pieceVariable(Index), Array.Offset};
  if (Array.Holds == CounterArray::Totals)
    return {"ct_c.t", 0};
  if (Array.Holds == CounterArray::Counts)
    return {"ct_c.n", Array.Offset};
  return {"ct_c.b",
          bytesOf(CounterArray::Totals, R.Layout) + bytesOf(CounterArray::Counts, R.Layout)};
}

static std::string sectionAttribute(StringRef Name) {
  std::string Attribute = "__section__(\"";
  llvm::raw_string_ostream(Attribute).write_escaped(Name);
  return Attribute + "\")";
}

///     static struct ct_counters_STAMP { volatile unsigned n[2]; volatile unsigned char b[9]; }
///     ct_c;
static std::string structDefinition(const Rendering &R) {
  const UnitRecord &Unit = R.Plan.Record;
  if (!Unit.CounterBytes)
    return "";
  const uint32_t RowBytes = bytesOf(CounterArray::Totals, R.Layout),
                 CountBytes = bytesOf(CounterArray::Counts, R.Layout);
  std::string Text = "struct ct_counters_" + hexName(Unit.Stamp) + "{";
  if (RowBytes)
    Text += formatv("volatile unsigned char t[{0}];", RowBytes);
  if (CountBytes)
    Text += formatv("volatile {0} n[{1}];", R.countType(), CountBytes / R.Layout.CountWidth);
  if (Unit.CounterBytes > RowBytes + CountBytes)
    Text += formatv("volatile unsigned char b[{0}];", Unit.CounterBytes - RowBytes - CountBytes);
  Text += "};static ";
  std::string Section = R.Request.CounterSection;
  const CompilerFacts &Compiler = R.Request.Compiler;
  if (llvm::is_contained(Compiler.AddressSpaces, Section))
    Text += "__" + Section + " ";
  else if (!Compiler.CounterSpace.empty())
    Text += "__" + Compiler.CounterSpace + " ";
  Text += "struct ct_counters_" + hexName(Unit.Stamp) + " ct_c";
  if (!R.can().WritableSections)
    Section.clear();
  if (Section.empty() && Compiler.Hosted) // Whose runtime makes it writable.
    Section = "ct_counters";
  if (R.can().Sections)
    Text += formatv(" __attribute__((__aligned__({0}){1}))",
                    RowBytes     ? 8
                    : CountBytes ? R.Layout.CountWidth
                                 : 2,
                    Section.empty() ? "" : "," + sectionAttribute(Section));
  return Text + ";";
}

std::string descriptorName(const UnitRecord &Unit) { return "ct_unit_" + hexName(Unit.Stamp); }

///     static const struct ct_descriptor ct_d __attribute__((section("ct_units"))) =
///         {&ct_c, SIZE, FIRST_TAG, STAMP_LOW, STAMP_HIGH};
static std::string descriptorDefinition(const Rendering &R, bool InTable) {
  const UnitRecord &Unit = R.Plan.Record;
  // The layout of struct ct_unit in ct_unit.h, which the unit may also include.
  std::string Text =
      "struct ct_descriptor{volatile void*counters;" + R.word32() + " size,first_tag,low,high;};";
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

std::string counterDefinitions(const Rendering &R) {
  const bool InTable = R.Request.UnitTable || !R.can().Sections;
  if (!InTable && !R.Plan.Record.CounterBytes && !R.Plan.Record.TagCount)
    return "";
  return R.Layout.InPieces ? pieceDefinitions(R)
                           : structDefinition(R) + descriptorDefinition(R, InTable);
}

} // namespace ct
