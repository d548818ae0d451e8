"""How fast `ct-report profile` reads function events, beside `uftrace report`, and in what memory.

Both tools record the same program. Times are CPU time, the least of three runs.
"""
from typing import Iterator

from harness import Bench, print_table

FUNCTIONS = 64
EVENTS_A_ROUND = 8


def program() -> str:
    """Each round makes four calls, along one of 4,096 paths that a predictor cannot learn."""
    numbers = range(FUNCTIONS)
    return "\n".join([
        "#include <stdlib.h>",
        "#define CALLED __attribute__((noipa)) static void",
        "volatile unsigned sink;",
        *(f"CALLED leaf{n}(unsigned value) {{ sink = value + {n}; }}" for n in numbers),
        f"static void (*const leaves[])(unsigned) = {{{', '.join(f'leaf{n}' for n in numbers)}}};",
        *(f"CALLED step{n}(unsigned value) {{ leaves[value >> 20 & {FUNCTIONS - 1}](value); "
          f"leaf{n}(value); sink = 0; }}" for n in numbers),
        f"static void (*const steps[])(unsigned) = {{{', '.join(f'step{n}' for n in numbers)}}};",
        f"CALLED work(unsigned value) {{ steps[value >> 26 & {FUNCTIONS - 1}](value); sink = 1; }}",
        "int main(int argc, char **argv) {",
        "  unsigned value = 1;",
        "  for (long round = atol(argv[argc - 1]); round > 0; --round)",
        "    work(value = value * 1664525 + 1013904223);",
        "  return 0;",
        "}\n"])


def measure(bench: Bench) -> None:
    (bench.folder / "calls.c").write_text(program())
    bench.run("ct-cc", "--coverage=none", "--calls", "gcc", "-O2", "calls.c", "-o", "ours")
    bench.run("gcc", "-pg", "-O2", "calls.c", "-o", "theirs")
    fewer = 80_000 if bench.quick else 10_000_000

    def row(events: int, *command: str) -> list[object]:
        runs = [bench.usage(*command) for _ in range(3)]
        seconds = min(run.cpu_seconds for run in runs)
        return [f"`{' '.join(command[:2])}`", events, f"{seconds:.2f}",
                f"{events / seconds / 1e6:.1f}", max(run.peak_bytes for run in runs) >> 20]

    def rows() -> Iterator[list[object]]:
        bench.run("uftrace", "record", "--no-libcall", "--no-event", "./theirs",
                  str(fewer // EVENTS_A_ROUND))
        yield row(fewer, "uftrace", "report")
        for events in (fewer, 10 * fewer):
            rounds = events // EVENTS_A_ROUND
            bench.run("./ours", str(rounds), CT_CAPTURE="run.ctc")
            if f"\nwork,calls.c,{2 * FUNCTIONS + 6},{rounds}," not in bench.run(
                    "ct-report", "profile", "--format", "csv", "run.ctc"):
                raise SystemExit("the profile does not hold every call")
            yield row(events, "ct-report", "profile", "run.ctc")

    print_table("Reading function events",
                ["", "events", "seconds", "million events a second", "peak MiB"], rows())
