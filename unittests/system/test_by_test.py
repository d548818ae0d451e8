"""--by-test: each test's coverage goes to its name, with no edit to the tests."""
import re
from pathlib import Path

import pytest

from gdb_server import emulator, serve
from targets import BOARDS, CORTEX_M3
from workspace import BIN, RUNTIME, Workspace

STEPS = ("shared", "first", "second", "set_up", "tear_down", "between", "dying")
CODE = "".join(f"void {name}(void) {{ static volatile int ran; ran = 1; }}\n" for name in STEPS)
HEADER = ('#ifdef __cplusplus\nextern "C"\n#endif\n'
          f"void {', '.join(f'{name}(void)' for name in STEPS)};\n")
AROUND = {"set_up", "tear_down", "shared"}


def write_code(work: Workspace) -> None:
    work.write("code.c", CODE)
    work.write("code.h", HEADER)


def by_test(work: Workspace, *captures: Path) -> dict[str, set[str]]:
    """The steps of each test. Those that ran in none are under ''."""
    found: dict[str, set[str]] = {}
    files = work.report("coverage", *(captures or work.folder.glob("run*.ctc")))["files"]
    for line in next(file for file in files if file["path"].endswith("code.c"))["lines"]:
        for test in line.get("tests") or [""] * bool(line["count"]):
            found.setdefault(test, set()).add(STEPS[line["line"] - 1])
    return found


def run_both_ways(work: Workspace, link: list[str], *arguments: str) -> None:
    """The option must leave the output, the status and the totals alone."""
    write_code(work)
    work.run("ct-cc", "--probe=count" if "-r2" in arguments else "--probe=flag", "gcc", "-c",
             "code.c")
    results = []
    for option in "--by-test=false", "--by-test":
        for capture in work.folder.glob("run*.ctc"):
            capture.unlink()
        assert work.run("ct-cc", option, link[0], "code.o", *link[1:], "-o", "app").stderr == ""
        done = work.run("./app", *arguments, status=None)
        results.append((done.returncode, re.sub(r"\d+ ms", "", done.stdout), done.stderr,
                        work.line_counts("code.c", *work.folder.glob("run*.ctc"))))
    assert results[0] == results[1] and results[0][0] != 0


GOOGLETEST = """#include <gtest/gtest.h>
#include "code.h"
struct Early { Early() { set_up(); } };
struct Suite : Early, testing::Test {
  static void TearDownTestSuite() { between(); ADD_FAILURE(); }
  void TearDown() override { tear_down(); }
};
TEST_F(Suite, Fails) { shared(); first(); FAIL(); }
TEST_F(Suite, Throws) { shared(); second(); throw 1; }
TEST_F(Suite, Skips) { shared(); GTEST_SKIP(); }
TEST_F(Suite, DISABLED_Never) { first(); }
TEST(DeathTest, Forks) { EXPECT_DEATH((dying(), abort()), ""); }
TEST(DeathTest, Starts) {
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  EXPECT_EXIT((dying(), _exit(3)), testing::ExitedWithCode(3), "");
}
struct Values : testing::TestWithParam<int> {};
TEST_P(Values, Each) { GetParam() ? second() : first(); }
INSTANTIATE_TEST_SUITE_P(Two, Values, testing::Values(0, 1));
template <class> struct Types : testing::Test {};
TYPED_TEST_SUITE(Types, int);
TYPED_TEST(Types, Each) { shared(); }
"""


def test_googletest(work: Workspace) -> None:
    write_code(work)
    work.run("g++", "-c", work.write("tests.cpp", GOOGLETEST))
    run_both_ways(work, ["g++", "tests.o", "-lgtest_main", "-lgtest"])
    assert by_test(work) == {
        "Suite.Fails": AROUND | {"first"}, "Suite.Throws": AROUND | {"second"},
        "Suite.Skips": AROUND, "DeathTest.Forks": {"dying"}, "DeathTest.Starts": {"dying"},
        "Two/Values.Each/0": {"first"}, "Two/Values.Each/1": {"second"},
        "Types/0.Each": {"shared"}, "": {"between"}}


CPPUTEST = """#include <CppUTest/CommandLineTestRunner.h>
#include <CppUTest/TestHarness.h>
#include "code.h"
TEST_GROUP(Group) { void setup() { set_up(); } void teardown() { tear_down(); } };
TEST(Group, Fails) { shared(); first(); FAIL("on purpose"); }
TEST(Group, Passes) { shared(); second(); }
IGNORE_TEST(Group, Ignored) { dying(); }
int main(int count, char **words) { between(); return RUN_ALL_TESTS(count, words); }
"""


@pytest.mark.parametrize("argument", ["-r2", "-p"], ids=["repeated", "forked"])
def test_cpputest(work: Workspace, argument: str) -> None:
    write_code(work)
    work.run("g++", "-c", work.write("tests.cpp", CPPUTEST))
    run_both_ways(work, ["g++", "tests.o", "-lCppUTest"], argument)
    assert by_test(work) == {"Group.Fails": AROUND | {"first"},
                             "Group.Passes": AROUND | {"second"}, "": {"between"}}


