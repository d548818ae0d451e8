#include "formats/configuration/ProjectValues.h"
#include "formats/support/Numbers.h"

using namespace llvm;

namespace ct {

std::string scalar(const YAML::Node &Node) {
  if (!Node.IsScalar() || StringRef(Node.Scalar()).trim().empty())
    failAt(Node, "expected one value here");
  return StringRef(Node.Scalar()).trim().str();
}

void requireValue(const YAML::Node &Key, const YAML::Node &Value) {
  if (oneOrMany(Value).empty())
    failAt(Key, "'" + Key.Scalar() + "' has no value; give one or remove the key");
}

void checkRule(const YAML::Node &Rule, ArrayRef<StringRef> Keys) {
  checkKeys(Rule, Keys);
  for (const auto &Entry : Rule)
    requireValue(Entry.first, Entry.second);
  if (!Rule["path"] && !Rule["function"])
    failAt(Rule, "say what this applies to, with 'path' or 'function'");
}

bool readSwitch(const YAML::Node &Node) {
  Expected<bool> Value = parseSwitch(scalar(Node));
  if (!Value)
    failAt(Node, toString(Value.takeError()));
  return *Value;
}

std::pair<uint32_t, uint32_t> readLines(const YAML::Node &Node) {
  std::string Text = scalar(Node);
  auto [From, To] = StringRef(Text).split('-');
  uint32_t First = 0, Last = 0;
  if (!parseNumberInto(From, First) ||
      !parseNumberInto(StringRef(Text).contains('-') ? To : From, Last) || First == 0 ||
      Last < First)
    failAt(Node,
           "'" + Text + "' is not a line or a range of lines; write 12, 12-20 or [12, 30-35]");
  return {First, Last};
}

std::vector<std::string> scalars(const YAML::Node &Node) {
  std::vector<std::string> Values;
  for (const YAML::Node &Value : oneOrMany(Node))
    Values.push_back(scalar(Value));
  return Values;
}

Selection readSelection(const YAML::Node &Rule, StringRef Folder) {
  Selection Where;
  for (const YAML::Node &Pattern : oneOrMany(Rule["path"]))
    Where.Paths.emplace_back(scalar(Pattern), Folder);
  Where.Functions = scalars(Rule["function"]);
  return Where;
}

} // namespace ct
