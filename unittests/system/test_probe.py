"""ct-server --gdb, on QEMU's GDB server."""
import signal
import subprocess
import time
from typing import Any

import pytest

from gdb_server import FIRMWARE, emulator, make, reasons, serve
from targets import CORTEX_M0, CORTEX_M3, CORTEX_M33, RISCV32, Target
from workspace import BIN, RUNTIME, Workspace, line_of

CONSOLE = f"-DCONSOLE -I{RUNTIME / 'include'}"
INSIDE, NEVER, AFTERWARDS = (line_of(FIRMWARE / "main.c", name)
                             for name in ("inside", "never", "afterwards"))


def on(*targets: Target) -> Any:
    return pytest.mark.parametrize("target", targets, ids=lambda target: target.board)


def await_console(work: Workspace) -> None:
    deadline = time.monotonic() + 60
    while "#ct:xxIC" not in (work.folder / "console.log").read_text().rpartition(";")[0]:
        assert time.monotonic() < deadline
        time.sleep(0.02)


@on(CORTEX_M0, CORTEX_M3, CORTEX_M33, RISCV32)
def test_two_commands_give_what_a_console_dump_gives(work: Workspace, target: Target) -> None:
    def main_c(capture: str) -> Any:
        return [file for file in work.report("coverage", capture)["files"]
                if file["path"].endswith("main.c")]

    make(work, target, "--coverage=mcdc")
    assert " ct_dump" not in work.run("nm", "app.elf").stdout
    with emulator(work, target) as port:
        said = serve(work, port, "--until", "tests_done")
    assert "reached tests_done" in said and "warning" not in said
    work.run("ct-report", "html", "-o", "report.html", "run.ctc")
    lines, probed = work.line_counts("main.c"), main_c("run.ctc")
    assert (lines[INSIDE], lines[NEVER], lines[AFTERWARDS]) == (1, 0, 0)

    make(work, target, "--coverage=mcdc", CONSOLE)
    with emulator(work, target, halted=False):
        await_console(work)
    assert main_c("console.log") == probed != []


BUSY = """
#include <stddef.h>
void tests_done(void);
static char heap[64];
volatile int total;
__attribute__((noinline)) void *malloc(size_t size) { return size <= sizeof heap ? heap : NULL; }
__attribute__((noinline)) void free(void *block) { total += block != NULL; }
void round_trip(void) { free(malloc(8)); }
int main(void) {
  for (int round = 0; round < ROUNDS; round++)
    round_trip();
  tests_done();
  for (;;)
    ;
}
"""
SMALL = "-DCT_BUFFER_BYTES=1024"


def busy(work: Workspace, target: Target, rounds: int, extra: str = "") -> None:
    make(work, target, "--memory --calls", f"{SMALL} -fno-builtin {extra}",
         BUSY.replace("ROUNDS", str(rounds)))


def events(work: Workspace, capture: str = "run.ctc") -> Any:
    return work.report("trace", "--level", "function", capture)["events"]


def entries(work: Workspace, function: str, capture: str = "run.ctc") -> int:
    return sum(event["kind"] == "function-enter" and event["function"] == function
               for event in events(work, capture))


@pytest.mark.parametrize("target, rounds", [(CORTEX_M3, 12500), (CORTEX_M0, 500), (RISCV32, 500),
                                            (CORTEX_M33, 500)], ids=["m3", "m0", "rv32", "m33"])
def test_a_small_buffer_loses_nothing(work: Workspace, target: Target, rounds: int) -> None:
    busy(work, target, rounds)
    with emulator(work, target) as port:
        said = serve(work, port, "--until", "tests_done")
    assert "lost" not in said and "warning" not in said
    kinds = [event["kind"] for event in events(work)]
    assert kinds.count("allocate") == kinds.count("free") == rounds and len(kinds) > 8 * rounds
    assert "lost" not in kinds and reasons(work, "trace") == ""


def test_flight_recorder_and_no_drain(work: Workspace) -> None:
    busy(work, CORTEX_M3, 500, "-DCT_FLIGHT_RECORDER=1")
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "tests_done")
        whole = events(work)
        assert entries(work, "round_trip") == 500
        serve(work, port, "--reset", "--until", "tests_done", "--no-drain")
    lost, *kept = events(work)
    assert lost["kind"] == "lost" and lost["value"] + len(kept) == len(whole)


def test_a_program_that_drains_by_itself(work: Workspace) -> None:
    """Its sink is traced, so the buffer fills while a block is being sent."""
    make(work, CORTEX_M3, "--calls", f"{SMALL} -I{RUNTIME / 'include'}", """
        #include "ct.h"
        void tests_done(void);
        static void put(void) {}
        static void sink(void *context, const void *bytes, size_t size) { while (size--) put(); }
        int main(void) {
          for (unsigned long n = 0; n < 3000; n++) {
            ct_mark_value(1, n);
            if (n % 500 == 100)
              ct_drain(sink, 0);
          }
          tests_done();
        }""")
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "tests_done")
    expected, after_loss = 0, False
    for event in events(work):
        after_loss |= event["kind"] == "lost"
        if event["kind"] == "mark":
            assert event["value"] == expected or (after_loss and event["value"] > expected)
            expected, after_loss = event["value"] + 1, False
    assert expected == 3000


