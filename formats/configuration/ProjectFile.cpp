#include "formats/configuration/ProjectFile.h"
#include "formats/configuration/AcceptedLeak.h"
#include "formats/configuration/ExemptionEntries.h"
#include "formats/configuration/KeywordRule.h"
#include "formats/configuration/ProjectValues.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "formats/support/Yaml.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

class Reader {
public:
  explicit Reader(StringRef Path) : Path(Path), Folder(realPath(sys::path::parent_path(Path))) {}

  Error read(StringRef Text) {
    return readYaml(Text, Path, [&](const YAML::Node &Root) { readRoot(Root); });
  }

  ProjectSettings Project;
  /// Apart, since only reports need them.
  std::vector<AcceptedLeakRule> AcceptedLeaks;

private:
  void readRoot(const YAML::Node &Root) {
    if (Root.IsNull())
      return;
    if (Root.IsMap() && Root["version"] && scalar(Root["version"]) != "1")
      failAt(Root["version"], "this release reads version 1 only");
    SmallVector<StringRef, 32> Keys = {"version",  "rules",          "exemptions",
                                       "keywords", "accepted-leaks", "exemption-markers"};
    for (const Setting &S : allSettings())
      Keys.push_back(S.key());
    checkKeys(Root, Keys);

    applySettings(Root, Project);
    for (const YAML::Node &Rule : oneOrMany(Root["rules"]))
      Project.Rules.push_back(readRule(Rule));
    for (const YAML::Node &Rule : oneOrMany(Root["exemptions"]))
      Project.Exemptions.push_back(readExemption(Rule, Path, Folder));
    for (const YAML::Node &Marker : oneOrMany(Root["exemption-markers"]))
      readExemptionMarker(Marker, Project.Markers);
    for (const YAML::Node &Keywords : oneOrMany(Root["keywords"]))
      readKeywords(Keywords, Project);
    for (const YAML::Node &Rule : oneOrMany(Root["accepted-leaks"]))
      AcceptedLeaks.push_back(readAcceptedLeak(Rule));
  }

  void applySettings(const YAML::Node &Map, ProjectSettings &Settings) const {
    for (const auto &Entry : Map) {
      const Setting *S = find_if(allSettings(), [&](const Setting &Candidate) {
        return Candidate.key() == Entry.first.Scalar();
      });
      if (S == allSettings().end())
        continue;
      if (S->ListKey.empty())
        requireValue(Entry.first, Entry.second);
      if (S->ListKey.empty() && !Entry.second.IsScalar())
        failAt(Entry.second, "'" + S->key() + "' takes one value");
      for (const YAML::Node &Value : oneOrMany(Entry.second))
        if (Error Failure = S->Apply(Settings, scalar(Value), Folder))
          failAt(Value, toString(std::move(Failure)));
    }
  }

  FunctionRule readRule(const YAML::Node &Node) const {
    checkRule(Node, {"path", "function", "coverage", "probe", "lean", "calls", "exclude"});
    ProjectSettings Own;
    applySettings(Node, Own);
    FunctionRule Rule = Own.Defaults;
    Rule.Where = readSelection(Node, Folder);
    if (Node["exclude"])
      Rule.Excluded = readSwitch(Node["exclude"]);
    return Rule;
  }

  AcceptedLeakRule readAcceptedLeak(const YAML::Node &Node) const {
    checkKeys(Node, {"path", "lines", "function", "allocator", "task", "max-bytes", "max-blocks",
                     "reason"});
    for (const auto &Entry : Node)
      requireValue(Entry.first, Entry.second);
    if (Node["lines"] && !Node["path"])
      failAt(Node, "'lines' needs 'path'");
    if (!Node["path"] && !Node["function"] && !Node["allocator"] && !Node["task"])
      failAt(Node, "say which leaks this accepts, with 'path', 'function', 'allocator' or 'task'");
    if (!Node["reason"])
      failAt(Node, "an accepted leak needs a 'reason', which the reports show");
    AcceptedLeakRule Rule{.Where = readSelection(Node, Folder),
                          .Allocators = scalars(Node["allocator"]),
                          .Tasks = scalars(Node["task"]),
                          .Reason = scalar(Node["reason"]),
                          .Written = {Path.str(), static_cast<unsigned>(Node.Mark().line + 1)}};
    for (const YAML::Node &Lines : oneOrMany(Node["lines"]))
      Rule.Lines.push_back(readLines(Lines));
    if (const YAML::Node Most = Node["max-bytes"];
        Most && !(Rule.MostBytes = parseSize(scalar(Most))))
      failAt(Most, "'" + scalar(Most) + "' is not a size; write such as 4096 or 4 KiB");
    if (const YAML::Node Most = Node["max-blocks"];
        Most && !(Rule.MostBlocks = parseNumber(scalar(Most))))
      failAt(Most, "'" + scalar(Most) + "' is not a number of blocks");
    return Rule;
  }

