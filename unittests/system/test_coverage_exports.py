"""Each coverage export, read back by a tool that users read it with."""
import csv
import html
import io
import json
import re
from xml.etree import ElementTree

import pytest

from workspace import Workspace

NAME = "=1+1, <é> & 'q'--|.cpp"
SOURCE = """\
template <class A, class B> A pick(A a, B b) {
  if (a && b)
    return a;
  return 0;
}
int unused(int x) {
  return x ? 1 : 2;
}
int main() {
  pick(1, 0L);
  pick(0L, 0);
  return 0; // ct-exempt: </script> -- "why"
}
"""
COUNTS = {1: 2, 2: 2, 3: 0, 4: 2, 6: 0, 7: 0, 9: 1, 10: 1, 11: 1}


@pytest.fixture(scope="module")
def ran(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("exports"))
    work.write(NAME, SOURCE)
    work.run("ct-cc", "--probe=count", "g++", f"./{NAME}", "-o", "app")
    work.run("./app")
    return work


def export(work: Workspace, form: str, name: str = "report") -> str:
    work.run("ct-report", "coverage", "--format", form, "-o", name, "run.ctc")
    return (work.folder / name).read_text()


def test_lcov_is_read_by_genhtml(ran: Workspace) -> None:
    assert "BRDA:7,0,0,-" in export(ran, "lcov")
    assert ran.line_counts(NAME) == COUNTS
    done = ran.run("genhtml", "--branch-coverage", "-o", "html", "report")
    assert done.stderr == ""
    for figure in "6 of 9 lines", "2 of 3 functions", "1 of 4 branches":
        assert figure in done.stdout


def test_cobertura_is_read_by_diff_cover(ran: Workspace) -> None:
    root = ElementTree.fromstring(export(ran, "cobertura", "report.xml"))
    assert [item.get("filename") for item in root.iter("class")] == [NAME]
    lines = {int(line.attrib["number"]): line for line in root.findall(".//class/lines/line")}
    assert {number: int(line.attrib["hits"]) for number, line in lines.items()} == COUNTS
    assert lines[2].get("condition-coverage") == "50% (1/2)"
    assert (root.get("line-rate"), root.get("branch-rate")) == ("0.6666", "0.2500")

    ran.run("git", "init", "-q")
    ran.run("git", "config", "core.quotePath", "false")
    ran.run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-q",
            "--allow-empty", "-m", "Start")
    ran.run("git", "add", NAME)
    ran.run("diff-cover", "report.xml", "--compare-branch", "HEAD", "--json-report", "read.json")
    read = json.loads((ran.folder / "read.json").read_text())
    assert [sorted(file["violation_lines"]) for file in read["src_stats"].values()] == [[3, 6, 7]]


def test_sonarqube_has_the_lines_and_branches_of_cobertura(ran: Workspace) -> None:
    root = ElementTree.fromstring(export(ran, "sonarqube"))
    assert (root.tag, root.attrib, [file.attrib for file in root]) == \
        ("coverage", {"version": "1"}, [{"path": NAME}])
    lines = {int(line.attrib.pop("lineNumber")): line.attrib for line in root.iter("lineToCover")}
    assert {number: line["covered"] for number, line in lines.items()} == \
        {number: "true" if count else "false" for number, count in COUNTS.items()}
    assert {number: (line["coveredBranches"], line["branchesToCover"])
            for number, line in lines.items() if len(line) > 1} == {2: ("1", "2"), 7: ("0", "2")}


def test_a_gate_can_hold_each_file(work: Workspace) -> None:
    work.write("main.c", "int low(int), flat(void);\nint main(int n, char **words) {\n"
               + "  n++;\n" * 20 + "  return low(n) + flat();\n}\n")
    work.write("low.c", "int low(int n) {\n  if (n < 0)\n    return 1;\n  return 0;\n}\n")
    work.write("flat.c", "int flat(void) { return 0; }\n")

    def gate(*options: str, status: int) -> str:
        return work.run("ct-report", "coverage", *options, "run.ctc", status=status).stderr

    work.run("ct-cc", "gcc", "main.c", "low.c", "flat.c")
    work.run("./a.out")
    gate("--fail-under", "line=90", "--fail-under-file", "line=75,decision=50", status=0)
    assert gate("--fail-under-file", "90", status=1) == \
        "ct-report: gate failed: line coverage of low.c is 75.0% (3 of 4), under 90%\n"
    assert "--fail-under-file lots" in gate("--fail-under-file", "lots", status=2)

    work.write("ct.yaml", "rules:\n  - path: low.c\n    coverage: function\n")
    work.run("ct-cc", "gcc", "main.c", "low.c", "flat.c")
    work.run("./a.out")
    assert "of low.c was not measured" in gate("--fail-under-file", "statement=10", status=1)


