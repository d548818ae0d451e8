"""What is lost on the target or on the way is counted, and is put down to no test."""
import json
from typing import Any

import pytest

from targets import CORTEX_M3
from workspace import INPUTS, RUNTIME, Workspace

HEADERS = '#include "board.h"\n#include "ct.h"\n#include "ct_hooks.h"\n'


def accounted_for(report: Any) -> int:
    return int(report["event_count"] + report["lost_events"])


@pytest.mark.parametrize("flight_recorder", [0, 1])
def test_interrupt_at_every_instruction_of_a_dump(work: Workspace, flight_recorder: int) -> None:
    before, during = 50, 41  # Either is more than the buffer holds.
    CORTEX_M3.build(work, [], [f"-DBEFORE={before}", f"-DDURING={during}", "-DCT_BUFFER_BYTES=512",
                               f"-DCT_FLIGHT_RECORDER={flight_recorder}", "-DCT_KEPT_NAMES=0"],
                    plain=[INPUTS / "firmware" / "interrupt_sweep.c"])
    runs = int(CORTEX_M3.run(work, "-icount", "shift=6"))
    assert runs > 4000
    assert accounted_for(work.report("tasks", "both.ctc")) == runs * (before + during)
    # An interrupt's events are all in the dump that it fell in, or all wait for the next.
    first = work.report("memory", "first.ctc")
    in_time, rest = divmod(accounted_for(first) - runs * before, during)
    assert 0 < in_time < runs and not rest
    assert not any(leak["certain"] for leak in first["leaks"])


def test_freed_block_is_no_certain_leak_when_ticks_go_on_in_the_dump(work: Workspace) -> None:
    work.write("main.c", HEADERS + """
        static volatile unsigned ticks;
        static char block[100];
        void SysTick_Handler(void) { ct_isr_enter(15); ticks++; ct_isr_exit(15); }
        int main(void) {
          ct_allocated(CT_TAG_ALLOCATE | 0x200001, 0, block, sizeof block);
          *(volatile uint32_t *)0xe000e014 = 100;
          *(volatile uint32_t *)0xe000e010 = 7;
          while (ticks < 1000) {}
          ct_freed(CT_TAG_FREE | 0x600002, 0, block);
          ct_dump_text(board_sink, 0);
          return 0;
        }""")
    CORTEX_M3.build(work, [], ["-DCT_BUFFER_BYTES=1024"], plain=["main.c"])
    CORTEX_M3.run(work)
    report = work.report("memory")
    assert accounted_for(report) >= 2002 and not report["complete"]
    assert [leak["certain"] for leak in report["leaks"]] == [False]


def test_halt_while_a_loss_is_written_down(work: Workspace) -> None:
    """Steps through the event that follows a loss, and reads the RAM after each instruction."""
    work.write("main.c", HEADERS + """
        __attribute__((noinline)) void halt(void) { ct_mark(1); for (;;) __asm__ volatile(""); }
        static void overflow(void *context, const void *bytes, size_t size) {
          for (int i = 0; size > 100 && i < 1000; i++)
            ct_mark(1);
        }
        int main(void) {
          for (int i = 0; i < 100; i++)
            ct_mark(1);
          ct_drain(overflow, 0);
          halt();
        }""")
    CORTEX_M3.build(work, [], ["-DCT_BUFFER_BYTES=512"], plain=["main.c"])
    steps = range(150)
    dump = "dump binary memory {}.bin 0x20000000 0x20000400"
    CORTEX_M3.debug(work, "break halt", "continue", "tbreak ct_make_room", "continue",
                    *(line for step in steps for line in (dump.format(step), "stepi")))
    images = {(work.folder / f"{step}.bin").read_bytes(): f"{step}.bin" for step in steps}
    lost = [work.report("tasks", "--elf", "app.elf", name)["lost_events"]
            for name in images.values()]
    # The block that is taken over held events too, which were sent; their number is not known.
    assert len(lost) > 5 and 800 < min(lost) and max(lost) <= min(lost) + 1


LEAK = """#include <stdlib.h>
#include "ct.h"
int main(void) {
  void *volatile block = malloc(100);
  ct_dump(0, 0);
  free(block);
  return 0;
}
"""


def test_merging_keeps_a_leak_uncertain(work: Workspace) -> None:
    work.write("main.c", LEAK)
    work.run("ct-cc", "--memory", "gcc", f"-I{RUNTIME / 'include'}", "main.c")
    work.run("sh", "-c", "mkfifo pipe; cat pipe > whole.ctc & CT_CAPTURE=pipe ./a.out; wait")
    assert not work.report("memory", "whole.ctc")["leaks"]
    whole = (work.folder / "whole.ctc").read_bytes()
    end_frame = whole.index(whole[:2] + b"\x02")
    work.write("cut.ctc", whole[:end_frame + 5])
    work.write("cut.tags", "D 0\nD 1000\nD 8\nC 27200001\nD 0\nD 1000\nC 286?????\n")
    for name in "cut.ctc", "cut.tags":
        work.run("ct-report", "merge", "-o", f"{name}.ctc", name)
        for capture in name, f"{name}.ctc":
            assert [leak["certain"] for leak in work.report("memory", capture)["leaks"]] == [False]


