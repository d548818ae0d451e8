"""ct-report compare, between runs and between builds."""
import random
import shutil
from typing import Any

from workspace import Workspace

PROGRAM = """\
#include <stdlib.h>
int pick(int a, int b, int c) {
  if ((a || b) && c)
    return 1;
  return 0;
}
int twice(int n) {
  if (n > 2)
    return n;
  return 2 * n;
}
int spare(void) { return 0; }
int main(int count, char **words) {
  for (int i = 1; i < count; ++i) {
    int n = atoi(words[i]);
    n < 8 ? pick(n & 1, n & 2, n & 4) : twice(n - 8);
  }
  return spare();
}
"""


def build(work: Workspace, text: str = PROGRAM, *options: str) -> None:
    work.write("app.c", text)
    work.run("ct-cc", "--coverage=mcdc", *options, "gcc", "app.c", "-o", "app")


def capture(work: Workspace, name: str, *inputs: int) -> str:
    work.run("./app", *map(str, inputs), CT_CAPTURE=name)
    return name


def places(items: Any, metric: str) -> list[tuple[str, int]]:
    return [(item["function"], item["line"]) for item in items if item["metric"] == metric]


def gate(work: Workspace, *arguments: str, status: int) -> str:
    return work.run("ct-report", "compare", "--fail-on-loss", *arguments, status=status).stderr


def test_runs_compare_antisymmetrically_and_explain_the_totals(work: Workspace) -> None:
    build(work)
    dice = random.Random(15)
    runs = [capture(work, f"{n}.ctc", *dice.sample(range(13), dice.randrange(6))) for n in range(8)]
    for _ in range(8):
        one, other = dice.sample(runs, 2), dice.sample(runs, 2)
        forth = work.report("compare", *one, "--after", *other)
        back = work.report("compare", *other, "--after", *one)
        assert (forth["lost"], forth["gained"]) == (back["gained"], back["lost"])
        assert not forth["functions"] + forth["newly_measured"] + forth["no_longer_measured"]
        totals = work.report("coverage", *other)["totals"]
        for metric, after in forth["after"].items():
            assert after["covered"] == totals[metric]["covered"]
            assert after["covered"] - forth["before"][metric]["covered"] == \
                len(places(forth["gained"], metric)) - len(places(forth["lost"], metric))
        gate(work, *one, "--after", *other, status=int(bool(forth["lost"])))


def test_builds_compare_at_the_new_lines(work: Workspace) -> None:
    build(work)
    capture(work, "old.ctc", 0, 5, 8)
    shutil.copytree(work.folder / ".ct", work.folder / "old-db")
    edited = "\n\n" + PROGRAM.replace("n > 2", "n > 3").replace("spare", "extra")
    build(work, edited, "--probe=count")
    capture(work, "new.ctc", 0, 8)
    result = work.report("compare", "old.ctc", "new.ctc")
    assert places(result["lost"], "line") == [("pick", 6)] and not result["gained"]
    assert [(f["state"], f["name"], f["loss"]) for f in result["functions"]] == [
        ("changed", "twice", None), ("changed", "main", None), ("new", "extra", None),
        ("removed", "spare", None)]
    assert work.report("compare", "new.ctc", "old.ctc")["gained"][0]["function"] == "pick"
    assert work.report("compare", "--before-db=old-db", "old.ctc", "new.ctc") == result
    for form in "text", "markdown":
        text = work.run("ct-report", "compare", "--format", form, "old.ctc", "new.ctc").stdout
        assert "app.c:6:5" in text and "Removed functions" in text
    gate(work, "old.ctc", capture(work, "same.ctc", 0, 5, 8), status=0)
    fewer = work.report("compare", "old.ctc", capture(work, "fewer.ctc", 0, 5))
    assert not fewer["lost"] and "misses more" in fewer["functions"][0]["loss"]
    gate(work, "old.ctc", "fewer.ctc", status=1)
    assert "two versions" in gate(work, "old.ctc", "new.ctc", "--after", "new.ctc", status=2)


def test_a_changed_function_is_followed_to_another_file(work: Workspace) -> None:
    build(work)
    capture(work, "old.ctc", 8)
    (work.folder / "app.c").unlink()
    work.write("moved.c", PROGRAM.replace("n > 2", "n > 3"))
    work.run("ct-cc", "--coverage=mcdc", "gcc", "moved.c", "-o", "app")
    gate(work, "old.ctc", capture(work, "same.ctc", 8), status=0)
    gate(work, "old.ctc", capture(work, "fewer.ctc"), status=1)
    functions = work.report("compare", "old.ctc", "fewer.ctc")["functions"]
    [twice] = [f for f in functions if f["name"] == "twice"]
    assert (twice["state"], twice["file"]) == ("changed", "moved.c")
    assert "app.c" in twice["note"] and "misses more" in twice["loss"]


def test_what_one_side_did_not_measure_is_said(work: Workspace) -> None:
    build(work)
    capture(work, "full.ctc", 0, 5)
    build(work, PROGRAM, "--coverage=statement")
    capture(work, "less.ctc", 0, 5)
    down = work.report("compare", "full.ctc", "less.ctc")
    assert not down["lost"] and ("pick", 2) in places(down["no_longer_measured"], "decision")
    up = work.report("compare", "less.ctc", "full.ctc")
    assert not up["gained"] and ("pick", 3) in places(up["newly_measured"], "decision")
    gate(work, "full.ctc", "less.ctc", status=1)


def test_bad_input_does_not_pass(work: Workspace) -> None:
    build(work)
    capture(work, "a.ctc", 0)
    work.write("cut.ctc", (work.folder / "a.ctc").read_bytes()[:-3])
    gate(work, "a.ctc", "a.ctc", status=0)
    gate(work, "cut.ctc", "a.ctc", status=1)
    assert "BEFORE AFTER" in gate(work, "a.ctc", status=2)
    assert "BEFORE AFTER" in gate(work, "a.ctc", "a.ctc", "a.ctc", status=2)


def test_an_exemption_that_the_earlier_build_lacks_hides_no_loss(work: Workspace) -> None:
    text = PROGRAM.replace("  if (n > 2)",
                           "  if (n < 0) {\n    n = 0; return -1;\n  }\n  if (n > 2)")
    work.write("ct.yaml", "coverage: statement\n")
    work.write("app.c", text)
    work.run("ct-cc", "gcc", "app.c", "-o", "app")
    before = capture(work, "before.ctc", 8, 12)
    work.write("ct.yaml", "coverage: statement\nexemptions:\n"
               "  - {function: twice, code: 'n = 0; return -1;', reason: never}\n")
    for edited, status in (("n > 1", 0), ("n > 20", 1)):
        work.write("app.c", text.replace("n > 2", edited))
        work.run("ct-cc", "gcc", "app.c", "-o", "app")
        after = capture(work, "after.ctc", 8, 12)
        gate(work, before, after, status=status)
        assert "its earlier figures lack an exemption" in \
            [gap["what"] for gap in work.report("compare", before, after)["gaps"]]
