#!/usr/bin/env python3
"""Measures the bytes and the time of a function event on the host, beside uftrace's.

Each tool records the same calls to a file. A run of N calls is taken from a run of 11 N, so that
starting and stopping do not count, and the plain program's time is taken from both tools'.
Each time is the least of several runs. Processor time includes uftrace's recording process.
"""
import argparse
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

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


class Cost(NamedTuple):
    size: float
    elapsed: float
    processor: float


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: list[str], output: Path) -> Cost:
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir()
    start, used = time.perf_counter(), processor_time()
    subprocess.run(command, cwd=output, check=True, env={**os.environ, "CT_CAPTURE": "run.ctc"})
    elapsed, used = time.perf_counter() - start, processor_time() - used
    size = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    return Cost(size, elapsed * 1e9, used * 1e9)


def cost_of_event(command: list[str], rounds: int, repeats: int, folder: Path) -> Cost:
    """In bytes and nanoseconds."""
    def least(count: int) -> Cost:
        runs = [run_once([*command, str(count)], folder / "output") for _ in range(repeats)]
        return Cost(*(min(column) for column in zip(*runs)))

    events = 10 * rounds * EVENTS_A_ROUND
    pairs = zip(least(rounds), least(11 * rounds))
    return Cost(*((long - short) / events for short, long in pairs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[1] / "build" / "bin")
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    ct_cc = [str(args.bin.resolve() / "ct-cc"), "--coverage=none"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "calls.c").write_text(PROGRAM)

        def cost(name: str, compiler: list[str], *recorder: str) -> Cost:
            subprocess.run([*compiler, "-O2", "calls.c", "-o", name], cwd=folder, check=True)
            return cost_of_event([*recorder, str(folder / name)], args.rounds, args.repeats, folder)

        plain = cost("plain", ["gcc"])
        tools = {"ct-cc --calls": cost("ours", [*ct_cc, "--calls", "gcc"]),
                 "--calls=switchable, enabled": cost(
                     "switched", [*ct_cc, "--calls=switchable", "gcc"], "env", "CT_CALLS=*"),
                 "uftrace, -pg": cost("theirs", ["gcc", "-pg"], "uftrace", "record", "--no-libcall",
                                      "--no-event")}
    print(f"{'a function event':<28}{'bytes':>8}{'elapsed ns':>12}{'processor ns':>14}")
    for name, tool in tools.items():
        print(f"{name:<28}{tool.size:>8.2f}{tool.elapsed - plain.elapsed:>12.1f}"
              f"{tool.processor - plain.processor:>14.1f}")


if __name__ == "__main__":
    main()
