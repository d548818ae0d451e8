"""What the coverage view says of real runs: merging, MC/DC, tests, exemptions and gates."""
import shutil
from typing import Any

import pytest

from workspace import RUNTIME, Workspace

CHOICE = """\
#include <stdlib.h>
static int choose(int a, int b, int c) {
  if ((a && b) || c)
    return 1;
  return 0;
}
int main(int count, char **words) {
  int bits = count > 1 ? atoi(words[1]) : 0;
  choose(bits & 4, bits & 2, bits & 1);
  return 0;
}
"""


def build(work: Workspace, source: str, *options: str) -> None:
    work.write("app.c", source)
    work.run("ct-cc", *options, "gcc", f"-I{RUNTIME}/include", "app.c", "-o", "app")


def run_with(work: Workspace, *inputs: int) -> list[str]:
    for bits in inputs:
        work.run("./app", str(bits), CT_CAPTURE=f"{bits}.ctc")
    return [f"{bits}.ctc" for bits in inputs]


def conditions(work: Workspace, *arguments: str) -> Any:
    return work.report("coverage", *arguments)["files"][0]["decisions"][0]["conditions"]


def test_halves_of_a_pair_merge_over_runs_and_the_missing_vector_completes_it(
        work: Workspace) -> None:
    build(work, CHOICE, "--coverage=mcdc")
    captures = run_with(work, 0b110, 0b000, 0b001)
    before = conditions(work, *captures)
    assert [(c["text"], c["shown"]) for c in before] == [("a", True), ("b", False), ("c", True)]
    assert before[1]["needed"] == [{"values": "TFF", "result": False}]
    source = work.run("ct-report", "coverage", "--format", "source", *captures).stdout
    assert "2. b at 3:13: NOT SHOWN; needs TFF -> false" in source
    assert all(c["shown"] for c in conditions(work, *captures, *run_with(work, 0b100)))


def test_unique_cause_names_the_missing_path(work: Workspace) -> None:
    build(work, CHOICE, "--coverage=mcdc", "--unique-cause")
    found = conditions(work, "--unique-cause", *run_with(work, 0b110, 0b000))
    assert [c["shown"] for c in found] == [True, False, False]
    assert found[2]["needed"] == [{"values": "F-T", "result": True}]


@pytest.mark.parametrize("pairs, options, reason", [
    (6, [], "instrument it with --unique-cause"), (10, ["--unique-cause"], "limit of 1024")])
def test_unique_cause_says_where_paths_are_not_recorded(work: Workspace, pairs: int,
                                                        options: list[str], reason: str) -> None:
    decision = " && ".join(f"(v[{2 * n}] || v[{2 * n + 1}])" for n in range(pairs))
    build(work, f"int v[20];\nint main(void) {{ return {decision}; }}\n", "--coverage=mcdc",
          *options)
    report = work.report("coverage", "--unique-cause", *run_with(work, 0))
    assert report["totals"]["mcdc"]["unmeasured"] == 2 * pairs
    assert reason in report["files"][0]["not_measured"][0]["reason"]


def test_header_adds_up_over_units_and_a_unit_that_never_ran_is_shown(work: Workspace) -> None:
    work.write("sign.h", "static inline int sign(int x) {\n  if (x < 0)\n    return -1;\n"
               "  return 1;\n}\n")
    work.write("a.c", '#include "sign.h"\nint b(void);\nint main(void) { return sign(2) + b(); }\n')
    work.write("b.c", '#include "sign.h"\nint b(void) { return sign(-2); }\n')
    work.write("idle.c", "int idle(void) { return 0; }\n")
    work.run("ct-cc", "--probe=count", "gcc", "-c", "a.c", "b.c", "idle.c")
    work.run("ct-cc", "gcc", "a.o", "b.o", "-o", "app")
    work.run("./app")
    assert work.line_counts("sign.h") == {1: 2, 2: 2, 3: 1, 4: 1}
    assert work.line_counts("idle.c") == {1: 0}
    report = work.report("coverage")
    assert report["units_never_run"] == ["idle.c"]
    assert report["totals"]["function"] == {"covered": 3, "total": 4, "unmeasured": 0, "exempt": 0}


