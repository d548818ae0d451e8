"""The bare-metal runtime on each port, under QEMU."""
import re
from typing import Any

import pytest

from power_on import noise
from targets import (AVR, BOARDS, CORTEX_M0, CORTEX_M3, CORTEX_M4F, CORTEX_M7, CORTEX_M33, KIB,
                     POWERPC, RAM_SEED, RISCV32, RUNTIME_SOURCES, SOFTWARE_PROBE, Target)
from workspace import INPUTS, RUNTIME, Workspace

FIRMWARE = INPUTS / "firmware"
PORTABLE = (FIRMWARE / "portable.c").read_text()
POOL_MAP = f"--map={INPUTS / 'pool_app' / 'ctrtosnamewrap.map'}"
HEADERS = '#include "board.h"\n#include "ct.h"\n#include "ct_hooks.h"\n'
SYSTICK = "volatile uint32_t *const systick = (volatile uint32_t *)0xe000e010;\n"

# GDB stops in `halt`, where nothing more runs than had run when both forms were sent.
FINISH = HEADERS + """
__attribute__((noinline)) void halt(void) { board_exit(0); }
void finish(void) {
  SEND(board_sink, 0);
  board_print("and again");
  ct_dump_text(board_sink, 0);
  halt();
}
"""


def marked_hits(source: str) -> dict[int, int]:
    return {number: int(found[1]) for number, line in enumerate(source.splitlines(), 1)
            if (found := re.search(r"/\* hits (\d+)", line))}


def expect_hits(work: Workspace, name: str, *capture: str, counted: bool = True) -> None:
    wanted = marked_hits((work.folder / name).read_text())
    counts = work.line_counts(name, *capture)
    assert wanted and {line: counts[line] for line in wanted} == \
        {line: hits if counted else min(hits, 1) for line, hits in wanted.items()}


def results(work: Workspace, *capture: str) -> tuple[dict[int, int], Any]:
    leaks = work.report("memory", *capture)["leaks"]
    return (work.line_counts("portable.c", *capture),
            [(leak["line"], leak["bytes"], leak["blocks"]) for leak in leaks])


def build_portable(work: Workspace, target: Target, *flags: str, probe: str = "atomic") -> None:
    work.write("portable.c", PORTABLE)
    work.write("finish.c", FINISH)
    target.build(work, ["portable.c"], flags, [POOL_MAP, f"--probe={probe}"],
                 plain=["finish.c", FIRMWARE / "pool.c"])


@pytest.fixture(scope="module")
def on_host(tmp_path_factory: pytest.TempPathFactory) -> tuple[dict[int, int], Any]:
    work = Workspace(tmp_path_factory.mktemp("host"))
    work.write("portable.c", PORTABLE)
    work.write("finish.c", "#include <stdlib.h>\nvoid finish(void) { exit(0); }\n"
                           "void board_print(const char *text) { abort(); }\n")
    flags = [SOFTWARE_PROBE, f"-I{BOARDS}", f"-I{RUNTIME / 'include'}"]
    work.run("gcc", *flags, "-c", "finish.c", FIRMWARE / "pool.c")
    work.run("ct-cc", POOL_MAP, "--probe=atomic", "gcc", *flags, "portable.c", "finish.o", "pool.o")
    work.run("./a.out")
    expect_hits(work, "portable.c")
    found = results(work, "run.ctc")
    assert found[1] == [(PORTABLE[:PORTABLE.index("/* leaks")].count("\n") + 1, 24, 1)]
    return found


@pytest.mark.parametrize("target", [CORTEX_M0, CORTEX_M3, CORTEX_M4F, CORTEX_M7, CORTEX_M33,
                                    POWERPC, RISCV32], ids=lambda t: t.board)
