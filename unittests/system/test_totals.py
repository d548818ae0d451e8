"""--calls=totals, on boards and on Linux."""
from typing import Any, Sequence

import pytest

from browser import Browser
from gdb_server import emulator, serve
from targets import AVR, CORTEX_M0, CORTEX_M3, NOISY_QEMU, POWERPC, RISCV32, Target
from test_start_up import build_all_instrumented
from workspace import INPUTS, ROOT, Argument, Workspace

COUNTER = "(*(volatile unsigned *)0x40028018)"
TOTALS = ("--coverage=none", "--calls=totals")

# The program moves the clock itself, so every time is known to the tick.
PRELUDE = """#include "board.h"
#include "ct.h"
#include "ct_hooks.h"
#define KEPT __attribute__((noinline))
volatile uint32_t now;
__attribute__((no_instrument_function)) uint32_t ct_clock(void) { return now; }
KEPT void leaf(uint32_t ticks) { now += ticks; }
KEPT void parent(void) { now += 5; leaf(10); leaf(30); }
"""


def build(work: Workspace, source: str, target: Target = CORTEX_M3,
          options: Sequence[str] = (*TOTALS, "--clock=user", "--clock-hz=1000")) -> None:
    """Through ct-cc's own link. The board is not instrumented."""
    work.write("main.c", source)
    options = [*options, *["--unit-table"] * (target is AVR)]
    flags = [flag for flag in target.flags() if "TAG_DEST" not in flag]
    work.run("ct-cc", *options, *flags, "-Wall", "-Werror", "-c", "main.c")
    work.run("ct-cc", *options, "--exclude=**/board/**", *flags, *target.link_flags(), "main.o",
             *target.board_sources(), *([] if target is AVR else ["-nostdlib", "-lgcc"]),
             "-o", "app.elf")


def functions(work: Workspace, *arguments: Argument) -> dict[str, Any]:
    return {row["name"]: row for row in work.report("profile", *arguments)["functions"]}


def figures(work: Workspace, *arguments: Argument) -> dict[str, tuple[Any, ...]]:
    return {name: (row["calls"], row["self_time"], row["total_time"], row["max_time"])
            for name, row in functions(work, *arguments).items()}


def uncertain(work: Workspace) -> dict[str, str]:
    return {gap["what"]: gap["reason"] for gap in work.report("profile")["gaps"]
            if gap["kind"] == "uncertain"}


CONTEXTS = PRELUDE + """
KEPT void walk(int depth) { now += 7; if (depth) walk(depth - 1); leaf(1); }
KEPT void shared(int is_outer) {
  now += 100;
  if (is_outer) {
    ct_task_switch(1, 2); shared(0); ct_task_switch(2, 1);
    ct_isr_enter(3); now += 1000; ct_isr_enter(4); parent(); ct_isr_exit(4); ct_isr_exit(3);
  }
}
KEPT void schedule(void) { now += 2; ct_task_switch(1, 2); now += 50; }
int main(void) {
  parent();
  ct_task_enter(1);
  walk(3);
  shared(1);
  schedule();
  ct_dump(board_sink, 0);
  return 0;
}
"""


@pytest.mark.parametrize("target", [CORTEX_M3, CORTEX_M0, RISCV32, POWERPC, AVR],
                         ids=lambda target: target.board)
def test_times_are_exact_and_need_no_recorder(work: Workspace, target: Target) -> None:
    build(work, CONTEXTS, target)
    target.run(work)
    assert figures(work) == {"leaf": (8, 84, 84, 30), "parent": (2, 10, 90, 45),
                             "walk": (4, 28, 32, 32), "shared": (2, 200, 200, 100),
                             "schedule": (1, 2, 2, 2), "main": (1, 0, 0, None)}
    assert uncertain(work) == {}
    assert "ct_buffer" not in work.run("nm", "app.elf").stdout


def test_every_format_says_what_is_not_known(work: Workspace) -> None:
    build(work, CONTEXTS)
    CORTEX_M3.run(work)
    report = work.report("profile")
    assert "leaf" in report["functions_without_callers"]
    assert functions(work)["leaf"]["min_time"] is None
    for name, said in [("text", "callers are not known"), ("markdown", "has returned"),
                       ("folded", "(callers not known);leaf 84"), ("csv", "(not known),leaf")]:
        assert said in work.run("ct-report", "profile", "--by-task", "--format", name,
                                "run.ctc").stdout
    work.run("ct-report", "html", "-o", "report.html", "run.ctc")
    browser = Browser()
    try:
        browser.open(work.folder / "report.html", "profile")
        shown = "".join(browser.texts("#view"))
        assert "leaf" in shown and "are not known" in shown and "Call pairs" not in shown
    finally:
        browser.driver.quit()


