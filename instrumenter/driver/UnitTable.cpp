#include "instrumenter/driver/UnitTable.h"
#include "instrumenter/driver/GeneratedText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

std::string unitTableText(const std::set<std::string> &Descriptors) {
  std::string Text = "/* The instrumented units of the program. Build the runtime with "
                     "-DCT_UNIT_TABLE. */\nstruct ct_unit;\n";
  for (const std::string &Name : Descriptors)
    Text += "extern const struct ct_unit " + Name + ";\n";
  Text += ("const char " + UnitTableMark + " = 1;\n").str();
  Text += "const struct ct_unit *const ct_unit_table[] = {\n";
  for (const std::string &Name : Descriptors)
    Text += "  &" + Name + ",\n";
  return markedAsGenerated(Text + "  0\n};\n");
}

void findDescriptors(StringRef Bytes, std::set<std::string> &Descriptors) {
  constexpr StringLiteral Prefix = "ct_unit_";
  for (size_t At = Bytes.find(Prefix); At != StringRef::npos; At = Bytes.find(Prefix, At + 1))
    if (StringRef Stamp = Bytes.substr(At + Prefix.size(), 16).take_while(isHexDigit);
        Stamp.size() == 16)
      Descriptors.insert((Prefix + Stamp).str());
}

} // namespace ct
