"""Tasks that are renamed, and interrupts that the vector table names."""
from typing import Any

import pytest

import perfetto
from workspace import RUNTIME, Workspace

RENAMES = r"""
#include "ct_hooks.h"
#include <stdlib.h>
int main(void) {
  void *volatile kept;
  ct_task_create(1, "pthread");
  ct_task_enter(1);
  kept = malloc(24);
  ct_task_rename(1, "sensor");
  ct_task_switch(1, 2);
  ct_task_switch(2, 1);
  ct_task_exit(1);
  return !kept;
}
"""


def test_every_view_follows_a_rename(work: Workspace) -> None:
    work.run("ct-cc", "--memory", "gcc", "-DTAG_DEST=CT_DEVICE_DRV", f"-I{RUNTIME / 'include'}",
             work.write("app.c", RENAMES), "-o", "app")
    work.run("./app")
    report = work.report("tasks")
    assert report["warnings"] == []
    assert [(task["name"], task["former_names"], task["entries"]) for task in report["tasks"]
            if task["kind"] == "task"] == [("sensor", ["pthread"], 2), ("task 0x2", [], 1)]
    assert "task sensor" in work.run("ct-report", "memory", "run.ctc", status=None).stdout

    events = work.report("trace", "--task", "pthread", "run.ctc")["events"]
    assert [(event["task"], event["text"]) for event in events[3:5]] == \
        [("sensor", "renamed to sensor"), ("sensor", "switched out")]
    for form, read in ("perfetto", perfetto.read_json), ("perfetto-protobuf",
                                                         perfetto.read_protobuf):
        work.run("ct-report", "trace", "--format", form, "-o", "tracks", "run.ctc")
        assert [name for track, name, _, _ in read(work.folder / "tracks").slices
                if track == "sensor"] == ["pthread", "sensor"]


STARTUP = r"""
void Reset_Handler(void) { for (;;) {} }
void Default_Handler(void) { for (;;) __asm__("nop"); }
void SysTick_Handler(void) { __asm__("nop"); }
void Bus_Handler(void) { __asm__("sev"); }
static void uart(void) { __asm__("wfi"); }
void Timer_Handler(void) __attribute__((weak, alias("Default_Handler")));
void Dma_Handler(void) __attribute__((weak, alias("Default_Handler")));
__attribute__((section(".table"), used)) void (*const table[])(void) = {
    (void (*)(void))0x20001000, Reset_Handler, Default_Handler, Default_Handler,
    [5] = Bus_Handler, [7] = (void (*)(void))0xefff1234,
    [15] = SysTick_Handler, uart, Timer_Handler, Dma_Handler};
"""
SCRIPTS = {
    "first in the code": "SECTIONS { .text 0 : { KEEP(*(.table)) *(.text*) } }",
    "after a boot header": """ENTRY(Reset_Handler) SECTIONS {
        .text 0x10000000 : { LONG(1) . = 256; KEEP(*(.table)) *(.text*) } }"""}
NUMBERS = (5, 15, 16, 17, 99)
BY_NAME = "D 0x72780000\nD 0x10\nC 0x2a520000\nD 0x72780000\nD 0x10\nC 0x2a620000\n"


def interrupts(work: Workspace, *options: str) -> dict[int, Any]:
    return {row["id"]: row["name"] for row in work.report("tasks", *options)["interrupts"]}


@pytest.mark.parametrize("script", SCRIPTS)
def test_interrupts_are_named_after_their_own_handlers(work: Workspace, script: str) -> None:
    work.run("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-nostdlib", work.write("start.c", STARTUP),
             "-T", work.write("app.ld", SCRIPTS[script]), "-o", "app.elf")
    work.write("run.tags", "".join(f"C {0x2a500000 | number:#x}\nC {0x2a600000 | number:#x}\n"
                                   for number in NUMBERS))
    unnamed = {number: f"interrupt {number}" for number in NUMBERS}
    assert interrupts(work, "run.tags") == unnamed
    assert interrupts(work, "--elf", "app.elf", "run.tags") == \
        {**unnamed, 15: "SysTick_Handler", 16: "uart"}
    for name in "SysTick_Handler", "interrupt 15":
        assert len(work.report("trace", "--elf", "app.elf", "--task", name,
                               "run.tags")["events"]) == 2
    work.write("named.tags", BY_NAME)
    assert interrupts(work, "--elf", "app.elf", "named.tags") == {16: "rx"}