def test_dumps_resets_runs_and_merges_add_up(work: Workspace) -> None:
    build(work, PRELUDE + """
KEPT void resets(void) { now += 9; ct_reset(); }
int main(void) {
  leaf(500);
  resets();
  leaf(70); ct_dump_named("first", board_sink, 0);
  for (int round = 0; round < 5; round++) { leaf(1 << 30); ct_dump(board_sink, 0); }
  ct_reset();
  parent(); ct_dump_named("last", board_sink, 0);
  return 0;
}""", options=("--probe=count", "--calls=totals", "--clock=user"))
    work.write("again.ctc", CORTEX_M3.run(work))
    ticks = 110 + (5 << 30)
    assert figures(work) == {"leaf": (8, ticks, ticks, 1 << 30), "parent": (1, 5, 45, 45)}
    assert work.report("profile")["warnings"] == []
    assert work.line_counts("main.c")[7] == 8
    work.run("ct-report", "merge", "-o", "both.ctc", "run.ctc", "again.ctc")
    assert figures(work, "both.ctc") == figures(work, "run.ctc", "again.ctc") == \
        {"leaf": (16, 2 * ticks, 2 * ticks, 1 << 30), "parent": (2, 10, 90, 45)}
    assert work.line_counts("main.c", "both.ctc")[7] == 16


def test_nothing_wraps_in_silence(work: Workspace) -> None:
    build(work, PRELUDE + """
KEPT void outlasts(void) { for (int n = 0; n < 9; n++) { now += 1 << 30; ct_clock_tick(); } }
KEPT void crowded(void) { ct_task_switch(40, 41); now += 99; ct_task_switch(41, 40); }
KEPT void often(void) { now += 1; }
extern const struct { uint32_t *counters, where, rest[3]; } __start_ct_units[], __stop_ct_units[];
int main(void) {
  leaf(1);
  outlasts();
  for (int task = 1; task <= 40; task++) ct_task_enter(task);
  crowded();
  for (int n = 0; n < 1234; n++) often();
  /* As if it had been called for hours. */
  for (uint32_t *const *word = (void *)__start_ct_units; word < (uint32_t **)__stop_ct_units;
       word++)
    if ((uintptr_t)*word >> 24 == 0x20 && **word == 1234) **word = 0xfffffffe;
  often(); often(); often();
  ct_dump(board_sink, 0);
  return 0;
}""")
    CORTEX_M3.run(work)
    found = functions(work)
    assert (found["outlasts"]["total_time"], found["outlasts"]["max_time"]) == (9 << 30, 9 << 30)
    assert (found["crowded"]["total_time"], found["often"]["calls"]) == (0, (1 << 32) + 1)
    assert {name for name, why in uncertain(work).items() if "lower bounds" in why} == \
        {"outlasts", "crowded"}


@pytest.mark.parametrize("calls", [
    "for (int n = 0; n < 10; n++) walk(9, 0);",
    "for (int n = 0; n < 100; n++) walk(0, 0); walk(1, 1);"], ids=["two tasks", "a reset"])
def test_recursion_that_counts_twice_is_said(work: Workspace, calls: str) -> None:
    build(work, PRELUDE + """
KEPT void walk(int depth, int resets) {
  now += 100;
  if (resets) ct_reset();
  if (depth) walk(depth - 1, 0);
  if (depth && !resets) { ct_task_switch(1, 2); walk(0, 0); ct_task_switch(2, 1); }
}
int main(void) { ct_task_enter(1); """ + calls + " ct_dump(board_sink, 0); return 0; }")
    CORTEX_M3.run(work)
    assert list(uncertain(work)) == ["walk"]


def test_a_switch_of_stacks_is_said(work: Workspace) -> None:
    work.write("app.c", "#include <ucontext.h>\nucontext_t a, b;\n"
               "int main(int count, char **words) { return count > 1 && swapcontext(&a, &b); }\n")
    work.run("ct-cc", "--calls=totals", "gcc", "app.c", "-o", "app")
    work.run("./app")
    assert [gap["line"] for gap in work.report("profile")["gaps"]
            if "cannot follow" in gap["reason"]] == [3]