@pytest.mark.parametrize("seed, stride", [(1, 1), (2, 7), (3, 64), (4, 100000)])
def test_events_while_ram_is_being_cleared(work: Workspace, seed: int, stride: int) -> None:
    make(work, CORTEX_M3, "--calls", f"{SMALL} {CONSOLE}", f"""
        #include "ct.h"
        #include "ct_rtos.h"
        void tests_done(void), ctTag(_ct_tag_t), ctDataTag(_ct_tag_t);
        static void tick(void) {{}}
        void SystemInit(void) {{ ctDataTag(99); ctTag(0x25100002); }}
        void clear(volatile char *from, char *end) {{
          for (int done = 0; from < end; *from++ = 0)
            if (done++ % {stride} == 0)
              tick();
        }}
        int main(void) {{
          for (unsigned long n = 0; n < 5; n++)
            ct_mark_value(1, n);
          tests_done();
        }}""")
    with emulator(work, CORTEX_M3, seed=seed) as port:
        assert "warning" not in serve(work, port, "--until", "tests_done")
    with emulator(work, CORTEX_M3, seed=seed, halted=False):
        await_console(work)
    found = events(work)
    assert [event["value"] for event in found if event["kind"] == "mark"] == list(range(5))
    assert {event["function"] for event in found if event["kind"] != "mark"} \
        <= {"tick", "clear", "main"}
    assert entries(work, "main") == 1
    assert stride == 1 or entries(work, "main", "console.log") == 1


@on(CORTEX_M3, RISCV32)
def test_at_once_for_a_time_and_from_reset(work: Workspace, target: Target) -> None:
    """The count of the last loop shows that the target is left running."""
    def afterwards(*options: str) -> int:
        serve(work, port, *options)
        return work.line_counts("main.c")[AFTERWARDS]

    make(work, target, "--probe=count")
    with emulator(work, target) as port:
        first = afterwards("--for", "300ms")
        assert 0 < first < afterwards() < afterwards()
        assert afterwards("--reset", "--until", "Default_Handler", "--until", "tests_done") == 0
    assert work.line_counts("main.c")[INSIDE] == 11


def test_time_or_ctrl_c_before_the_function(work: Workspace) -> None:
    make(work, CORTEX_M3)
    with emulator(work, CORTEX_M3) as port:
        said = serve(work, port, "--until", "Default_Handler", "--for", "0.3")
        assert "the time was up before it reached Default_Handler" in said
        assert "cut short" in reasons(work) and work.line_counts("main.c")[AFTERWARDS]
        with subprocess.Popen([BIN / "ct-server", "--gdb", str(port), "--elf", "app.elf", "--for",
                               "forever", "-o", "run.ctc"], cwd=work.folder, text=True,
                              stderr=subprocess.PIPE) as server:
            assert server.stderr and "Ctrl-C" in server.stderr.readline()
            server.send_signal(signal.SIGINT)
            assert server.wait() == 0
    assert reasons(work) == "" and work.line_counts("main.c")[AFTERWARDS]


@on(CORTEX_M0, CORTEX_M33, RISCV32)
def test_a_fault_ends_the_run(work: Workspace, target: Target) -> None:
    undefined = "unimp" if target is RISCV32 else "udf 0"
    make(work, target, main="void tests_done(void);\nvolatile int go = 1;\nint main(void) {\n"
         f'  if (go)\n    __asm__ volatile("{undefined}");\n  tests_done();\n}}\n')
    with emulator(work, target) as port:
        said = serve(work, port, "--until", "tests_done")
    assert ("exception 2" if target is RISCV32 else "a HardFault") in said
    assert "before it reached tests_done" in reasons(work) and work.line_counts("main.c")[5] == 1


def test_a_fault_casts_doubt_on_leaks_also_if_no_handler_was_known(work: Workspace) -> None:
    make(work, RISCV32, "--memory", "-fno-builtin", """
        #include <stddef.h>
        __attribute__((noinline)) void *malloc(size_t size) { static char b[8]; return b; }
        void stop(void) { for (;;) ; }
        void (*volatile on_fault)(void) = stop;
        __attribute__((aligned(4))) void trap(void) { on_fault(); }
        void SystemInit(void) { __asm__ volatile("csrw mtvec, %0" : : "r"(16)); }
        int main(void) {
          malloc(8);
          __asm__ volatile("csrw mtvec, %0\\nunimp" : : "r"(trap));
        }""")
    with emulator(work, RISCV32) as port:
        said = serve(work, port, "--for", "1")
    assert "faults were not watched" in said
    assert "may be in the handler of exception 2" in reasons(work)
    work.run("ct-report", "merge", "-o", "all.ctc", "run.ctc")
    for capture in ("run.ctc", "all.ctc"):
        assert [leak["certain"] for leak in work.report("memory", capture)["leaks"]] == [False]


