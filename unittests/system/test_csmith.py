"""Csmith's random programs print the same checksum with every probe in as with none.

CT_CSMITH_SEEDS=FIRST:LAST runs other seeds."""
import os

import pytest

from random_programs import HEADERS, terminating_program
from workspace import Workspace

FIRST, LAST = map(int, os.environ.get("CT_CSMITH_SEEDS", "1:36").split(":"))


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_same_checksum(work: Workspace, seed: int) -> None:
    expected = terminating_program(work, seed)
    compiler = [["gcc", "-O0"], ["clang-19", "-O0"], ["gcc", "-O1"], ["clang-19", "-O0"],
                ["gcc", "-O0"], ["gcc", "-O2"]][seed % 6]
    probe = ["flag", "count", "bit", "atomic", "flag"][seed % 5]
    work.run("ct-cc", "--strict", "--coverage=mcdc", "--calls", f"--probe={probe}", *compiler, "-w",
             HEADERS, "random.c", "-o", "probed")
    assert expected.startswith("checksum = ")
    assert work.run("./probed").stdout == expected
    (work.folder / "run.ctc").unlink()