def test_unit_that_does_not_instantiate_a_template_adds_no_decision(work: Workspace) -> None:
    work.write("both.h", """\
struct Bit { bool set; };
inline bool operator&&(Bit a, Bit b) { return a.set & b.set; }
template <class T> int both(T a, T b) {
  return a && b ? 1 : 0;
}
template <class T> struct Box { int wide = sizeof(T) > 1 ? 1 : 0; };
""")
    work.write("user.cpp", '#include "both.h"\nint main() {\n'
               "  return both(Bit{1}, Bit{1}) + both(Bit{1}, Bit{0}) - Box<int>().wide;\n}\n")
    work.write("bystander.cpp", '#include "both.h"\n')
    work.run("ct-cc", "--coverage=mcdc", "g++", "user.cpp", "bystander.cpp", "-o", "app")
    work.run("./app")
    assert [(c["text"], c["shown"]) for c in conditions(work)] == [("a && b", True)]
    work.run("ct-report", "coverage", "--fail-under", "decision=100,mcdc=100", "run.ctc")


THREADS = """\
#include <pthread.h>
static volatile int never, sink;
static void *spin(void *unused) {
  for (long i = 0; i < 300000; ++i) {
    if (never)
      sink = 1;
    else
      sink = 2;
  }
  return unused;
}
int main(void) {
  pthread_t other;
  pthread_create(&other, 0, spin, 0);
  spin(0);
  return pthread_join(other, 0);
}
"""


@pytest.mark.parametrize("probe, least, most", [
    ("flag", 1, 1), ("bit", 1, 1), ("count", 1, 600000), ("atomic", 600000, 600000),
    ("tag", 600000, 600000)])
def test_under_threads_a_line_that_never_ran_shows_zero(work: Workspace, probe: str, least: int,
                                                        most: int) -> None:
    build(work, THREADS, f"--probe={probe}")
    work.run("./app")
    counts = work.line_counts("app.c")
    assert counts[6] == 0
    assert least <= counts[8] <= most


def test_lines_name_the_tests_that_ran_them(work: Workspace) -> None:
    build(work, """\
#include "ct.h"
static int sign(int x) {
  if (x < 0)
    return -1;
  return 1;
}
int main(void) {
  ct_reset(); sign(-1); ct_dump_named("negative", 0, 0);
  ct_reset(); sign(1); ct_dump_named("positive", 0, 0);
  return 0;
}
""")
    work.run("./app")
    work.run("ct-report", "merge", "-o", "all.ctc", "run.ctc")
    for capture in "run.ctc", "all.ctc":
        lines = work.report("coverage", capture)["files"][0]["lines"]
        tests = {line["line"]: line["tests"] for line in lines}
        assert [tests[3], tests[4], tests[5]] == [["negative", "positive"], ["negative"],
                                                  ["positive"]]
    only = work.line_counts("app.c", "--test", "positive", "run.ctc")
    assert (only[4], only[5]) == (0, 1)
    assert "named 'neg'" in work.run("ct-report", "coverage", "--test", "neg", "run.ctc",
                                     status=2).stderr


def test_exempt_code_is_never_covered_and_is_flagged_if_it_ran(work: Workspace) -> None:
    build(work, """\
static volatile int level;
int main(void) {
  if (level) /* ct-exempt-decision: needs the hardware */
    return 1; /* LCOV_EXCL_LINE */
  level = 1; /* ct-exempt: thought to be dead */
  switch (level) {
  case 1: return 0;
  default: return 2; /* ct-exempt: cannot happen */
  }
}
""")
    work.run("./app")
    report = work.report("coverage", "--fail-under", "statement=100,decision=100", "run.ctc")
    assert report["totals"]["statement"] == {"covered": 3, "total": 3, "unmeasured": 0, "exempt": 3}
    assert report["totals"]["decision"] == {"covered": 1, "total": 1, "unmeasured": 0, "exempt": 3}
    assert [(e["first_line"], e["ran"]) for e in report["files"][0]["exemptions"]] == [
        (3, False), (4, False), (5, True), (8, False)]
    assert "app.c:5: exempt, BUT IT RAN: thought to be dead" in work.run(
        "ct-report", "coverage", "run.ctc").stdout
    assert set(work.line_counts("app.c")) == {2, 3, 6, 7}


