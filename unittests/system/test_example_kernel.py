"""The example kernel under QEMU, and the demo that shows it."""
import re
from pathlib import Path
from typing import Any

import pytest

from browser import Browser
from targets import NOISY_QEMU
from workspace import BIN, ROOT, Workspace, line_of

EXAMPLE = ROOT / "examples" / "kernel"
THERMOMETER = EXAMPLE / "app" / "thermometer.c"
CAPTURE = ("--db", "sites", "run.ctc")


@pytest.fixture(scope="module")
def demo(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("demo"))
    done = work.run(ROOT / "scripts" / "demo.sh", CT_BIN=str(BIN), CT_DEMO_OUT=str(work.folder),
                    QEMU=NOISY_QEMU)
    assert "warning" not in done.stderr
    work.write("demo.txt", done.stdout)
    return work


def by_name(entries: Any) -> dict[str, Any]:
    return {entry["name"]: entry for entry in entries}


def test_demo_ends_by_naming_a_report_of_the_run(demo: Workspace) -> None:
    report = Path((demo.folder / "demo.txt").read_text().split(": ")[-1].strip())
    assert report == demo.folder / "report.html"

    browser = Browser()
    try:
        browser.open(report, "files")
        browser.click(".file a", "thermometer.c")
        assert "24✓" in browser.texts(".hits")
        browser.open(report, "memory")
        assert "◆ Leak of 8 B in 1 block" in browser.texts("h3")
        browser.open(report, "timeline")
        assert {"sensor", "filter", "interrupt 15"} <= set(browser.texts(".labels a"))
        browser.open(report, "profile")
        assert "holds_pattern" in browser.texts(".flame button")
    finally:
        browser.driver.quit()


def test_demo_finds_the_leak_and_the_failed_allocation(demo: Workspace) -> None:
    memory = demo.report("memory", *CAPTURE)
    assert [(leak["line"], leak["bytes"], leak["blocks"]) for leak in memory["leaks"]] == \
        [(line_of(THERMOMETER, "leaks"), 8, 1)]
    assert [(error["line"], error["kind"]) for error in memory["errors"]] == \
        [(line_of(THERMOMETER, "fails"), "out-of-memory")]
    printed = (demo.folder / "demo.txt").read_text()
    assert f"thermometer.c:{line_of(THERMOMETER, 'leaks')}" in printed


def test_demo_counts_lines_tasks_and_calls(demo: Workspace) -> None:
    counts = demo.line_counts("thermometer.c", *CAPTURE)
    assert counts[line_of(THERMOMETER, "leaks")] == 24
    assert counts[line_of(THERMOMETER, "the bug: the sample is not freed")] == 1

    tasks = demo.report("tasks", *CAPTURE)
    assert tasks["warnings"] == []
    assert by_name(tasks["tasks"]).keys() == {"idle", "sensor", "filter", "memory_test"}
    assert by_name(tasks["tasks"])["sensor"]["entries"] == 25

    pairs = demo.report("profile", *CAPTURE)["call_pairs"]
    assert [pair["calls"] for pair in pairs
            if (pair["caller"], pair["callee"]) == ("filter_task", "moving_average")] == [23]


TIMED = r"""
#include "board.h"
#include "ct.h"
#include "kernel.h"

#define SPIN(rounds) for (volatile int i = 0; i < rounds; i++)
static void alone(void) { SPIN(200000); }
static void disturbed(void) { SPIN(200000); }
static volatile int done;
static unsigned entries[2];
static uint32_t started, ended;

static void low(void *unused) {
  disturbed();
  done = 1;
  entries[0] = task_entries();
}

static void high(void *unused) {
  while (!done) {
    SPIN(6000);
    task_sleep(1);
  }
  entries[1] = task_entries();
}

static void say(const char *name, unsigned value) {
  board_print(name);
  board_print_number(value);
  board_print("\n");
}

int main(void) {
  alone();
  task_create("low", 1, low, NULL);
  task_create("high", 2, high, NULL);
  started = BOARD_COUNTER;
  kernel_run();
  ended = BOARD_COUNTER;
  ct_dump_text(board_sink, NULL);
  say("low=", entries[0]);
  say("high=", entries[1]);
  say("ticks=", ended - started);
  return 0;
}
"""


def test_self_time_leaves_out_other_tasks_and_interrupts(work: Workspace) -> None:
    work.run("make", "-C", EXAMPLE, "run", f"OUT={work.folder}",
             f"APP={work.write('timed.c', TIMED)}", QEMU=NOISY_QEMU)
    own = {name: int(value) for name, value in
           re.findall(r"^(\w+)=(\d+)$", (work.folder / "run.ctc").read_text(), re.M)}

    functions = by_name(work.report("profile", *CAPTURE)["functions"])
    assert functions["disturbed"]["self_time"] == \
        pytest.approx(functions["alone"]["self_time"], rel=0.05)

    report = work.report("tasks", *CAPTURE)
    tasks = by_name(report["tasks"])
    assert report["warnings"] == []
    assert own["low"] > 10
    assert (tasks["low"]["entries"], tasks["high"]["entries"]) == (own["low"], own["high"])
    assert tasks["high"]["run_time"] > 0.2 * tasks["low"]["run_time"]
    interrupted = sum(interrupt["run_time"] for interrupt in report["interrupts"])
    assert interrupted > 0
    assert sum(task["run_time"] for task in tasks.values()) + interrupted == \
        pytest.approx(own["ticks"], rel=0.001)
