#include "instrumenter/driver/board/DescriptorCopy.h"
#include "runtime/include/ct_unit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static std::string copyOfUnit(const LinkedUnit &Unit, unsigned Word) {
  const ct_unit_frame &Fields = Unit.Fields;
  const bool IsWhole = Unit.Pieces.size() == 1 && Unit.Pieces[0].Counters.Size == Fields.size;
  std::string Text = formatv("1:.{0}byte {1:x}\n.4byte {2},{3},{4:x},{5:x}\n", Word,
                             IsWhole ? Unit.Pieces[0].Counters.Address : 0, Fields.size,
                             Fields.first_tag, Fields.stamp_low, Fields.stamp_high);
  if (IsWhole)
    return Text;
  for (const LinkedPiece &Piece : Unit.Pieces)
    for (uint32_t At = 0; At < Piece.Counters.Size; At += CT_PIECE_MAX_BYTES)
      Text += formatv(".{0}byte {1:x}\n.4byte {2:x}\n.balign {0}\n.{0}byte 1b\n", Word,
                      Piece.Counters.Address + At,
                      CT_PIECE_WHERE(Piece.Offset + At, std::min<uint64_t>(Piece.Counters.Size - At,
                                                                           CT_PIECE_MAX_BYTES)));
  return Text;
}

std::string descriptorCopyText(const Descriptors &Linked, bool InScriptsSection) {
  const unsigned Word = Linked.Format.wordBytes();
  auto Label = [](StringRef Name) { return formatv(".globl {0}\n{0}:\n", Name).str(); };
  std::string Assembly = formatv(".pushsection {0},\"a\",%progbits\n.balign {1}\n",
                                 InScriptsSection ? "ct_units" : ".rodata", Word);
  Assembly += Label(DescriptorCopy) + (InScriptsSection ? "" : Label("__start_ct_units"));
  for (const LinkedUnit &Unit : Linked.Units)
    Assembly += copyOfUnit(Unit, Word);
  Assembly += (InScriptsSection ? "" : Label("__stop_ct_units")) + ".popsection\n";

  std::string Text = "__asm__(\"";
  raw_string_ostream(Text).write_escaped(Assembly);
  return Text + "\");\n";
}

} // namespace ct
