"""--by-test with Unity's generated runners, GoogleTest on a board, and tests within tests."""
from gdb_server import emulator, serve
from targets import BOARDS, CORTEX_M3
from test_by_test import AROUND, by_test, write_code, write_unity
from workspace import RUNTIME, Workspace

RUNNER = """#include "unity.h"
#include "code.h"
static void run_test(void (*test)(void), const char *name) {
  Unity.test = name; setUp(); test(); tearDown(); UnityConcludeTest();
}
static void crash(void) { dying(); CRASH; }
int main(void) {
  between();
  UnityBegin(__FILE__);
  run_test(first, "one");
  run_test(second, "two");
  run_test(crash, "three");
  return 0;
}
"""
FIXTURE = """#include "code.h"
void setUp(void) { set_up(); shared(); }
void tearDown(void) { tear_down(); }
"""
RAN = {"one": AROUND | {"first"}, "two": AROUND | {"second"}, "three": AROUND | {"dying"},
       "": {"between"}}


def write_runner(work: Workspace) -> None:
    write_unity(work)
    work.write("runner.c", RUNNER)
    work.write("fixture.c", FIXTURE)


def link_for_board(work: Workspace, option: str, *inputs: str) -> str:
    return work.run("ct-cc", option, "--include=code.c", *CORTEX_M3.compiler, "-DCRASH=", "-I.",
                    f"-I{BOARDS}", "code.c", *inputs, *CORTEX_M3.board_sources(), "-nostdlib",
                    f"-L{BOARDS}", f"-L{RUNTIME / 'ld'}", f"-T{BOARDS / CORTEX_M3.board}.ld",
                    "-o", "app.elf").stderr


def served(work: Workspace, *options: str) -> dict[str, set[str]]:
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--reset", "--until", "board_exit", *options)
    return by_test(work)


def test_a_generated_runners_test_that_crashes_keeps_its_name(work: Workspace) -> None:
    write_runner(work)
    work.run("ct-cc", "--by-test", "gcc", "-DCRASH=__builtin_trap()", "code.c", "runner.c",
             "fixture.c", "unity.c", "-o", "app")
    assert work.run("./app", status=None).returncode < 0
    assert by_test(work) == RAN | {"three": {"set_up", "shared", "dying"}}


def test_the_server_names_a_generated_runners_tests(work: Workspace) -> None:
    write_runner(work)
    assert link_for_board(work, "--by-test", "runner.c", "fixture.c", "unity.c") == ""
    assert served(work) == served(work, "--test-end", "ct_test_ends:1") == RAN


def test_the_link_says_if_a_runner_hides_its_starts(work: Workspace) -> None:
    write_runner(work)
    work.write("both.c", RUNNER + FIXTURE)
    assert "--test-end ct_test_ends:1" in link_for_board(work, "--by-test", "both.c", "unity.c")
    assert served(work, "--test-end", "ct_test_ends:1")["two"] == RAN["two"]


# The tests have no libstdc++ for boards. This stands in for the part of GoogleTest that the glue
# meets, and leaves the listener's table and the symbols' names to the compiler.
GOOGLETEST = """#include "board.h"
#include "code.h"
extern "C" int putchar(int c) { char byte = (char)c; board_sink(0, &byte, 1); return c; }
namespace testing {
struct STRINGS String { const char *text; size_t size; char room[16]; };
struct TestInfo { String suite, name; };
struct Message { String GetString() const; };
struct Test { Test(); };
struct TestEventListener {
  virtual ~TestEventListener() {}
  virtual void ProgramStart(const void *), IterationStart(const void *), SetUpStart(const void *),
      SetUpEnd(const void *), SuiteStart(const void *), CaseStart(const void *),
      TestStart(const TestInfo *), Disabled(const void *), Part(const void *),
      TestEnd(const TestInfo *);
};
struct TestEventListeners { TestEventListener *only; void Append(TestEventListener *); };
struct UnitTest {
  static UnitTest *GetInstance();
  TestEventListeners &listeners();
  const TestInfo *current_test_info() const;
  TestEventListeners all;
  const TestInfo *current;
} one;
String Message::GetString() const { return {}; }
Test::Test() {}
void TestEventListeners::Append(TestEventListener *added) { only = added; }
UnitTest *UnitTest::GetInstance() { return &one; }
TestEventListeners &UnitTest::listeners() { return all; }
const TestInfo *UnitTest::current_test_info() const { return current; }
void run(const TestInfo *test, void (*body)()) {
  one.all.only->CaseStart(&one);
  one.all.only->TestStart(one.current = test);
  shared(), one.all.only->Part(&one), body();
  one.all.only->TestEnd(test);
  one.current = 0;
}
}
int main() {
  static const testing::TestInfo tests[] = {{{"Suite"}, {"One"}}, {{"Two/Values"}, {"Each/0"}}};
  run(tests, first), between(), run(tests + 1, second);
  return 0;
}
"""


def link_googletest(work: Workspace, option: str, strings: str) -> str:
    write_code(work)
    work.run(*CORTEX_M3.compiler, f"-I{BOARDS}", f"-DSTRINGS={strings}", "-fno-rtti",
             "-fno-builtin", "-fno-exceptions", "-c", work.write("tests.cpp", GOOGLETEST))
    work.write("memset.c", "void *memset(void *to, int byte, unsigned size) { return to; }")
    return link_for_board(work, option, "tests.o", "memset.c")


def test_googletest_on_a_board(work: Workspace) -> None:
    ran = {"Suite.One": {"shared", "first"}, "Two/Values.Each/0": {"shared", "second"},
           "": {"between"}}
    assert link_googletest(work, "--by-test=console", '[[gnu::abi_tag("cxx11")]]') == ""
    CORTEX_M3.run(work)
    assert by_test(work) == ran
    assert link_for_board(work, "--by-test", "tests.o", "memset.c") == ""
    assert served(work) == ran
    assert "its tests are not named" in link_googletest(work, "--by-test", "")


def test_merging_keeps_tests_within_tests(work: Workspace) -> None:
    write_unity(work)
    work.write("main.c", """#include "unity.h"
#include "code.h"
void setUp(void) {}
void tearDown(void) {}
int main(int count, char **words) {
  between();
  UnityDefaultTestRun(count > 2 ? second : first, words[1], 1);
  return 0;
}""")
    work.run("ct-cc", "--by-test", "--include=code.c", "gcc", "main.c", "code.c", "unity.c")
    work.run("./a.out", "one", CT_TEST_NAME="Z outer", CT_CAPTURE="1.ctc")
    work.run("./a.out", "two", "2", CT_TEST_NAME="A outer", CT_CAPTURE="2.ctc")
    work.run("./a.out", "alone", CT_CAPTURE="3.ctc")
    work.run("ct-report", "merge", "-o", "part.ctc", "1.ctc", "3.ctc")
    work.run("ct-report", "merge", "-o", "twice.ctc", "2.ctc", "part.ctc")
    work.run("ct-report", "merge", "-o", "once.ctc", "3.ctc", "2.ctc", "1.ctc")
    assert (work.folder / "once.ctc").read_bytes() == (work.folder / "twice.ctc").read_bytes()
    for captures in ["1.ctc", "2.ctc", "3.ctc"], ["twice.ctc"]:
        tests = work.report("tests", *captures)["tests"]
        assert {test["name"]: test["within"] for test in tests} == {
            "one": ["Z outer"], "two": ["A outer"], "alone": [], "Z outer": [], "A outer": []}
        # An outer test and its inner one share no flag, but the runtime tells of its resets.
        assert [test["name"] for test in tests if test["doubt"]] == []