def test_each_port_and_its_ram_agree_with_the_host(work: Workspace, target: Target,
                                                   on_host: Any) -> None:
    build_portable(work, target, "-DSEND=ct_dump")
    target.debug(work, "break halt", "continue", "ct-dump ram.srec")
    binary, text = (work.folder / "run.ctc").read_bytes().split(b"and again")
    work.write("binary.ctc", binary)
    work.write("console.log", text)
    assert results(work, "binary.ctc") == on_host
    assert work.line_counts("portable.c", "console.log") == on_host[0]
    assert results(work, "--elf", "app.elf", "ram.srec") == on_host


@pytest.mark.parametrize("target", [CORTEX_M0, CORTEX_M3, CORTEX_M33, POWERPC, RISCV32, AVR],
                         ids=lambda t: t.board)
def test_boards_boot_with_noise_in_ram(work: Workspace, target: Target) -> None:
    work.write("main.c", HEADERS + """
        static char left[8] __attribute__((section(".noinit")));
        int main(void) { board_sink(0, left, sizeof left); return 0; }""")
    work.run(*target.flags(), *target.link_flags(), "main.c", *target.board_sources(),
             *([] if target is AVR else ["-nostdlib", "-lgcc"]), "-o", "app.elf")
    sent = target.run(work)[:8]
    assert len(sent) == 8 and sent in noise(target.ram_bytes, RAM_SEED)


def test_noisy_console_log_gives_the_events_too(work: Workspace, on_host: Any) -> None:
    build_portable(work, CORTEX_M3, "-DSEND=ct_dump_text")
    lines = CORTEX_M3.run(work).splitlines()
    work.write("console.log", b"".join(b"[0.1] other output\r\n[0.2] %s\r\n" % x for x in lines))
    assert results(work, "console.log") == on_host


@pytest.mark.parametrize("probe", ["flag", "bit", "atomic"])
def test_coverage_on_avr(work: Workspace, probe: str) -> None:
    work.write("portable.c", PORTABLE)
    work.write("finish.c", FINISH)
    flags = [*AVR.flags(), "-DSEND=ct_dump_text"]
    work.run("ct-instrument", "--unit-table", f"--probe={probe}", "portable.c", "-o", "out",
             "--cc", flags[0], "--", *flags[1:])
    work.run(*flags, "-w", *AVR.link_flags(), *(work.folder / "out").glob("*.c"), "finish.c",
             FIRMWARE / "pool.c", *AVR.board_sources(), *RUNTIME_SOURCES, "-o", "app.elf")
    AVR.run(work)
    expect_hits(work, "portable.c", counted=probe == "atomic")
    expect_hits(work, "portable.c", "--elf", "app.elf", "ram.bin", counted=probe == "atomic")


def test_bit_band_sets_the_bits_that_the_masked_update_sets(work: Workspace) -> None:
    work.write("portable.c", PORTABLE)
    work.write("finish.c", FINISH)
    reports = []
    for way in ([], ["--bit-band"]):
        CORTEX_M3.build(work, ["portable.c"], ["-DSEND=ct_dump"],
                        ["--probe=bit", "--coverage=mcdc", *way],
                        plain=["finish.c", FIRMWARE / "pool.c"])
        CORTEX_M3.run(work)
        expect_hits(work, "portable.c", counted=False)
        reports.append(work.report("coverage")["files"])
        assert ("ct_set_bit" in work.run("arm-none-eabi-nm", "app.elf").stdout) == (not way)
    assert reports[0] == reports[1]
    work.write("host.c", "int main(void) { return 0; }\n")
    assert "Cortex-M" in work.run("ct-cc", "--bit-band", "gcc", "host.c", status=2).stderr


def test_endless_loop_dumped_from_an_interrupt(work: Workspace) -> None:
    work.write("main.c", HEADERS + SYSTICK + """
        int never;
        static unsigned spins;
        void SysTick_Handler(void) { ct_dump(board_sink, 0); board_exit(0); }
        int main(void) {
          systick[1] = 1000;
          systick[0] = 7;
          while (!never)
            spins++; /* hits 1 */
          spins = 0; /* hits 0 */
          return 1; /* hits 0 */
        }""")
    CORTEX_M3.build(work, ["main.c"])
    CORTEX_M3.run(work)
    expect_hits(work, "main.c")