# Debian has no Unity. This stands in for the part of its interface that the glue meets.
UNITY_HEADER = """#ifdef BOARD
#include "board.h"
#define UNITY_OUTPUT_CHAR(c) do { char byte = (char)(c); board_sink(0, &byte, 1); } while (0)
#endif
extern struct State { const char *file, *test; } Unity;
void UnityBegin(const char *), UnityConcludeTest(void), setUp(void), tearDown(void);
void UnityDefaultTestRun(void (*)(void), const char *, int);
"""
UNITY = """#include "unity.h"
struct State Unity;
void UnityBegin(const char *file) { Unity.file = file; }
void UnityConcludeTest(void) {}
void UnityDefaultTestRun(void (*test)(void), const char *name, int line) {
  Unity.test = name; setUp(); test(); tearDown(); UnityConcludeTest();
}
"""
UNITY_TESTS = """#include "unity.h"
#include "code.h"
void setUp(void) { set_up(); shared(); }
void tearDown(void) { tear_down(); }
int main(void) {
  between();
  UnityBegin(__FILE__);
  Unity.test = "generated"; dying(); UnityConcludeTest();
  UnityDefaultTestRun(first, "one", 1);
  between();
  UnityDefaultTestRun(second, "two", 2);
  return STATUS;
}
"""
UNITY_RAN = {"generated": {"dying"}, "one": AROUND | {"first"}, "two": AROUND | {"second"},
             "": {"between"}}


def write_unity(work: Workspace) -> None:
    write_code(work)
    for name, text in ("unity.h", UNITY_HEADER), ("unity.c", UNITY), ("tests.c", UNITY_TESTS):
        work.write(name, text)


def test_unity(work: Workspace) -> None:
    write_unity(work)
    run_both_ways(work, ["gcc", "-DSTATUS=1", "tests.c", "unity.c"])
    assert by_test(work) == UNITY_RAN


def build_for_board(work: Workspace, option: str) -> None:
    write_unity(work)
    work.run("ct-cc", option, "--include=code.c", *CORTEX_M3.compiler, "-DBOARD",
             "-DSTATUS=0", "-I.", f"-I{BOARDS}", "code.c", "tests.c", "unity.c",
             *CORTEX_M3.board_sources(), "-nostdlib", f"-L{BOARDS}",
             f"-L{RUNTIME / 'ld'}", f"-T{BOARDS / CORTEX_M3.board}.ld", "-o", "app.elf")


def test_unity_prints_dumps_on_a_board(work: Workspace) -> None:
    build_for_board(work, "--by-test=console")
    CORTEX_M3.run(work)
    assert by_test(work) == UNITY_RAN


def test_the_server_finds_the_tests_of_a_board(work: Workspace) -> None:
    build_for_board(work, "--by-test")
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--reset", "--until", "board_exit")
        assert by_test(work) == {"one": UNITY_RAN["one"], "two": UNITY_RAN["two"],
                                 "": {"between", "dying"}}


def test_ctest_names_each_process_of_a_test(work: Workspace) -> None:
    write_code(work)
    work.write("main.c", """#include <stdlib.h>
#include <unistd.h>
#include "code.h"
int main(int count, char **words) {
  shared();
  if (*words[1] == '1') first();
  if (*words[1] == '2' && getenv("MINE") && count == 4) second();
  if (*words[1] == '3') dying(), _exit(0);
}""")
    work.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)
project(p C)
enable_testing()
find_package(ct-instrument REQUIRED)
add_executable(app main.c code.c)
ct_instrument(app OPTIONS --by-test)
add_test(NAME "two runs" COMMAND sh -c "$<TARGET_FILE:app> 1; $<TARGET_FILE:app> 3")
add_subdirectory(inner)""")
    work.write("inner/CMakeLists.txt", """add_test(NAME inner COMMAND app 2 "" "a;b")
set_tests_properties(inner PROPERTIES ENVIRONMENT MINE=1)""")
    work.run("cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={BIN.parent}", ".")
    assert "finds no GoogleTest, Unity or CppUTest" in work.run("ninja").stdout
    work.run("ctest", "-j2", CT_CAPTURE=str(work.folder / "run-%p.ctc"))
    assert by_test(work) == {"two runs": {"shared", "first", "dying"},
                             "inner": {"shared", "second"}}


def test_a_framework_that_is_out_of_sight_is_said(work: Workspace) -> None:
    write_unity(work)
    work.write("all.c", UNITY + UNITY_TESTS.replace('#include "unity.h"', ""))
    work.run("ct-cc", "--by-test", "gcc", "-DSTATUS=0", "all.c", "code.c", "-o", "app")
    work.run("./app")
    assert "saw no test run" in work.run("ct-report", "coverage", "run.ctc").stderr
    assert "true, false or console" in work.run("ct-cc", "--by-test=uart", "gcc", "-c", "code.c",
                                                status=None).stderr


def test_the_macro_guards_glue_and_changes_no_object(work: Workspace) -> None:
    work.write("own.c", '#ifdef CT_INSTRUMENTED_BUILD\n#include <ct.h>\nint guarded;\n#endif\n')
    assert "guarded" not in work.run("gcc", "-E", "own.c").stdout
    assert "guarded" in work.run("ct-cc", "gcc", "-E", "own.c").stdout
    for option in "--exclude=own.c", "--exclude=other.c":
        work.run("ct-cc", option, "gcc", "-c", "own.c")
        assert "guarded" in work.run("nm", "own.o").stdout
    write_code(work)
    objects = set()
    for flags in [], ["-UCT_INSTRUMENTED_BUILD"]:
        work.run("ct-cc", "gcc", *flags, "-c", "code.c")
        objects.add((work.folder / "code.o").read_bytes())
    assert len(objects) == 1
