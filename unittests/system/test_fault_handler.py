"""ct_fault_handler, when the stack is what is wrong."""
from typing import Any

import pytest

from targets import CORTEX_M0, CORTEX_M3, CORTEX_M4F, CORTEX_M7, CORTEX_M33, Target
from workspace import Workspace

PROGRAM = r"""#include "board.h"
#include "ct.h"
#include "ct_backtrace.h"
#define CALLED __attribute__((noinline, used))
#define ASM(text, ...) __asm__ volatile(".syntax unified\n" text : : __VA_ARGS__ : "memory")
#define ON_PSP(sp) ASM("msr psp, %0\nmsr control, %1\nisb\nmov lr, %2\nbx %3", \
                       "l"(sp), "l"(2), "l"(-1), "l"(task))
volatile float real = 1.5f;
volatile int sink;
uint64_t stack[128];
void ct_after_fault(void) {
  volatile char room[200];
  room[0] = room[199] = 0;
#ifdef __ARM_FP
  real *= 2;
#endif
  ct_dump(board_sink, 0);
  board_exit(3);
}
CALLED int endless(int depth) {
  volatile int pad[5];
  pad[0] = depth;
  return endless(depth + 1) + pad[0];
}
CALLED void crash(void) {
#ifdef __ARM_FP
  real *= 2;
#endif
  CRASH;
  sink = 1;
}
CALLED void middle(void) { crash(); sink = 2; }
CALLED void task(void) { middle(); sink = 3; }
int main(void) {
  ct_mark(7);
  START;
  return 0;
}
"""
UNDEFINED = '__asm__ volatile("udf #0")'
ON_OWN_STACK = "ON_PSP(stack + 128)"


def moved_to(address: int) -> str:
    return f'ASM("mov sp, %0\\nudf #0", "l"({address:#x}))'


def crash(work: Workspace, target: Target, start: str, how: str = UNDEFINED) -> Any:
    work.write("main.c", PROGRAM.replace("START", start).replace("CRASH", how))
    target.build(work, [], ["-funwind-tables", "-DCT_BACKTRACES", "-DCT_NO_EXCEPTIONS",
                            "-DCT_FLIGHT_RECORDER=1",
                            "-Wl,--defsym=HardFault_Handler=ct_fault_handler"], plain=["main.c"])
    target.run(work, status=3)
    return work.report("trace", "--elf", "app.elf", "run.ctc")


def frames_and_reason(trace: Any) -> tuple[list[str], str]:
    mark, fault = trace["events"]
    assert (mark["mark"], fault["kind"]) == (7, "fault")
    return ([frame["function"] for frame in fault.get("backtrace") or []],
            "".join(w["message"] for w in trace["warnings"] if w["kind"] == "unread-stack"))


def board(value: Any) -> Any:
    return getattr(value, "board", None)


@pytest.mark.parametrize("target, start", [
    (CORTEX_M0, ON_OWN_STACK), (CORTEX_M4F, ON_OWN_STACK), (CORTEX_M7, "task()"),
    (CORTEX_M33, ON_OWN_STACK),
    (CORTEX_M33, "*(volatile uint32_t *)0xe000ef34 |= 1 << 26; task()")], ids=board)
def test_a_sound_stack_is_walked_past_any_kind_of_frame(work: Workspace, target: Target,
                                                        start: str) -> None:
    frames, reason = frames_and_reason(crash(work, target, start))
    assert (frames[:3], reason) == (["crash", "middle", "task"], "")


@pytest.mark.parametrize("target, start, how, pointer", [
    (CORTEX_M0, "ON_PSP(0x20000008)", UNDEFINED, "0x1fffff"),
    (CORTEX_M0, ON_OWN_STACK, moved_to(0x20008020), "0x20008000"),
    (CORTEX_M0, ON_OWN_STACK, moved_to(0x10), "0xfffffff0"),
    (CORTEX_M3, "task()", moved_to(0x70000020), "0x70000000"),
    (CORTEX_M3, ON_OWN_STACK, moved_to(0x40010020), "0x40010000"),
    (CORTEX_M4F, ON_OWN_STACK, moved_to(0x70000068), "0x70000000"),
    (CORTEX_M7, "task()", moved_to(0x70000068), "0x70000000"),
    (CORTEX_M33, f'ASM("msr psplim, %0", "r"(stack + 32)); {ON_OWN_STACK}', "endless(0)", "0x3800"),
    (CORTEX_M33, 'ASM("msr msplim, %0", "r"(0x383ff000)); task()', "endless(0)", "0x383ff000"),
], ids=["off-the-start", "off-the-end", "null", "main-unmapped", "device", "float-unmapped",
        "float-main-unmapped", "process-limit", "main-limit"])
def test_a_bad_stack_pointer_is_named_and_no_frame_invented(work: Workspace, target: Target,
                                                            start: str, how: str,
                                                            pointer: str) -> None:
    frames, reason = frames_and_reason(crash(work, target, start, how))
    assert frames == [] and f"could not be read at its stack pointer, {pointer}" in reason


def test_a_stack_in_another_ram_gives_the_place_alone(work: Workspace) -> None:
    frames, reason = frames_and_reason(crash(work, CORTEX_M3, "ON_PSP(0x01001000)"))
    assert frames == ["crash"] and "is in no known stack" in reason


def test_an_overwritten_return_address_ends_the_backtrace(work: Workspace) -> None:
    smash = f"((volatile uint32_t *)(stack + 128))[-3] = 0x41414141; {UNDEFINED}"
    frames, reason = frames_and_reason(crash(work, CORTEX_M3, ON_OWN_STACK, smash))
    assert frames == ["crash", "middle"] and "cut short at 0x41414141" in reason


def test_a_stack_that_ran_through_all_ram_is_said_to_have(work: Workspace) -> None:
    trace = crash(work, CORTEX_M0, "task()", "endless(0)")
    assert trace["events"] == []
    assert any("a stack had run through .bss" in gap["reason"] for gap in trace["gaps"])
