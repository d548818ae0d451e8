#include "instrumenter/driver/TestGlue.h"
#include "instrumenter/driver/Places.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {
namespace {

struct TestFramework {
  StringLiteral Glue;
  /// A unit with tests has one of these in its symbols, whatever the format of its object.
  StringLiteral Marks;
  StringLiteral Wrapped;
  bool RunsOnBoards;
};

constexpr TestFramework TestFrameworks[] = {
    {"ct_googletest.c", "_ZN7testing4TestC2Ev _ZN7testing8UnitTest3RunEv", "", false},
    {"ct_cpputest.c", "_ZN13TestInstallerC _ZN21CommandLineTestRunner",
     "_ZN10UtestShell10runOneTestEP10TestPluginR10TestResult "
     "_ZN17IgnoredUtestShell10runOneTestEP10TestPluginR10TestResult",
     true},
    {"ct_unity.c", "UnityDefaultTestRun UnityConcludeTest UnityTestRunner",
     "UnityBegin UnityDefaultTestRun UnityConcludeTest UnityTestRunner", true}};

bool holdsFramework(const std::string &Path, const TestFramework &Framework) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return File && any_of(split(Framework.Marks, ' '),
                        [&](StringRef Mark) { return (*File)->getBuffer().contains(Mark); });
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
  std::string Text;
  for (const TestFramework &Framework : TestFrameworks) {
    // A board's glue prints through its framework, so it has only one.
    if ((!IsHosted && (!Framework.RunsOnBoards || !Text.empty())) ||
        none_of(Link.Files, [&](const auto &Path) { return holdsFramework(Path, Framework); }))
      continue;
    Text += "#include \"" + shippedPath(("runtime/frameworks/" + Framework.Glue).str()) + "\"\n";
    for (StringRef Symbol : split(Framework.Wrapped, ' '))
      if (!Symbol.empty())
        Added.push_back((Link.IsDriver ? "-Wl,--wrap=" : "--wrap=") + Symbol.str());
  }
  if (Text.empty()) {
    errs() << Link.Output
           << (IsHosted ? ": note: --by-test finds no GoogleTest, Unity or CppUTest in it; only "
                          "CTest or CT_TEST_NAME can name its runs\n"
                        : ": warning: --by-test finds no Unity or CppUTest in it\n");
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
