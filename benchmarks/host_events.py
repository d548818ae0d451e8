"""The bytes and the time of a function event on the host, beside uftrace's.

Each tool records the same calls to a file. A run of N calls is taken from a run of 11 N, so that
starting and stopping do not count, and the plain program's time is taken from both tools'.
Each time is the least of several runs. Processor time includes uftrace's recording process.
"""
import shutil
from typing import NamedTuple

from harness import Bench, print_table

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


def run_once(bench: Bench, command: list[str]) -> Cost:
    output = bench.folder / "output"
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir()
    used = bench.usage(*command, CT_CAPTURE="output/run.ctc")
    size = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    return Cost(size, used.wall_seconds * 1e9, used.cpu_seconds * 1e9)


def cost_of_event(bench: Bench, compiler: list[str], *recorder: str) -> Cost:
    """In bytes and nanoseconds."""
    rounds, repeats = (1000, 1) if bench.quick else (100_000, 5)
    bench.run(*compiler, "-O2", "calls.c", "-o", "calls")

    def least(count: int) -> Cost:
        runs = [run_once(bench, [*recorder, "./calls", str(count)]) for _ in range(repeats)]
        return Cost(*(min(column) for column in zip(*runs)))

    events = 10 * rounds * EVENTS_A_ROUND
    pairs = zip(least(rounds), least(11 * rounds))
    return Cost(*((long - short) / events for short, long in pairs))


def measure(bench: Bench) -> None:
    (bench.folder / "calls.c").write_text(PROGRAM)
    ct_cc = ["ct-cc", "--coverage=none"]
    plain = cost_of_event(bench, ["gcc"])
    tools = {
        "`--calls`": cost_of_event(bench, [*ct_cc, "--calls", "gcc"]),
        "`--calls=switchable`, enabled":
            cost_of_event(bench, [*ct_cc, "--calls=switchable", "gcc"], "env", "CT_CALLS=*"),
        "uftrace, `-pg`": cost_of_event(bench, ["gcc", "-pg"], "uftrace", "record", "--no-libcall",
                                        "--no-event", "--data=output/uftrace"),
    }
    print_table("Function events on Linux", ["", "bytes", "elapsed", "processor time"],
                ((name, f"{tool.size:.2f}", f"{tool.elapsed - plain.elapsed:.1f} ns",
                  f"{tool.processor - plain.processor:.1f} ns") for name, tool in tools.items()))