def test_memory_dumps_and_the_probe_read_the_same(work: Workspace) -> None:
    build(work, PRELUDE + """
KEPT void done(void) { __asm__ volatile(""); }
int main(void) { ct_start(); parent(); parent(); done(); for (;;) {} }""")
    CORTEX_M3.debug(work, "break done", "continue", "ct-dump ram.srec")
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "done")
    for arguments in (["--elf", "app.elf", "ram.srec"], ["run.ctc"]):
        assert figures(work, *arguments)["parent"] == (2, 10, 90, 45)
        report = work.report("profile", *arguments)
        assert report["clock"]["ticks_per_second"] == 1000 and report["probe_cost"] is not None


@pytest.mark.parametrize("clock, reason", [("none", "no clock"), ("cycles", "never moved")])
def test_without_a_clock_there_are_counts(work: Workspace, clock: str, reason: str) -> None:
    build(work, CONTEXTS, options=(*TOTALS, f"--clock={clock}"))
    CORTEX_M3.run(work)
    assert figures(work)["leaf"] == (8, None, None, None)
    assert any(reason in gap["reason"] for gap in work.report("profile")["gaps"])


def test_lost_events_take_nothing_from_totals(work: Workspace) -> None:
    build(work, PRELUDE + """int main(void) {
  for (int n = 0; n < 5000; n++) { ct_mark(n); parent(); }
  ct_dump(board_sink, 0);
  return 0;
}""")
    CORTEX_M3.run(work)
    assert work.report("trace")["lost_events"] > 0
    assert figures(work)["parent"] == (5000, 25000, 225000, 45)
    assert "lost-events" not in [gap["kind"] for gap in work.report("profile")["gaps"]]


@pytest.mark.parametrize("target, clock", [
    (CORTEX_M3, "CT_CLOCK_READ()=*(unsigned/**/volatile*)0x40028018"),
    (RISCV32, "CT_CLOCK=CT_CLOCK_CYCLES")], ids=["m3", "rv32"])
def test_calls_before_start_up_has_cleared_the_ram_are_harmless(work: Workspace, target: Target,
                                                                clock: str) -> None:
    build_all_instrumented(work, target, "--calls=totals", f"-DCT_TOTALS=1 -D{clock}")
    for seed in range(1, 4):
        target.run(work, seed=seed)
        assert functions(work)["main"]["calls"] == 1 and uncertain(work) == {}


def test_a_rule_mixes_totals_with_events(work: Workspace) -> None:
    work.write("ct.yaml", "calls: totals\nrules:\n  - function: shared\n    calls: true\n")
    build(work, CONTEXTS, options=("--clock=user",))
    CORTEX_M3.run(work)
    report = work.report("profile")
    assert "shared" not in report["functions_without_callers"] and len(report["tasks"]) == 2
    found = figures(work)
    assert (found["shared"], found["leaf"]) == ((2, 200, 200, 100), (8, 84, 84, 30))


@pytest.mark.parametrize("clock", [COUNTER, "systick"])
def test_net_times_are_within_ten_percent_or_five_instructions(work: Workspace, clock: str) -> None:
    source = (ROOT / "benchmarks" / "totals.c").read_text().replace(
        "  measure(nothing);", "  *(volatile unsigned *)0xe000e014 = 0xffffff;"
        "  *(volatile unsigned *)0xe000e010 = 5; measure(nothing);")
    build(work, "#define DUMP\n" + source, options=(*TOTALS, f"--clock={clock}"))
    CORTEX_M3.run(work)
    found = functions(work)
    for name, figure, true in [("of_10", "self", 10), ("of_100", "self", 100),
                               ("of_1000", "total", 1000), ("of_ten_calls", "self", 41),
                               ("of_ten_calls", "total", 141)]:
        instructions = found[name][f"net_{figure}_time"] * 40 / found[name]["calls"]
        # The error in the cost of a callee's probes is in its caller's self time once a call.
        slack = 15 if (name, figure) == ("of_ten_calls", "self") else 5
        assert instructions == pytest.approx(true, rel=0.1, abs=slack), (name, figure)


TIMED_IN_KERNEL = ("shared", "walk", "small", "interrupted", "outer_work", "inner_work")


