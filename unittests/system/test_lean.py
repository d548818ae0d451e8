"""--lean, and the calls that need no probe by default.

CT_CSMITH_SEEDS=FIRST:LAST runs other random programs."""
import os
import random
import re
import shlex
from pathlib import Path
from typing import Any, Sequence

import pytest

from random_programs import HEADERS, terminating_program
from workspace import INPUTS, ROOT, Argument, Workspace

FIRST, LAST = map(int, os.environ.get("CT_CSMITH_SEEDS", "1:6").split(":"))
CASES = sorted((ROOT / "unittests" / "cases").glob("*.c*"))
# In these, a call of exit or a signal ends the program or a process of it.
CUT_SHORT = re.compile(r"UNSAFE|\b(_?exit|_Exit|abort|quick_exit)\(")
STOPPED = 77


def build(work: Workspace, options: Sequence[str], command: Sequence[Argument]) -> None:
    work.run("gcc", "-O1", "-c", INPUTS / "stop_at_step.c")
    work.run("ct-cc", "--strict", "--db", "sites", *options, *command, "-w", "-O0", "-g", "-no-pie",
             "stop_at_step.o", "-o", "program")


def coverage(work: Workspace) -> Any:
    return work.report("coverage", "--db", "sites", "run.ctc")


def assert_same_at_the_end(work: Workspace, options: Sequence[str],
                           command: Sequence[Argument]) -> None:
    reports = []
    for lean in ("--lean=false", "--lean"):
        build(work, [*options, lean], command)
        work.run("./program")
        reports.append(coverage(work))
    assert reports[0]["totals"]["statement"]["covered"] > 0
    assert reports[0] == reports[1]


def lines_with_code(work: Workspace, source: Path) -> set[int]:
    table = work.run("readelf", "--debug-dump=decodedline", "--wide", "program").stdout
    return {int(row[1]) for row in map(str.split, table.splitlines())
            if len(row) > 2 and row[0] == source.name and row[1].isdigit()}


def assert_never_more_when_stopped(work: Workspace, source: Path, seed: str) -> None:
    """The processor's own trace says which lines have begun."""
    # These have no code, or none before that of their bodies.
    codeless = re.compile(r"\s*(do\b|try\b|for \(;;\)|while \((1|true)\)|[A-Z_]+\(|__asm__"
                          r"|auto \w+ = \[\])")
    text = source.read_text().splitlines()
    checked = {line for line in lines_with_code(work, source)
               if line <= len(text) and not codeless.match(text[line - 1])}
    rng = random.Random(seed)
    for _ in range(3):
        steps = int(2 ** rng.uniform(3, 12))
        while (done := work.run("./program", status=None, STEPS=str(steps))).returncode != STOPPED:
            assert steps > 1
            steps //= 2
        work.write("addresses", "\n".join(re.findall(r"^pc (\w+)$", done.stderr, re.M)))
        places = work.run("addr2line", "-e", "program", "@addresses").stdout
        begun = {int(line) for line in re.findall(rf"{re.escape(source.name)}:(\d+)", places)}
        shown = {statement["line"] for file in coverage(work)["files"]
                 for statement in file["statements"]
                 if Path(file["path"]).name == source.name and statement["count"]}
        assert (shown & checked) - begun == set()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_annotated_case(work: Workspace, case: Path) -> None:
    text = case.read_text()
    flags = shlex.split(" ".join(re.findall(r"FLAGS:(.*?)(?:\*/|$)", text, re.M)))
    command = [*(["g++", "-std=c++17"] if case.suffix == ".cpp" else ["gcc"]), str(case), *flags]
    options = ["--coverage=mcdc", "--probe=" + ["atomic", "flag"][CASES.index(case) % 2]]
    if CUT_SHORT.search(text):
        build(work, [*options, "--lean"], command)
    else:
        assert_same_at_the_end(work, options, command)
    # Other threads and signal handlers are not stepped through.
    if "-pthread" not in flags and "signal" not in case.name:
        assert_never_more_when_stopped(work, case, case.name)


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_program(work: Workspace, seed: int) -> None:
    terminating_program(work, seed)
    options = ["--coverage=" + ["mcdc", "decision", "statement"][seed % 3],
               "--probe=" + ["flag", "count", "flag", "bit"][seed % 4]]
    assert_same_at_the_end(work, options, ["gcc", HEADERS, "random.c"])
    assert_never_more_when_stopped(work, work.folder / "random.c", str(seed))


BLOCKED = """void wait(int), work(void);
void task(int n) {
  if (n)
    work();
  n++;
  wait(n);
  work();
  if (n > 5)
    work();
  work();
}
int main(int argc, char **argv) {
  work();
  task(argc);
  return 0;
}
"""
KERNEL = "#include <stdlib.h>\nvoid work(void) {}\nvoid wait(int n) { if (n < 3) exit(0); }\n"


def test_a_call_that_never_returned_puts_its_neighbours_in_doubt(work: Workspace) -> None:
    work.write("task.c", BLOCKED)
    work.write("kernel.c", KERNEL)
    work.run("ct-cc", "--lean", "--exclude=kernel.c", "gcc", "task.c", "kernel.c")
    work.run("./a.out")
    assert [line for line, count in work.line_counts("task.c").items() if count] == [
        2, 3, 4, 12, 13, 14]
    [gap] = [gap for gap in work.report("coverage")["gaps"] if gap["kind"] == "in-doubt"]
    assert (gap["file"], gap["what"], gap["count"]) == ("task.c", "lines 5-8 of task", 4)
    assert "lines 5-8" in work.run("ct-report", "coverage", "--fail-on-gap", "run.ctc",
                                   status=1).stdout

    work.run("./a.out", "goes on", CT_CAPTURE="second.ctc")
    assert [gap["kind"] for gap in work.report("coverage", "run.ctc", "second.ctc")["gaps"]] == [
        "excluded"]


@pytest.mark.parametrize("probe, doubted", [("count", ["lines 5-6 of task"]), ("flag", [])])
def test_a_stop_after_an_earlier_pass_shows_in_counts(work: Workspace, probe: str,
                                                      doubted: list[str]) -> None:
    work.write("task.c", "void wait(int), work(void);\nvoid task(int n) {\n  if (n) work();\n"
               "  if (n < 3) {\n    wait(n);\n    work();\n  }\n}\n"
               "int main(void) { task(5); task(1); }\n")
    work.write("kernel.c", KERNEL)
    work.run("ct-cc", "--lean", f"--probe={probe}", "--exclude=kernel.c", "gcc", "task.c",
             "kernel.c")
    work.run("./a.out")
    assert [gap["what"] for gap in work.report("coverage")["gaps"]
            if gap["kind"] == "in-doubt"] == doubted
    assert "with --lean" in work.run("ct-report", "coverage", "run.ctc").stderr


def test_a_rule_keeps_a_function_exact(work: Workspace) -> None:
    work.write("task.c", BLOCKED)
    work.write("kernel.c", KERNEL)
    work.write("ct.yaml", "lean: true\nrules:\n  - function: task\n    lean: false\n")
    work.run("ct-cc", "gcc", "task.c", "kernel.c")
    work.run("./a.out")
    assert [work.line_counts("task.c")[line] for line in (5, 6, 7)] == [1, 1, 0]
