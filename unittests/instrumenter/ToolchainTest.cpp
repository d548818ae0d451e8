#include "instrumenter/toolchain/Toolchain.h"
#include "instrumenter/driver/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace ct {
namespace {

CompilerCommand commandOf(StringRef Line, const Toolchain &Tools = gccToolchain()) {
  return cantFail(CompilerCommand::parse(splitWords(Line), "/no/such/project", Tools));
}

std::string withRole(Role Use, StringRef Line, const Toolchain &Tools = gccToolchain()) {
  return join(commandOf(Line, Tools).words({Use}), " ");
}

std::string lastPassOf(StringRef Line, const Toolchain &Tools = gccToolchain()) {
  return join(Tools.instrumentedLine(commandOf(Line, Tools)), " ");
}

std::string dependenciesOf(StringRef Line, const Toolchain &Tools = gccToolchain()) {
  return join(Tools.dependencyFlags(commandOf(Line, Tools), "o/a.o"), " ");
}

bool hasQuickCheck(StringRef Line, StringRef Text = "") {
  const CompilerCommand Command = commandOf(Line);
  return gccToolchain().quickCheckLine({Command, *Command.inputs()[0], "ct"}, Text).has_value();
}

TEST(Commands, AValueInTheNextWordIsNoInput) {
  for (StringRef Option :
       {"--define-macro", "--undefine-macro", "--include-directory", "--imacros",
        "--include-directory-after", "--include-prefix", "--sysroot", "--param", "--for-linker",
        "-imultiarch", "-aux-info", "-dumpbase", "-wrapper", "-G", "-specs", "-Xassembler",
        "--entry", "--embed-directory", "--assert"})
    EXPECT_EQ(withRole(Role::Input, ("gcc -c " + Option + " b.c a.c").str()), "a.c")
        << Option.str();
}

TEST(Commands, ALongOptionMeansWhatItsShortFormDoes) {
  const CompilerCommand Command =
      commandOf("gcc --compile --output x.o --language c++ --include-directory=inc a.txt");
  EXPECT_EQ(Command.Makes, CompilerCommand::Goal::Object);
  EXPECT_EQ(Command.Output, "x.o");
  EXPECT_THAT(Command.values({"-I"}), ElementsAre("inc"));
  EXPECT_THAT(inputWords(*Command.inputs()[0]), ElementsAre("-x", "c++", "a.txt"));
  EXPECT_EQ(commandOf("gcc --preprocess a.c").Makes, CompilerCommand::Goal::NoCode);
}

TEST(Commands, AnUnknownOptionKeepsItsValueInEveryPass) {
  EXPECT_EQ(withRole(Role::Other, "gcc --of-tomorrow fast -c a.c"), "--of-tomorrow fast");
  EXPECT_EQ(withRole(Role::Input, "gcc --of-tomorrow a.c -c"), "a.c");
}

TEST(Commands, AMissingValueIsLeftToTheCompiler) {
  EXPECT_EQ(commandOf("gcc -c a.c -o").Makes, CompilerCommand::Goal::NoCode);
}

TEST(Commands, EachPartOfAWpHasItsOwnRole) {
  const StringRef Line = "gcc -Wp,-MD,a.d,-DX=4,-P -Xpreprocessor -MT -Xpreprocessor t -c a.c";
  EXPECT_EQ(withRole(Role::Dependency, Line),
            "-Wp,-MD -Wp,a.d -Xpreprocessor -MT -Xpreprocessor t");
  EXPECT_EQ(withRole(Role::Preprocessor, Line), "-Wp,-DX=4");
  EXPECT_EQ(withRole(Role::Presentation, Line), "-Wp,-P");
}

TEST(Commands, ALetterOfAnotherCompilerSwallowsNoSource) {
  EXPECT_EQ(withRole(Role::Input, "tcc -b a.c", tinyCToolchain()), "a.c");
  EXPECT_EQ(withRole(Role::Input, "vendor -c -e a.c -o a.o", genericToolchain()), "a.c");
}

TEST(Commands, InputsAreKnownByEndingOrLanguage) {
  std::vector<InputKind> Kinds;
  const CompilerCommand Command = commandOf("ccache g++ a.cc b.ii m.cppm p.hpp s.S l.a -x c x.h");
  for (const Argument *Input : Command.inputs())
    Kinds.push_back(kindOf(*Input));
  using enum InputKind;
  EXPECT_THAT(Kinds, ElementsAre(Source, Source, Module, Header, OtherCode, Linked, Source));
  EXPECT_THAT(Command.Launchers, ElementsAre("ccache"));
}

TEST(Passes, TheLastHasNothingForThePreprocessorButTheAssemblersFolders) {
  EXPECT_EQ(
      lastPassOf("gcc -O2 -DX -include f.h -I inc -Wall -MD -fdeps-format=p1689r5 -c a.c -o a.o"),
      "gcc -O2 -c -w -Iinc");
}

TEST(Passes, ClangsLastKeepsThePrefixMaps) {
  EXPECT_THAT(lastPassOf("clang -ffile-prefix-map=a=b -c a.c", clangToolchain()),
              HasSubstr("-Xclang -fmacro-prefix-map=a=b"));
  EXPECT_THAT(lastPassOf("clang -Xclang -include-pch -Xclang p.pch -c a.c", clangToolchain()),
              Not(HasSubstr("pch")));
}

TEST(Passes, TheDependencyFileIsNamedForTheOutput) {
  EXPECT_EQ(dependenciesOf("gcc -MD -c a.c -o o/a.o"), "-MD -MF o/a.d -MQ o/a.o");
  EXPECT_EQ(dependenciesOf("gcc --write-user-dependencies -MF d -MT t -c a.c"),
            "--write-user-dependencies -MF d -MT t");
  EXPECT_EQ(dependenciesOf("clang -Wp,-MD,d -c a.c -o o/a.o", clangToolchain()),
            "-Wp,-MD,d -MQ o/a.o");
}

TEST(Passes, TheOriginalIsCompiledInFullOnlyIfALateWarningCanFailIt) {
  EXPECT_TRUE(hasQuickCheck("gcc -Wall -Werror=vla -c a.c"));
  EXPECT_TRUE(hasQuickCheck("gcc -Werror -w -c a.c"));
  EXPECT_FALSE(hasQuickCheck("gcc -Werror=array-bounds -c a.c"));
  EXPECT_FALSE(hasQuickCheck("gcc -c a.c", "#pragma GCC diagnostic error \"-Wall\""));
}

TEST(Families, AreToldApartByTheirMacros) {
  auto FamilyOf = [](StringRef Definitions) {
    return &toolchainFor(PredefinedMacros(Definitions));
  };
  EXPECT_EQ(FamilyOf("#define __GNUC__ 16\n"), &gccToolchain());
  EXPECT_EQ(FamilyOf("#define __GNUC__ 4\n#define __clang__ 1\n"), &clangToolchain());
  EXPECT_EQ(FamilyOf("#define __TINYC__ 927\n"), &tinyCToolchain());
  EXPECT_EQ(FamilyOf(""), &genericToolchain());
}

} // namespace
} // namespace ct
