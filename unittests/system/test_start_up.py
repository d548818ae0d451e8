"""How firmware is put together: probes that run before RAM is set up, code that the linker drops,
and a runtime without TAG_DEST."""
import pytest

from gdb_server import emulator, serve
from targets import (BOARDS, CORTEX_M0, CORTEX_M3, CORTEX_M4F, CORTEX_M33, RISCV32,
                     RUNTIME_SOURCES, SOFTWARE_PROBE, Target)
from workspace import INPUTS, RUNTIME, Workspace, line_of

EARLY = """#include "board.h"
#include "ct.h"
#include "ct_hooks.h"
static char heap[8];
int copied = 42, cleared[64];
__attribute__((noinline)) void *malloc(size_t size) { return size > 8 ? 0 : heap; }
__attribute__((noinline)) void free(void *block) { __asm__ volatile("" : : "r"(block)); }
__attribute__((noinline)) static void set_clocks(int fast) {
  for (volatile int i = 0; i < 40; i++)
    if (fast && i > 50)
      board_print("never"); /* never */
}
void SystemInit(void) {
  set_clocks(1);
  ct_mark(1);
  free(malloc(4));
}
int main(void) {
  int sum = copied;
  for (int i = 0; i < 64; i++)
    sum |= cleared[i]; /* in main */
  ct_mark(2);
  ct_dump(board_sink, 0);
  return sum != 42;
}
"""


def build_all_instrumented(work: Workspace, target: Target, options: str, flags: str) -> None:
    """The start-up files too, so that probes run amid the copying and the clearing."""
    work.write("early.c", EARLY)
    compiler = [*target.flags(), "-ffreestanding", *flags.split()]
    if "TAG_DEST" in flags:
        compiler.remove(SOFTWARE_PROBE)
    work.run("ct-cc", "--coverage=mcdc", *options.split(), *compiler, "-c", "early.c",
             *target.board_sources())
    wrappers = [RUNTIME / "src" / "ct_malloc.c"] * ("--memory" in options)
    work.run(*compiler, *target.link_flags(), "early.o", "board.o", f"{target.board}.o",
             *RUNTIME_SOURCES, *wrappers, "-nostdlib", "-lgcc", "-oapp.elf")


@pytest.mark.parametrize("target, options, flags", [
    (CORTEX_M0, "--probe=bit --calls=switchable", ""),
    (CORTEX_M3, "--probe=flag --calls --memory",
     "-funwind-tables -DCT_BACKTRACES -DCT_NO_EXCEPTIONS -DCT_FLIGHT_RECORDER=1"),
    (CORTEX_M3, "--probe=bit --bit-band --calls=switchable --code-in-ram", ""),
    (CORTEX_M4F, "--probe=atomic --calls", "-O2 -DCT_CLOCK=CT_CLOCK_SYSTICK"),
    (CORTEX_M33, "--probe=tag", "-DCT_BUFFER_BYTES=65536 -DCT_FLIGHT_RECORDER=1"),
    (RISCV32, "--probe=count --calls", "-DCT_CLOCK=CT_CLOCK_CYCLES"),
], ids=lambda value: getattr(value, "board", None))
def test_probes_in_start_up_are_harmless(work: Workspace, target: Target, options: str,
                                         flags: str) -> None:
    build_all_instrumented(work, target, options, flags)
    source = work.folder / "early.c"
    for seed in range(1, 4):
        target.run(work, seed=seed)
        counts = work.line_counts("early.c")
        assert counts[line_of(source, "never")] == 0
        assert counts[line_of(source, "in main")] == (1 if "flag" in options or "bit" in options
                                                      else 64)
        events = work.report("trace")["events"]
        assert [event["mark"] for event in events if event["kind"] == "mark"] == [2]


def test_ports_are_not_written_before_their_pointers_are_set(work: Workspace) -> None:
    build_all_instrumented(work, CORTEX_M3, "--probe=tag --calls", "-DTAG_DEST=TAG_TO_PTR")
    for seed in range(1, 6):
        CORTEX_M3.run(work, seed=seed)
    assert "= 0x2" in CORTEX_M3.debug(work, "break board_exit", "continue", "print/x ct_port[0]")


