"""ct-report waits and the response times, from the hooks of a program on the host."""

import csv
import io

import pytest
from workspace import Workspace

# Only the task hooks and the six plainest hooks of waits.
PROGRAM = r"""
#include <ct_hooks.h>
#include <unistd.h>
enum { LOW = 1, MEDIUM, HIGH, BUS, LOG, JOBS };
static unsigned running;
static void run(unsigned task) { ct_task_switch(running, task); running = task; }
static void crunch(void) { usleep(20000); }
static void nest(unsigned outer, unsigned inner) {
  ct_object_take(outer), ct_object_take(inner), ct_object_give(inner), ct_object_give(outer);
}
int main(int count, char **arguments) {
  static const char *const names[] = {0, "low", "medium", "=high\xff\x1b"};
  for (unsigned task = LOW; task <= HIGH; ++task)
    ct_task_create(task, names[task]), ct_task_priority(task, task);
  ct_object_create(BUS, CT_MUTEX, "bus"), ct_object_create(LOG, CT_MUTEX, "log");
  ct_object_create(JOBS, CT_QUEUE, "jobs");
  ct_task_enter(running = HIGH), ct_task_wait(JOBS);
  run(MEDIUM), ct_task_wait(0);
  run(LOW), nest(BUS, LOG), ct_object_take(BUS), ct_object_give(JOBS), ct_task_ready(HIGH);
  run(HIGH), ct_object_take(JOBS), ct_task_ready(MEDIUM), ct_task_wait(BUS);
  if (count > 1)
    run(MEDIUM), crunch(), ct_task_wait(0);
  else
    ct_task_priority(LOW, HIGH);
  run(LOW), ct_object_give(BUS), ct_task_priority(LOW, LOW), ct_task_ready(HIGH);
  run(HIGH), ct_object_take(BUS), ct_object_give(BUS);
  if (count > 1)
    nest(LOG, BUS);
  ct_task_wait(JOBS);
  run(MEDIUM);
  return !arguments;
}
"""
HIGH = "=high\ufffd\x1b"


@pytest.fixture(scope="module")
def runs(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("waits"))
    work.write("app.c", PROGRAM)
    work.run("ct-cc", "--calls", "gcc", "app.c", "-o", "app")
    work.run("./app", CT_CAPTURE="sound.ctc")
    work.run("./app", "faulty", CT_CAPTURE="faulty.ctc")
    return work


def test_findings_and_waits(runs: Workspace) -> None:
    report = runs.report("waits", "faulty.ctc")
    assert [(each["kind"], each["tasks"], each["objects"], each["certain"])
            for each in report["findings"]] == [
        ("priority-inversion", [HIGH, "low", "medium"], ["bus"], True),
        ("lock-order", [HIGH, "low"], ["log", "bus"], True)]
    assert report["findings"][0]["ran_instead"][0]["longest_in"]["function"] == "crunch"
    bus = next(each for each in report["waits"] if each["object"] == "bus")
    assert (bus["task"], bus["count"], bus["woken_by"][0]["name"]) == (HIGH, 1, "low")
    assert bus["total_time"] == bus["max_time"] >= report["findings"][0]["time_lost"] > 0
    assert [(each["object"], each["highest_fill"]) for each in report["queues"]] == [("jobs", 1)]
    assert [each["object"] for each in report["open_waits"]] == ["jobs"]
    assert not report["warnings"]


def test_names_stay_text(runs: Workspace) -> None:
    for view in "waits", "tasks":
        for form in "text", "markdown":
            assert "\x1b" not in runs.run("ct-report", view, "--format", form, "faulty.ctc").stdout
    done = runs.run("ct-report", "waits", "--format", "csv", "faulty.ctc")
    assert next(csv.DictReader(io.StringIO(done.stdout)))["task"].startswith("'=high")
    assert "2 findings" in done.stderr


def test_worst_response_adds_up(runs: Workspace) -> None:
    high = next(each for each in runs.report("tasks", "faulty.ctc")["tasks"]
                if each["name"] == HIGH)
    worst = high["worst_response"]
    assert [(each["object"], each["holder"]) for each in worst["locks"]] == [("bus", "low")]
    assert high["max_response_time"] == worst["own_time"] + sum(
        each["time"] for each in worst["others"] + worst["locks"])
    assert 0 < high["max_ready_time"] < high["max_response_time"]


@pytest.mark.parametrize("command, status, message", [
    ("waits --fail-on-finding sound.ctc", 0, ""),
    ("waits --fail-on-finding faulty.ctc", 1, "1 priority-inversion finding, 1 lock-order"),
    ("waits --fail-on-finding=deadlock,starvation --starved-after 1000s faulty.ctc", 0, ""),
    ("waits --fail-on-finding=starvation --starved-after 10ms faulty.ctc", 1, "starvation"),
    ("waits --fail-on-finding=leak faulty.ctc", 2, "'leak' is no kind"),
    ("waits --starved-after soon faulty.ctc", 2, "'soon' is no time"),
    ("tasks --fail-over *high*:response=1000s,ready=1000s faulty.ctc", 0, ""),
    ("tasks --fail-over 3:ready=1000s --fail-over 3:response=2ms faulty.ctc", 1, " took "),
    ("tasks --fail-over nobody:response=2ms faulty.ctc", 1, "no such task"),
    ("tasks --fail-over low faulty.ctc", 2, "TASK:FIGURE=TIME"),
    ("tasks --fail-over low:delay=2ms faulty.ctc", 2, "'delay' is no figure"),
    ("tasks --fail-over low:ready=-1 faulty.ctc", 2, "'-1' is no time"),
])
def test_gates(runs: Workspace, command: str, status: int, message: str) -> None:
    assert message in runs.run("ct-report", *command.split(), status=status).stderr


def test_capture_without_waits_says_how_to_get_them(work: Workspace) -> None:
    work.write("tags.csv", "time,port,value\n0,D,0x1\n0,C,0x2a210000\n9,D,0x2\n9,C,0x2a210000\n")
    done = work.run("ct-report", "waits", "--fail-on-finding", "tags.csv", status=1)
    assert "--waits" in done.stdout and "--waits" in done.stderr
    assert "--waits" in work.run("ct-report", "tasks", "--fail-over", "1:ready=5", "tags.csv",
                                 status=1).stderr


def test_a_hang_lasts_until_the_program_exits(work: Workspace) -> None:
    work.write("app.c", PROGRAM.replace("  if (count > 1)\n    run(MEDIUM), crunch(),",
                                        "  return run(MEDIUM), crunch(), 0;\n  if (count > 1)\n"))
    work.run("ct-cc", "gcc", "app.c", "-o", "app")
    work.run("./app")
    assert "until the run ended" in work.run("ct-report", "tasks", "--fail-over", "3:response=15ms",
                                             "run.ctc", status=1).stderr
