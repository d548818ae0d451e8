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
    waits = demo.report("waits", *CAPTURE)["waits"]
    assert by_name(tasks["tasks"])["sensor"]["entries"] == \
        1 + sum(wait["count"] for wait in waits if wait["task"] == "sensor") > 25

    pairs = demo.report("profile", *CAPTURE)["call_pairs"]
    assert [pair["calls"] for pair in pairs
            if (pair["caller"], pair["callee"]) == ("filter_task", "moving_average")] == [23]


def test_demo_finds_the_inversion_with_its_lock_and_both_lines(demo: Workspace) -> None:
    report = demo.report("waits", *CAPTURE)
    assert report["warnings"] == [] and report["gaps"] == []
    [finding] = report["findings"]
    assert (finding["kind"], finding["tasks"], finding["objects"], finding["certain"]) == \
        ("priority-inversion", ["sensor", "memory_test", "filter"], ["spi_bus"], True)
    lines = [line_of(THERMOMETER, "waits too long"), line_of(THERMOMETER, "holds the bus")]
    [step] = finding["steps"]
    assert [step["wanted_at"]["line"], step["held_at"]["line"]] == lines
    assert finding["ran_instead"][0]["longest_in"]["function"] == "draw_bar"
    printed = (demo.folder / "demo.txt").read_text()
    assert all(f"thermometer.c:{line} " in printed for line in lines)

    stacks = demo.report("stacks", *CAPTURE)["stacks"]
    assert {stack["task"]: stack["size"] for stack in stacks} == \
        dict.fromkeys(("idle", "sensor", "filter", "memory_test"), 960)


CONTENDED = r"""
#include "board.h"
#include "ct.h"
#include "kernel.h"

static struct mutex lock;
static int order;

static void holder(void *unused) {
  mutex_lock(&lock, 0);
  task_sleep(5);
  mutex_unlock(&lock);
}

static void waiter(void *digit) {
  if (mutex_lock(&lock, 0) || mutex_lock(&lock, 2)) /* times out */
    return;
  mutex_lock(&lock, WAIT_FOREVER); /* gets it */
  order = order * 10 + (int)digit;
  mutex_unlock(&lock);
}

int main(void) {
  mutex_name(&lock, "lock");
  task_create("holder", 3, holder, NULL);
  task_create("low", 1, waiter, (void *)1);
  task_create("high", 2, waiter, (void *)2);
  kernel_run();
  ct_dump(board_sink, NULL);
  return order != 21;
}
"""


def test_a_mutex_times_out_and_goes_to_the_most_urgent(work: Workspace) -> None:
    source = work.write("contended.c", CONTENDED)
    work.run("make", "-C", EXAMPLE, "run", f"OUT={work.folder}", f"APP={source}", QEMU=NOISY_QEMU)
    report = work.report("waits", *CAPTURE)
    assert report["warnings"] == [] and report["findings"] == []
    times_out, gets_it = line_of(source, "times out"), line_of(source, "gets it")
    assert {(wait["task"], wait["line"]):
            (wait["count"], wait["timeouts"], [by["name"] for by in wait["woken_by"]])
            for wait in report["waits"] if wait["object"] == "lock"} == {
        ("high", times_out): (1, 1, []), ("high", gets_it): (1, 0, ["holder"]),
        ("low", times_out): (1, 1, []), ("low", gets_it): (1, 0, ["high"])}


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
    *_, last, dump = (event["time"] for event in work.report("trace", *CAPTURE)["events"]
                      if "stack" not in event["kind"])
    assert sum(task["run_time"] for task in tasks.values()) + interrupted - (dump - last) == \
        pytest.approx(own["ticks"], rel=0.001)
