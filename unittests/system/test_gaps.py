"""Each kind of gap: that every format shows it, and what it does to a gate."""
import json
from dataclasses import dataclass

import pytest

from browser import Browser
from workspace import Workspace

FILES = {
    "step.h": "static inline int step(int n) { return n + 1; }\n",
    "main.c": '#include "step.h"\n#include <stdlib.h>\nint main(void) {\n'
              "  free(malloc(1));\n  return step(-1);\n}\n",
    "part.c": '#include "step.h"\nint part(int n) {\n  return n > 0 && n < 9 ? step(n) : 0;\n}\n',
    "nests.c": "int outer(void) {\n  int inner(void) { return 1; }\n  return inner();\n}\n",
    "asks.c": "int asks(int n) {\n  return __builtin_constant_p(n) && n ? 1 : 2;\n}\n",
    "spare.c": "int spare(void) { return 0; } /* ct-exempt: for the factory */\n",
    "quiet.c": "enum { Loud };\nint quiet(int n) {\n  if (Loud)\n    n++;\n  return n;\n}\n",
    "new.diff": "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+int added;\n",
    "lost.tags": "D 0x5\nC 0x2b000000\n",
    "twice.tags": "D 0x1\nC 0x2a210000\nD 0x1\nC 0x2a410000\nD 0x1\nC 0x2a410000\n",
}
RUN = "ct-cc --memory gcc main.c *.o -o app && ./app"
ASKED, UNASKED, WHOLE_SOURCE = (0, 0), (0, 1), (1, 1)  # The status of a gate, and of --fail-on-gap.


@dataclass
class Case:
    kind: str
    script: str
    shown: str
    statuses: tuple[int, int]
    options: str = ""
    view: str = "coverage"
    captures: str = "run.ctc"


CASES = [
    Case("source-without-probes", f"ct-cc gcc -x c -c - -o part.o < part.c && {RUN}",
         "it comes from a stream", WHOLE_SOURCE),
    Case("source-without-probes", f"ct-cc --memory gcc -x c -c - -o part.o < part.c && {RUN}",
         "it comes from a stream", WHOLE_SOURCE, view="memory"),
    Case("stale-source", f"ct-cc gcc -c part.c -o part.x && echo >> step.h && touch 0.c && "
         f"gcc -c 0.c && {RUN}", "built before step.h changed", WHOLE_SOURCE),
    Case("stale-unit", "ct-cc gcc -c part.c -o part.x && echo >> part.c && "
         f"ct-cc gcc -c part.c && {RUN}", "built before part.c changed", UNASKED),
    Case("stale-unit", f"ct-cc gcc -c part.c -o part.x && gcc -c part.c && rm part.c && {RUN}",
         "its source is gone", UNASKED),
    Case("unknown-source", f"gcc -c part.c && {RUN}", "new.c", WHOLE_SOURCE, "--diff new.diff"),
    Case("not-instrumented", f"ct-cc gcc -c nests.c && {RUN}", "outer", UNASKED),
    Case("not-instrumented", f"ct-cc --memory gcc -c nests.c && {RUN}", "outer", UNASKED,
         view="memory"),
    Case("not-measured", f"ct-cc gcc -c asks.c && {RUN}", "the optimiser", UNASKED),
    Case("changed-source", f"ct-cc gcc -c part.c && {RUN} && echo >> part.c",
         "changed since it was instrumented", UNASKED),
    Case("damaged-data", f"gcc -c part.c && {RUN} && head -c -3 run.ctc > cut.ctc", "cut.ctc",
         UNASKED, captures="run.ctc cut.ctc"),
    Case("lost-events", f"gcc -c part.c && {RUN}", "5 events", (1, 1), view="memory",
         captures="run.ctc lost.tags"),
    Case("event-warning", f"gcc -c part.c && {RUN}", "exits twice", UNASKED, view="memory",
         captures="run.ctc twice.tags"),
    Case("uncertain", "sed -i 's/free(malloc(1))/malloc(1)/' main.c && gcc -c part.c && "
         f"{RUN} && head -c -3 run.ctc > cut.ctc", "for 1 block, the capture does not show",
         (1, 1), view="memory", captures="cut.ctc"),
    Case("probes-left-out", f"ct-cc --part 1/50 gcc -c part.c && {RUN}", "left out their probes",
         ASKED),
    Case("lower-level", f"ct-cc --coverage=function gcc -c part.c && {RUN}",
         "not built for statement, line, decision coverage", ASKED),
    Case("lower-level", f"ct-cc --coverage=none gcc -c part.c && {RUN}", "coverage=none", ASKED),
    Case("lower-level", f"ct-cc gcc -c part.c && {RUN}", "built without --memory", ASKED,
         view="memory"),
    Case("excluded", f"ct-cc --exclude part.c gcc -c part.c && {RUN}",
         "excluded when it was built", ASKED),
    Case("excluded", f"ct-cc --exclude step.h gcc -c part.c && {RUN}", "step.h", ASKED),
    Case("excluded", f"ct-cc gcc -c nests.c && {RUN}", "nests.c", ASKED, "--exclude nests.c"),
    Case("not-linked", "ct-cc gcc -c part.c -o part.x && ct-cc gcc -g main.c -o app && ./app",
         "no image has their code", ASKED, "--linked-only --elf app"),
    Case("exemption", f"ct-cc gcc -c spare.c && {RUN}", "for the factory", ASKED),
    Case("dead-code", f"ct-cc gcc -c quiet.c && {RUN}", "'Loud' is constantly false", ASKED),
    Case("unit-never-run", f"ct-cc gcc -c part.c -o part.x && gcc -c part.c && {RUN}", "part.c",
         ASKED),
]


