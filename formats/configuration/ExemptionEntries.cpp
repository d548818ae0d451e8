#include "formats/configuration/ExemptionEntries.h"
#include "formats/configuration/CodeText.h"
#include "formats/configuration/ProjectValues.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static std::string textOfKey(const YAML::Node &Entry, const std::string &Key) {
  return Entry[Key] ? scalar(Entry[Key]) : "";
}

static std::string codeOfKey(const YAML::Node &Entry, const std::string &Key) {
  const YAML::Node Value = Entry[Key];
  if (!Value)
    return "";
  // YAML takes `!ready` for a tag and `{ f(); }` for a map.
  if (!Value.IsScalar() || (Value.Tag() != "?" && Value.Tag() != "!"))
    failAt(Value, "put the text of '" + Key + "' in single quotes");
  if (CodeText(Value.Scalar()).tokens().empty())
    failAt(Value, "'" + Key + "' holds no code; comments are not compared");
  return scalar(Value);
}

static void checkExemptionKeys(const YAML::Node &Node) {
  for (const char *Key : {"code", "after", "decision", "condition"})
    if (Node.IsMap() && Node[Key] && Node[Key].Tag().size() > 1)
      codeOfKey(Node, Key);
  checkRule(Node, {"id", "reviewer", "path", "function", "lines", "code", "after", "fingerprint",
                   "decisions-only", "decision", "condition", "outcome", "reason"});
  if (!Node["reason"])
    failAt(Node, "an exemption needs a 'reason', which the reports show");
  if (Node["lines"] && Node["function"])
    failAt(Node, "give 'lines' with 'path', or 'function', but not both");
  if (Node["lines"] && Node["code"])
    failAt(Node, "give 'lines' or 'code', but not both; 'code' follows its lines when they move");
  for (auto [Key, Other] : {std::pair{"after", "code"}, {"fingerprint", "function"}})
    if (Node[Key] && !Node[Other])
      failAt(Node[Key], Twine("'") + Key + "' needs '" + Other + "'");
}

ExemptionRule readExemption(const YAML::Node &Node, StringRef Path, StringRef Folder) {
  checkExemptionKeys(Node);
  ExemptionRule Rule{.Where = readSelection(Node, Folder),
                     .Code = codeOfKey(Node, "code"),
                     .After = codeOfKey(Node, "after"),
                     .Fingerprint = StringRef(textOfKey(Node, "fingerprint")).lower(),
                     .PathText = join(scalars(Node["path"]), ", "),
                     .Written = {Path.str(), static_cast<unsigned>(Node.Mark().line + 1)}};
  if (Node["fingerprint"] &&
      (Rule.Fingerprint.size() != 8 || !all_of(Rule.Fingerprint, isHexDigit)))
    failAt(Node["fingerprint"],
           "a fingerprint is the eight hex digits that `ct-report exempt` prints");
  std::string Anchor = join_items('\n', Rule.PathText, join(Rule.Where.Functions, ","), Rule.Code,
                                  Rule.After, Rule.Fingerprint);
  for (const YAML::Node &Lines : oneOrMany(Node["lines"])) {
    const auto [First, Last] = Rule.Lines.emplace_back(readLines(Lines));
    Anchor += " " + utostr(First) + "-" + utostr(Last);
  }
  Rule.Says = {.Reason = scalar(Node["reason"]),
               .Id = textOfKey(Node, "id"),
               .Reviewer = textOfKey(Node, "reviewer"),
               .Condition = codeOfKey(Node, "condition"),
               .Outcome = textOfKey(Node, "outcome"),
               .Decision = codeOfKey(Node, "decision"),
               .Anchor = xxh3_64bits(Anchor)};
  Rule.Says.OnlyDecisions = (Node["decisions-only"] && readSwitch(Node["decisions-only"])) ||
                            Node["decision"] || Node["condition"] || Node["outcome"];
  return Rule;
}

void readExemptionMarker(const YAML::Node &Node, std::vector<ExemptionMarker> &Markers) {
  ExemptionMarker Marker;
  if (Node.IsScalar()) {
    Marker.Text = scalar(Node);
  } else {
    checkKeys(Node, {"line", "begin", "end", "decisions-only"});
    for (const auto &Entry : Node)
      requireValue(Entry.first, Entry.second);
    if (Node["line"] ? Node["begin"] || Node["end"] : !Node["begin"] || !Node["end"])
      failAt(Node, "give either 'line', or 'begin' and 'end'");
    Marker = {textOfKey(Node, Node["line"] ? "line" : "begin"), textOfKey(Node, "end"),
              Node["decisions-only"] && readSwitch(Node["decisions-only"])};
  }
  for (const std::string &Text : {Marker.Text, Marker.Closer}) {
    if (StringRef(Text).starts_with_insensitive("ct-exempt") ||
        any_of(ArrayRef<StringRef>{"LCOV_EXCL_", "GCOVR_EXCL_", "GCOV_EXCL_"},
               [&](StringRef Prefix) { return StringRef(Text).starts_with(Prefix); }))
      failAt(Node, "'" + Text + "' is read already, and cannot be given another meaning");
    const auto Has = [&](const ExemptionMarker &M) { return M.Text == Text || M.Closer == Text; };
    if (!Text.empty() && (any_of(Markers, Has) || Marker.Text == Marker.Closer))
      failAt(Node, "the marker '" + Text + "' is given twice; keep one");
  }
  Markers.push_back(std::move(Marker));
}

} // namespace ct
