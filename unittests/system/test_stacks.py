"""ct-report stacks, against the paint that the program counts for itself."""
import re
from typing import Any

import pytest

from gdb_server import emulator, serve
from targets import CORTEX_M3, RISCV32, Target
from workspace import Workspace

# Each task runs to its end on a stack of its own.
TASKS = r"""
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"

#define WORDS 256
static _Alignas(16) uint32_t stacks[4][WORDS];
volatile uint32_t own_marks[4];
void run_on(void (*task)(void), void *top);

#define APART __attribute__((noinline))
APART static void leaf(void) { volatile char line[400]; line[0] = 1; }
APART static void parse(void) { volatile char word[100]; word[0] = 1; leaf(); word[1] = 1; }
APART static void nod(void) { volatile char byte = 1; (void)byte; }
static void deep(void) { nod(); parse(); nod(); }
static void shallow(void) { nod(); }

static void run(int id, const char *name, void (*task)(void), uint32_t paint) {
  uint32_t *stack = stacks[id];
  int word;
#define PAINT (paint == CT_PAINTED_WITH_ADDRESSES ? (uintptr_t)&stack[word] : paint)
  for (word = 0; word < WORDS; word++)
    ((volatile uint32_t *)stack)[word] = PAINT;
  ct_task_create(id, name);
  ct_task_stack(id, stack, sizeof stacks[0], paint);
  ct_task_enter(id);
  run_on(task, stack + WORDS);
  ct_task_exit(id);
  for (word = 0; stack[word] == PAINT; word++) {}
  own_marks[id] = 4 * (WORDS - word);
}

APART void tests_done(void) { __asm__ volatile(""); }

int main(void) {
  run(0, "deep", deep, 0xa5a5a5a5);
  run(1, "shallow", shallow, CT_PAINTED_WITH_ADDRESSES);
  run(2, "gone", deep, 0);
  ct_task_stack_end(2);
  ct_task_delete(2);
  stacks[2][0] = 1;
  run(3, "bare", shallow, BARE);
  for (int id = 0; id < 3; id++)
    ct_mark_value(id, own_marks[id]);
  tests_done();
  ct_dump(board_sink, 0);
  return 0;
}
"""
RUN_ON = {
    CORTEX_M3: ".syntax unified\n.thumb_func\n.global run_on\nrun_on: push {r4, lr}\nmov r4, sp\n"
               "mov sp, r1\nblx r0\nmov sp, r4\npop {r4, pc}\n",
    RISCV32: ".global run_on\nrun_on: sw ra, -4(a1)\nsw sp, -8(a1)\naddi sp, a1, -16\njalr a0\n"
             "lw ra, 12(sp)\nlw sp, 8(sp)\nret\n"}


def build(work: Workspace, target: Target, *flags: str) -> None:
    target.build(work, [work.write("app.c", TASKS)], ["-DCT_WAITS=1", *flags],
                 ["--coverage=none", "--calls"], [work.write("run_on.s", RUN_ON[target])])


def stacks(work: Workspace, *capture: str) -> dict[str, Any]:
    """By task. The marks are those that the program found."""
    found = {row["task"]: row for row in work.report("stacks", *capture)["stacks"]}
    own = [event["value"] for event in work.report("trace", *capture)["events"]
           if event["kind"] == "mark"]
    assert [found[name]["used"] for name in ("deep", "shallow", "gone")] == own
    assert own[0] > 500 > own[1] > 0
    return found


@pytest.mark.parametrize("target", RUN_ON, ids=lambda target: target.board)
def test_marks_and_chains(work: Workspace, target: Target) -> None:
    build(work, target, "-DBARE=CT_NOT_PAINTED")
    target.run(work)
    found = stacks(work)
    assert {row["size"] for row in found.values()} == {1024}
    for name in "deep", "gone":
        call = found[name]["deepest_call"]
        assert [frame["function"] for frame in call["chain"]][:3] == ["leaf", "parse", "deep"]
        assert 500 < call["bytes"] <= found[name]["used"]
    assert found["bare"]["used"] is None
    assert re.search(r"bare +1024 +at least \d+", work.run("ct-report", "stacks", "run.ctc").stdout)
    gate = work.run("ct-report", "stacks", "--fail-over", "99%", "run.ctc", status=1)
    assert "the stack of task bare is not measured" in gate.stderr

    work.run("ct-report", "merge", "-o", "merged.ctc", "run.ctc")
    assert stacks(work, "merged.ctc").keys() == found.keys()


def test_a_debugger_finds_the_same_marks_and_a_gate_judges_them(work: Workspace) -> None:
    build(work, CORTEX_M3, "-DBARE=7")
    CORTEX_M3.debug(work, "break tests_done", "continue",
                    f"dump binary memory ram.bin {CORTEX_M3.ram} {CORTEX_M3.ram + 0x8000}")
    stacks(work, "--elf", "app.elf", "ram.bin")
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "tests_done")
    used = stacks(work)["deep"]["used"]

    def gate(share: str, status: int) -> str:
        return work.run("ct-report", "stacks", "--fail-over", share, "run.ctc",
                        status=status).stderr

    gate(f"{used * 100 // 1024 + 1}%", 0)
    assert f"task deep used {used} of 1024 bytes" in gate("40", 1)
    assert "is no share" in gate("120%", 2)


def test_a_stack_beyond_the_table_is_said_to_have_no_mark(work: Workspace) -> None:
    build(work, CORTEX_M3, "-DBARE=7", "-DCT_STACKS=2")
    CORTEX_M3.run(work)
    report = work.report("stacks")
    assert [row["task"] for row in report["stacks"] if row["used"] is None] == ["gone", "bare"]
    assert ["CT_STACKS" in gap["reason"] for gap in report["gaps"]] == [True]
