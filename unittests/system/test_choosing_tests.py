"""ct-report tests: what a diff selects, and the small set."""
import difflib
import random
from typing import Any

import pytest

from test_by_test import UNITY, UNITY_HEADER
from workspace import Workspace

FILES = {"limit.h": "#define LIMIT 3\n", "lib.c": """\
#include "limit.h"
int scale = 2;
int pick(int a, int b, int c) {
  if ((a || b) && c)
    return 1;
  return 0;
}
int twice(int n) { return n > LIMIT ? n : scale * n; } int last = 1;
void start(void) {
  scale += 0;
}
int unused(void) {
  return 7;
}
""", "main.c": """\
#include <ct.h>
#include <stdlib.h>
int pick(int, int, int), twice(int);
void start(void);
static void test(int n) { n < 8 ? pick(n & 1, n & 2, n & 4) : twice(n - 8); }
int main(int count, char **words) {
  start();
  ct_dump(0, 0);
  for (int i = 1; i < count; ++i) {
    if (!getenv("NO_RESET"))
      ct_reset();
    test(atoi(words[i]));
    ct_dump_named(words[i], 0, 0);
  }
}
"""}
ALL = ["0", "12", "5", "8"]


def build(work: Workspace, *options: str) -> None:
    work.run("ct-cc", "--coverage=mcdc", *options, "gcc", "lib.c", "main.c", "-o", "app")
    work.run("./app", *ALL)


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("built"))
    for name, text in FILES.items():
        work.write(name, text)
    build(work, "--unique-cause")
    return work


def write_diff(work: Workspace, name: str, old: str, new: str, context: int = 3) -> None:
    work.write("change.diff", "".join(difflib.unified_diff(
        old.splitlines(True), new.splitlines(True), "a/" + name, "b/" + name, n=context)))


def chosen(work: Workspace, capture: str = "run.ctc") -> Any:
    return work.report("tests", "--diff=change.diff", capture)["affected"]


@pytest.mark.parametrize("name,old,new,expected", [
    ("lib.c", "return 1;", "return 2;", ["0", "5"]),
    ("lib.c", "  if ((a || b) && c)\n    return 1;\n", "", ["0", "5"]),
    ("lib.c", "scale * n", "scale + n", ["12", "8"]),
    ("lib.c", "  return 0;", "#if 1\n  return 0;\n#endif", ["0", "5"]),
    ("lib.c", "int pick", "/* } */\n\nint pick", []),
    ("lib.c", "return 7", "return 8", []),
    ("lib.c", "last = 1", "last = 2", ALL),
    ("lib.c", "scale = 2", "scale = 3", ALL),
    ("lib.c", "  return 0;", "#define n 1\n  return 0;", ALL),
    ("lib.c", "  return 0;", "}\nint other(void) {", ALL),
    ("lib.c", "scale += 0", "scale += 1", ALL),
    ("limit.h", "3", "4", ALL)])
def test_a_change_selects_the_same_from_either_side(
        built: Workspace, name: str, old: str, new: str, expected: list[str]) -> None:
    text, edited = FILES[name], FILES[name].replace(old, new)
    try:
        for sides, present, context in [((text, edited), edited, 3), ((text, edited), text, 0),
                                        ((edited, text), text, 3)]:
            built.write(name, present)
            write_diff(built, name, *sides, context)
            result = built.report("tests", "--diff=change.diff", "run.ctc")
            assert (result["affected"], result["selects_all"]) == (expected, expected == ALL)
    finally:
        built.write(name, text)


SUITE = """\
#define STR(x) #x
void UnityDefaultTestRun(void (*)(void), const char *, int);
int v;
void setUp(void) { v += 0; }
void prepare(void) { v = 1; }
void t_add(void) { if (v+1) v = (v+2); }
void t_text(void) { v = sizeof STR(AT+RST (a)b c); }
int main(void) {
  prepare();
  UnityDefaultTestRun(t_add, "t_add", 1);
  UnityDefaultTestRun(t_text, "t_text", 2);
}
"""


@pytest.fixture(scope="module")
def suite(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("suite"))
    work.write("suite.c", SUITE)
    work.write("unity.h", UNITY_HEADER)
    work.write("unity.c", UNITY + "void tearDown(void) {}\n")
    work.run("gcc", "-c", "unity.c")
    work.run("ct-cc", "--by-test", "gcc", "suite.c", "unity.o", "-o", "app")
    work.run("./app", CT_TEST_NAME="suite")
    return work


@pytest.mark.parametrize("old,new,expected", [
    ("v = 1", "v = 2", ["suite", "t_add", "t_text"]),
    ("v+2", "v+3", ["suite", "t_add"]),
    ("AT+RST", "AT + RST", ["suite", "t_text"]),
    ("(a)b", "(a)/**/b", ["suite", "t_text"]),
    ("b c", "b  /**/\n c", []),
    ("c);", "c) ;", []),
    ("(v+1) v = (v+2)", "(v + 1) v = (v + 2)", [])])
def test_nested_tests_and_space_in_arguments(
        suite: Workspace, old: str, new: str, expected: list[str]) -> None:
    write_diff(suite, "suite.c", SUITE, SUITE.replace(old, new))
    result = suite.report("tests", "--diff=change.diff", "run.ctc")
    assert result["affected"] == expected and not result["selects_all"]
    assert [test["within"] for test in result["tests"]] == [[], ["suite"], ["suite"]]