def prepare(work: Workspace, script: str) -> None:
    for name, text in FILES.items():
        work.write(name, text)
    work.run("bash", "-c", script)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.view}-{case.kind}")
def test_gap_is_shown_and_judged(work: Workspace, browser: Browser, case: Case) -> None:
    prepare(work, case.script)
    inputs = [*case.options.split(), *case.captures.split()]
    gaps = [gap for gap in work.report(case.view, *inputs)["gaps"] if gap["kind"] == case.kind]
    assert case.shown in json.dumps(gaps)
    assert all(gap["accepted"] == (case.statuses == ASKED) for gap in gaps)
    for form in "text", "markdown":
        report = work.run("ct-report", case.view, "--format", form, *inputs).stdout
        assert case.shown in report.replace("\\", "")

    gate = ["--fail-under", "line=0"] if case.view == "coverage" else ["--fail-on-leak"]
    judged = work.run("ct-report", case.view, *gate, *inputs, status=case.statuses[0]).stderr
    strict = work.run("ct-report", case.view, "--fail-on-gap", *inputs, status=case.statuses[1])
    assert ("leaves out" in judged) == (case.kind not in ("dead-code", "unit-never-run"))
    assert all((f"[{case.kind}]" in text) == (case.statuses != ASKED)
               for text in (judged, strict.stderr))

    if "--diff" not in inputs:
        work.run("ct-report", "html", "-o", "page.html", *inputs)
        browser.open(work.folder / "page.html", "files" if case.view == "coverage" else "memory")
        browser.click(".gaps a")
        assert any(case.shown in row for row in browser.texts("tbody tr"))


def test_whole_report_has_no_gap(work: Workspace, browser: Browser) -> None:
    prepare(work, "ct-cc --memory --calls gcc main.c -o app && ./app")
    for view in "coverage", "memory", "tasks", "profile", "trace":
        assert work.report(view, "--fail-on-gap", "run.ctc")["gaps"] == []
    work.run("ct-report", "html", "--fail-on-gap", "-o", "page.html", "run.ctc")
    browser.open(work.folder / "page.html", "gaps")
    assert browser.texts(".empty") == ["Nothing was skipped, exempted or lost."]


@pytest.mark.parametrize("view, form", [
    ("coverage", "lcov"), ("coverage", "cobertura"), ("coverage", "gcov"), ("coverage", "csv"),
    ("coverage", "source"), ("memory", "sarif"), ("memory", "csv"), ("profile", "folded"),
    ("trace", "text"), ("trace", "perfetto")])
def test_no_format_is_silent(work: Workspace, view: str, form: str) -> None:
    prepare(work, "ct-cc --memory --calls gcc main.c nests.c -o app && ./app")
    done = work.run("ct-report", view, "--format", form, "run.ctc")
    assert "nests.c:1: outer" in done.stdout or "1 function not instrumented" in done.stderr


def test_excluding_a_missing_source_lets_the_gate_judge_the_rest(work: Workspace) -> None:
    prepare(work, CASES[2].script)
    gate = ["ct-report", "coverage", "--fail-under", "line=100", "--fail-on-gap", "run.ctc"]
    work.run(*gate, status=1)
    work.run(*gate, "--exclude", "part.*")
    work.run(*gate, "--include", "main.c")
    assert "matches no file" in work.run(*gate, "--include", "mian.c", status=1).stderr


def test_findings_in_an_excluded_file_fail_no_gate_and_are_listed(work: Workspace) -> None:
    prepare(work, "sed -i 's/free(malloc(1))/malloc(1)/' main.c && "
                  "ct-cc --memory gcc main.c -o app && ./app")
    work.run("ct-report", "memory", "--fail-on-leak", "run.ctc", status=1)
    report = work.report("memory", "--fail-on-leak", "--exclude", "main.c", "run.ctc")
    assert report["leaks"] == []
    assert ("main.c", 4, "leak") in [(gap["file"], gap["line"], gap["what"])
                                     for gap in report["gaps"]]


def test_unmeasured_code_is_not_ranked_as_not_run(work: Workspace, browser: Browser) -> None:
    prepare(work, f"ct-cc --part 1/50 gcc -c part.c && ct-cc gcc -c quiet.c && {RUN}")
    work.run("ct-report", "html", "-o", "page.html", "run.ctc")
    browser.open(work.folder / "page.html")
    assert browser.texts(".of-missed a") == ["quiet"]


def test_text_sums_up_many_excluded_files_by_folder(work: Workspace) -> None:
    headers = [f"os/{part}/{number}/api.h" for part in ("fs", "net") for number in range(15)]
    for number, header in enumerate(headers):
        work.write(header, f"static inline int call{number}(void) {{ return 0; }}\n")
    work.write("main.c", "".join(f'#include "{header}"\n' for header in headers) +
               "int main(void) { return call0(); }\n")
    work.run("ct-cc", "--exclude=os", "gcc", "main.c", "-o", "app")
    work.run("./app")
    lines = work.run("ct-report", "coverage", "run.ctc").stdout.splitlines()
    assert [line for line in lines if line.startswith("  os/")] == [
        f"  os/{part}/: 15 files, in whole or in part: excluded when it was built"
        for part in ("fs", "net")]
    assert sorted(gap["file"] for gap in work.report("coverage")["gaps"]) == sorted(headers)
