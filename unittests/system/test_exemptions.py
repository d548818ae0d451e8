"""Exemptions apply to what they name, follow it, and are flagged when they no longer fit."""
import random
from typing import Any

import pytest

from workspace import Workspace

APP = """\
static volatile int fault, spare, mode = 1;
static int check(int a, int b) {
  if (a && b)
    return -1;
  if (fault) {
    return -1;
  }
  switch (mode) {
  case 1: return 0;
  default: return 2;
  }
}
void panic(void) {
  fault = 2;
}
int main(void) {
  check(0, 0);
  return check(1, 0) + (spare ? 1 : 0) + (fault ? 1 : 0);
}
"""
WORN = ("{id: J-1, reviewer: QA, function: check, after: if (fault), code: return -1;, "
        "reason: worn}")
GATE = "--fail-on-flagged-exemption"


def build(work: Workspace, source: str = APP, *options: str) -> None:
    work.write("app.c", source)
    work.run("ct-cc", "--coverage=mcdc", *options, "gcc", "app.c", "-o", "app")
    (work.folder / "run.ctc").unlink(missing_ok=True)
    work.run("./app")


def entries(work: Workspace, *items: str, name: str = "ct.yaml") -> None:
    work.write(name, "exemptions:\n" + "".join(f"  - {item}\n" for item in items))


def exempt_lines(report: Any) -> list[int]:
    return [line["line"] for line in report["files"][0]["lines"] if line["status"] == "exempt"]


def flags(report: Any) -> list[tuple[str, str]]:
    return sorted((flag["flag"], flag["reason"]) for flag in report["flagged_exemptions"])


def remarks(report: Any) -> str:
    return str([gap for gap in report["gaps"] if gap["kind"] == "remark"])


def test_entries_come_and_go_with_no_new_build(work: Workspace) -> None:
    entries(work, "{function: panic, reason: fatal}")
    build(work)
    assert exempt_lines(work.report("coverage")) == [13, 14]
    entries(work, WORN)
    report = work.report("coverage", GATE, "run.ctc")
    assert exempt_lines(report) == [6]
    [exemption] = report["files"][0]["exemptions"]
    assert [exemption[key] for key in ("id", "reviewer", "origin")] == ["J-1", "QA", "ct.yaml:2"]
    assert "app.c:6: exempt [J-1, reviewed by QA, ct.yaml:2]: worn" in work.run(
        "ct-report", "coverage", "run.ctc").stdout
    entries(work, "{path: app.c, lines: 4, reason: old}", name="other.yaml")
    report = work.report("coverage", "--config", "other.yaml", "run.ctc")
    assert exempt_lines(report) == [4] and "by line number" in remarks(report)
    entries(work)
    assert exempt_lines(work.report("coverage")) == []


def test_the_database_stands_in_for_what_is_missing(work: Workspace) -> None:
    gone = "{function: panic, code: fault = 3;, reason: gone}"
    entries(work, WORN, gone, name="conf/ct.yaml")
    build(work, APP, "--config", "conf/ct.yaml", "--root", ".")
    (work.folder / "app.c").unlink()
    entries(work, WORN.replace("worn", "reworded"), gone,
            "{function: panic, code: fault = 2;, reason: new}", name="conf/ct.yaml")
    report = work.report("coverage")
    assert [e["reason"] for e in report["files"][0]["exemptions"]] == ["reworded"]
    assert "conf/ct.yaml:4 exempts nothing" in remarks(report)
    (work.folder / "conf/ct.yaml").unlink()
    report = work.report("coverage")
    assert (exempt_lines(report), flags(report)) == ([6], [("changed", "gone")])
    assert "conf/ct.yaml was not found" in remarks(report)


def test_one_part_is_exempt_and_the_rest_counts(work: Workspace) -> None:
    build(work)
    before = work.report("coverage")["totals"]
    here = "function: check, code: 'if (a && b)', reason: r"

    def exempted(item: str) -> tuple[list[int], list[bool]]:
        entries(work, item)
        report = work.report("coverage", GATE, "run.ctc")
        totals = report["totals"]
        assert all(t["total"] + t["exempt"] == before[m]["total"] for m, t in totals.items())
        return ([totals[m]["exempt"] for m in ("statement", "decision", "condition", "mcdc")],
                [bool(c["needed"]) for c in report["files"][0]["decisions"][0]["conditions"]])

    assert exempted(f"{{{here}, condition: b}}") == ([0, 0, 2, 1], [True, False])
    assert exempted(f"{{{here}, condition: 2, outcome: true}}") == ([0, 0, 1, 1], [False, False])
    assert exempted(f"{{{here}, outcome: true}}") == ([0, 1, 0, 0], [False, False])
    assert exempted(f"{{{here}, decisions-only: true}}") == ([0, 2, 4, 2], [False, False])
    assert exempted("{function: check, outcome: default, reason: r}")[0] == [0, 1, 0, 0]
    assert exempted("{function: main, decision: spare, reason: r}")[0] == [0, 2, 2, 1]


