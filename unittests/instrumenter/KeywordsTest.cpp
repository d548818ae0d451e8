#include "formats/configuration/ProjectFile.h"
#include "instrumenter/source/Dialect.h"
#include "unittests/instrumenter/Snippet.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

namespace ct {
namespace {

constexpr StringLiteral KeilKeywords = R"(
keywords:
  interrupt <number>:
  using <number>:
  _at_ <value>:
  data <name>: <name>
  data *: "*"
  code:
  bit: _Bool
  sbit <name> = <value>: volatile bit <name>
  __asm {...}: ;
)";

constexpr StringLiteral IarKeywords = R"(
keywords:
  "@ <value>":
  __no_init:
  __interrupt:
  __segment_begin(name): ((void *)0)
  __either(a, b): ((a) | (b))
  __asm ... __endasm: __asm__("")
)";

Snippet withKeywords(StringRef ProjectFile, StringRef Code) {
  Snippet Made(Code);
  Made.Request.Compiler.Keywords = cantFail(parseProjectFile(ProjectFile, "ct.yaml")).Keywords;
  return Made;
}

/// Clang must have read all of it.
std::string probedWith(const Snippet &Code) {
  EXPECT_THAT(Code.instrumented().Warnings, IsEmpty());
  EXPECT_THAT(Code.skips(), IsEmpty());
  return Code.text();
}

std::string probedWith(StringRef ProjectFile, StringRef Code) {
  return probedWith(withKeywords(ProjectFile, Code));
}

TEST(Keywords, OperandsGoWithTheirKeyword) {
  EXPECT_THAT(probedWith(KeilKeywords, "int n; void tick(void) interrupt 1 using 2 { n++; }"),
              HasSubstr("interrupt 1 using 2 { P1;n++; }"));
  EXPECT_THAT(probedWith(KeilKeywords, "char a[2] _at_ (0x40) + 2 * 4; void f(void) { *a = 1; }"),
              HasSubstr("P1;*a = 1;"));
  EXPECT_THAT(probedWith(IarKeywords, "__no_init char a@0x40, b @ 0x41 = 2;"
                                      "__interrupt void f(void) @ \"FAST\" { a = b; }"),
              HasSubstr("P1;a = b;"));
}

TEST(Keywords, AWordIsLeftAloneWhereItsFormDoesNotFit) {
  EXPECT_THAT(probedWith(KeilKeywords, "struct { int data, interrupt; } s; char data *p, data c;"
                                       "int using(void) { return s.data + s.interrupt + *p + c; }"),
              HasSubstr("P1;return s.data"));
}

TEST(Keywords, WhatIsReadMayKeepPartsAndUseOtherKeywords) {
  EXPECT_THAT(probedWith(KeilKeywords, "char P1; sbit x = P1^0; sbit y=0x91; void f() { x = y; }"),
              HasSubstr("P1;x = y;"));
}

TEST(Keywords, ArgumentsAreThoseOfAMacro) {
  EXPECT_THAT(probedWith(IarKeywords, "int f(int a) { return __either(a, !__segment_begin(X)); }"),
              HasSubstr("P1;return __either(a"));
}

TEST(Keywords, AssemblyNeedNotBeTokens) {
  EXPECT_THAT(
      probedWith(IarKeywords, "void f(int a) { if (a) __asm mov a,#1 ; it's {( __endasm; }"),
      HasSubstr("__asm mov a,#1 ; it's {( __endasm;}"));
  EXPECT_THAT(probedWith(KeilKeywords, "void f(int a) { __asm { MOV R0, #1 } a++; }"),
              HasSubstr("__asm { MOV R0, #1 } P1;a++;"));
}

TEST(Keywords, NoProbePartsAKeywordFromItsStatement) {
  EXPECT_THAT(probedWith(KeilKeywords, "int g(void); void f(void) { data char c = g(); }"),
              HasSubstr("P1;data char c = g();"));
}

TEST(Keywords, TheUsersEntryOverridesTheFamilysUnlessThatIsLonger) {
  Snippet Code =
      withKeywords("keywords: {__word: long, __irq: }", "_Static_assert(sizeof(__word) == 8, \"\");"
                                                        "void f(int a) __irq 3 { a++; }");
  Code.Request.Compiler.FamilyKeywords = {{"__word", "char"}, {"__irq <value>", ""}};
  EXPECT_THAT(probedWith(Code), HasSubstr("P1;a++;"));
}

TEST(Keywords, TokensStayAtTheirOffsets) {
  const UnitRequest Request = withKeywords(KeilKeywords, "sbit led\n  = P1^0; int after;").Request;
  const std::string Read = makeReadable(Request.Preprocessed, Request.Compiler).Text;
  EXPECT_EQ(Read.size(), Request.Preprocessed.size());
  for (StringRef Kept : {"led", "; int after;"})
    EXPECT_EQ(Read.find(Kept), Request.Preprocessed.find(Kept));
}

TEST(Keywords, AMistakeIsPlacedAndExplained) {
  auto Fault = [](const std::string &Entry) {
    return toString(parseProjectFile("keywords:\n  " + Entry, "y").takeError());
  };
  EXPECT_THAT(Fault("interrupt n:"), StartsWith("y:2:3: error: 'interrupt n' is not one keyword"));
  EXPECT_THAT(Fault("__near, __far:"), HasSubstr("write a list as [__near, __far]"));
  EXPECT_THAT(Fault("using <num>:"), HasSubstr("'<num>' is not one of <name>, <number>"));
  EXPECT_THAT(Fault("using <number:"), HasSubstr("with both brackets"));
  EXPECT_THAT(Fault("<name> at:"), HasSubstr("must start with the keyword"));
  EXPECT_THAT(Fault("__asm ...:"), HasSubstr("does not say what ends the '...'"));
  EXPECT_THAT(Fault("[__at(a, b)]"), HasSubstr("a bracket without its partner"));
  EXPECT_THAT(Fault("@ <value>:"), StartsWith("y:2:3: error: text that starts with '@' needs"));
  EXPECT_THAT(Fault("'#pragma asm':"), HasSubstr("is a directive"));
  EXPECT_THAT(Fault("bit:char"), HasSubstr("put a space after it"));
  EXPECT_THAT(Fault("sbit <name>: int <value>"), HasSubstr("a <value> that the pattern lacks"));
  EXPECT_THAT(Fault("sbit <name>: <name> = 0"), HasSubstr("no token of the pattern to stand in"));
  EXPECT_THAT(Fault("bit: [char]"), HasSubstr("expected the C to read for 'bit'"));
}

} // namespace
} // namespace ct