def test_since_before_and_after_a_rebuild(work: Workspace) -> None:
    for name, text in FILES.items():
        work.write(name, text.replace("\n", "\r\n"))
    work.write("notes.md", "old\n")
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost"
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]:
        work.run(*git, *command)
    build(work)
    (work.folder / "run.ctc").rename(work.folder / "old.ctc")
    work.write("lib.c", FILES["lib.c"].replace("return 1;", "return 2;").replace("\n", "\r\n"))
    listing = "ct-report", "tests", "--format=list", "--since=HEAD"
    assert work.run(*listing, "old.ctc").stdout == "0\n5\n"
    build(work)
    assert work.run(*listing, "old.ctc").stdout == work.run(*listing, "run.ctc").stdout == "0\n5\n"
    work.run(*git, "mv", "notes.md", "read.md")
    everything = work.run(*listing, "run.ctc")
    assert everything.stdout == "*\n" and "read.md selects every test" in everything.stderr
    assert work.run(*listing, "--ignore=*.md", "run.ctc").stdout == "0\n5\n"
    work.write("change.diff", "")
    assert chosen(work, "old.ctc") == ALL and chosen(work) == []


def test_tests_in_doubt_are_kept(built: Workspace) -> None:
    write_diff(built, "lib.c", FILES["lib.c"], FILES["lib.c"].replace("return 1;", "return 2;"))
    built.run("./app", *ALL, NO_RESET="1", CT_CAPTURE="unreset.ctc")
    assert chosen(built, "unreset.ctc") == ALL
    whole = (built.folder / "run.ctc").read_bytes()
    damaged = set()
    for at in range(len(whole) // 2, len(whole), 41):
        built.write("bad.ctc", whole[:at] + bytes([whole[at] ^ 0xff]) + whole[at + 1:])
        result = built.report("tests", "--diff=change.diff", "bad.ctc")
        doubted = {test["name"] for test in result["tests"] if test["doubt"]}
        assert doubted <= set(result["affected"]) & set(result["small_set"])
        damaged |= doubted
    assert damaged


@pytest.mark.parametrize("kind", [[], ["--unique-cause"]])
def test_the_small_set_gives_the_same_totals(built: Workspace, kind: list[str]) -> None:
    dice = random.Random(15)

    def totals(names: list[str]) -> Any:
        only = [f"--test={name}" for name in names]
        return built.report("coverage", *kind, *only, "some.ctc")["totals"]

    for _ in range(5):
        names = [str(n) for n in dice.sample(range(14), dice.randrange(7, 14))]
        built.run("./app", *names, CT_CAPTURE="some.ctc")
        result = built.report("tests", *kind, "some.ctc")
        assert sorted(result["small_set"] + result["redundant"]) == sorted(names)
        assert totals(result["small_set"]) == totals(names)
        assert result["items_of_no_test"] and (kind or result["redundant"])
    listed = built.run("ct-report", "tests", *kind, "--format=list", "--redundant", "some.ctc")
    assert listed.stdout.split() == result["redundant"]


def test_captures_without_names_are_refused(built: Workspace) -> None:
    built.run("./app", CT_CAPTURE="none.ctc")
    assert "ct_dump_named" in built.run("ct-report", "tests", "none.ctc", status=2).stderr


def test_a_merged_capture_doubts_the_tests_that_its_runs_did(built: Workspace) -> None:
    def doubted(*captures: str) -> list[str]:
        return [test["name"] for test in built.report("tests", *captures)["tests"] if test["doubt"]]

    built.run("./app", "0", "5", NO_RESET="1", CT_CAPTURE="one.ctc")
    built.run("./app", "1", "12", NO_RESET="1", CT_CAPTURE="two.ctc")
    built.run("./app", "6", "8", CT_CAPTURE="good.ctc")
    runs = ("one.ctc", "two.ctc", "good.ctc")
    built.run("ct-report", "merge", "-o", "once.ctc", *runs)
    built.run("ct-report", "merge", "-o", "twice.ctc", "once.ctc")
    assert doubted(*runs) == doubted("once.ctc") == doubted("twice.ctc") == ["0", "1", "12", "5"]


def test_a_merged_capture_trusts_tests_that_share_no_flag(work: Workspace) -> None:
    for name, text in FILES.items():
        work.write(name, text)
    work.run("ct-cc", "--exclude=main.c", "gcc", "lib.c", "main.c", "-o", "app")
    work.run("./app", "0", "8")
    work.run("ct-report", "merge", "-o", "all.ctc", "run.ctc")
    assert [test["doubt"] for test in work.report("tests", "all.ctc")["tests"]] == [None, None]


def test_lean_probes_do_not_hide_a_test_that_never_came_back(work: Workspace) -> None:
    library = "void fail(int);\nint check(int n) {\n  fail(n + 1);\n  return n;\n}\n"
    work.write("lib.c", library)
    work.write("main.c", """\
#include <ct.h>
#include <setjmp.h>
static jmp_buf back;
int check(int);
void fail(int code) { if (code > 1) longjmp(back, 1); }
int main(void) {
  check(0);
  ct_dump_named("returns", 0, 0);
  ct_reset();
  if (!setjmp(back))
    check(1);
  ct_dump_named("jumps", 0, 0);
}
""")
    work.run("ct-cc", "--lean", "gcc", "lib.c", "main.c", "-o", "app")
    work.run("./app")
    write_diff(work, "lib.c", library, library.replace("n + 1", "n + 2"))
    assert chosen(work) == ["jumps", "returns"]