def test_a_handler_of_everything_halts_only_once(work: Workspace) -> None:
    make(work, CORTEX_M3, main="""
        void tests_done(void);
        volatile int calls;
        void Default_Handler(void) { calls++; }
        int main(void) { while (calls < 50) __asm__ volatile("svc 0"); tests_done(); }""")
    with emulator(work, CORTEX_M3) as port:
        said = serve(work, port, "--until", "tests_done")
    assert said.count("are not watched") == 1 and "reached tests_done" in said


RUNNER = """
void tests_done(void);
volatile int sum;
static void adds(void) {
  sum += 2; /* adds */
}
static void takes(void) {
  sum -= 1; /* takes */
}
__attribute__((noipa)) void conclude(void) {}
__attribute__((noipa)) void run_test(void (*test)(void), const char *name) {
  test();
  conclude();
}
int main(void) {
  sum = 0; /* before */
  run_test(adds, "test_adds");
  run_test(takes, "test_takes");
  if (sum)
    tests_done(); /* after */
}
"""


def lines_by_test(work: Workspace) -> dict[str, set[str]]:
    """Which of RUNNER's marked lines each test ran."""
    marks = {line_of(work.folder / "main.c", mark): mark
             for mark in ("adds", "takes", "before", "after")}
    names = work.report("coverage")["tests"]
    return {name: {mark for line, mark in marks.items()
                   if work.line_counts("main.c", "--test", name, "run.ctc")[line]}
            for name in names}


@on(CORTEX_M0, RISCV32)
def test_coverage_by_test(work: Workspace, target: Target) -> None:
    def by_test(*options: str) -> dict[str, set[str]]:
        serve(work, port, "--reset", "--until", "tests_done", *options)
        return lines_by_test(work)

    make(work, target, main=RUNNER)
    with emulator(work, target) as port:
        assert by_test("--test-start", "run_test") == {
            "test_adds": {"adds"}, "test_takes": {"takes", "after"}}
        assert by_test("--test-start", "run_test:2", "--test-end", "conclude") == {
            "test_adds": {"adds"}, "test_takes": {"takes"}}
        assert by_test("--test-end", "conclude") == {
            "conclude 1": {"before", "adds"}, "conclude 2": {"takes"}}


def test_cxx_names_and_inlined_functions(work: Workspace) -> None:
    make(work, CORTEX_M3, source="main.cpp", main="""volatile int step;
        namespace app { struct Suite { [[gnu::noinline]] void finish(int, char *); }; }
        void app::Suite::finish(int, char *) { step = 2; }
        [[gnu::always_inline]] static inline void inlined() { step = 3; }
        int main() {
          app::Suite().finish(1, nullptr);
          if (step)
            inlined();
          for (;;)
            step = 4;
        }""")
    with emulator(work, CORTEX_M3) as port:
        for name in ("app::Suite::finish", "finish", "Suite::finish(int, char *)", "inlined"):
            assert "warning" not in serve(work, port, "--reset", "--until", name, "--for", "20")
            lines = work.line_counts("main.cpp")
            assert (lines[3], lines[10]) == (name == "inlined", 0)


RESETS_ONCE = """
void tests_done(void);
__attribute__((section(".noinit"))) volatile int boots;
__attribute__((noipa)) void checkpoint(void) {}
int main(void) {
  checkpoint();
  if (!boots++) {
    *(volatile unsigned *)0xe000ed0c = 0x05fa0004;
    for (;;)
      ;
  }
  tests_done();
}
"""


def test_a_reset_in_the_run_counts_nothing_twice(work: Workspace) -> None:
    make(work, CORTEX_M3, "--probe=count", main=RESETS_ONCE)
    with emulator(work, CORTEX_M3, seed=None) as port:
        said = serve(work, port, "--until", "tests_done", "--test-start", "checkpoint")
    assert "the target was reset in 'checkpoint 1'" in said and "was reset" in reasons(work)
    assert work.line_counts("main.c")[6] == 2 and work.line_counts("main.c")[12] == 1


def test_counters_that_outlive_a_reset(work: Workspace) -> None:
    make(work, CORTEX_M3, "--probe=count --counter-section=.noinit.ct",
         "-DCT_NOINIT_SECTION='\".noinit.ct\"'",
         RESETS_ONCE.replace("int main(void) {", "void ct_start(void); void run(void);"
                             "int main(void) { ct_start(); run(); } void run(void) {"))
    with emulator(work, CORTEX_M3, seed=None) as port:
        serve(work, port, "--until", "tests_done", "--test-start", "checkpoint")
    lines = work.line_counts("main.c")
    assert (lines[6], lines[12]) == (2, 1)


def test_semihosting_through_the_debugger(work: Workspace) -> None:
    make(work, CORTEX_M3, main="""
        void tests_done(void);
        int main(void) {
          register int write_text __asm__("r0") = 4;
          register const char *text __asm__("r1") = "hello from the target";
          __asm__ volatile("bkpt 0xab" : "+r"(write_text) : "r"(text) : "memory");
          tests_done();
        }""")
    with emulator(work, CORTEX_M3, "-semihosting-config", "target=gdb") as port:
        assert "hello from the target" in serve(work, port, "--until", "tests_done")
