#include "instrumenter/driver/TestGlue.h"
#include "instrumenter/driver/Places.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {
namespace {

struct GlueParts {
  std::string Text;
  Words Wrapped;
};

/// Whatever the format of the object.
bool mentionsAny(const std::string &Path, StringRef Marks) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return File && any_of(split(Marks, ' '),
                        [&](StringRef Mark) { return (*File)->getBuffer().contains(Mark); });
}

/// Empty for an archive.
StringSet<> undefinedIn(StringRef Path) {
  StringSet<> Names;
  if (const auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path)))
    for (const object::SymbolRef &Symbol : File->getBinary()->symbols())
      if (expectedToOptional(Symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Undefined)
        Names.insert(expectedToOptional(Symbol.getName()).value_or(""));
  return Names;
}

/// A runner that concludes tests itself shows their start only by its call of setUp.
void fitUnity(const LinkLine &Link, const Words &Holders, bool IsHosted, GlueParts &Into) {
  bool SeesSetUp = false;
  for (const std::string &Path : Holders) {
    const StringSet<> Needs = undefinedIn(Path);
    if (!Needs.contains("UnityConcludeTest"))
      continue;
    SeesSetUp |= Needs.contains("setUp");
    if (!Needs.contains("setUp") && !IsHosted)
      errs() << Link.Output << ": note: its runner calls no setUp in another unit, so ct-server "
             << "names its tests only with --test-end ct_test_ends:1\n";
  }
  if (!SeesSetUp)
    return;
  Into.Text += "#define CT_WRAPS_SET_UP\n";
  Into.Wrapped.emplace_back("setUp");
}

/// On Linux, the glue finds this out as it runs.
void fitGoogleTest(const LinkLine &Link, const Words &Holders, bool IsHosted, GlueParts &) {
  if (!IsHosted && none_of(Holders, [](const auto &Path) { return mentionsAny(Path, "cxx11"); }))
    errs() << Link.Output << ": warning: --by-test does not understand this build of GoogleTest, "
           << "so its tests are not named; it takes libstdc++ and its C++11 strings\n";
}

struct TestFramework {
  StringLiteral Source;
  StringLiteral Marks; ///< A unit with tests has one of these in its symbols.
  StringLiteral Wrapped;
  void (*Fit)(const LinkLine &, const Words &Holders, bool IsHosted, GlueParts &) = nullptr;
};

constexpr TestFramework TestFrameworks[] = {
    {"ct_cpputest.c", "_ZN13TestInstallerC _ZN21CommandLineTestRunner",
     "_ZN10UtestShell10runOneTestEP10TestPluginR10TestResult "
     "_ZN17IgnoredUtestShell10runOneTestEP10TestPluginR10TestResult"},
    {"ct_googletest.c", "_ZN7testing4TestC2Ev _ZN7testing8UnitTest3RunEv", "", fitGoogleTest},
    {"ct_unity.c", "UnityDefaultTestRun UnityConcludeTest UnityTestRunner",
     "UnityBegin UnityDefaultTestRun UnityConcludeTest UnityTestRunner", fitUnity}};

GlueParts glueFor(const LinkLine &Link, bool IsHosted) {
  GlueParts All;
  for (const TestFramework &Framework : TestFrameworks) {
    Words Holders = Link.Files;
    erase_if(Holders, [&](const auto &Path) { return !mentionsAny(Path, Framework.Marks); });
    if (Holders.empty())
      continue;
    // A board's glue prints through its framework.
    if (!IsHosted && !All.Text.empty()) {
      errs() << Link.Output << ": warning: it holds several test frameworks, and on a board "
             << "--by-test follows only the first of CppUTest, GoogleTest and Unity\n";
      break;
    }
    if (Framework.Fit)
      Framework.Fit(Link, Holders, IsHosted, All);
    All.Text +=
        "#include \"" + shippedPath(("runtime/frameworks/" + Framework.Source).str()) + "\"\n";
    for (StringRef Symbol : split(Framework.Wrapped, ' '))
      if (!Symbol.empty())
        All.Wrapped.push_back(Symbol.str());
  }
  return All;
}

} // namespace

bool asksForTests(const RuntimeSettings &Settings) {
  const auto Found = Settings.Macros.find("CT_BY_TEST");
  return Found != Settings.Macros.end() && Found->second != "0";
}

Expected<Words> testGlueArguments(const LinkLine &Link, bool IsHosted, TextCompiler Compile) {
  Words Added;
  if (!Link.MakesProgram)
    return Added;
  auto [Text, Wrapped] = glueFor(Link, IsHosted);
  for (const std::string &Symbol : Wrapped)
    Added.push_back((Link.IsDriver ? "-Wl,--wrap=" : "--wrap=") + Symbol);
  if (Text.empty()) {
    errs()
        << Link.Output
        << (IsHosted
                ? ": note: --by-test finds no GoogleTest, Unity or CppUTest in it; only "
                  "CT_TEST_NAME can name its runs, which CMake's ct_instrument() sets for CTest\n"
                : ": warning: --by-test finds no GoogleTest, Unity or CppUTest in it\n");
    return Added;
  }
  if (!Added.empty())
    Text.insert(0, "#define CT_TESTS_ARE_WRAPPED\n");
  if (!Added.empty() &&
      any_of(Link.Command, [](StringRef Word) { return Word.starts_with("-flto"); }))
    errs() << Link.Output << ": warning: --by-test may see no test if the framework itself is "
           << "compiled with -flto\n";
  if (IsHosted)
    Text.insert(0, "#define CT_TESTS_ARE_HOSTED\n");
  if (Error Failure = Compile("ct_test_glue.c", Text).moveInto(Added.emplace_back()))
    return Failure;
  return Added;
}

} // namespace ct
