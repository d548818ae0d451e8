"""Csmith's random programs."""
import subprocess

from workspace import Workspace

HEADERS = "-isystem/usr/include/csmith"


def terminating_program(work: Workspace, seed: int) -> str:
    """Writes random.c and returns what it prints. Some programs never end, so a seed may draw
    again."""
    for attempt in range(10):
        work.run("csmith", "--seed", str(seed + attempt * 1_000_000), "--max-funcs", "5",
                 "--output", "random.c")
        work.run("gcc", "-w", HEADERS, "random.c", "-o", "plain")
        try:
            return work.run("./plain", timeout=1).stdout
        except subprocess.TimeoutExpired:
            continue
    raise AssertionError("no program of this seed ends")