  static void readKeywords(const YAML::Node &Node, ProjectSettings &Settings) {
    auto Add = [&](const YAML::Node &Keyword, const std::string &Meaning) {
      std::string Name = scalar(Keyword);
      if (Error Failure = parseKeywordRule(Name, Meaning).takeError())
        failAt(Keyword, toString(std::move(Failure)));
      if (Settings.Keywords.try_emplace(Name, Meaning).first->second != Meaning)
        failAt(Keyword, "'" + Name + "' is given twice, with different meanings");
    };
    if (!Node.IsMap())
      return Add(Node, "");
    for (const auto &Entry : Node) {
      if (!Entry.second.IsNull() && !Entry.second.IsScalar())
        failAt(Entry.second, "expected the C to read for '" + scalar(Entry.first) +
                                 "'; quote it if it starts with a bracket, and indent all "
                                 "keywords alike");
      Add(Entry.first, Entry.second.IsNull() ? "" : Entry.second.Scalar());
    }
  }

  StringRef Path;
  std::string Folder;
};

} // namespace

Expected<ProjectSettings> parseProjectFile(StringRef Text, StringRef Path) {
  Reader File(Path);
  if (Error Failure = File.read(Text))
    return Failure;
  return std::move(File.Project);
}

Expected<std::vector<AcceptedLeakRule>> parseAcceptedLeaks(StringRef Text, StringRef Path) {
  Reader File(Path);
  if (Error Failure = File.read(Text))
    return Failure;
  return std::move(File.AcceptedLeaks);
}

StringRef projectFileTemplate() {
  return R"(# Settings of ct-cc and ct-instrument. Paths start from this folder.
# An option on the command line overrides the key of the same name.
version: 1

coverage: decision  # none, function, statement, decision or mcdc
probe: flag         # flag, bit, count, atomic or tag
lean: false         # true uses fewer probes, and may miss code before a call that never returns
calls: false        # true sends function entry and exit, for timing; or switchable
memory: false       # true tracks malloc, new and their kin

# More allocators: a shipped RTOS, a ctrtosnamewrap.map or a description in YAML.
#maps: [freertos]

# A board's runtime, which ct-cc links when there are events.
#clock: cycles       # none, cycles, systick, user, or a C expression such as TIM2->CNT
#clock-hz: 64 MHz
#buffer-bytes: 4 KiB

# Which files to instrument, written as in .gitignore. The default is all but system headers.
#include: [src, drivers]
#exclude: [third_party, "*_test.c"]

# Other settings for some files or functions. A later rule overrides an earlier one.
#rules:
#  - path: src/control
#    coverage: mcdc
#  - function: [Reset_Handler, SystemInit]  # These run before RAM is ready.
#    exclude: true

# Code that no test can reach. Reports show it apart, and never as covered.
# `ct-report exempt FILE:LINE` prints an entry.
#exemptions:
#  - function: HardFault_Handler
#    reason: Runs only after a hardware fault.
#  - id: FLASH-3
#    reviewer: safety-team
#    path: src/flash.c
#    function: flash_erase
#    code: 'return FLASH_WORN;'
#    reason: Needs a worn-out sector.

# Blocks that are meant to stay. ct-report lists them apart, and they fail no gate.
#accepted-leaks:
#  - function: log_init
#    max-bytes: 4 KiB
#    reason: The log's buffer lives as long as the program.

# Macros whose expansions are not measured.
#leave-out-macros: [assert, configASSERT]

# Your compiler's own keywords, and what to read in their place.
#keywords:
#  __interrupt:
#  __bit: unsigned char
)";
}

} // namespace ct
