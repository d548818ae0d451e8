"""The bare-metal runtime on a Cortex-M3 at -Os: its flash, and what each event costs."""
import sys
from typing import Iterator

from harness import ROOT, Bench, print_table

sys.path.append(str(ROOT / "unittests" / "system"))
from targets import CORTEX_M3, RUNTIME_SOURCES  # type: ignore  # noqa: E402

COUNTER = "-DCT_CLOCK_READ()=(*(volatile uint32_t *)0x40028018)"
SYSTICK = "-DCT_CLOCK=CT_CLOCK_SYSTICK"

DUMP = "ct_dump(board_sink, 0)"
EVENTS = (f"{DUMP}; ct_drain(board_sink, 0); ct_task_create(1, 0); ct_task_enter(1);"
          "ct_task_exit(1); ct_task_delete(1); ct_isr_enter(1); ct_isr_exit(1); ct_mark(1);"
          "ct_function_enter(1); ct_function_exit(1); ct_allocated(0, 0, 0, 0); ct_freed(0, 0, 0);"
          "ct_memory_error(0, 0, 0, 0); ct_task_switch(1, 2); ct_clock_tick()")
ALL = (f"{EVENTS}; ct_start(); ct_reset(); ct_dump_text(board_sink, 0); ctDataTag(1); ctTag(1);"
       "ct_probe_hit(1); ct_probe_bit(0, 0); ct_probe_count(0)")
WAITS = (f"{EVENTS}; ct_object_create(1, 0, 0); ct_object_level(1, 0, 0); ct_object_take(1);"
         "ct_object_give(1); ct_object_miss(1); ct_task_wait(1); ct_task_ready(1);"
         "ct_task_timeout(1); ct_task_priority(1, 1); ct_blocking_call(1); ct_blocking_call_end()")

# In the order in which runtime_cost.c measures them.
EVENT_NAMES = ["task switch", "exit, then enter", "allocation", "function event",
               *(name + line for name in ("give", "take", "wait", "ready")
                 for line in ("", ", with a line")), "a blocking call with no event"]


def build(bench: Bench, *flags: str) -> None:
    bench.run(*CORTEX_M3.flags(), *flags, *CORTEX_M3.link_flags(), "-nostdlib",
              ROOT / "benchmarks" / "runtime_cost.c", *CORTEX_M3.board_sources(),
              *RUNTIME_SOURCES, "-o", "app.elf")


def size(bench: Bench, calls: str, *flags: str) -> tuple[int, int]:
    """The runtime's own symbols: flash, and RAM besides the buffer."""
    # The board's start-up code would otherwise bring ct_start into every image.
    build(bench, f"-DSIZE_OF={calls}", *flags, *([] if calls == ALL else ["-Wl,--wrap=ct_start"]))
    flash = ram = 0
    for line in bench.run("arm-none-eabi-nm", "-S", "-l", "app.elf").splitlines():
        fields = line.split()
        has_size = len(fields) >= 4 and len(fields[2]) == 1
        if not has_size or fields[3] == "ct_buffer":
            continue
        if fields[2] in "bB":
            ram += int(fields[1], 16)
        elif "/examples/board/" not in line and "runtime_cost.c" not in line:
            flash += int(fields[1], 16)
    return flash, ram


def event_costs(bench: Bench, name: str, clock: str, gap: int) -> list[str]:
    column = [f"{name}, {gap:,} between"]
    for waits in (0, 1):
        build(bench, clock, f"-DGAP={gap}", "-DCT_BUFFER_BYTES=131072", f"-DCT_WAITS={waits}")
        bench.run(*CORTEX_M3.command(serial="file:uart.txt"))
        rounds, idle, _, *costs = map(int, (bench.folder / "uart.txt").read_text().split())
        column += (f"{sent / rounds:.1f} B, {(spent - idle) / rounds:.0f}"
                   for spent, sent in zip(costs[::2], costs[1::2]))
    return column


def event_columns(bench: Bench) -> Iterator[list[str]]:
    yield event_costs(bench, "counter", COUNTER, 400)
    if not bench.quick:
        yield event_costs(bench, "counter", COUNTER, 40_000)
        yield event_costs(bench, "SysTick", SYSTICK, 400)


def measure(bench: Bench) -> None:
    parts = [("coverage and dump", DUMP, COUNTER), ("with events", EVENTS, COUNTER),
             ("with events, and CT_MEASURE_COST=0", EVENTS, COUNTER, "-DCT_MEASURE_COST=0"),
             ("with events, on SysTick", EVENTS, SYSTICK),
             ("and with ctTag, text, ct_start, ct_reset and every probe", ALL, COUNTER),
             ("with events and waits", WAITS, COUNTER, "-DCT_WAITS=1")]
    print_table("The runtime on a Cortex-M3", ["part", "flash", "RAM besides the buffer"],
                ([name, *size(bench, *how)]
                 for name, *how in parts[:3 if bench.quick else None]))
    header, *rows = zip(["", *EVENT_NAMES], *event_columns(bench), strict=True)
    print_table("Events: bytes sent, instructions", header, rows)
