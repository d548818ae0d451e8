"""What the parts of the benchmark share.

A part is a module in this folder with `def measure(bench: Bench) -> None`, which prints its
figures with `print_table`. run.py finds it by itself.
"""
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Sequence, Union

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("CT_BIN", ROOT / "build" / "bin")).resolve()

Argument = Union[str, Path]


@dataclass
class Usage:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


class Bench:
    """An empty scratch folder in which commands run with the tools on PATH."""

    def __init__(self, folder: Path, quick: bool) -> None:
        self.folder = folder
        self.quick = quick  # Small sizes: shows that the part works, not what things cost.
        self.env = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

    def run(self, *command: Argument, **env: str) -> str:
        """Returns the command's standard output; a failure ends the benchmark."""
        done = subprocess.run(command, cwd=self.folder, env={**self.env, **env}, text=True,
                              errors="replace", stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-4000:]}")
        return done.stdout

    def usage(self, *command: Argument, **env: str) -> Usage:
        """Runs the command, drops its standard output, and measures it with its children."""
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=self.folder, env={**self.env, **env},
                                 stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, command))} failed")
        return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime,
                     used.ru_maxrss * 1024)


def added(value: float, base: float) -> str:
    return f"{(value - base) / base:+.1%}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, as docs/performance.md holds it, row by row as they are measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