def test_gates(work: Workspace) -> None:
    build(work, CHOICE)
    captures = run_with(work, 0)

    def gate(text: str, status: int) -> str:
        return work.run("ct-report", "coverage", "--fail-under", text, *captures,
                        status=status).stderr

    assert gate("line=87.5,decision=50,function=100", 0) == ""
    assert "line coverage is 87.5% (7 of 8), under 87.51%" in gate("87.51", 1)
    assert "was not measured; instrument with --coverage=mcdc" in gate("mcdc=0", 1)
    assert "no metric 'branch'" in gate("branch=5", 2)


def test_diff_narrows_the_report_to_changed_lines(work: Workspace) -> None:
    name = "fw/my sörce.c"
    work.write(name, CHOICE.replace("return 1", "return 2").replace("bits & 1", "1"))
    work.write("fw/other.c", "")
    work.run("git", "init", "-q")
    work.run("git", "add", ".")
    work.write(name, CHOICE)
    work.write("fw/other.c", "int x;\n")
    diff = work.run("git", "diff", "--no-color").stdout
    shutil.rmtree(work.folder / ".git")  # So that the project's root lies below the diff's.
    firmware = Workspace(work.folder / "fw")
    firmware.run("ct-cc", "gcc", "my sörce.c", "-o", "app")
    firmware.run("./app")

    def check(text: str, status: int) -> str:
        firmware.write("change.diff", text)
        return firmware.run("ct-report", "coverage", "--diff", "change.diff", "--fail-under", "51",
                            "run.ctc", status=status).stderr

    for form in diff, "\ufeff" + diff.replace("\n", "\r\n"):
        assert "the diff changes other.c, which is not instrumented" in check(form, 1)
        counts = firmware.line_counts("my sörce.c", "--diff", "change.diff", "run.ctc")
        assert counts == {4: 0, 9: 1}
    assert "nothing to count" in check("", 0)
    assert "not a unified diff" in check("fatal: bad revision\n", 2)
    assert "ends inside a hunk" in check(diff[:diff.index("+    return 1")], 2)
    assert "this is not line 4 of my sörce.c" in check(diff.replace("return 1", "return 3"), 2)


def test_merge_of_builds_in_different_folders(work: Workspace) -> None:
    for name, bits in ("one", 6), ("two/deeper", 0):
        machine = Workspace(work.folder / name)
        build(machine, CHOICE, "--probe=count")
        machine.run("./app", str(bits))
    captures = ["one/run.ctc", "two/deeper/run.ctc"]
    work.run("ct-report", "merge", "--db", "one/.ct", "-o", "ab.ctc", *captures)
    work.run("ct-report", "merge", "--db", "two/deeper/.ct", "-o", "ba.ctc", *reversed(captures))
    assert (work.folder / "ab.ctc").read_bytes() == (work.folder / "ba.ctc").read_bytes()
    databases = ["--db", "one/.ct", "--db", "two/deeper/.ct"]
    assert work.report("coverage", *databases, "ab.ctc") == \
        work.report("coverage", *databases, *captures)
    work.run("ct-report", "merge", *databases, "-o", "ab.ctc", "ab.ctc", "one/run.ctc")
    shutil.rmtree(work.folder / "two")
    counts = work.line_counts("app.c", "--db", "one/.ct", "ab.ctc")
    assert (counts[3], counts[4], counts[5]) == (3, 2, 1)


