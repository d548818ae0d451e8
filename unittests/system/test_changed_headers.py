"""A change to a header without functions leaves the sites as they were, and is still seen."""
import shutil
from typing import Any

import pytest

from workspace import Workspace

HEADER = """\
#define LIMIT 10
enum { STEP = 1 };
typedef int number;
struct pair { int first; };
static const int base = 3;
"""
APP = """\
#include <ct.h>
#include "types.h"
struct pair last;
int over(number n) { return n > LIMIT ? base : STEP; }
int main(void) {
  ct_dump(0, 0);
  ct_reset();
  last.first = over(15);
  ct_dump_named("one", 0, 0);
  return !*__FILE__;
}
"""
DECLARATIONS = [("STEP = 1", "STEP = 2"), ("int number", "long number"),
                ("int first", "char first"), ("base = 3", "base = 4"),
                ("struct pair", "#pragma pack(1)\nstruct pair")]


def build(work: Workspace, old: str = "", new: str = "") -> None:
    work.write("app.c", APP)
    work.write("types.h", HEADER.replace(old, new))
    work.run("ct-cc", "gcc", work.folder / "app.c", "-o", "app")


@pytest.fixture
def ran(work: Workspace) -> Workspace:
    build(work)
    work.run("./app")
    return work


def gaps(report: Any, kind: str) -> dict[str, str]:
    return {gap["what"] or gap["file"]: gap["reason"]
            for gap in report["gaps"] if gap["kind"] == kind}


def test_a_plain_report_names_what_has_changed(ran: Workspace) -> None:
    build(ran, "enum {", "/* why */\n#define UNUSED\nenum\n{")
    assert not ran.run("ct-report", "coverage", "--fail-on-gap", "--fail-on-carried",
                       "run.ctc").stderr
    build(ran, "10", "20")
    ran.run("ct-report", "merge", "-o", "all.ctc", "run.ctc")
    for capture in "run.ctc", "all.ctc":
        assert list(gaps(ran.report("coverage", capture), "earlier-build")) == ["over"]
    for view in "coverage", "html":
        said = ran.run("ct-report", view, "--fail-on-gap", "-o", "report", "run.ctc", status=1)
        assert "--carry-over" in said.stderr and "app.c:4: over" in said.stderr
    ran.run("ct-report", "prune", "--keep-builds=0")
    assert "no record" in gaps(ran.report("coverage"), "earlier-build")["app.c"]


def test_declarations_make_another_build(ran: Workspace) -> None:
    for old, new in DECLARATIONS:
        build(ran, old, new)
        assert gaps(ran.report("coverage"), "earlier-build") == {
            "app.c": "declarations have changed in types.h"}
        assert gaps(ran.report("coverage", "--carry-over", "run.ctc"), "carried") == dict.fromkeys(
            ["main", "over"],
            "its tokens are unchanged; the declarations around it have changed in types.h")
    build(ran, "10", "20")
    assert gaps(ran.report("coverage", "--carry-over", "run.ctc"), "carried") == {
        "main": "its tokens are unchanged"}


def test_another_folder_makes_no_other_build(ran: Workspace) -> None:
    other = Workspace(ran.folder / "other")
    other.write("ct.yaml", "")
    build(other)
    other.run("ct-report", "coverage", "--fail-on-gap", "../run.ctc")
    other.run("ct-report", "coverage", "--fail-on-carried", "../run.ctc")


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_a_prefix_map_makes_no_other_build_and_another_path_does(work: Workspace,
                                                                 compiler: str) -> None:
    work.write("inc/check.h", "#include <assert.h>\nstatic void check(int n) { assert(n); }\n"
                              "const char *base = __BASE_FILE__;\n")
    source = work.write("m.c", '#include "inc/check.h"\nconst char *path = PATH;\n'
                               "int main(int n, char **v) { assert(v); check(n); return 0; }\n")

    def build_with(*flags: str, path: str = "a/assert.h") -> None:
        work.run("ct-cc", compiler, *flags, f'-DPATH="{path}"', source, "-o", "m")

    build_with()
    work.run("./m")
    for flag in f"-fmacro-prefix-map={work.folder}/=", f"-ffile-prefix-map={work.folder}=.":
        build_with(flag)
        work.run("ct-report", "coverage", "--fail-on-gap", "run.ctc")
    build_with(path="b/assert.h")
    assert list(gaps(work.report("coverage"), "earlier-build")) == ["m.c"]


def test_a_database_that_was_put_aside_holds_the_earlier_build(ran: Workspace) -> None:
    shutil.move(ran.folder / ".ct", ran.folder / "old.ct")
    build(ran, "10", "20")
    report = ran.report("coverage", "--carry-over", "--db=.ct", "--db=old.ct", "run.ctc")
    assert (list(gaps(report, "carried")), list(gaps(report, "not-carried"))) == (
        ["main"], ["over"])


def test_a_header_selects_all_tests_whether_or_not_the_diff_shows_it(ran: Workspace) -> None:
    def choose(diff: str, *options: str) -> Any:
        ran.write("change.diff", diff)
        return ran.report("tests", "--diff=change.diff", *options, "run.ctc")

    assert not choose("")["selects_all"]
    ran.write("types.h", HEADER.replace(*DECLARATIONS[0]))
    assert choose("--- a/types.h\n+++ b/types.h\n@@ -2 +2 @@\n"
                  "-enum { STEP = 1 };\n+enum { STEP = 2 };\n")["selects_all"]
    assert [(c["file"], c["selects_all"]) for c in choose("")["changes"]] == [("types.h", True)]
    assert not choose("", "--ignore=types.h")["selects_all"]
    build(ran, *DECLARATIONS[0])
    assert choose("")["selects_all"]
    (ran.folder / "types.h").unlink()
    assert "not found" in gaps(choose(""), "uncertain")["types.h"]
