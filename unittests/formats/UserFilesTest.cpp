// The files that users write: maps, name maps and ct.yaml.
#include "formats/configuration/NameMap.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/configuration/WrapMap.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

using namespace ct;
using namespace llvm;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

namespace {

std::string describe(const WrapMap &Map) {
  std::string Text;
  for (const WrapEntry &E : Map)
    Text += join_items("|", E.Function, E.Wrapper, E.Frees ? "frees" : "allocates", utostr(E.Type),
                       E.Prototype + "\n");
  return Text;
}

std::string wrapMap(StringRef Text) {
  Expected<WrapMap> Map = parseWrapMap(Text, "m");
  return Map ? describe(*Map) : toString(Map.takeError());
}

TEST(WrapMap, ReadsAMapAsWindowsSavesIt) {
  EXPECT_EQ(wrapMap(cantFail(readTextFile(CT_TESTS_DIR "/inputs/pool_app/ctrtosnamewrap.map"))),
            "_mem_alloc|ct_rtos_mem_alloc|allocates|10|"
            "extern \"C\" void* ct_rtos_mem_alloc(unsigned long , _ct_tag_t);\n"
            "_mem_free|ct_rtos_mem_free|frees|11|"
            "unsigned long ct_rtos_mem_free(void* , _ct_tag_t);\n");
}

TEST(WrapMap, SeparatorsAndQuotesDoNotMatter) {
  for (StringRef Line : {"f, w, 3, 10", "f;w;3;10;", "f\tw\t3\t10", "f w 3 0xA # c",
                         "\"f\",\"w\",\"3\",\"10\",,", ",,,\nf,w,3,10\nf,w,3,10"})
    EXPECT_EQ(wrapMap(Line), "f|w|allocates|10|\n") << Line.str();
  EXPECT_EQ(wrapMap("\"operator new []\", \"operator  new[]\", 3, 8"),
            "operator new[]|operator new[]|allocates|8|\n");
  EXPECT_EQ(wrapMap("f,w,4,11,\"extern \"\"C\"\" void w(void *, _ct_tag_t)\""),
            "f|w|frees|11|extern \"C\" void w(void *, _ct_tag_t)\n");
}

TEST(WrapMap, AFaultIsPlacedAndExplained) {
  EXPECT_THAT(wrapMap("#\nf, w, 3"), StartsWith("m:2:8: error: the function type is missing"));
  EXPECT_THAT(wrapMap("f, w, 6, 10"), StartsWith("m:1:7: error: subtype 6 is unknown"));
  EXPECT_THAT(wrapMap("f, w, 3, 16"), StartsWith("m:1:10: error: function type 16 is out of"));
  EXPECT_THAT(wrapMap("f, w, 3, 0"), HasSubstr("function type 0 is out of range"));
  EXPECT_THAT(wrapMap("f, , 3, 10"), HasSubstr("the wrapper is missing"));
  EXPECT_THAT(wrapMap("operator new, w, 3, 5"), HasSubstr("needs quotes"));
  EXPECT_THAT(wrapMap("\"f, w, 3, 5"), StartsWith("m:1:1: error: this quote is never closed"));
  EXPECT_THAT(wrapMap("f, w, 3, 10, // note"), HasSubstr("is not a prototype"));
  EXPECT_THAT(wrapMap("f, w, 3, 10\nf, w, 4, 10"),
              StartsWith("m:2:1: error: 'f' is already mapped in another way at m:1"));
}

TEST(WrapMap, ABlockingCallHasNoWrapperAndMayAllocateToo) {
  const WrapMap Map = cantFail(parseWrapMap("f, -, 5\nf, w, 3, 10\nf;-;5;; # again", "m"));
  ASSERT_EQ(Map.size(), 2U);
  EXPECT_TRUE(Map[0].Blocks && !Map[1].Blocks);
  EXPECT_THAT(wrapMap("f, w, 5"), HasSubstr("subtype 5 takes no wrapper"));
  EXPECT_THAT(wrapMap("f, -, 5, 10"), StartsWith("m:1:10: error: nothing follows subtype 5"));
  EXPECT_THAT(wrapMap("f, -, 3, 10"), HasSubstr("subtype 3 needs a wrapper"));
  EXPECT_THAT(wrapMap("-, -, 5"), HasSubstr("'-' is not the name of a function"));
}

TEST(WrapMap, UsersEntriesReplaceBuiltInOnes) {
  WrapMap Map = cantFail(parseWrapMap("malloc, ct_malloc, 3, 2", "builtin"));
  Map[0].BuiltIn = true;
  cantFail(addEntries(Map, cantFail(parseWrapMap("malloc, mine, 3, 2", "m"))));
  EXPECT_EQ(describe(Map), "malloc|mine|allocates|2|\n");
}

TEST(NameMap, ReadsNumbersAndNames) {
  EXPECT_THAT(
      cantFail(parseNameMap("Tasks\nID;Name\n010;idle task\n0X1f\t\"a, #b\"\n-1, no # c", "n")),
      ElementsAre(Pair(10, "idle task"), Pair(31, "a, #b"), Pair(UINT64_MAX, "no")));
}

TEST(NameMap, DoesNotGuess) {
  auto Fault = [](StringRef Text) { return toString(parseNameMap(Text, "n").takeError()); };
  EXPECT_THAT(Fault("ff, a\n1, b"), StartsWith("n:1:1: error: 'ff' is not a number"));
  EXPECT_THAT(Fault("1, a\nidle, 2"), StartsWith("n:2:1: error: 'idle' is not a number"));
  EXPECT_THAT(Fault("idle, 2"), HasSubstr("no line starts with a number"));
  EXPECT_THAT(Fault("1, a\n1, b"), HasSubstr("already named 'a'"));
  EXPECT_THAT(Fault("1"), HasSubstr("the name is missing"));
}

TEST(PathPattern, MatchesAsGitignoreDoes) {
  auto Matches = [](StringRef Pattern, StringRef Path) {
    return PathPattern(Pattern, "/p[1]").matches(absolutePath(Path, "/p[1]"));
  };
  EXPECT_TRUE(Matches("src", "lib/src/a.c"));
  EXPECT_TRUE(Matches("*_test.c", "a/b/x_test.c"));
  EXPECT_TRUE(Matches("src/**/*.c", "src/a.c"));
  EXPECT_TRUE(Matches("src\\hal\\", "src/hal/x/a.c"));
  EXPECT_TRUE(Matches("../rtos", "/rtos/tasks.c"));
  EXPECT_TRUE(Matches("/opt/sdk", "/opt/sdk/a.h"));
  EXPECT_TRUE(Matches(".", "a.c"));
  EXPECT_FALSE(Matches(".", "/other/a.c"));
  EXPECT_FALSE(Matches("./src", "lib/src/a.c"));
  EXPECT_FALSE(Matches("src/*.c", "src/deep/a.c"));
  EXPECT_FALSE(Matches("src", "src2/a.c"));
}

ProjectSettings settings(StringRef Text) { return cantFail(parseProjectFile(Text, "/p/ct.yaml")); }

TEST(ProjectFile, LaterRulesOverrideEarlierOnes) {
  ProjectSettings S = settings(R"(
coverage: Statement
exclude: [vendor]
rules:
  - {path: src/control, coverage: mcdc, probe: count}
  - {function: "isr_*", probe: flag, calls: yes}
  - {path: vendor/os.c, function: schedule, exclude: false}
)");
  EXPECT_THAT(
      S.forFunction({"/p/main.c"}, "main"),
      FieldsAre(false, CoverageLevel::Statement, ProbeKind::Flag, CallEvents::Off, false, false));
  EXPECT_THAT(
      S.forFunction({"/p/src/control/a.c"}, "step"),
      FieldsAre(false, CoverageLevel::MCDC, ProbeKind::Count, CallEvents::Off, false, false));
  EXPECT_THAT(S.forFunction({"/p/src/control/a.c"}, "isr_adc"),
              FieldsAre(false, CoverageLevel::MCDC, ProbeKind::Flag, CallEvents::On, false, false));
  EXPECT_TRUE(S.forFunction({"/p/vendor/os.c"}, "idle").Excluded);
  EXPECT_FALSE(S.forFunction({"/p/vendor/os.c"}, "schedule").Excluded);
  EXPECT_FALSE(S.leavesOut({"/p/vendor/os.c"}));
  EXPECT_TRUE(S.leavesOut({"/p/vendor/hal.c"}));
}

TEST(ProjectFile, ExemptionsFallOnLinesAndFunctions) {
  UnitRecord Unit;
  Unit.Files = {{"a.c"}, {"b.h"}};
  Unit.Functions = {{.Name = "panic", .At = {1, 5, 1}, .EndLine = 9}};
  ProjectSettings S = settings(R"(
exemptions:
  - {path: a.c, lines: [3, 7-8], decisions-only: true, reason: worn}
  - {function: panic, reason: fatal}
)");
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t, bool, std::string>> Found;
  for (const Exemption &E : S.exemptionsOf(Unit, "/p"))
    Found.emplace_back(E.File, E.FirstLine, E.LastLine, E.OnlyDecisions, E.Reason);
  EXPECT_THAT(Found, ElementsAre(FieldsAre(0, 3, 3, true, "worn"), FieldsAre(0, 7, 8, true, "worn"),
                                 FieldsAre(1, 5, 9, false, "fatal")));
}

TEST(ProjectFile, EveryExampleOfTheTemplateIsValid) {
  std::string Text;
  for (StringRef Line : split(projectFileTemplate(), '\n')) {
    if (!Line.starts_with("# ") || Line.starts_with("#  "))
      Line.consume_front("#");
    Text += Line.str() + "\n";
  }
  ProjectSettings S = settings(Text);
  EXPECT_EQ(S.Rules.size(), 2u);
  EXPECT_EQ(S.Exemptions.size(), 2u);
  EXPECT_THAT(S.LeftOutMacros, ElementsAre("assert", "configASSERT"));
  EXPECT_THAT(S.Keywords, ElementsAre(Pair("__bit", "unsigned char"), Pair("__interrupt", "")));
}

TEST(ProjectFile, AFaultIsPlacedAndExplained) {
  auto Fault = [](StringRef Text) { return toString(parseProjectFile(Text, "y").takeError()); };
  EXPECT_EQ(Fault("probe: flag\ncoverge: mcdc"),
            "y:2:1: error: unknown key 'coverge'; did you mean 'coverage'?");
  EXPECT_THAT(Fault("rules:\n- paths: a"), HasSubstr("did you mean 'path'?"));
  EXPECT_THAT(Fault("probe: counter"), StartsWith("y:1:8: error: 'counter' is not one of flag,"));
  EXPECT_THAT(Fault("probe:\ncalls: no"), StartsWith("y:1:1: error: 'probe' has no value"));
  EXPECT_THAT(Fault("probe: flag\nprobe: bit"), HasSubstr("given twice"));
  EXPECT_THAT(Fault("exclude: *.c"), HasSubstr("needs quotes"));
  EXPECT_THAT(Fault("exclude:\n\t- a"), StartsWith("y:2:1: error: YAML allows no tab"));
  EXPECT_THAT(Fault("probe:\u00a0flag"), StartsWith("y:1:7: error: this is a no-break space"));
  EXPECT_THAT(Fault("probe:flag"), HasSubstr("a space after the colon"));
  EXPECT_THAT(Fault("exemptions:\n- path: a"), HasSubstr("needs a 'reason'"));
  EXPECT_THAT(Fault("exemptions:\n- {path: a, lines: 9-3, reason: r}"),
              HasSubstr("range of lines"));
  EXPECT_THAT(Fault("version: 2"), HasSubstr("version 1 only"));
}

} // namespace