def test_what_does_not_fit_is_flagged_and_fails_the_gate(work: Workspace) -> None:
    build(work)
    work.write("later.c", "int later(void) { return 0; }\n")
    entries(work,
            "{function: check, code: return -2;, reason: edited}",
            "{function: panic, fingerprint: '00000000', reason: pinned}",
            "{function: renamed, reason: no function}",
            "{path: deleted.c, reason: no file}",
            "{path: app.c, lines: 7, reason: brace}",
            "{function: check, condition: c, reason: no condition}",
            "{id: J-1, function: main, code: 'check(0, 0);', reason: runs}",
            "{id: J-1, function: check, code: if (fault), outcome: false, reason: taken}",
            "{path: later.c, reason: not built}", "{function: later, reason: not built}")
    report = work.report("coverage")
    assert flags(report) == [
        ("changed", "edited"), ("changed", "pinned"), ("ran", "runs"), ("ran", "taken"),
        ("unmatched", "brace"), ("unmatched", "no condition"), ("unmatched", "no file"),
        ("unmatched", "no function")]
    assert exempt_lines(report) == [17]
    assert remarks(report).count("its code is not in this build") == 2
    assert "J-1 is used for different reasons, at ct.yaml:8 and ct.yaml:9" in report["warnings"][0]
    for view in ("coverage", "html"):
        said = work.run("ct-report", view, GATE, "-o", "out", "run.ctc", status=1).stderr
        assert "8 exemptions to look at again" in said and "app.c:2: its code has changed" in said


def test_code_that_is_out_of_view_is_not_flagged(work: Workspace) -> None:
    entries(work, WORN, "{function: debug, reason: removed}")
    build(work, APP + "#if 0\nvoid debug(void) {}\n#endif\n")
    work.write("change.diff", "--- a/app.c\n+++ b/app.c\n@@ -14 +14 @@\n-  ;\n+  fault = 2;\n")
    for narrowed in (["--diff", "change.diff"], ["--exclude", "app.c"]):
        assert flags(work.report("coverage", GATE, *narrowed, "run.ctc")) == []


def test_an_entry_that_could_mean_two_places_is_an_error(work: Workspace) -> None:
    build(work)
    for item, places in (
            ("{function: check, code: return -1;, reason: r}", "app.c:4 and app.c:6"),
            ("{function: main, outcome: true, reason: r}", "app.c:18:25 and app.c:18:43")):
        entries(work, item)
        said = work.run("ct-report", "coverage", "run.ctc", status=2).stderr
        assert f"ct.yaml:2: error: this exemption could mean {places}" in said


@pytest.mark.parametrize("text, message", [
    ("exemptions:\n- path: a.c\n  condition: !ready\n  reason: r", "in single quotes"),
    ("exemptions:\n- {path: a.c, after: x, reason: r}", "'after' needs 'code'"),
    ("exemptions:\n- {path: a.c, lines: 3, code: x, reason: r}", "but not both"),
    ("exemptions:\n- {function: f, fingerprint: 12, reason: r}", "eight hex digits"),
    ("exemption-markers:\n- {begin: OFF}", "'begin' and 'end'"),
    ("exemption-markers:\n- {begin: X, end: X}", "given twice")])
def test_mistakes_in_the_project_file(work: Workspace, text: str, message: str) -> None:
    work.write("ct.yaml", text)
    said = work.run("ct-cc", "gcc", "-c", work.write("a.c", ""), status=2).stderr
    assert "ct.yaml:" in said and message in said


def test_comments_take_fields_and_the_projects_markers(work: Workspace) -> None:
    work.write("ct.yaml", "exemption-markers:\n- NO_COV\n- {begin: NO_COV from, end: NO_COV to}\n")
    lines = APP.splitlines()
    for number, comment in {
            3: 'ct-exempt(id=C-1, reviewer="QA, audit", condition=b): never', 4: "NO_COVER",
            6: "NO_COV", 7: "ct-exempt: stray", 9: "ct-exempt(conditon=1): typo",
            10: "ct-exempt (n=0 here) as before", 13: "NO_COV from: fatal", 15: "NO_COV to",
            18: "ct-exempt(outcome=true): which"}.items():
        lines[number - 1] += f" /* {comment} */"
    work.write("app.c", "\n".join(lines) + "\n")
    said = work.run("ct-cc", "--coverage=mcdc", "gcc", "app.c").stderr
    assert "app.c:9:" in said and "has no field 'conditon'" in said
    work.run("./a.out")
    report = work.report("coverage")
    assert exempt_lines(report) == [6, 10, 13, 14]
    found = report["files"][0]["exemptions"]
    assert [found[0][key] for key in ("id", "reviewer", "condition")] == ["C-1", "QA, audit", "b"]
    assert [e["reason"] for e in found] == [
        "never", "NO_COV", "stray", "(n=0 here) as before", "fatal"]
    assert flags(report) == [("unmatched", "stray"), ("unmatched", "which")]


