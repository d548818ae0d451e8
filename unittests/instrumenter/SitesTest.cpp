#include "instrumenter/sites/FindSites.h"
#include "instrumenter/source/WrittenFunctions.h"
#include "unittests/instrumenter/Snippet.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

namespace ct {
namespace {

std::vector<Words> conditionsOf(const Snippet &Code) {
  std::vector<Words> Decisions;
  for (const Function &F : Code.record().Functions)
    for (const Decision &D : F.Decisions) {
      Decisions.emplace_back();
      for (const Condition &C : D.Conditions)
        Decisions.back().push_back(C.Text);
    }
  return Decisions;
}

std::vector<Words> conditionsOf(StringRef Body) { return conditionsOf(inFunction(Body)); }

/// Counted from the line of the function's opening brace.
std::vector<unsigned> statementLinesOf(StringRef Body, StringRef Standard = "gnu11") {
  std::vector<unsigned> Lines;
  const UnitRecord Unit = inFunction(Body, Standard).record();
  for (const Statement &S : Unit.Functions[0].Statements)
    Lines.push_back(S.At.Line - 1);
  return Lines;
}

/// One that has no probes is in parentheses.
Words functionsOf(const Snippet &Code) {
  Words Names;
  for (const Function &F : Code.record().Functions)
    Names.push_back(F.NotInstrumented.empty() ? F.Name : "(" + F.Name + ")");
  return Names;
}

Words writtenFunctionsOf(StringRef Text) {
  Words Names;
  for (const WrittenFunction &F : findWrittenFunctions(tokensOf(Text)))
    Names.push_back(F.Name);
  return Names;
}

TEST(Decisions, NestedInCallArgumentIsItsOwnDecision) {
  EXPECT_THAT(conditionsOf("if (a && g(b || c)) g(0);"),
              ElementsAre(ElementsAre("a", "g(b || c)"), ElementsAre("b", "c")));
}

TEST(Decisions, LookThroughNegationParenthesesAndHints) {
  EXPECT_THAT(conditionsOf("while (__builtin_expect(!(a || !(b)), 0)) g(0);"),
              ElementsAre(ElementsAre("a", "b")));
}

TEST(Decisions, ConstantsAreNoConditions) {
  EXPECT_THAT(conditionsOf("if (a && sizeof b > 1) g(0);"), ElementsAre(ElementsAre("a")));
  EXPECT_THAT(conditionsOf("do g(0); while (0); if (0 && a) g(1);"), IsEmpty());
}

TEST(Decisions, UnevaluatedOperandsHaveNone) {
  EXPECT_THAT(conditionsOf("g(sizeof(a && b)); g(_Generic(a || b, int: 1, char: b && c));"),
              IsEmpty());
}

TEST(Decisions, SwitchHasAnOutcomeForNoMatch) {
  const UnitRecord Unit = inFunction("switch (a) { case 1: case 2: g(0); case 3: g(1); }").record();
  Words Labels;
  for (const Outcome &O : Unit.Functions[0].Decisions[0].Outcomes)
    Labels.push_back(O.Label);
  EXPECT_THAT(Labels, ElementsAre("case 1: case 2", "case 3", "no match"));
}

TEST(Statements, DeclarationCountsOnlyIfItRuns) {
  EXPECT_THAT(statementLinesOf("int x;\nstatic int y = 1;\nint z = a;\nchar v[b];"),
              ElementsAre(3, 4));
}

TEST(Statements, StandOnTheirOwnLineBelowAnAttribute) {
  EXPECT_THAT(statementLinesOf("if (a) [[likely]]\ng(0);\n[[maybe_unused]] [[deprecated(\"]]\")]]\n"
                               "int x = b;\n__attribute__((unused))\nint y = c;",
                               "c++20"),
              ElementsAre(1, 2, 4, 6));
}

constexpr StringLiteral Both = R"(struct Tri { operator bool() const; };
  template <class T> bool both(T a, T b) { return a && b; }
  bool plain(bool a) { return both(a, a); })";
constexpr StringLiteral Overload = "\nTri operator&&(Tri, Tri);";

TEST(Templates, OperatorIsMeasuredIfItIsBuiltInForAll) {
  EXPECT_THAT(conditionsOf(Snippet(Both, "c++17")), ElementsAre(ElementsAre("a", "b")));
}

TEST(Templates, OperatorThatOneInstantiationOverloadsIsListed) {
  Snippet Code((Both + Overload + "bool other(Tri t) { return both(t, t); }").str(), "c++17");
  EXPECT_THAT(conditionsOf(Code), IsEmpty());
  EXPECT_THAT(Code.skips(), ElementsAre(HasSubstr("overloaded in some instantiations")));
}

TEST(Templates, InstantiationInASystemHeadersFunctionIsSeen) {
  Snippet Code(
      (Both + Overload + "\n# 1 \"sdk.h\" 1 3\ntypedef Tri State;\n# 5 \"a.c\" 2\n" +
       "# 1 \"more.h\" 1 3\ninline bool sdk(State t) { return both(t, t); }\n# 6 \"a.c\" 2")
          .str(),
      "c++17");
  EXPECT_THAT(conditionsOf(Code), IsEmpty());
}

TEST(AfterAnError, NoEditRestsOnKnowingEveryInstantiation) {
  Snippet Code((Both + "\nvoid unread() { nonsense }").str(), "c++17");
  EXPECT_THAT(Code.text(), HasSubstr("return a && b;"));
  EXPECT_THAT(Code.skips(), ElementsAre(HasSubstr("could not read the whole unit")));
}

TEST(AfterAnError, AnOverloadMayHaveBeenLost) {
  Snippet Code("struct Tri { operator bool() const; }; @ Tri operator&&(Tri, Tri);\n"
               "bool objects(Tri a) { return a && a; }\nbool numbers(int n) { return n && n > 2; }",
               "c++17");
  EXPECT_THAT(conditionsOf(Code), ElementsAre(ElementsAre("n", "n > 2")));
}

TEST(AfterAnError, AnInlineFunctionMayBeUsed) {
  const std::string Unused = "static inline int hook(void) { return 1; }\n";
  EXPECT_EQ(Snippet(Unused).record().CounterBytes, 0U);
  EXPECT_GT(Snippet(Unused + "int unread(void) { @ }").record().CounterBytes, 0U);
}

TEST(AfterAnError, EachFunctionIsProbedOrNamed) {
  Snippet Code("int before(void) { return 1; }\nvoid isr(void) vendor 1 { before(); }\n"
               "int after(int x) { return x; }\nint last(void) { return 2; }");
  EXPECT_THAT(functionsOf(Code), ElementsAre("before", "(isr)", "(after)", "(last)"));
  EXPECT_THAT(Code.instrumented().Failures, ElementsAre(1, 2, 3));
}

TEST(AfterAnError, TextThatClangGivesUpOnIsLeftAlone) {
  Expected<InstrumentedUnit> Unit = instrumentUnit(Snippet("import missing;", "c++20").request());
  EXPECT_TRUE(Unit.errorIsA<LeftAlone>());
  EXPECT_THAT(toString(Unit.takeError()), StartsWith("Clang gave up at a.c:1"));
}

TEST(WrittenFunctions, OfC) {
  EXPECT_THAT(writtenFunctionsOf(R"(
    struct __attribute__((packed)) s { int (*p)(void); } table[] = {{f}, {g}};
    int declared(void); enum { A = sizeof(int) };
    __irq(3) void isr(void) __using(1) { if (x) { y(); } }
    struct s *pointer(void) { return 0; }
    old(a, b) int a; char *b; { }
    void (*chooser(int n))(void) { })"),
              ElementsAre("isr", "pointer", "old", "chooser"));
}

TEST(WrittenFunctions, OfCxx) {
  EXPECT_THAT(writtenFunctionsOf(R"(
    namespace io { extern "C" { void linked() {} }
      template <class T = int> class Port final : Base<T, sizeof(T) <= f(4)> { public:
        Port() : a{1}, b(2) {} ~Port() {} int n{3};
        bool operator==(int) const { } void operator()() { } consteval int folded() { } }; }
    auto lambda = [](int) { };
    io::Port<int>::Port(int) try { } catch (...) { }
    auto io::late() noexcept(true) -> decltype(x) { })"),
              ElementsAre("io::linked", "io::Port::Port", "io::Port::~Port",
                          "io::Port::operator==", "io::Port::operator()", "::Port", "io::late"));
}

TEST(InlineDefinitions, BecomeStaticOnlyIfNobodyCanTell) {
  auto BecomesStatic = [](StringRef More, bool Optimises = true) {
    Snippet Code("inline int twice(int n) { return 2 * n; }\nint f(void) { return twice(1); }\n" +
                 More.str());
    Code.Request.Compiler.Optimises = Optimises;
    return StringRef(Code.text()).starts_with("static inline int twice");
  };
  EXPECT_TRUE(BecomesStatic(""));
  EXPECT_FALSE(BecomesStatic("", /*Optimises=*/false));
  EXPECT_FALSE(BecomesStatic("extern int twice(int);"));
  EXPECT_FALSE(BecomesStatic("int (*pointer)(int) = twice;"));
}

TEST(InlineDefinitions, ThatAreDeclaredTogetherBecomeStaticTogether) {
  auto Head = [](StringRef More) {
    Snippet Code("inline int a(int), b(int);\ninline int a(int n) { return n; }\n"
                 "inline int b(int n) { return n; }\nint f(void) { return a(1) + b(2); }\n" +
                 More.str());
    Code.Request.Compiler.Optimises = true;
    return StringRef(Code.text()).split('\n').first.str();
  };
  EXPECT_EQ(Head(""), "static inline int a(int), b(int);");
  EXPECT_EQ(Head("extern int b(int);"), "inline int a(int), b(int);");
}

TEST(StaticInitialisers, OnlyWhatTheyCallGivesWayToFolding) {
  Snippet Code(
      "constexpr int inner(int n) { return n; }\nconstexpr int other(int n) { return n; }\n"
      "struct Pin { int n; constexpr Pin(int n) : n(inner(n)) {} };\n"
      "Pin pins[] = {1, 2}; constexpr Pin fixed(other(1)); int number = other(2);",
      "c++17", gccToolchain());
  EXPECT_THAT(Code.skips(),
              ElementsAre(StartsWith("calls of inner"), StartsWith("calls of Pin::Pin")));
}

TEST(StaticInitialisers, ForClangAConstFloatBecomesAConstant) {
  Snippet Code(
      "constexpr float half(float x) { return x / 2; }\nconst float whole = 3, part = half(whole);",
      "c++17");
  EXPECT_THAT(Code.text(), HasSubstr("(__builtin_constant_p(0)?(half(whole)):"));
  EXPECT_THAT(Code.skips(), IsEmpty());
}

TEST(Allocators, AreKnownByTheirDeclarationAndNotTheirName) {
  Snippet Code("void *malloc(unsigned long);\nvoid *f(void) { return (malloc)(1); }\n"
               "int g(int (*malloc)(int)) { return malloc(2); }");
  Code.Request.Wrappers = cantFail(parseWrapMap("malloc, ct_malloc, 3, 2\n", "a.map"));
  const UnitRecord Unit = Code.record();
  ASSERT_EQ(Unit.MemorySites.size(), 1U);
  EXPECT_EQ(Unit.MemorySites[0].Function, "f");
}

TEST(Edits, NestOrLieApart) {
  Snippet Code = inFunction(R"(
    for (int i = 0; i < a && (b || c); ++i)
      switch (g(a ? b : c)) { case 1: if (a) continue; case 2: do if (b ?: c) break; while (a || b); }
    out: while (({ a-- > 0 && g(b); })) if (c) goto out; else return;)");
  Code.Request.CallCoverage = true;
  const UnitRequest Request = Code.request();
  SourceMap Map(Request.Preprocessed, Request.Files, {});
  UnitPlan Plan = cantFail(findSites(Request, Map));
  Plan.resolve();
  ASSERT_GT(Plan.Edits.size(), 25U);
  for (const Edit &A : Plan.Edits)
    for (const Edit &B : Plan.Edits)
      EXPECT_FALSE(A.Where.Begin < B.Where.Begin && B.Where.Begin < A.Where.End &&
                   A.Where.End < B.Where.End);
}

} // namespace
} // namespace ct
