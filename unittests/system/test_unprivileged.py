"""Unprivileged tasks on Cortex-M, with and without an MPU."""
import re
from dataclasses import replace
from typing import Sequence

import pytest

from gdb_server import emulator, serve
from targets import BOARDS, CORTEX_M3, CORTEX_M33, Target
from workspace import INPUTS, ROOT, Workspace, line_of

FIRMWARE = INPUTS / "firmware"
ROUNDS = 400
TASKS = """#include "ct.h"
#include "ct_backtrace.h"
#include <stddef.h>
void check_unprivileged(void);
void *take(size_t size, unsigned long tag);
__attribute__((noinline)) static int is_odd(unsigned number) {
  if (number % 2)
    return 1; /* odd */
  return 0;
}
void work(unsigned task) {
  for (unsigned round = 0; round != ROUNDS; round++) {
    CHECK;
    ct_mark_value(task, round + is_odd(round));
  }
}
"""
LEND = ["-DCT_SVC_HANDLER=kernel_call", "-Dct_svc_handler=SVC_Handler"]
KEEP = ["-Dkernel_call=SVC_Handler"]
SHARED = "--counter-section=.bss.ct_shared"


def built_for(cpu: str, target: Target) -> Target:
    return replace(target, compiler=("arm-none-eabi-gcc", f"-mcpu={cpu}", "-mthumb"))


ARMV6, ARMV7 = built_for("cortex-m0plus", CORTEX_M3), CORTEX_M3
BASELINE, MAINLINE = built_for("cortex-m23", CORTEX_M33), built_for("cortex-m33", CORTEX_M33)


def run_tasks(work: Workspace, target: Target, flags: Sequence[str], instrument: Sequence[str],
              source: str = TASKS) -> None:
    """The linker script gets the lines that the manual gives."""
    manual = (ROOT / "docs" / "silicon.md").read_text()
    [recipe] = re.findall(r"^ *\. = ALIGN\(4K\);.*$", manual, re.M)
    work.write("sections.ld", (BOARDS / "sections.ld").read_text().replace(
        "board_bss = .;", f"board_bss = .; {recipe}"))
    work.write("tasks.c", source)
    check = "" if target is ARMV6 else "check_unprivileged()"
    target.build(work, ["tasks.c"], [f"-DROUNDS={ROUNDS}", f"-DCHECK={check}", *flags,
                                     "-DCT_BUFFER_BYTES=131072", "-DCT_CLOCK=CT_CLOCK_SYSTICK"],
                 instrument, plain=[FIRMWARE / "unprivileged_kernel.c"])
    target.run(work)


def odd_rounds(work: Workspace) -> int:
    return work.line_counts("tasks.c")[line_of(work.folder / "tasks.c", "odd")]


@pytest.mark.parametrize("target, probe", [
    (ARMV7, "atomic"), (ARMV7, "flag"), (ARMV7, "count"), (MAINLINE, "tag"), (MAINLINE, "bit"),
    (BASELINE, "atomic"), (ARMV6, "atomic")], ids=lambda v: v if isinstance(v, str) else
    v.compiler[1][6:])
