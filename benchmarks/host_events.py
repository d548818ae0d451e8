#!/usr/bin/env python3
"""Measures the bytes and the time of a function event on the host, beside uftrace's.

Each tool records the same calls to a file. A run of N calls is taken from a run of 11 N, so that
starting and stopping do not count, and the plain program's time is taken from both tools'.
Time is elapsed time, the least of several runs.
"""
import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

PROGRAM = """
#include <stdlib.h>
#define CALLED __attribute__((noinline, noipa))
volatile unsigned sink;
CALLED void leaf(unsigned value) { sink = value; }
CALLED void other_leaf(unsigned value) { sink = ~value; }
CALLED void middle(unsigned value) { leaf(value); other_leaf(value); sink = 0; }
CALLED void outer(unsigned value) { middle(value); sink = 1; }
int main(int argc, char **argv) {
  for (long round = atol(argv[argc - 1]); round > 0; --round)
    outer(round);
  return 0;
}
"""
EVENTS_A_ROUND = 8


def measure(command: list[str], rounds: int, repeats: int, folder: Path) -> tuple[float, int]:
    """The least time, and the bytes written."""
    output, times = folder / "output", []
    for _ in range(repeats):
        shutil.rmtree(output, ignore_errors=True)
        output.mkdir()
        start = time.perf_counter()
        subprocess.run([*command, str(rounds)], cwd=output, check=True,
                       env={**os.environ, "CT_CAPTURE": "run.ctc"})
        times.append(time.perf_counter() - start)
    return min(times), sum(file.stat().st_size for file in output.rglob("*") if file.is_file())


def cost_of_event(command: list[str], rounds: int, repeats: int,
                  folder: Path) -> tuple[float, float]:
    """In nanoseconds and bytes."""
    short_time, short_size = measure(command, rounds, repeats, folder)
    long_time, long_size = measure(command, 11 * rounds, repeats, folder)
    events = 10 * rounds * EVENTS_A_ROUND
    return (long_time - short_time) * 1e9 / events, (long_size - short_size) / events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[1] / "build" / "bin")
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    ct_cc = [str(args.bin.resolve() / "ct-cc"), "--coverage=none", "--calls"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "calls.c").write_text(PROGRAM)

        def cost(name: str, compiler: list[str], *recorder: str) -> tuple[float, float]:
            subprocess.run([*compiler, "-O2", "calls.c", "-o", name], cwd=folder, check=True)
            return cost_of_event([*recorder, str(folder / name)], args.rounds, args.repeats, folder)

        plain, _ = cost("plain", ["gcc"])
        tools = {"ct-cc --calls": cost("ours", [*ct_cc, "gcc"]),
                 "uftrace, -pg": cost("theirs", ["gcc", "-pg"], "uftrace", "record", "--no-libcall",
                                      "--no-event")}
    print(f"{'a function event':<18}{'bytes':>8}{'ns':>8}")
    for name, (nanoseconds, size) in tools.items():
        print(f"{name:<18}{size:>8.2f}{nanoseconds - plain:>8.1f}")


if __name__ == "__main__":
    main()
