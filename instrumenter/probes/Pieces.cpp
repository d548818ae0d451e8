#include "instrumenter/probes/Pieces.h"
#include "formats/support/Files.h"
#include "runtime/include/ct_unit.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::formatv;
using llvm::StringRef;

namespace ct {
namespace {

class PieceWriter {
public:
  explicit PieceWriter(const Rendering &R)
      : R(R), Unit(R.Plan.Record), Word(R.Plan.Target.PointerBytes),
        Section(R.Request.CounterSection.empty() ? ".bss" : R.Request.CounterSection),
        Header(formatv("ct_u_{0}_{1}", hexName(Unit.Stamp), R.FirstTag)),
        FirstGuard(CT_GUARD_PREFIX + hexName(llvm::xxh3_64bits(Section))),
        LastGuard(CT_GUARD_PREFIX + hexName(Unit.Stamp)) {}

  std::string text() const {
    std::string Assembly = group(Header, descriptors(Header), header()), Declarations;
    if (!R.Layout.Arrays.empty())
      Assembly += guard(FirstGuard, CT_GUARD_BYTES);
    for (const auto &[Index, Array] : llvm::enumerate(R.Layout.Arrays)) {
      // A unit that is linked twice has its counters once.
      const std::string Name =
          formatv("ct_c_{0}_{1}_{2}", hexName(Unit.Stamp), Array.Offset, Array.Size);
      Assembly +=
          group(Name, counters(Name, alignmentOf(Array)),
                zeros(Array.Size) + ".popsection\n" + descriptors(Name) + piecesOf(Array, Name));
      Declarations += formatv(
          R"(extern volatile {0} {1}[] __asm__("{2}") __attribute__((__visibility__("hidden")));)",
          Array.Holds == CounterArray::Counts ? R.countType() : "unsigned char",
          pieceVariable(Index), Name);
    }
    // With no alignment it stays last in a script that sorts by that.
    if (!R.Layout.Arrays.empty())
      Assembly += guard(LastGuard, 1);
    std::string Text = "__asm__(\"";
    llvm::raw_string_ostream(Text).write_escaped(Assembly);
    return Text + "\");" + Declarations;
  }

private:
  /// LTO joins the assembly of all units, so a name may have been defined before.
  static std::string group(StringRef Name, StringRef Opening, StringRef Body) {
    return formatv(".ifndef {0}\n{1}.weak {0}\n.hidden {0}\n{0}:\n{2}.popsection\n.endif\n", Name,
                   Opening, Body);
  }
  static std::string zeros(uint32_t Size) { return formatv(".zero {0}\n", Size); }

  std::string guard(StringRef Name, unsigned Alignment) const {
    return group(Name, counters(Name, Alignment), zeros(CT_GUARD_BYTES));
  }

  unsigned alignmentOf(const CounterArray &Array) const {
    if (Array.Holds == CounterArray::Totals)
      return sizeof(uint64_t);
    return Array.Holds == CounterArray::Counts ? R.Layout.CountWidth
                                               : 1 + (Array.Holds == CounterArray::Flags);
  }

  /// Plain .bss is the one name that every linker script clears.
  std::string counters(StringRef Group, unsigned Alignment) const {
    const StringRef Family = StringRef(Section).drop_front().split('.').first;
    const bool HasNoImage =
        Section.starts_with('.') && llvm::is_contained({"bss", "sbss", "noinit"}, Family);
    return formatv(".pushsection \"{0}\",\"awG\",%{1},{2},comdat\n.balign {3}\n", Section,
                   HasNoImage ? "nobits" : "progbits", Group, Alignment);
  }
  std::string descriptors(StringRef Group) const {
    return formatv(".pushsection " CT_DESCRIPTOR_SECTION ",\"G\",%progbits,{0},comdat\n"
                   ".balign {1}\n",
                   Group, Word);
  }

  /// A struct ct_unit. It refers to nothing, and so no linker drops it from a file that it uses.
  std::string header() const {
    return formatv(".{0}byte 0\n.4byte {1},{2},{3:x},{4:x}\n", Word, Unit.CounterBytes, R.FirstTag,
                   uint32_t(Unit.Stamp), uint32_t(Unit.Stamp >> 32));
  }

  /// As many of struct ct_piece as it takes. They keep the guards in the program.
  std::string piecesOf(const CounterArray &Array, StringRef Name) const {
    std::string Text;
    for (const std::string &Guard : {FirstGuard, LastGuard})
      Text += ".reloc .,BFD_RELOC_NONE," + Guard + "\n";
    for (uint32_t At = 0; At < Array.Size; At += CT_PIECE_MAX_BYTES) {
      const uint32_t Size = std::min<uint32_t>(Array.Size - At, CT_PIECE_MAX_BYTES);
      Text += formatv(".{0}byte {1}+{2}\n.4byte {3:x}\n.balign {0}\n.{0}byte {4}\n", Word, Name, At,
                      CT_PIECE_WHERE(Array.Offset + At, Size) |
                          (Array.Holds == CounterArray::Flags ? CT_PIECE_HOLDS_FLAGS : 0),
                      Header);
    }
    return Text;
  }

  const Rendering &R;
  const UnitRecord &Unit;
  unsigned Word;
  std::string Section, Header, FirstGuard, LastGuard;
};

} // namespace

std::string pieceVariable(uint32_t Index) { return "ct_c" + std::to_string(Index); }

std::string pieceDefinitions(const Rendering &R) { return PieceWriter(R).text(); }

} // namespace ct