@pytest.mark.parametrize("ticks", ["-DOWN_TICKS", ""], ids=["own ticks", "timer"])
def test_totals_and_events_agree_on_the_example_kernel(work: Workspace, ticks: str) -> None:
    def profile(calls: str, defines: str) -> dict[str, Any]:
        out = work.folder / calls
        work.run("make", "-C", ROOT / "examples" / "kernel", "run", f"OUT={out}",
                 f"APP={INPUTS / 'totals_kernel_app.c'}",
                 f"HOOKS=-DKERNEL_HOOKS {ticks} {defines}",
                 f"CT_FLAGS=--coverage=none --calls={calls}", QEMU=NOISY_QEMU)
        report = work.report("profile", "--db", out / "sites", out / "run.ctc")
        assert report["warnings"] == []
        assert [gap for gap in report["gaps"] if gap["kind"] == "uncertain"] == []
        return {row["name"]: row for row in report["functions"]}

    events, totals = profile("true", ""), profile("totals", "-DCT_TOTALS=1 -DCT_TASK_EVENTS=0")
    tasks = work.report("tasks", "--db", "true/sites", "true/run.ctc")
    assert tasks["switches"] > 20 and max(row["deepest_nesting"] for row in tasks["interrupts"]) > 1
    assert totals.keys() == events.keys() and events["scheduler_tick"]["calls"] > 20
    for name in events if ticks else (*TIMED_IN_KERNEL, "low", "high"):
        assert totals[name]["calls"] == events[name]["calls"], name
        if name in TIMED_IN_KERNEL:
            for figure in ("net_self_time", "net_total_time"):
                assert totals[name][figure] == pytest.approx(events[name][figure], rel=0.1), name


HOSTED = """#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <thread>
#include <unistd.h>
#include <vector>
static std::jmp_buf back;
constexpr int twice(int n) { int sum = n; sum += n; return sum; }
static_assert(twice(2) == 4, "");
void nap() { usleep(2000); }
void walk(int depth) { if (depth) walk(depth - 1); else nap(); }
void thrower() { nap(); throw 1; }
void jumper() { std::longjmp(back, 1); }
void small(volatile int &n) { n = twice(n) & 255; }
void work() { volatile int n = 1; for (int i = 0; i < 20000; i++) small(n); walk(9); }
int main(int count, char **) {
  try { thrower(); } catch (int) {}
  if (!setjmp(back)) jumper();
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; i++) threads.emplace_back(work);
  for (auto &thread : threads) thread.join();
  if (count > 1) raise(SIGKILL);
  return 3;
}
"""


@pytest.mark.parametrize("compiler, ending", [("g++", []), ("clang++-19", ["killed"])])
def test_threads_exceptions_and_jumps_on_linux(work: Workspace, compiler: str,
                                               ending: list[str]) -> None:
    work.write("app.cpp", HOSTED)
    work.run("ct-cc", "--calls=totals", compiler, "-std=c++17", "-O2", "-Wall", "-Wextra",
             "-Werror", "app.cpp", "-o", "app")
    work.run("./app", *ending, status=-9 if ending else 3)
    found, report = functions(work), work.report("profile")
    assert {name: row["calls"] for name, row in found.items()} == {
        "main": 1, "thrower": 1, "jumper": 1, "work": 4, "small": 80000, "twice": 80000,
        "walk": 40, "nap": 5}
    assert report["times_include_waiting"] and uncertain(work) == {}
    assert found["jumper"]["max_time"] is None
    assert found["thrower"]["total_time"] > 0.0019 * report["clock"]["ticks_per_second"]
    # Recursion counts once, and all of it lies within `work`.
    assert 0.007 * report["clock"]["ticks_per_second"] < found["walk"]["total_time"]
    assert found["walk"]["total_time"] <= 4 * found["walk"]["max_time"] * 1.001


def test_a_compiler_without_cleanups_says_so(work: Workspace) -> None:
    work.write("app.c", "int main(void) { return 0; }\n")
    work.run("ct-cc", "--calls=totals", "tcc", "app.c", "-o", "app")
    work.run("./app")
    assert "needs the cleanup attribute" in work.run("ct-report", "profile", "run.ctc").stdout


def test_without_a_clock_no_function_is_called_small(work: Workspace) -> None:
    work.write("app.c", '#include "board.h"\n#include "ct.h"\nvolatile int sink;\n'
               "__attribute__((noinline)) void leaf(void) { sink++; }\n"
               "__attribute__((noinline)) void caller(void) { leaf(); }\n"
               "int main(void) {\n  for (int i = 0; i < 50; i++)\n    caller();\n"
               "  ct_dump(board_sink, 0);\n  return 0;\n}\n")
    CORTEX_M3.build(work, ["app.c"], ["-DCT_TOTALS=1"], ["--calls=totals"])
    CORTEX_M3.run(work)
    rules = work.run("ct-report", "profile", "--format", "rules", "run.ctc").stdout
    assert "Without a clock" in rules and "caller" not in rules