def test_discarded_functions_take_no_ram(work: Workspace) -> None:
    work.write("library.c", "int used(void) { return 0; }\n" + "".join(
        f"int spare_{n}(int a, int b) {{ if (a > {n} && b) return 1; return 0; }}\n"
        for n in range(100)))
    work.write("main.c", '#include "board.h"\n#include "ct.h"\nint used(void);\n'
                         "int main(void) { used(); ct_dump(board_sink, 0); return 0; }\n")
    ram = []
    for probed, plain in (([], ["library.c"]), (["library.c"], [])):
        CORTEX_M0.build(work, probed, instrument=["--coverage=mcdc"], plain=["main.c", *plain])
        ram.append(sum(map(int, work.run("arm-none-eabi-size", "app.elf").stdout.split()[7:9])))
    assert 0 < ram[1] - ram[0] <= 16
    CORTEX_M0.run(work)
    [file] = work.report("coverage")["files"]
    assert [function["name"] for function in file["functions"] if function["count"]] == ["used"]


def build_without_tag_dest(work: Workspace, *options: str) -> None:
    work.write("main.c", '#include "board.h"\n#include "ct.h"\n'
                         "int main(void) { ct_mark(1); ct_dump(board_sink, 0); return 0; }\n")
    CORTEX_M3.build(work, ["main.c"], ["-UTAG_DEST"], options)
    CORTEX_M3.debug(work, "break board_exit", "continue", "ct-dump ram.srec")


def names_tag_dest(work: Workspace, view: str, *captures: str) -> bool:
    return any("TAG_DEST" in gap["reason"] for gap in work.report(view, *captures)["gaps"])


def test_every_event_report_names_a_missing_tag_dest(work: Workspace) -> None:
    build_without_tag_dest(work, "--calls")
    for view in ("memory", "tasks", "profile", "trace"):
        assert names_tag_dest(work, view)
    assert "TAG_DEST" in work.run("ct-report", "html", "-o", "report.html", "run.ctc").stderr
    assert not names_tag_dest(work, "coverage")
    work.run("ct-report", "merge", "-o", "merged.ctc", "run.ctc")
    assert names_tag_dest(work, "tasks", "merged.ctc")
    assert names_tag_dest(work, "tasks", "--elf", "app.elf", "ram.srec")
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "board_exit")
    assert names_tag_dest(work, "tasks")
    work.write("tags.txt", "C 0x25000001\n")
    assert not names_tag_dest(work, "trace", "run.ctc", "tags.txt")


@pytest.mark.parametrize("probe", ["flag", "tag"])
def test_coverage_needs_tag_dest_only_for_tag_probes(work: Workspace, probe: str) -> None:
    build_without_tag_dest(work, f"--probe={probe}")
    assert names_tag_dest(work, "coverage") == (probe == "tag")
    html = work.run("ct-report", "html", "-o", "report.html", "run.ctc")
    assert ("TAG_DEST" in html.stderr) == (probe == "tag")
    assert names_tag_dest(work, "trace")


@pytest.mark.parametrize("hooks, runtime", [("-UTAG_DEST", "-O"), ("-O", "-UTAG_DEST")])
def test_hooks_with_another_tag_dest_do_not_link(work: Workspace, hooks: str, runtime: str) -> None:
    work.write("main.c", "void exit_hook(unsigned long);\nint main(void) { exit_hook(1); }\n")
    work.run(*CORTEX_M3.flags(), hooks, "-c", "main.c", INPUTS / "firmware" / "guide_hooks.c")
    failed = work.run(*CORTEX_M3.flags(), runtime, *CORTEX_M3.link_flags(), f"-I{BOARDS}", "main.o",
                      "guide_hooks.o", *CORTEX_M3.board_sources(), *RUNTIME_SOURCES, status=1)
    assert "TAG_DEST=CT_DEVICE_DRV" in failed.stderr