def test_no_entry_is_printed_for_what_is_not_there(work: Workspace) -> None:
    build(work)
    for arguments, message in ((["app.c:7"], "no code that is measured"), (["app.c"], "no lines"),
                               (["other.c:1"], "no unit"),
                               (["app.c:18", "--outcome", "true"], "could mean")):
        assert message in work.run("ct-report", "exempt", *arguments, status=2).stderr


@pytest.mark.parametrize("seed", range(3))
def test_printed_entries_follow_their_lines(work: Workspace, seed: int) -> None:
    chance = random.Random(seed)
    codes = ["v = 1;", "v = 'a';", 'puts("// it\'s");', "if (v > 1) v--;", "v = !v;"]
    # Each line is its code and a name that survives the edits.
    functions = [[(f"void f{f}(void) {{", f"{f}")]
                 + [(chance.choice(codes), f"{f}.{n}") for n in range(6)] + [("}", "")]
                 for f in range(5)]

    def lay_out(moved: bool) -> dict[str, int]:
        text, places = ["#include <stdio.h>", "int v;", "int main(void) { return 0; }"], {}
        for function in chance.sample(functions, len(functions)) if moved else functions:
            for code, name in function:
                text += chance.choices(["", "// v = 1;", "/* v = !v; */"],
                                       k=chance.randrange(3) if moved else 0)
                spelling = code.replace(" = ", "=") if moved else code
                text.append(" " * chance.randrange(4) + spelling)
                places[name] = len(text)
        build(work, chance.choice(["\n", "\r\n"]).join(text) + "\n")
        return places

    places = lay_out(moved=False)
    chosen = chance.sample([f"{f}.{n}" for f in range(4) for n in range(6)], 10)
    printed = work.run("ct-report", "exempt", "--reason", "it's: so",
                       *(f"app.c:{places[name]}" for name in [*chosen, "4"])).stdout
    work.write("ct.yaml", "exemptions:\n" + printed)
    places = lay_out(moved=True)
    whole = [name for _, name in functions[4] if name]
    report = work.report("coverage", GATE, "run.ctc")
    assert exempt_lines(report) == sorted(places[name] for name in chosen + whole)

    functions[4][chance.randrange(1, 7)] = ("v = 9;", "")
    places = lay_out(moved=True)
    report = work.report("coverage")
    assert exempt_lines(report) == sorted(places[name] for name in chosen)
    assert flags(report) == [("changed", "it's: so")]


@pytest.mark.parametrize("before, behind", [("", ""), ("  {\n\n", "  }\n")])
def test_a_printed_entry_does_not_pass_to_the_same_text_elsewhere(
        work: Workspace, before: str, behind: str) -> None:
    guarded = f"{before}    return -1;\n{behind}"
    source = "int hw, x;\nint main(void) {\n  if (hw)\n%s  return 0;\n}\n"
    build(work, source % guarded)
    line = 4 + before.count("\n")
    printed = work.run("ct-report", "exempt", f"app.c:{line}", "--reason", "hw").stdout
    work.write("ct.yaml", "exemptions:\n" + printed)
    assert exempt_lines(work.report("coverage", GATE, "run.ctc")) == [line]
    build(work, source % f"    return -2;\n  if (x > 100)\n{guarded}")
    report = work.report("coverage")
    assert (exempt_lines(report), flags(report)) == ([], [("changed", "hw")])


def test_an_unknown_outcome_is_told_the_labels(work: Workspace) -> None:
    build(work, APP.replace("case 1:", "case 1: case 3:"))
    entries(work, "{function: check, code: switch (mode), outcome: case 3, reason: r}")
    labels = [o["label"] for o in work.report("coverage")["files"][0]["switches"][0]["outcomes"]]
    said = work.run("ct-report", "coverage", GATE, "run.ctc", status=1).stderr
    assert f"no outcome 'case 3', only '{labels[0]}', 'default'" in said