def test_tasks_behind_an_mpu_lose_nothing(work: Workspace, target: Target, probe: str) -> None:
    run_tasks(work, target, [*LEND, "-DPROTECT"], [SHARED, "--calls", f"--probe={probe}"])
    # Plain counts are not exact under any kernel that preempts.
    least, most = {"flag": (1, 1), "bit": (1, 1), "count": (ROUNDS // 2, ROUNDS)}.get(
        probe, (ROUNDS, ROUNDS))
    assert least <= odd_rounds(work) <= most
    trace = work.report("trace")
    assert trace["warnings"] == []
    for number, name in enumerate(["first", "second"]):
        marks = [(event["mark"], event["value"]) for event in trace["events"]
                 if event["kind"] == "mark" and event["task"] == name]
        assert marks == [(number, value + value % 2) for value in range(ROUNDS)]
    calls = {entry["name"]: entry["calls"] for entry in work.report("profile")["functions"]}
    assert calls == {"work": 2, "is_odd": 2 * ROUNDS}
    assert work.report("coverage")["gaps"] == []


ALLOCATING = """#include "ct_backtrace.h"
#include <stdlib.h>
void *volatile kept[2] __attribute__((section(".bss.ct_shared")));
void work(unsigned task) {
  ct_backtrace_depth(1);
  for (unsigned round = 0; round != ROUNDS / 4; round++) {
    kept[task] = malloc(8 + task); /* leaks */
    if (round)
      free(kept[task]);
  }
}
"""
HEAP = """#include <stddef.h>
static size_t used __attribute__((section(".bss.ct_shared")));
void *malloc(size_t size) { return (char *)16 + __atomic_fetch_add(&used, 16, 0); }
void free(void *block) {}
"""


def test_a_leak_behind_an_mpu_has_its_task_and_backtrace(work: Workspace) -> None:
    work.write("heap.c", HEAP)
    work.run(*ARMV7.flags(), "-funwind-tables", "-c", "heap.c",
             ROOT / "runtime" / "src" / "ct_malloc.c")
    run_tasks(work, ARMV7, [*LEND, "-DPROTECT", "-funwind-tables", "-DCT_BACKTRACES",
                            "-DCT_NO_EXCEPTIONS", "-Wl,heap.o,ct_malloc.o"],
              [SHARED, "--memory"], ALLOCATING)
    memory = work.report("memory", "--elf", "app.elf", "run.ctc")
    [leak] = memory["leaks"]
    assert (leak["line"], leak["bytes"]) == (line_of(work.folder / "tasks.c", "leaks"), 17)
    assert sorted((origin["task"], origin["call_chain"][0]["function"])
                  for origin in leak["origins"]) == [("first", "work"), ("second", "work")]
    assert memory["errors"] == []


@pytest.mark.parametrize("options", [["--calls"], ["--probe=atomic"]], ids=["events", "counts"])
def test_without_the_handler_it_runs_and_the_reports_say_why(work: Workspace,
                                                             options: list[str]) -> None:
    """Reading SysTick would fault, and an event would be torn by the next switch."""
    quiet = TASKS.replace("ct_mark_value(task, round + is_odd(round))",
                          "for (volatile int n = is_odd(round); n < 20; n++) {}")
    run_tasks(work, ARMV7, KEEP, options, quiet)
    assert odd_rounds(work) > 0
    for view in ("coverage", "tasks"):
        [gap] = work.report(view)["gaps"]
        assert "CT_SVC_HANDLER" in gap["reason"]
    assert all(task["entries"] >= 50 for task in work.report("tasks")["tasks"])
    assert work.report("profile")["functions"] == []
    ARMV7.debug(work, "break board_exit", "continue", "ct-dump ram.srec")
    with emulator(work, ARMV7) as port:
        serve(work, port, "--until", "ct_dump")
    for capture in (["run.ctc"], ["--elf", "app.elf", "ram.srec"]):
        assert "CT_SVC_HANDLER" in work.report("coverage", *capture)["gaps"][0]["reason"]


@pytest.mark.parametrize("lends", [True, False])
def test_a_dump_from_unprivileged_code(work: Workspace, lends: bool) -> None:
    work.write("main.c", """#include "board.h"
        #include "ct.h"
        void kernel_call(void) { board_exit(0); }
        int main(void) {
          ct_mark(1);
          __asm__ volatile("msr control, %0\\nisb" : : "r"(1));
          ct_mark(2);
          ct_dump(board_sink, 0);
          __asm__ volatile("svc 0");
        }""")
    ARMV7.build(work, ["main.c"], [*(LEND if lends else KEEP), "-DCT_CLOCK=CT_CLOCK_CYCLES",
                                   "-flto"])
    ARMV7.run(work)
    trace = work.report("trace")
    assert [event["mark"] for event in trace["events"]] == ([1, 2] if lends else [])
    assert any("CT_SVC_HANDLER" in gap["reason"] for gap in trace["gaps"]) != lends


def test_ct_cc_links_the_handler_that_the_settings_ask_for(work: Workspace) -> None:
    work.write("ct.yaml", "runtime-defines: [CT_SVC_HANDLER=kernel_call, "
                          "ct_svc_handler=SVC_Handler]\nbuffer-bytes: 65536\n")
    work.write("tasks.c", TASKS)
    work.run(*ARMV7.flags(), "-c", FIRMWARE / "unprivileged_kernel.c", *ARMV7.board_sources())
    work.run("ct-cc", "--calls", *ARMV7.flags(), f"-DROUNDS={ROUNDS}", "-DCHECK=", "tasks.c",
             "unprivileged_kernel.o", "board.o", "mps2-an385.o", *ARMV7.link_flags(), "-oapp.elf")
    ARMV7.run(work)
    profile = work.report("profile")
    assert sum(function["calls"] for function in profile["functions"]) == 2 + 2 * ROUNDS
    assert not any("CT_SVC_HANDLER" in gap["reason"] for gap in profile["gaps"])
