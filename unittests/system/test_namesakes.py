"""Tasks and objects of one name, in each report on waits."""
import csv
import io

import pytest
from browser import Browser
from workspace import Workspace

PROGRAM = r"""
#include <ct.h>
#include <ct_hooks.h>
int main(void) {
  static unsigned stacks[2][16];
  for (unsigned at = 0; at < 2; at++) {
    ct_task_create(1 + at, "worker"), ct_object_create(3 + at, CT_MUTEX, "lock");
    ct_task_stack(1 + at, stacks[at], sizeof stacks[at], 0);
  }
  stacks[1][0] = 1, ct_send_stack_marks();
  ct_task_enter(1), ct_object_take(3);
  ct_task_switch(1, 2), ct_object_take(4), ct_task_wait(3);
  ct_task_switch(2, 1), ct_task_wait(4), ct_task_exit(1);
  ct_task_create(9, "job1"), ct_task_rename(9, "job2"), ct_task_rename(9, "job3"), ct_mark(1);
  return 0;
}
"""


@pytest.fixture(scope="module")
def twins(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("twins"))
    work.write("app.c", PROGRAM)
    work.run("ct-cc", "--waits", "gcc", "app.c", "-o", "app")
    work.run("./app", CT_CAPTURE="run.ctc")
    return work


def test_programs_get_names_and_ids_apart(twins: Workspace) -> None:
    report = twins.report("waits", "run.ctc")
    [found] = report["findings"]
    assert (found["tasks"], found["task_ids"]) == (["worker", "worker"], [1, 2])
    assert (found["objects"], found["object_ids"]) == (["lock", "lock"], [4, 3])
    assert [(step["task_id"], step["wanted_id"], step["holder_id"])
            for step in found["steps"]] == [(1, 4, 2), (2, 3, 1)]
    table = twins.run("ct-report", "waits", "--format", "csv", "run.ctc").stdout
    for rows in report["waits"], csv.DictReader(io.StringIO(table)):
        assert {(row["task"], int(row["task_id"]), row["object"], int(row["object_id"]))
                for row in rows} == {("worker", 1, "lock", 4), ("worker", 2, "lock", 3)}
    assert [(row["task"], row["task_id"], row["used"])
            for row in twins.report("stacks", "run.ctc")["stacks"]] == [
                ("worker", 2, 64), ("worker", 1, 0)]


def test_people_get_them_together(twins: Workspace) -> None:
    assert "Task worker (0x2) waited for mutex lock (0x3)" in twins.run(
        "ct-report", "waits", "run.ctc").stdout
    assert "task worker (0x2) used 64 of 64" in twins.run(
        "ct-report", "stacks", "--fail-over", "50%", "run.ctc", status=1).stderr


def test_the_page_leads_to_the_right_one(twins: Workspace, browser: Browser) -> None:
    twins.run("ct-report", "html", "run.ctc", "-o", "report.html")
    browser.open(twins.folder / "report.html", "waits")
    browser.click(".problem a", "mutex lock (0x3)")
    assert browser.texts("h1") == ["Waits / mutex lock (0x3)"]
    assert browser.texts("tbody tr")[0].startswith("worker (0x2) mutex lock (0x3)")


@pytest.mark.parametrize("spelling, ids", [("worker", {1, 2}), ("0x2", {2}), ("worker (0x1)", {1})])
def test_each_spelling_chooses(twins: Workspace, spelling: str, ids: set[int]) -> None:
    events = twins.report("trace", "--task", spelling, "run.ctc")["events"]
    assert {event["task_id"] for event in events} == ids


def test_each_rename_before_a_trigger_has_its_own_name(twins: Workspace) -> None:
    events = twins.report("trace", "--trigger", "mark:1", "run.ctc")["events"]
    assert [event["name"] for event in events if "name" in event] == ["job2", "job3"]