def test_gcov_text_is_read_by_gcovr(ran: Workspace) -> None:
    export(ran, "gcov", "report.gcov")
    (file,) = json.loads(ran.run("gcovr", "--use-gcov-files", "--keep", "--json").stdout)["files"]
    assert file["file"] == NAME
    lines = {line["line_number"]: line for line in file["lines"] if not line["gcovr/noncode"]}
    assert {number: line["count"] for number, line in lines.items()} == COUNTS
    assert [branch["count"] for branch in lines[2]["branches"]] == [0, 2]


def test_csv_holds_no_formula(ran: Workspace) -> None:
    rows = list(csv.DictReader(io.StringIO(export(ran, "csv"))))
    assert [row["function"] for row in rows] == ["", "pick", "unused", "main", ""]
    assert rows[0]["file"] == "'" + NAME
    assert rows[0]["remarks"].endswith('</script> -- "why" [flagged-exemption]')
    assert [rows[-1][key] for key in ("line_covered", "line_total", "mcdc_total")] == ["6", "9", ""]


def test_markdown_is_read_by_githubs_renderer(ran: Workspace) -> None:
    export(ran, "markdown")
    page = ran.run("cmark-gfm", "--unsafe", "-e", "table", "report").stdout
    assert f"<td>{html.escape(NAME, quote=False)}</td>" in page
    assert "&lt;/script&gt;" in page and "6/9  66.6%" in page


def test_changed_source_is_marked_and_not_annotated(work: Workspace) -> None:
    work.write("app.c", "int main(void) {\n  return 0;\n}\n")
    work.run("ct-cc", "gcc", "app.c", "-o", "app")
    work.run("./app")
    work.write("app.c", "int added;\nint main(void) {\n  return 0;\n}\n")
    assert work.report("coverage")["files"][0]["source"] == "changed"
    for form in "text", "functions", "source", "lcov", "cobertura", "gcov", "csv", "markdown":
        text = export(work, form)
        assert "changed since it was instrumented" in text
        assert not any(sign in text for sign in ("int added", "DA:", "<line "))


AWKWARD = """\
#include <stdlib.h>
static void stop() { exit(0); }
int idle() { return 1; }
int early = getenv("UNSET") ? 1 : 2;
int main(int count, char **) {
  auto unused = [](int x) { return x; };
  struct Local {
    int never() { return 2; } };
  int a = 0; struct Beside { int never() { return 3; } };
  if (count > 9 && early || count > 8 && a) return unused(1) + (a ? 1 : 2);
  stop(); return count ? 1 : 2;
}
"""


def test_lcov_keeps_the_rules_of_version_2(work: Workspace) -> None:
    work.write("app.cpp", AWKWARD)
    work.run("ct-cc", "--coverage=mcdc", "g++", "app.cpp", "-o", "app")
    work.run("./app")
    records = export(work, "lcov-mcdc").splitlines()
    assert [re.sub(r",[^,]*$", "", line) for line in records if line.startswith("FN:")] == [
        "FN:2", "FN:3,3", "FN:5", "FN:6", "FN:8,8"]
    assert "FN:6,main::{lambda()}@6:17.6.17" in records
    assert "DA:11,1" in records and not any(line.startswith("BRDA:11") for line in records)
    assert [line.split(":")[1] for line in records if "[not-in-format]" in line] == ["9", "11"]
    assert {"MCDC:10,5,f,1,0,count > 9", "MCDC:10,5,t,0,0,count > 9", "MCDC:10,5,f,0,4,a"} <= set(
        records)
    export(work, "lcov")
    work.run("genhtml", "--branch-coverage", "-o", "html", "report")