def test_counts_are_exact_under_interrupts_without_atomics(work: Workspace) -> None:
    work.write("main.c", HEADERS + SYSTICK + """
        static volatile unsigned ticks, sink;
        static void shared(void) {
          sink = 1; /* hits 30500 */
        }
        void SysTick_Handler(void) {
          shared();
          systick[1] = 20 + ticks % 7;
          if (++ticks == 500)
            systick[0] = 0;
        }
        int main(void) {
          systick[1] = 20;
          systick[0] = 7;
          for (int i = 0; i < 30000; i++)
            shared();
          ct_dump(board_sink, 0);
          return ticks != 500;
        }""")
    CORTEX_M0.build(work, ["main.c"], instrument=["--probe=atomic"])
    CORTEX_M0.run(work)
    expect_hits(work, "main.c")


def test_systick_keeps_time_over_its_wraps(work: Workspace) -> None:
    """Each mark carries the board's own counter, which runs at the same rate."""
    work.write("main.c", HEADERS + SYSTICK + """
        void SysTick_Handler(void) { ct_clock_tick(); }
        static void spin(unsigned ticks) {
          for (uint32_t start = BOARD_COUNTER; BOARD_COUNTER - start < ticks;) {}
        }
        int main(void) {
          systick[1] = 99;
          systick[0] = 7;
          spin(5);
          for (unsigned i = 0; i < 300; i++) {
            unsigned long state = ct_lock();
            spin(i % 60);
            ct_mark_value(1, BOARD_COUNTER);
            ct_unlock(state);
            spin(i * 37 % 350);
          }
          ct_dump(board_sink, 0);
          return 0;
        }""")
    CORTEX_M3.build(work, [], ["-DCT_CLOCK=CT_CLOCK_SYSTICK", "-DCT_CLOCK_HZ=25000000"],
                    plain=["main.c"])
    CORTEX_M3.run(work)
    trace = work.report("trace")
    drift = [event["time"] - event["value"] for event in trace["events"]]
    assert len(drift) == 300 and max(drift) - min(drift) <= 2
    assert trace["clock"]["ticks_per_second"] == 25_000_000


@pytest.mark.parametrize("target, moves", [(CORTEX_M3, False), (RISCV32, True), (POWERPC, True)],
                         ids=lambda value: getattr(value, "board", ""))
def test_cycle_counter(work: Workspace, target: Target, moves: bool) -> None:
    """QEMU's DWT stands still, which the report must say."""
    work.write("main.c", HEADERS + """
        int main(void) {
          ct_task_enter(1);
          for (volatile int i = 0; i < 1000; i++) {}
          ct_task_exit(1);
          ct_dump(board_sink, 0);
          return 0;
        }""")
    target.build(work, [], ["-DCT_CLOCK=CT_CLOCK_CYCLES"], plain=["main.c"])
    target.run(work)
    report = work.report("tasks")
    assert bool(report["tasks"][0]["run_time"]) == moves
    assert any("clock" in warning["kind"] for warning in report["warnings"]) != moves


@pytest.mark.parametrize("status, key", [(3, 0xc5acce55), (1, 0), (0, 0)],
                         ids=["locked", "open", "no-lock"])
def test_the_dwt_gets_its_key_only_if_it_is_locked(work: Workspace, status: int, key: int) -> None:
    """QEMU has no DWT, so RAM stands in for its registers."""
    work.write("main.c", HEADERS + f"""
        int main(void) {{
          CT_DWT[0] = CT_DWT[0xfb0 / 4] = 0;
          CT_DWT[0xfb4 / 4] = {status};
          ct_mark(1);
          return CT_DWT[0] != 1 || CT_DWT[0xfb0 / 4] != {key}u;
        }}""")
    CORTEX_M7.build(work, [], ["-DCT_CLOCK=CT_CLOCK_CYCLES",
                               "-DCT_DWT=((volatile uint32_t *)0x20100000)"], plain=["main.c"])
    CORTEX_M7.run(work)


