#include "instrumenter/source/ExemptionFields.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

constexpr std::pair<StringLiteral, std::string Exemption::*> ExemptionFields[] = {
    {"id", &Exemption::Id},
    {"reviewer", &Exemption::Reviewer},
    {"decision", &Exemption::Decision},
    {"condition", &Exemption::Condition},
    {"outcome", &Exemption::Outcome}};

/// Without the stars that frame a comment.
std::string commentAsOneLine(StringRef Text) {
  Text.consume_back("*/");
  SmallVector<StringRef> Words;
  for (StringRef Line : split(Text, '\n'))
    SplitString(Line.trim(" \t\r*"), Words);
  return join(Words, " ");
}

/// Takes "name=" or "name:" off `Text`, if it starts so.
StringRef takeFieldName(StringRef &Text) {
  const StringRef Name = Text.ltrim().take_while(isAlpha);
  const StringRef Rest = Text.ltrim().drop_front(Name.size()).ltrim();
  if (Name.empty() || Rest.starts_with("==") || !(Rest.starts_with("=") || Rest.starts_with(":")))
    return "";
  Text = Rest.drop_front().ltrim();
  return Name;
}

std::string Exemption::*fieldNamed(StringRef Name) {
  for (const auto &[Known, Field] : ExemptionFields)
    if (Known.equals_insensitive(Name))
      return Field;
  return nullptr;
}

/// A reason may itself start with a bracket.
bool startsWithFields(StringRef Text, bool TouchesMarker) {
  if (!Text.consume_front("("))
    return false;
  const StringRef Name = takeFieldName(Text);
  return fieldNamed(Name) || (TouchesMarker && !Name.empty());
}

/// Leaves the comma or bracket after it.
StringRef takeFieldValue(StringRef &Text) {
  StringRef Value;
  if (Text.consume_front("\"")) {
    std::tie(Value, Text) = Text.split('"');
    Text = Text.ltrim();
    return Value;
  }
  size_t Length = 0;
  for (int Depth = 0; Length < Text.size() && (Depth || !StringRef(",;)").contains(Text[Length]));
       ++Length)
    Depth += (Text[Length] == '(') - (Text[Length] == ')');
  Value = Text.take_front(Length).trim();
  Text = Text.drop_front(Length);
  return Value;
}

} // namespace

Expected<Exemption> readExemptionFields(StringRef Rest) {
  Exemption Found;
  const std::string Line = commentAsOneLine(Rest);
  StringRef Text = Line;
  if (startsWithFields(Text, Rest.starts_with("("))) {
    do {
      Text = Text.drop_front();
      const StringRef Name = takeFieldName(Text);
      if (Name.empty())
        return createStringError("needs name=value; put a value with a comma in double quotes");
      const auto Field = fieldNamed(Name);
      if (!Field)
        return createStringError("has no field '" + Name +
                                 "'; use id, reviewer, decision, condition or outcome");
      if (!(Found.*Field).empty())
        return createStringError("gives '" + Name + "' twice");
      if ((Found.*Field = takeFieldValue(Text)).empty())
        return createStringError("gives '" + Name + "' no value");
    } while (Text.starts_with(",") || Text.starts_with(";"));
    if (!Text.consume_front(")"))
      return createStringError("lacks the ')' after its fields");
  }
  Found.Reason = Text.ltrim(" :-");
  Found.OnlyDecisions = !(Found.Decision + Found.Condition + Found.Outcome).empty();
  return Found;
}

} // namespace ct
