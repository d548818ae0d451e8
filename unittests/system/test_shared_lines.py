"""An exemption for a function leaves the others on its lines alone."""
from typing import Any

import pytest

from test_exemptions import GATE, entries
from workspace import Workspace

SOURCE = """\
#define TWO(n) int n##_get(int v) { return v ? 1 : 2; } int n##_set(int v) { return v ? 3 : 4; }
TWO(reg)
int idle() { struct L { int f() { return 1; } }; return [] { return L().f(); }(); } int used() {
  return [] { return 0; }();
} int last(int a = used() ? 1 : 2) { return a; }
int main() { return reg_set(0) - 4 + used(); }
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("built"))
    work.write("app.cpp", SOURCE)
    entries(work, "{function: reg_get, reason: stored}")
    work.run("ct-cc", "g++", "app.cpp")
    work.run("./a.out")
    return work


def exempt(report: Any) -> set[str]:
    return {f["name"].split("@")[0] for f in report["files"][0]["functions"]
            if f["totals"]["function"]["exempt"]}


@pytest.mark.parametrize("entry, names, outcomes", [
    ("function: reg_get", {"reg_get"}, 2),
    ("function: reg_get, code: TWO(reg)", {"reg_get"}, 2),
    ("function: reg_get, decisions-only: true", set(), 2),
    ("function: reg_get, outcome: 'false'", set(), 1),
    ("function: idle", {"idle", "idle::lambda", "idle()::L::f"}, 0),
    ("function: last", {"last"}, 2)])
def test_it_takes_only_its_own(built: Workspace, entry: str, names: set[str],
                               outcomes: int) -> None:
    entries(built, f"{{{entry}, reason: r}}")
    report = built.report("coverage", GATE, "run.ctc")
    assert (exempt(report), report["totals"]["decision"]["exempt"]) == (names, outcomes)
    assert report["totals"]["line"]["exempt"] == (names == {"last"}) and not report["warnings"]


def test_only_the_one_that_ran_is_flagged(built: Workspace) -> None:
    entries(built, "{function: reg_get, reason: get}", "{function: reg_set, reason: set}")
    report = built.report("coverage")
    assert [flag["reason"] for flag in report["flagged_exemptions"]] == ["set"]
    assert report["totals"]["line"]["exempt"] == 1


def test_the_build_stores_which_it_takes(built: Workspace) -> None:
    (built.folder / "ct.yaml").unlink(missing_ok=True)
    assert exempt(built.report("coverage")) == {"reg_get"}
    assert "except for reg_set" in built.run("ct-report", "coverage", "run.ctc").stdout


def test_an_entry_for_a_shared_line_names_no_function(built: Workspace) -> None:
    printed = built.run("ct-report", "exempt", "app.cpp:2", "--reason=r").stdout
    built.write("ct.yaml", "exemptions:\n" + printed)
    assert exempt(built.report("coverage")) == {"reg_get", "reg_set"}
