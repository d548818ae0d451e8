#include "instrumenter/probes/Render.h"
#include "unittests/instrumenter/Snippet.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace ct {
namespace {

std::string bodyOf(const Snippet &Code) {
  return StringRef(Code.text()).split("int c) {").second.drop_back().str();
}

std::string probed(StringRef Body, CoverageLevel Level = CoverageLevel::Decision) {
  Snippet Code = inFunction(Body);
  Code.Settings.Level = Level;
  return bodyOf(Code);
}

/// Applies these edits to `Text`, in the order given.
std::string edited(StringRef Text, std::vector<Edit> Edits) {
  UnitRequest Request = Snippet("").request();
  Request.Preprocessed = Text;
  UnitPlan Plan;
  Plan.Edits = std::move(Edits);
  return renderUnit({Request, Plan, {}, 0});
}

TEST(Probes, StandBeforeTheLastStatementOfARun) {
  EXPECT_EQ(probed("a = 1; b = 2; g(a); c = 3; return;"),
            "a = 1; b = 2; P1;g(a); c = 3; P2;return;");
}

TEST(Probes, ARunThatFallsIntoAnIfIsTheSumOfItsArms) {
  EXPECT_EQ(probed("a = 1; if (a) { g(b); }"), "a = 1; if (a) {{ P1;g(b); }}else P2;");
}

TEST(Probes, AConditionThatMayNotReturnNeedsOneBeforeIt) {
  EXPECT_EQ(probed("if (g(a)) { b = 1; }"), "P1;if (g(a)) {{ P2;b = 1; }}else P3;");
}

std::string leanly(StringRef Body, StringRef Standard = "gnu11") {
  Snippet Code = inFunction(Body, Standard);
  Code.Settings = {.Lean = true};
  return bodyOf(Code);
}

/// The body of f, where the unit has `Others` before it.
std::string beside(StringRef Others, StringRef Body, bool Lean = false) {
  Snippet Code("int g(int);" + Others.str() + "\nvoid f(int a, int b, int c) {" + Body.str() + "}");
  Code.Settings = {.Lean = Lean};
  return Regex("P[0-9]+").sub("P", bodyOf(Code));
}

TEST(Probes, TheOnlyWayOutOfALoopSharesTheProbeOfWhatFollows) {
  EXPECT_EQ(probed("for (;;) { if (a) { break; } b = 1; } c = 1;"),
            "for (;;) { if (a) { break; } P1;b = 1; } P2;c = 1;");
}

TEST(Probes, ACallThatMustReturnEndsNoRun) {
  EXPECT_EQ(beside("static int h(int x) { return x + 1; }", "a = h(a); b = h(b);"),
            "a = h(a); P;b = h(b);");
}

TEST(Probes, ACallEndsARunIfItsCalleeMayLoopFaultOrBeAwaited) {
  for (const char *Callee :
       {"int h(int x) { while (x) ; return 0; }", "int h(int x) { return g(x); }",
        "int h(int x) { return h(x); }", "int h(int x) { return *(volatile int *)0; }",
        "int h(int x) { return 1 / x; }",
        "struct s { volatile int r; } *u; int h(int x) { return u->r; }",
        "__attribute__((weak)) int h(int x) { return x; }",
        "__attribute__((noinline)) int h(int x) { return x; }", "void h(int x) {}"})
    EXPECT_THAT(beside(Callee, "h(a); b = 1;"), testing::StartsWith("P;h(a);")) << Callee;
}

TEST(Probes, AFunctionWithOneCallerVouchesForThatCall) {
  const std::string Callee = "static void h(int x) { g(x); }";
  EXPECT_EQ(beside(Callee, "a = 1; h(a); b = 1;"), "a = 1; h(a); P;b = 1;");
  EXPECT_EQ(beside(Callee, "b && (h(a), 1);").find("P;"), 0U);
  for (const char *OtherWayIn : {"void (*p)(int) = h;", R"(__asm__("call h");)"})
    EXPECT_THAT(beside(Callee + OtherWayIn, "h(a);"), "P;h(a);") << OtherWayIn;
}

TEST(Probes, AFunctionThatTheCompilerMayCallVouchesForNoCall) {
  EXPECT_EQ(beside("static void memcpy(int x) { g(x); }", "memcpy(a);"), "P;memcpy(a);");
  EXPECT_EQ(beside("static void begin(int x) { g(x); }", "begin(a);"), "P;begin(a);");
}

TEST(LeanProbes, GoOnOverCalls) {
  EXPECT_EQ(leanly("g(a); if (g(b)) { g(c); g(c); }"),
            "g(a); if (g(b)) {{ g(c); P1;g(c); }}else P2;");
}

TEST(LeanProbes, StandBeforeWhatAProgramMayGoOnWithout) {
  EXPECT_EQ(leanly("g(a); b = 1;", "c++17"), bodyOf(inFunction("g(a); b = 1;", "c++17")));
  for (const auto &[Others, Call] :
       {std::pair{"void ct_dump(void *, void *);", "ct_dump(0, 0);"},
        {"void ct_reset(void); void h(int x) { ct_reset(); }", "h(a);"},
        {"void tests_done(void) {}", "tests_done();"},
        {"int fork(void); int h(void) { return fork(); }", "g(a);"}})
    EXPECT_THAT(beside(Others, Call + std::string(" b = 1;"), /*Lean=*/true),
                testing::StartsWith("P;"))
        << Call;
  EXPECT_EQ(leanly("g(a); for (;;);"), "P1;g(a); P2;for (;;);");
}

TEST(Probes, OfACaseSeeJumpsAndNotWhatFallsThrough) {
  EXPECT_THAT(probed("switch (a) { case 1: b = 1; default: c = 1; }"),
              HasSubstr("if(0){default:P2;}"));
}

TEST(Probes, OfAChainShareTheArmThatOnlyOnePathReaches) {
  EXPECT_EQ(probed("if (a && b) { c = 1; }", CoverageLevel::MCDC),
            "if ((((a))||(P2,0)) && (((b))||(P3,0))) { P1;c = 1; }");
}

TEST(Probes, InAConstexprFunctionWaitForRunTime) {
  EXPECT_EQ(Snippet("constexpr int f() { return 1; }", "c++17").text(),
            "constexpr int f() { (__builtin_is_constant_evaluated()?(void)0:P1);return 1; }");
}

TEST(Probes, UseNoExtensionThatTheCompilerLacks) {
  Snippet Code = inFunction("int x = g(a); int y = x; if (y) return;", "gnu11", genericToolchain());
  Code.Settings = {.Probe = ProbeKind::Count, .Calls = CallEvents::On};
  Code.Request.Compiler.Triple = "thumbv7m-none-eabi";
  const std::string All = cantFail(Code.instrumented().Render(1, Code.instrumented().Record.Stamp));
  EXPECT_THAT(All, Not(HasSubstr("__")));
  EXPECT_THAT(All, HasSubstr("=(ct_add_one(&ct_c.n[0]),0);int x"));
  EXPECT_THAT(All, HasSubstr("{ct_function_exit(1UL);return;}"));
}

TEST(Probes, OnThumbStoreTheirOwnBaseRegister) {
  Snippet Code = inFunction("g(a); g(b);");
  Code.Request.Compiler.Triple = "thumbv7m-none-eabi";
  EXPECT_THAT(Code.text(), HasSubstr(R"(("strb %0,[%0,#1]"::"l"(ct_c.b+1));});g(b);)"));
}

TEST(Probes, UnderThreadSanitizerAreRelaxedAtomics) {
  Snippet Code = inFunction("g(a);");
  Code.Request.Compiler.ChecksRaces = true;
  EXPECT_EQ(bodyOf(Code), "__atomic_store_n(&ct_c.b[1],1,0);g(a);");
}

TEST(Layout, EachKindTakesItsOwnRoom) {
  auto Room = [](ProbeKind Kind) {
    Snippet Code = inFunction("g(a); g(b); g(c);");
    Code.Settings.Probe = Kind;
    const UnitRecord Unit = Code.record();
    return std::vector{Unit.CounterBytes, Unit.TagCount};
  };
  EXPECT_THAT(Room(ProbeKind::Flag), ElementsAre(4, 0));
  EXPECT_THAT(Room(ProbeKind::Bit), ElementsAre(1, 0));
  EXPECT_THAT(Room(ProbeKind::Count), ElementsAre(24, 0));
  EXPECT_THAT(Room(ProbeKind::Tag), ElementsAre(0, 3));
}

Snippet inPieces(StringRef Text) {
  Snippet Code(Text);
  Code.Request.Compiler.Triple = "thumbv7m-none-eabi";
  Code.Request.Compiler.Can.DefineInAssembly = Code.Request.Compiler.DropsFunctions = true;
  return Code;
}

TEST(Layout, EachFunctionHasItsOwnFlagsAtAnEvenAddress) {
  Snippet Code = inPieces("void g(void); void one(void) { g(); } void two(void) { g(); g(); }");
  EXPECT_EQ(Code.record().CounterBytes, 4U);
  EXPECT_THAT(Code.text(), HasSubstr(R"("strb %0,[%0,#1]"::"l"((unsigned long)ct_c0-1))"));
  EXPECT_THAT(Code.text(), HasSubstr(R"("strb %0,[%0,#2]"::"l"((unsigned long)ct_c1-1))"));
  Code.Request.Compiler.DropsFunctions = false;
  EXPECT_THAT(Code.text(), Not(HasSubstr("ct_c1")));
}

TEST(Layout, SmallFunctionsOfOneArrayShareABase) {
  Snippet Code =
      inPieces("void g(void); void one(void) { g(); g(); g(); } void two(void) { g(); }");
  Code.Request.Compiler.DropsFunctions = false;
  EXPECT_THAT(Code.text(), HasSubstr(R"("strb %0,[%0,#4]"::"l"((unsigned long)ct_c0-1))"));
}

TEST(Layout, BitsOfAllFunctionsShareTheirBytes) {
  Snippet Code = inPieces("void g(void); void one(void) { g(); } void two(void) { g(); g(); }");
  Code.Settings.Probe = ProbeKind::Bit;
  EXPECT_EQ(Code.record().CounterBytes, 1U);
}

TEST(Layout, WhatIsCoveredLosesItsProbeAndKeepsThePlan) {
  Snippet Code = inFunction("g(a); g(b);");
  const UnitRecord Whole = Code.record();
  Code.Request.AlreadyCovered = [](uint64_t) { return std::vector<bool>{false, true}; };
  EXPECT_EQ(bodyOf(Code), "g(a); P1;g(b);");
  EXPECT_EQ(Code.record().PlanStamp, Whole.PlanStamp);
  EXPECT_NE(Code.record().Stamp, Whole.Stamp);
}

TEST(Render, TheLowerRankGoesOutsideWhicheverWasPlannedFirst) {
  const Edit Block{{0, 1}, change::Braces{}}, Cast{{0, 1}, change::Cast{{"int", ""}}};
  EXPECT_EQ(edited("x", {Block, Cast}), "{((int )x)}");
  EXPECT_EQ(edited("x", {Cast, Block}), "{((int )x)}");
}

TEST(Render, AReplacementKeepsLaterTokensOnTheirLines) {
  EXPECT_EQ(edited("a\n# 7\nb c", {{{0, 7}, change::Replace{"z"}}}), "z\n# 7\n c");
}

#ifndef NDEBUG
TEST(RenderDeathTest, RefusesEditsThatOverlap) {
  EXPECT_DEATH(edited("abc", {{{0, 2}, change::Braces{}}, {{1, 3}, change::Braces{}}}),
               "edits nest");
}
#endif

} // namespace
} // namespace ct
