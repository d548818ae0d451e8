"""--calls=totals on a Cortex-M3 at -Os: what it costs, and how true its times are."""
import json
import sys

from harness import ROOT, Bench, print_table

sys.path.append(str(ROOT / "unittests" / "system"))
from targets import CORTEX_M3, RUNTIME_SOURCES  # type: ignore  # noqa: E402

SOURCE = ROOT / "benchmarks" / "totals.c"
COUNTER = "-DCT_CLOCK_READ()=(*(volatile uint32_t *)0x40028018)"
TOTALS = ("-DCT_TOTALS=1", "-DCT_TASK_EVENTS=0")
FUNCTIONS = ("of_0", "of_10", "of_100", "of_1000", "of_ten_calls")
INSTRUCTIONS_IN_A_TICK = 40


def run(bench: Bench, calls: str, *flags: str) -> tuple[dict[str, float], int, int]:
    """Each function's instructions beyond those of an empty one; the image's flash and RAM."""
    bench.run("ct-cc", "--coverage=none", f"--calls={calls}", *CORTEX_M3.flags(), "-DDUMP", "-c",
              SOURCE, "-o", "app.o")
    bench.run(*CORTEX_M3.flags(), COUNTER, *flags, *CORTEX_M3.link_flags(), "-nostdlib", "app.o",
              *CORTEX_M3.board_sources(), *RUNTIME_SOURCES, "-o", "app.elf")
    bench.run(*CORTEX_M3.command(serial="file:uart.txt"))
    idle, *spent = map(int, (bench.folder / "uart.txt").read_text().splitlines()[0].split())
    text, data, bss = map(int, bench.run("arm-none-eabi-size", "app.elf").split()[6:9])
    tenths = zip(FUNCTIONS, spent)
    return {name: (count - idle) / 10 for name, count in tenths}, text + data, data + bss


def net_times(bench: Bench) -> dict[str, float]:
    """Of the last run: each function's mean, in instructions."""
    report = json.loads(bench.run("ct-report", "profile", "--format", "json", "uart.txt"))
    return {row["name"]: row["net_total_time"] / row["calls"] * INSTRUCTIONS_IN_A_TICK
            for row in report["functions"] if row["calls"]}


def measure(bench: Bench) -> None:
    plain, flash, ram = run(bench, "false")
    builds = {"--calls": run(bench, "true", "-DCT_FLIGHT_RECORDER=1"),
              "--calls=totals": run(bench, "totals", *TOTALS)}
    print_table("A call with probes, and the runtime with six functions",
                ["", "added instructions", "added flash", "added RAM"],
                ([name, f"{spent['of_10'] - plain['of_10']:.0f}", code - flash, data - ram]
                 for name, (spent, code, data) in builds.items()))
    totals = net_times(bench)
    run(bench, "true", "-DCT_BUFFER_BYTES=1048576")
    events = net_times(bench)
    print_table("Net times, in instructions", ["function", "true", "--calls", "--calls=totals"],
                ([name, f"{plain[name]:.0f}", f"{events[name]:.1f}", f"{totals[name]:.1f}"]
                 for name in FUNCTIONS[1:]))