def test_a_core_without_a_cycle_counter_is_named(work: Workspace) -> None:
    failed = work.run(*CORTEX_M0.flags(), "-mcpu=cortex-m23", "-DCT_CLOCK=CT_CLOCK_CYCLES", "-c",
                      RUNTIME / "src" / "ct_recorder.c", status=1)
    assert "no cycle counter" in failed.stderr


def test_counters_add_up_over_resets(work: Workspace) -> None:
    work.write("main.c", HEADERS + """
        static unsigned boots __attribute__((section(".noinit")));
        __attribute__((noinline)) void halt(void) { board_exit(0); }
        int main(void) {
          boots = boots > 3 ? 1 : boots + 1; /* hits 3 */
          if (boots == 2)
            board_print("second boot\\n"); /* hits 1 */
          if (boots > 3)
            board_print("no such boot\\n"); /* hits 0 */
          ct_dump_text(board_sink, 0);
          while (boots < 3)
            *(volatile uint32_t *)0xe000ed0c = 0x05fa0004;
          halt();
        }""")
    CORTEX_M3.build(work, ["main.c"], ['-DCT_NOINIT_SECTION=".noinit.ct"'],
                    ["--probe=count", "--counter-section=.noinit.ct"])
    work.write("noise.bin", noise(32 * KIB, RAM_SEED))
    CORTEX_M3.debug(work, "restore noise.bin binary 0x20000000", "break halt", "continue",
                    "ct-dump ram.srec", seed=None)
    expect_hits(work, "main.c")
    expect_hits(work, "main.c", "--elf", "app.elf", "ram.srec")


@pytest.mark.parametrize("flags", [["-flto"], ["-fuse-ld=lld", "-B."]], ids=["lto", "lld"])
def test_descriptors_survive_the_linker(work: Workspace, flags: list[str]) -> None:
    (work.folder / "ld.lld").symlink_to("/usr/bin/ld.lld-19")
    work.write("library.c", "int twice(int n) {\n  return 2 * n; /* hits 1 */\n}\n"
                            "int dead_code(int n) {\n  return n; /* hits 0 */\n}\n")
    work.write("main.c", HEADERS + "int twice(int n);\n"
               "int main(void) { twice(1); ct_dump(board_sink, 0); return 0; }\n")
    work.run("ct-cc", *CORTEX_M3.flags(), *flags, "-c", "library.c")
    work.run("arm-none-eabi-gcc-ar", "rc", "library.a", "library.o")
    CORTEX_M3.build(work, ["main.c"], flags, plain=["library.a"])
    assert "dead_code" not in work.run("arm-none-eabi-nm", "app.elf").stdout
    CORTEX_M3.debug(work, "break board_exit", "continue", "ct-dump ram.srec")
    expect_hits(work, "library.c")
    expect_hits(work, "library.c", "--elf", "app.elf", "ram.srec")


def test_discarded_descriptors_are_diagnosed(work: Workspace) -> None:
    work.write("ct_units.ld", "/* As if the script had no fragment, and threw away the rest. */\n")
    work.write("discard.ld", "SECTIONS { /DISCARD/ : { *(ct_units) } }\n")
    work.write("main.c", HEADERS + "int main(void) { ct_dump(board_sink, 0); return 0; }\n")
    CORTEX_M3.build(work, ["main.c"], libraries=["-nostdlib", "-Tdiscard.ld"])
    CORTEX_M3.run(work)
    assert "ct_units" in work.run("ct-report", "coverage", "run.ctc", status=2).stderr