SUITE = """#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include "ct.h"
static void console(void *context, const void *bytes, size_t size) { write(1, bytes, size); }
volatile int state;
void erase(void) { state = 1; }
void program(void) { state = 2; }
void verify(void) { state = 3; }
#define TEST(name) (getenv("RESET") ? ct_reset() : (void)0, name(), \\
                    ct_dump_text_named("t_" #name, console, NULL))
int main(void) {
  TEST(erase);
  TEST(program);
  if (getenv("FORK") && !fork()) {
    TEST(erase);
    return 0;
  }
  wait(NULL);
  TEST(verify);
  return 0;
}
"""
STEPS = ("erase", "program", "verify")
EACH_ONCE = {step: (1, [f"t_{step}"]) for step in STEPS}


@pytest.fixture(scope="module")
def suite(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("suite"))
    work.write("suite.c", SUITE)
    work.run("ct-cc", "--coverage=function", "--probe=count", "gcc", f"-I{RUNTIME / 'include'}",
             "suite.c")
    return work


def console_of(suite: Workspace, **env: str) -> list[bytes]:
    """Three lines to a test: the start of its dump, the counters, and the end."""
    return suite.run("./a.out", timeout=60, status=0, **env).stdout.encode().splitlines(True)


def read(suite: Workspace, log: list[bytes]) -> tuple[dict[str, tuple[int, list[str]]], str]:
    """The count and the tests of each step, and the warnings."""
    suite.write("console.log", b"".join(log))
    done = suite.run("ct-report", "coverage", "--format", "json", "console.log")
    return {function["name"]: (function["count"], function.get("tests", []))
            for function in json.loads(done.stdout)["files"][0]["functions"]
            if function["name"] in STEPS}, done.stderr


@pytest.mark.parametrize("lines", [slice(4, 5), slice(3, 6), slice(0, 6)])
def test_lost_dump_is_not_given_to_the_next_test(suite: Workspace, lines: slice) -> None:
    log = console_of(suite)
    assert read(suite, log) == (EACH_ONCE, "")
    damaged = [line[:24] + b"link up\r\n" + line[24:] for line in log[lines]]
    for instead in damaged, []:
        steps, warnings = read(suite, log[:lines.start] + instead + log[lines.stop:])
        assert (steps["program"], steps["verify"]) == ((1, []), (1, []))
        assert "test 't_verify' may have run more" in warnings


def test_dump_after_a_reset_stands_alone(suite: Workspace) -> None:
    steps, warnings = read(suite, console_of(suite, RESET="1")[6:])
    assert steps == {"erase": (0, []), "program": (0, []), "verify": (1, ["t_verify"])}
    assert "earlier dumps" in warnings and "t_verify" not in warnings


@pytest.mark.parametrize("resets", [False, True])
def test_capture_says_if_dumps_to_the_console_took_hits_from_it(suite: Workspace,
                                                                resets: bool) -> None:
    console_of(suite, **({"RESET": "1"} if resets else {}))
    assert ("earlier dumps" in suite.run("ct-report", "coverage", "run.ctc").stderr) == resets


def test_log_that_is_saved_twice_counts_once(suite: Workspace) -> None:
    log = console_of(suite)
    for end in range(1, len(log) + 1):
        steps, warnings = read(suite, log[:end] + log)
        assert steps == EACH_ONCE and "repeats itself" in warnings
    assert read(suite, log + console_of(suite)) == \
        ({step: (2, [f"t_{step}"]) for step in STEPS}, "")


def test_processes_that_take_turns_on_a_console(suite: Workspace) -> None:
    assert read(suite, console_of(suite, FORK="1")) == \
        ({**EACH_ONCE, "erase": (2, ["t_erase"])}, "")


def test_spliced_runs_count_nothing_twice(suite: Workspace) -> None:
    first, second = console_of(suite), console_of(suite)
    for start in range(2, len(second) - 1):
        steps, warnings = read(suite, first[:1] + second[start:])
        assert warnings
        assert all(count <= 1 and set(tests) <= {f"t_{step}"}
                   for step, (count, tests) in steps.items())


@pytest.mark.parametrize("noise", [b"\xff\xfe", b"\xfe\xff\0", b"\xc7\x12" + bytes(3000)],
                         ids=["mark", "odd", "break"])
def test_log_that_starts_with_line_noise(suite: Workspace, noise: bytes) -> None:
    assert read(suite, [noise, *console_of(suite)]) == (EACH_ONCE, "")


def test_lines_of_two_processes_do_not_make_one_dump(work: Workspace) -> None:
    work.write("app.c", """#include <stdio.h>
#include "ct.h"
static void put(void *unused, const void *bytes, size_t size) { fwrite(bytes, 1, size, stdout); }
static void erase(void) {}
static void verify(void) {}
int main(int count, char **words) {
  *words[1] == 'e' ? erase() : verify();
  ct_dump_text_named(words[1], put, NULL);
}""")
    work.run("ct-cc", "gcc", f"-I{RUNTIME}/include", "app.c", "-o", "app")
    # Processes whose IDs are 256 apart number their lines alike.
    logs = ([work.run("./app", name).stdout.split() for name in ("erase", "verify")]
            for _ in range(9))
    first, second = next(pair for pair in logs if pair[0][-1] != pair[1][-1])
    work.write("joined.log", "\n".join([first[0], *second[1:]]) + "\n")
    report = work.report("coverage", "joined.log")
    assert [gap["kind"] for gap in report["gaps"]].count("damaged-data") > 0
    assert not any(function.get("tests") for function in report["files"][0]["functions"])
