"""Runs the annotated programs in unittests/cases; the README there explains the annotations."""
import re
import shlex
from collections import defaultdict
from pathlib import Path

import pytest

from compilers import NEW_CLANG, NEW_CLANGXX, NEW_GCC, NEW_GXX, needs_new_gcc
from workspace import ROOT, Workspace

CASES = sorted((ROOT / "unittests" / "cases").glob("*.c*"))
COMPILERS = {"gcc": ("gcc", "g++"), "clang": ("clang-19", "clang++-19"),
             "new-gcc": (NEW_GCC, NEW_GXX), "new-clang": (NEW_CLANG, NEW_CLANGXX)}
BUILDS = [
    ("gcc", "-O2", "--probe=atomic"),
    ("new-clang", "-O0", "--probe=atomic"),
    ("gcc", "-O0", "--probe=bit --calls"),
    ("clang", "-O2", "--probe=flag --calls --call-coverage"),
    pytest.param("new-gcc", "-O2", "--probe=atomic --calls", marks=needs_new_gcc),
]


def answers(text: str, pattern: str) -> dict[int, str]:
    return {number: found.group(1) for number, line in enumerate(text.split("\n"), 1)
            if (found := re.search(pattern, line))}


def shown_conditions(work: Workspace, name: str) -> dict[int, str]:
    ratios = defaultdict(list)
    for file in work.report("coverage")["files"]:
        for decision in file["decisions"] if Path(file["path"]).name == name else []:
            shown = [condition["shown"] for condition in decision["conditions"]]
            ratios[decision["line"]].append(f"{sum(shown)}/{len(shown)}")
    return {line: " ".join(parts) for line, parts in ratios.items()}


def check_memory(work: Workspace, text: str) -> None:
    memory = work.report("memory")
    assert {e["line"]: e["kind"] for e in memory["errors"]} == answers(text, r"ERROR: ([a-z-]+)")
    leaks = {leak["line"]: f"{leak['bytes']} in {leak['blocks']}" for leak in memory["leaks"]}
    expected = answers(text, r"LEAK: (\d+ in \d+)")
    assert expected.items() <= leaks.items() if "UNSAFE" in text else leaks == expected


@pytest.mark.parametrize("family, level, options", BUILDS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(work: Workspace, case: Path, family: str, level: str, options: str) -> None:
    text = case.read_bytes().decode()
    is_cxx, unsafe = case.suffix == ".cpp", "UNSAFE" in text
    flags = shlex.split(" ".join(answers(text, r"FLAGS:(.*?)(?:\*/|$)").values()))
    work.run("ct-cc", "--db", ".ct", "--strict", "--verify", "--coverage=mcdc",
             "--memory", *options.split(), COMPILERS[family][is_cxx], case,
             "-std=c++17" if is_cxx else "-std=gnu11", "-Wall", "-Werror", level, *flags,
             "-o", "case")
    printed = work.run("./case", status=None if unsafe else 0).stdout
    if not unsafe:
        assert printed == case.with_suffix(".out").read_text()

    most = 1 << 64 if "atomic" in options else 1
    hits = {line: min(int(count), most) for line, count in answers(text, r"HITS: (\d+)").items()}
    counts = work.line_counts(case.name)
    assert {line: counts.get(line) for line in hits} == hits
    ratios = answers(text, r"MCDC: (\d+/\d+(?: \d+/\d+)*)")
    shown = shown_conditions(work, case.name)
    assert {line: shown.get(line) for line in ratios} == ratios
    check_memory(work, text)
