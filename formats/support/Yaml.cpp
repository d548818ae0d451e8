#include "formats/support/Yaml.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace ct {

Error readYaml(StringRef Text, StringRef Path, function_ref<void(const YAML::Node &)> Read) {
  // yaml-cpp may take a line that is indented with a tab for part of the value above it.
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    if (Line.ltrim(' ').starts_with("\t") && !Line.split('#').first.trim().empty())
      return errorAt(Path, Number, Line.find('\t') + 1,
                     "YAML allows no tab here; indent with spaces");
    if (size_t Column = Line.split('#').first.find(":\xc2\xa0"); Column != StringRef::npos)
      return errorAt(Path, Number, Column + 2, "this is a no-break space; type a plain one");
  }
  try {
    Read(YAML::Load(Text.str()));
    return Error::success();
  } catch (const YAML::Exception &Fault) {
    bool IsAlias =
        Fault.msg == YAML::ErrorMsg::UNKNOWN_ANCHOR || Fault.msg == YAML::ErrorMsg::ALIAS_NOT_FOUND;
    if (Fault.msg == YAML::ErrorMsg::UNKNOWN_TOKEN && Text.substr(Fault.mark.pos).starts_with("@"))
      return errorAt(Path, Fault.mark.line + 1, Fault.mark.column + 1,
                     "text that starts with '@' needs quotes in YAML");
    return errorAt(Path, Fault.mark.line + 1, Fault.mark.column + 1,
                   IsAlias ? "a value that starts with '*' needs quotes in YAML" : Fault.msg);
  }
}

void failAt(const YAML::Node &Where, const Twine &Cause) {
  throw YAML::Exception(Where.Mark(), Cause.str());
}

void checkKeys(const YAML::Node &Map, ArrayRef<StringRef> Known) {
  if (!Map.IsMap())
    failAt(Map, "expected `key: value`, with a space after the colon; the keys are " +
                    join(Known, ", "));
  StringSet<> Seen;
  for (const auto &Entry : Map) {
    StringRef Key = Entry.first.Scalar();
    if (!is_contained(Known, Key)) {
      StringRef Nearest = *min_element(Known, [&](StringRef A, StringRef B) {
        return Key.edit_distance_insensitive(A) < Key.edit_distance_insensitive(B);
      });
      failAt(Entry.first, "unknown key '" + Key + "'; did you mean '" + Nearest + "'?");
    }
    if (!Seen.insert(Key).second)
      failAt(Entry.first, "'" + Key + "' is given twice; keep one");
  }
}

std::vector<YAML::Node> oneOrMany(const YAML::Node &Node) {
  if (!Node || Node.IsNull())
    return {};
  if (Node.IsSequence())
    return Node.as<std::vector<YAML::Node>>();
  return {Node};
}

} // namespace ct
