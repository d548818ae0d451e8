// Each snippet goes through real preprocessors, which must all give the same answers.
#include "instrumenter/source/SourceMap.h"
#include "formats/support/Files.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"
#include <cstdlib>

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace ct {
namespace {

class MappedSource : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override { ASSERT_FALSE(sys::fs::createUniqueDirectory("ct source", Folder)); }
  void TearDown() override { EXPECT_FALSE(sys::fs::remove_directories(Folder)); }

  void write(StringRef Name, StringRef Content) {
    cantFail(writeFile(joinPath(Folder, Name), Content));
  }

  void load(StringRef Source, StringRef Flags = "-dD") {
    write("a.c", Source);
    const std::string Command =
        formatv("cd '{0}' && {1} -w -E {2} a.c -o a.i", Folder, GetParam(), Flags);
    ASSERT_EQ(std::system(Command.c_str()), 0);
    Text = cantFail(readFile(joinPath(Folder, "a.i")));
    Map = std::make_unique<SourceMap>(Text, ProjectFiles{Folder.str().str(), realPath(Folder)},
                                      std::vector<std::string>{"CHECK"});
  }

  /// The `Nth` run of these preprocessed tokens, counted from the last.
  std::pair<unsigned, unsigned> find(StringRef Wanted, unsigned Nth = 0) {
    const std::vector<TextToken> All = tokensOf(Text), Part = tokensOf(Wanted);
    const auto Same = [](const TextToken &A, const TextToken &B) { return A.Text == B.Text; };
    for (size_t End = All.size(); End >= Part.size(); --End)
      if (std::equal(Part.begin(), Part.end(), &All[End - Part.size()], Same) && Nth-- == 0)
        return {All[End - Part.size()].Offset, All[End - 1].end()};
    ADD_FAILURE() << "not in the preprocessed text: " << Wanted.str();
    return {0, 0};
  }

  /// "line:column text", after the path if it is not a.c.
  std::string describe(StringRef Wanted, unsigned Nth = 0) {
    const auto [Begin, End] = find(Wanted, Nth);
    const Location At = Map->locate(Begin, End);
    const std::string Path = Map->files()[At.File].Path;
    return formatv("{0}{1}:{2} {3}", Path == "a.c" ? "" : Path + ":", At.Line, At.Column,
                   Map->spelling(Begin, End));
  }

  std::string leftOut(StringRef Wanted) {
    const auto [Begin, End] = find(Wanted);
    return Map->leftOutMacro(Begin, End).str();
  }

  bool inSystemHeader(StringRef Wanted) { return Map->inSystemHeader(find(Wanted).first); }

  /// Each exemption as "first-last reason", then the warnings.
  std::vector<std::string> exemptions(StringRef Source) {
    load(Source);
    Map->locate(Text.size() - 1);
    std::vector<std::string> Lines;
    std::vector<Diagnostic> Warnings;
    for (const Exemption &Found : Map->exemptions(Warnings))
      Lines.push_back(formatv("{0}-{1}{2} {3}", Found.FirstLine, Found.LastLine,
                              Found.OnlyDecisions ? " decisions" : "", Found.Reason));
    for (const Diagnostic &Warning : Warnings)
      Lines.push_back(Warning.At.text() + ": " + Warning.Text);
    return Lines;
  }

  SmallString<128> Folder;
  std::string Text;
  std::unique_ptr<SourceMap> Map;
};

class AnyCompiler : public MappedSource {};
class GnuCompiler : public MappedSource {};
class ExemptionComments : public MappedSource {};
INSTANTIATE_TEST_SUITE_P(SourceMap, AnyCompiler, testing::Values("gcc", "clang-19", "tcc"));
INSTANTIATE_TEST_SUITE_P(SourceMap, GnuCompiler, testing::Values("gcc", "clang-19"));
INSTANTIATE_TEST_SUITE_P(SourceMap, ExemptionComments, testing::Values("gcc"));

TEST_P(AnyCompiler, ColumnsSurviveSpacingCommentsAndSplices) {
  load("int x =\t\ta   /* one\r\n two */  >  b \\\r\n&& lo\\\r\nng_name;\r\n\r\nint y;");
  EXPECT_EQ(describe("a > b"), "1:10 a > b");
  EXPECT_EQ(describe("b"), "2:13 b");
  EXPECT_EQ(describe("&& long_name"), "3:1 && long_name");
  EXPECT_EQ(describe("y"), "6:5 y");
}

TEST_P(AnyCompiler, ArgumentsKeepTheirPlaceAndBodiesTakeTheUses) {
  load("#define LIMIT (5 + 1)\n"
       "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
       "#define BOTH(p, q) do { if (p && q) hit(); } while (0)\n"
       "#define POSITIVE(v) (v > 0)\n"
       "BOTH(x < LIMIT,\n"
       "     POSITIVE(y)); after = MAX(m,\n"
       "  n); last;\n");
  EXPECT_EQ(describe("x < (5 + 1)"), "5:6 x < LIMIT");
  EXPECT_EQ(describe("y > 0"), "6:6 POSITIVE(y)");
  EXPECT_EQ(describe("hit()"), "5:1 hit()");
  EXPECT_EQ(describe("after"), "6:20 after");
  EXPECT_EQ(describe("(m) > (n)"), "6:28 (m) > (n)");
  EXPECT_EQ(describe("(m) > (n) ? (m) : (n)"), "6:28 MAX(m, n)");
  EXPECT_EQ(describe("last"), "7:7 last");
}

TEST_P(AnyCompiler, NeighbouringMacrosAreToldApart) {
  load("#define A a && b\n#define B c\n#define NONE(...)\n#define F G\n#define G(x) g(x)\n"
       "#define self self + 1\n"
       "NONE(1,\n 2) A && B; F(z) self;\n");
  EXPECT_EQ(describe("a && b"), "8:5 A");
  EXPECT_EQ(describe("b"), "8:5 b");
  EXPECT_EQ(describe("c"), "8:10 B");
  EXPECT_EQ(describe("g(z)"), "8:13 F(z)");
  EXPECT_EQ(describe("self + 1"), "8:18 self");
}

TEST_P(AnyCompiler, FollowsPastingStringsAndVariadics) {
  load("#define CAT2(a, b) a##b\n#define CAT(a, b) CAT2(a, b)\n#define on_1 yes\n"
       "#define LOG(f, args...) out(#f, __LINE__, ##args)\n"
       "LOG(x) CAT(on_, 1) LOG(y, p || q) CAT(v, __LINE__) CAT(, r) end\n");
  EXPECT_EQ(describe("yes"), "5:8 CAT(on_, 1)");
  EXPECT_EQ(describe("p || q"), "5:27 p || q");
  EXPECT_EQ(describe("v5"), "5:35 CAT(v, __LINE__)");
  EXPECT_EQ(describe("r"), "5:58 r");
}

TEST_P(AnyCompiler, SkippedBranchesAndRepeatedHeaders) {
  write("twice.h", "#if V == 1\n  if (one(V\n#else\n if (two(V\n#endif\n  )) go();\n");
  load("#define V 1\n#include \"twice.h\"\n#undef V\n#define V 2 + 2\n#include \"twice.h\"\n"
       "#if 0\n not C (\n#endif\n  back\n");
  EXPECT_EQ(describe("one(1"), "twice.h:2:7 one(V");
  EXPECT_EQ(describe("two(2 + 2"), "twice.h:4:6 two(V");
  EXPECT_EQ(describe("go", 1), "twice.h:6:6 go");
  EXPECT_EQ(describe("back"), "9:3 back");
}

TEST_P(AnyCompiler, SystemMacrosInUserCodeAreTheUsers) {
  load("#include <stdio.h>\nint f(void) { return c != EOF && ok; }\n");
  EXPECT_TRUE(inSystemHeader("fclose"));
  EXPECT_FALSE(inSystemHeader("(-1) && ok"));
  EXPECT_EQ(describe("c != (-1)"), "2:22 c != EOF");
  EXPECT_EQ(Map->files().size(), 1U);
}

TEST_P(AnyCompiler, LeftOutMacrosAreFoundInsideOthers) {
  load("#define CHECK(x) if (!(x)) { fail(); }\n"
       "#define TAKE(q) do { CHECK(q && ok); if (q) take(q); } while (0)\n"
       "TAKE(queue); CHECK(a); CHECK(b);\n");
  EXPECT_EQ(leftOut("queue && ok"), "CHECK");
  EXPECT_EQ(leftOut("if (!(b)) { fail(); };"), "CHECK");
  EXPECT_EQ(leftOut("take(queue)"), "");
  EXPECT_EQ(leftOut("}; if (!(b))"), "");
}

TEST_P(AnyCompiler, WithoutDefinitionsALineIsMatchedFromItsEnds) {
  load("#define N (1 + 2)\nif (a  &&  b < N   &&  c)\n   next;\n", "");
  EXPECT_EQ(describe("b < (1 + 2)"), "2:12 b < N");
  EXPECT_EQ(describe("c"), "2:24 c");
  EXPECT_EQ(describe("next"), "3:4 next");
}

TEST_P(GnuCompiler, PragmasRawStringsAndOptionalArguments) {
  load("\xEF\xBB\xBF"
       "größe;\n#define LOOP(n, ...) _Pragma(\"GCC unroll 2\") for (n __VA_OPT__(, more))\n"
       "a; LOOP(i < 3,\n 1) b; s = R\"(\n# 9 \"x.c\"\n#define c d\n)\"; c;\n e;\n",
       "-dD -std=gnu17");
  EXPECT_EQ(describe("; a"), "1:8 ; a");
  EXPECT_EQ(describe("i < 3"), "3:9 i < 3");
  EXPECT_EQ(describe("b"), "4:5 b");
  EXPECT_EQ(describe("c"), "7:5 c");
  EXPECT_EQ(describe("e"), "8:2 e");
  const std::string Stripped = withoutMacroDefinitions(Text);
  EXPECT_THAT(Stripped, testing::AllOf(HasSubstr("#define c d"), Not(HasSubstr("#define LOOP"))));
  EXPECT_EQ(StringRef(Stripped).count('\n'), StringRef(Text).count('\n'));
}

TEST_P(GnuCompiler, LineDirectivesLeadOnlyToFilesThatExist) {
  write("gram\"mar é.y", "%%\nrule: { $$ = act(x); }\n");
  load("first;\n#line 100\n  second;\n#line 1 \"gone.c\"\n   third;\n"
       "#line 2 \"gram\\\"mar é.y\"\n { yyval = act(x); }\n#line 9 \"a.c\"\n fourth;\n");
  EXPECT_EQ(describe("second"), "3:3 second");
  EXPECT_EQ(describe("third"), "5:4 third");
  EXPECT_EQ(describe("act(x)"), "gram\"mar é.y:2:14 act(x)");
  EXPECT_EQ(describe("fourth"), "9:2 fourth");
}

TEST_P(GnuCompiler, DirectivesInsideArgumentsDoNotUpsetLaterLines) {
  load("#define SAY(...) say(__VA_ARGS__)\nSAY(1,\n#if 0\n 2,\n#endif\n 3);\n  next(x);\n");
  EXPECT_THAT(describe("say"), testing::StartsWith("2:1 "));
  EXPECT_EQ(describe("next(x)"), "7:3 next(x)");
}

TEST_P(GnuCompiler, AHeaderMayDeclareItselfASystemHeader) {
  write("own.h", "#include <stddef.h>\nvoid *mine = NULL;\n");
  write("vendor.h", "#pragma GCC system_header\nint theirs;\n");
  load("#include \"own.h\"\n#include \"vendor.h\"\n", "-dD -g");
  EXPECT_FALSE(inSystemHeader("mine"));
  EXPECT_TRUE(inSystemHeader("theirs"));
}

TEST_P(ExemptionComments, OurOwnNeedAReason) {
  EXPECT_THAT(exemptions("a; // ct-exempt: cannot happen\r\n"
                         "/* CT-EXEMPT: needs a fault\n * of the bus */\n\nb;\n"
                         "// ct-exempt-begin: old chips\nc;\n// ct-exempt-end\n"
                         "d; /* ct-exempt-decision: defensive */\n"
                         "e = \"// ct-exempt: text\";\n"),
              ElementsAre("1-1 cannot happen", "5-5 needs a fault of the bus", "6-8 old chips",
                          "9-9 decisions defensive"));
  EXPECT_THAT(exemptions("a; /* ct-exempt */\n"),
              ElementsAre(HasSubstr("a.c:1:7: ct-exempt gives no reason")));
}

TEST_P(ExemptionComments, ThoseOfLcovAndGcovrAreRead) {
  EXPECT_THAT(exemptions("a; // LCOV_EXCL_LINE\n// GCOVR_EXCL_START: old\nb;\n// GCOVR_EXCL_STOP\n"
                         "c; // LCOV_EXCL_BR_LINE\nd; // LCOV_EXCL_EXCEPTION_BR_LINE\n"),
              ElementsAre("1-1 LCOV_EXCL_LINE", "2-3 old", "5-5 decisions LCOV_EXCL_BR_LINE"));
}

TEST_P(ExemptionComments, MistakesExemptNothing) {
  EXPECT_THAT(exemptions("// ct-exempt-end\n// ct-exempt-start: x\n// LCOV_EXCL_START\na;\n"),
              ElementsAre(HasSubstr("1:4: ct-exempt-end closes no region"),
                          HasSubstr("2:4: ct-exempt-start is not a known marker"),
                          HasSubstr("3:4: LCOV_EXCL_START is never closed")));
  EXPECT_THAT(exemptions("a; // is not exempt, and direct-exempt is no marker\n"), IsEmpty());
}

} // namespace
} // namespace ct