def test_merge_keeps_the_leaks_of_each_run(work: Workspace) -> None:
    build(work, "#include <stdlib.h>\nvoid *volatile kept;\n"
          "int main(void) { kept = malloc(24); return 0; }\n", "--memory")
    captures = run_with(work, 1, 2)
    work.run("ct-report", "merge", "-o", "all.ctc", *captures)
    leaks = work.report("memory", "all.ctc")["leaks"]
    assert sum(leak["bytes"] for leak in leaks if leak["line"] == 3) == 48


def test_bad_input_is_refused_with_its_cause(work: Workspace) -> None:
    def refusal(*arguments: str) -> str:
        return work.run("ct-report", *arguments, status=2).stderr

    assert "no site database" in refusal("coverage", "run.ctc")
    build(work, CHOICE)
    work.run("./app")
    assert "must be a view" in refusal("run.ctc")
    assert "at least one capture" in refusal("coverage")
    assert "no format 'pdf'" in refusal("coverage", "--format", "pdf", "run.ctc")
    assert "gone.ctc: error: cannot read it" in refusal("coverage", "gone.ctc")
    assert "app.c: error: it is not a capture" in refusal("coverage", "app.c")
    assert "it is empty" in refusal("coverage", str(work.write("empty.ctc", "")))
    for victim in "app.c", "run.ctc":
        assert "would overwrite" in refusal("coverage", "-o", victim, "run.ctc")

    build(work, "\n" + CHOICE, "--db", "later")
    message = refusal("coverage", "--db", "later", "-o", "report.txt", "run.ctc")
    assert "run.ctc: error: it is from another build" in message and "app.c" in message
    assert not (work.folder / "report.txt").exists()


def test_capture_without_units_is_diagnosed(work: Workspace) -> None:
    build(work, CHOICE)
    work.run("gcc", "-c", "app.c")
    work.run("ct-cc", "gcc", "app.o", "-o", "plain")
    work.run("./plain")
    assert "no instrumented unit" in work.run("ct-report", "coverage", "run.ctc", status=2).stderr
    work.run("./app", CT_CAPTURE="whole.ctc", status=None)
    assert "no instrumented unit" in \
        work.run("ct-report", "coverage", "run.ctc", "whole.ctc").stderr
    assert work.report("coverage", "run.ctc", "whole.ctc")["totals"] == \
        work.report("coverage", "whole.ctc")["totals"]


def test_what_has_no_probes_is_listed_in_every_format(work: Workspace) -> None:
    build(work, """\
#include <assert.h>
__attribute__((naked)) void handler(void) { __asm__(""); }
int main(int count, char **words) {
  assert(count);
  assert(words);
  return 0;
}
""", "--leave-out-macro", "assert")
    work.run("./app")
    file = work.report("coverage")["files"][0]
    assert [(f["name"], f["status"]) for f in file["functions"]] == [
        ("handler", "unmeasured"), ("main", "covered")]
    for form in "text", "source", "json", "lcov", "cobertura", "gcov", "csv", "markdown":
        text = work.run("ct-report", "coverage", "--format", form, "run.ctc").stdout
        assert file["not_instrumented"][0]["reason"] in text and "macro assert" in text


def test_parts_add_up_and_one_alone_is_not_taken_for_the_whole(work: Workspace) -> None:
    build(work, CHOICE, "--db", "whole")
    whole = work.report("coverage", "--db", "whole", *run_with(work, 6))["files"]
    captures = []
    for part in 1, 2, 3:  # More parts than functions, so that one has no probe at all.
        build(work, CHOICE, "--part", f"{part}/3")
        captures.append(f"part{part}.ctc")
        work.run("./app", "6", CT_CAPTURE=captures[-1])
    assert work.report("coverage", *captures)["files"] == whole
    alone = [work.report("coverage", capture) for capture in captures]
    assert not any(report["units_never_run"] for report in alone)
    functions = [report["totals"]["function"] for report in alone]
    assert sum(score["covered"] for score in functions) == 2
    assert all(score["covered"] + score["unmeasured"] == 2 for score in functions)
