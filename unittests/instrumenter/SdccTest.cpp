#include "instrumenter/toolchain/Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace ct {
namespace {

CompilerCommand sdccCommand(StringRef Line) {
  Words All = {"sdcc"};
  for (StringRef Word : split(Line, ' '))
    All.push_back(Word.str());
  return cantFail(CompilerCommand::parse(All, "/project", sdccToolchain()));
}

std::string sdccProduct(StringRef Line) {
  const CompilerCommand Command = sdccCommand(Line);
  return sdccToolchain().productOf(Command, *Command.inputs()[0]);
}

/// Of `f`, the last function of `Text`.
std::string whySdccLeaves(StringRef Chip, StringRef Text, bool GetsCalls = false) {
  const std::string Macros = ("#define __SDCC_" + Chip + " 1\n").str();
  const size_t Begin = Text.rfind(" f(") - strlen("void");
  return sdccToolchain()
      .describe(PredefinedMacros(Macros), sdccCommand("-c a.c"), /*IsCxx=*/false)
      .WhyUntouchable({"f", Text.substr(Begin), Text.take_front(Begin), GetsCalls});
}

TEST(Sdcc, AValueInTheNextWordIsNoInput) {
  const CompilerCommand Command =
      sdccCommand("--code-loc 0x100 --codeseg X -Wl -b -D A --sdcccall 0 -mstm8 a.rel -l m");
  EXPECT_THAT(Command.words({Role::Input}), ElementsAre("a.rel"));
  EXPECT_THAT(Command.words({Role::Target}), ElementsAre("--sdcccall", "0", "-mstm8"));
  EXPECT_EQ(sdccCommand("a.c --xram-size").Makes, CompilerCommand::Goal::NoCode);
}

TEST(Sdcc, TheOneSourceComesFirstInALink) {
  EXPECT_THAT(sdccCommand("a.rel main.c ignored.c b.lib").words({Role::Input}),
              ElementsAre("main.c", "a.rel", "b.lib"));
}

TEST(Sdcc, TheObjectIsWhereAPlainBuildLeavesIt) {
  EXPECT_EQ(sdccProduct("-c src/a.c"), "a.rel");
  EXPECT_EQ(sdccProduct("-S src/a.c -o out/"), "out/a.asm");
  EXPECT_EQ(sdccProduct("-c src/a.c -o out/b.o"), "out/b.o");
  EXPECT_EQ(sdccProduct("src/a.c -o out/p.1.hex"), "out/p.1.rel");
}

TEST(Sdcc, AssemblyThatTakesARegisterFromTheCompilerGetsNoProbes) {
  EXPECT_THAT(whySdccLeaves("mcs51", "void f(char c) { __asm MOV r7, DPL __endasm; }"),
              HasSubstr("takes 'dpl'"));
  EXPECT_THAT(whySdccLeaves("mcs51", R"(void f() { __asm__("mov a,#1"); __asm__("inc a"); })"),
              HasSubstr("takes 'a'"));
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() { __asm movx a,@dptr __endasm; }"),
              HasSubstr("takes 'dptr'"));
  EXPECT_THAT(whySdccLeaves("stm8", R"(void f(int i) { __asm__("ld a, xl"); })"),
              HasSubstr("takes 'xl'"));
  EXPECT_THAT(whySdccLeaves("stm8", "void f(long i) { __asm ldw x,(3,sp) __endasm; }"),
              HasSubstr("takes 'sp'"));
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() { __asm\n nop\n1$: ret ; early\n__endasm; }"),
              HasSubstr("returns"));
}

TEST(Sdcc, CodeThatCountsOnTheWorkingRegistersGetsNoProbes) {
  auto WhyLeft = [](StringRef Body) {
    return whySdccLeaves("mcs51", "__sfr __at (0xE0) ACC; __sfr __at 0x90 P1;\n"
                                  "__sbit __at(0xD0+0) P; __sbit __at (0xD5) F0;\nchar f() {" +
                                      Body.str() + "}");
  };
  EXPECT_THAT(WhyLeft("ACC = 3; return 0;"), HasSubstr("register 'ACC'"));
  EXPECT_THAT(WhyLeft("return P;"), HasSubstr("register 'P'"));
  EXPECT_THAT(WhyLeft("__asm mov dpl,#1 __endasm;"), HasSubstr("the result"));
  EXPECT_THAT(WhyLeft("P1 = F0; return pin.P;"), IsEmpty());
}

TEST(Sdcc, AssemblyThatSetsWhatItReadsKeepsThem) {
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() { __asm\n push acc\n mov r7,#9 ; not a\n"
                                     "1$: djnz r7,1$\n pop acc\n __endasm; }"),
              IsEmpty());
  EXPECT_THAT(whySdccLeaves("stm8", R"(void f() { __asm__("ldw x,#1\n" "\tld a,xl\nrim"); })"),
              IsEmpty());
}

TEST(Sdcc, NoCallIsAddedWhereRegistersAreNotSavedAroundIt) {
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() __using(1); void f() {}", true), HasSubstr("bank"));
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() __using(1) {}", false), IsEmpty());
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() __interrupt(1) __using(1) {}", true), IsEmpty());
  EXPECT_THAT(whySdccLeaves("mcs51", "void of() __using(1); void f() {}", true), IsEmpty());
  EXPECT_THAT(whySdccLeaves("mcs51", "void f() { __asm mov dpl,#1 __endasm; }", true), IsEmpty());
  EXPECT_THAT(whySdccLeaves("mcs51", "#pragma callee_saves g,f\nvoid f() {}", true),
              HasSubstr("for its callers"));
  EXPECT_THAT(whySdccLeaves("mcs51", "#pragma exclude acc\nvoid f() __interrupt(1) {}"),
              HasSubstr("#pragma exclude"));
}

TEST(Sdcc, AnObjectShowsItsGlobalSymbols) {
  const std::optional<ObjectSymbols> Read =
      sdccToolchain().readObject("XH3\nH 2 areas 5 global symbols\nS _g Ref000000\n"
                                 "S _bp Ref000000\nA CSEG size 4 flags 20 addr 0\n"
                                 "S _f Def000000\nS C$a.c$1 Def000000\n"
                                 "A CONST size 1 flags 20 addr 0\nS _table Def000000\n");
  ASSERT_TRUE(Read);
  EXPECT_EQ(Read->Symbols.size(), 3u);
  EXPECT_EQ(Read->Symbols.at("g").In, ObjectSymbol::Undefined);
  EXPECT_EQ(Read->Symbols.at("f").In, ObjectSymbol::Code);
  EXPECT_EQ(Read->Symbols.at("table").In, ObjectSymbol::ReadOnly);
  EXPECT_FALSE(sdccToolchain().readObject(".module a\n"));
}

} // namespace
} // namespace ct
