"""The tasks, profile and trace views, on tag listings."""
import csv
import io
from typing import Any, Callable

import pytest

import perfetto
from workspace import INPUTS, Workspace

CALL, RETURN, MARK, VALUE, FAULT = 0x21000000, 0x22000000, 0x25000000, 0x25100000, 0x26100000
ALLOCATE, FREE, LOST = 0x27a00000, 0x28b00000, 0x2b000000
ENTER, EXIT, ISR_ENTER, ISR_EXIT = 0x2a200000, 0x2a400000, 0x2a500000, 0x2a600000
ODD_NAME = '=1+1,"é";</script>|'


def event(time: int, control: int, *data: int) -> str:
    return "".join(f"{time},D,{value:#x}\n" for value in data) + f"{time},C,{control:#x}\n"


def task(time: int, what: int, number: int, name: str) -> str:
    padded = name.encode() + bytes(4 - len(name.encode()) % 4)
    words = [int.from_bytes(padded[at:at + 4], "big") for at in range(0, len(padded), 4)]
    return event(time, what | 0x20000 | len(words) - 1, *reversed(words), number)


STORY = "time [us],port,value\n" + "".join([
    task(0, ENTER, 1, "ui"), event(10, CALL | 1), event(20, MARK | 1), event(25, CALL | 2),
    event(30, ALLOCATE | 7, 5, 0x1000, 24),
    event(40, ISR_ENTER | 3), event(45, ISR_EXIT | 3),
    task(50, EXIT, 1, "ui"), task(50, ENTER, 2, ODD_NAME),
    event(60, VALUE | 2, 99), event(70, FREE | 8, 0, 0x1000),
    task(80, EXIT, 2, ODD_NAME), task(80, ENTER, 1, "ui"),
    event(90, RETURN | 2), event(92, MARK | 1), event(95, MARK | 2), event(96, FREE | 8, 0, 0x1000),
    event(100, FAULT | 2, 0x400, 0x481)])


@pytest.fixture
def story(work: Workspace) -> Workspace:
    work.write("story.csv", STORY)
    return work


def times(work: Workspace, *options: str) -> list[int]:
    return [line["time"] for line in work.report("trace", *options, "story.csv")["events"]]


def rows(work: Workspace, view: str, *options: str) -> list[dict[str, str]]:
    text = work.run("ct-report", view, "--format", "csv", *options, "story.csv").stdout
    return list(csv.DictReader(io.StringIO(text)))


SAVED_AS: dict[str, Callable[[str], bytes]] = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "semicolons": lambda text: text.replace(",", ";").replace(" 0x", ";0x").encode(),
    "other case": lambda text: text.swapcase().encode(),
    "title row": lambda text: ("Bus capture, board C\n\n" + text).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_known_listings_however_they_are_saved(work: Workspace, form: str) -> None:
    def report(name: str) -> Any:
        return work.report("tasks", work.write(name, SAVED_AS[form]((INPUTS / name).read_text())))

    def tasks(found: Any) -> list[tuple[Any, ...]]:
        assert found["warnings"] == []
        return [(row["id"], row["name"], row["entries"], row["run_time"])
                for row in found["tasks"] + found["interrupts"]]

    assert tasks(report("task_by_name.tags")) == [(0x478, "ct_demo", 1, None)]
    assert tasks(report("two_tasks_timed.csv")) == [
        (1, "idle", 2, 150), (2, "uart_rx_", 1, 170), (5, "interrupt 5", 1, 30)]
    assert [warning["kind"] for warning in report("hook_mistakes.tags")["warnings"]] == [
        "double-exit", "late-create", "run-after-delete"]


def test_hook_mistake_says_where_and_how_to_mend(work: Workspace) -> None:
    said = work.run("ct-report", "tasks", INPUTS / "hook_mistakes.tags").stderr
    assert 'line 10: task 0x1 "a" exits twice with no enter between; send an enter event' in said


def test_rtos_map_names_tasks(work: Workspace) -> None:
    work.write("ids.tags", "D 478\nC 2a210000\nD 9\nC 2a210000\n")
    work.write("rtos.map", "\ufeff# tasks\r\n0x478, uart rx\r\n")
    found = work.report("tasks", "--rtos-map", "rtos.map", "ids.tags")
    assert [row["name"] for row in found["tasks"]] == ["uart rx", "task 0x9"]
    work.write("rtos.map", "1, idle\nuart\n")
    assert "rtos.map:2" in work.run("ct-report", "tasks", "--rtos-map", "rtos.map", "ids.tags",
                                    status=2).stderr


def test_times_are_shown_in_real_units(story: Workspace) -> None:
    lines = story.run("ct-report", "tasks", "story.csv").stdout.splitlines()
    assert lines[0] == "2 tasks, 1 interrupt and 2 switches in 100.000 us"
    assert lines[3].split()[:6] == ["ui", "0x1", "2", "65.000", "us", "65.0%"]


def test_profile_leaves_out_other_tasks_and_interrupts(story: Workspace) -> None:
    assert [(row["function"], row["self_time"], row["total_time"], row["max_time"])
            for row in rows(story, "profile")] == [("site 0x2", "30", "30", "30"),
                                                   ("site 0x1", "25", "55", "")]
    assert {row["task"] for row in rows(story, "profile", "--by-task")} == {"ui"}
    assert story.run("ct-report", "profile", "--format", "folded", "story.csv").stdout == \
        "ui;site 0x1 25\nui;site 0x1;site 0x2 30\n"


def test_odd_name_stays_text(story: Workspace) -> None:
    assert story.report("tasks", "story.csv")["tasks"][1]["name"] == ODD_NAME
    assert rows(story, "tasks")[1]["name"] == "'" + ODD_NAME
    assert {row["task"] for row in rows(story, "trace", "--task", "2")} == {"'" + ODD_NAME}
    story.run("ct-report", "tasks", "--format", "markdown", "-o", "tasks.md", "story.csv")
    assert "<td>=1+1,&quot;é&quot;;&lt;/script&gt;|</td>" in \
        story.run("cmark-gfm", "-e", "table", "tasks.md").stdout


@pytest.mark.parametrize("options, expected", [
    (["--level", "rtos", "--to", "30"], [0, 20, 30]),
    (["--from", "0.05ms", "--to", "60us"], [50, 50, 60]),
    (["--task", "interrupt*"], [40, 45]),
    (["--function", "site 0x2"], [25, 30, 50, 80, 90]),
    (["--trigger", "mark:1", "--occurrence", "2", "--before", "1", "--after", "2"],
     [90, 92, 95, 96]),
    (["--trigger", "interrupt:3", "--task", "ui", "--before", "1", "--after", "1"], [30, 40, 50]),
    (["--trigger", "function:*0x2", "--level", "rtos", "--before", "1", "--after", "0"], [20, 25]),
    (["--trigger", "error", "--before", "0", "--after", "0"], [96]),
    (["--trigger", "lost"], []),
])
def test_trace_filters_and_triggers(story: Workspace, options: list[str],
                                    expected: list[int]) -> None:
    assert times(story, *options) == expected


def test_fault_shows_task_backtrace_and_last_events(story: Workspace) -> None:
    done = story.run("ct-report", "trace", "--trigger", "fault", "--before", "1", "story.csv")
    assert [" ".join(line.split()) for line in done.stdout.splitlines()] == [
        "0.000096 s ui free 0x1000 (site 0x8)", "> 0.000100 s ui FAULT", "#0 0x400", "#1 0x481",
        "open calls:", "#0 site 0x1"]


def test_time_between_marks(story: Workspace) -> None:
    assert [(row["pairs"], row["min_time"], row["max_time"])
            for row in rows(story, "trace", "--between", "1:2", "--between", "1:1")] == [
        ("2", "3", "40"), ("1", "72", "72")]
    story.write("story.csv", event(0, MARK | 1) + event(5, LOST, 3) + event(9, MARK | 2))
    assert rows(story, "trace", "--between", "1:2")[0]["pairs"] == "0"


@pytest.mark.parametrize("options, cause", [
    (["--from", "soon"], "--from: 'soon' is no time"),
    (["--from", "2", "--to", "1"], "--from is later than --to"),
    (["--from", "1ms"], "does not say how fast its clock runs"),
    (["--trigger", "mark"], "--trigger: 'mark' is none of"),
    (["--between", "1"], "not two mark numbers"),
    (["--format", "perfetto", "--trigger", "fault"], "an export has no trigger"),
])
def test_bad_options_write_nothing(work: Workspace, options: list[str], cause: str) -> None:
    assert cause in work.run("ct-report", "trace", "-o", "out", *options,
                             INPUTS / "two_tasks_timed.csv", status=2).stderr
    assert list(work.folder.iterdir()) == []


@pytest.mark.parametrize("form, read", [("perfetto", perfetto.read_json),
                                        ("perfetto-protobuf", perfetto.read_protobuf)])
def test_perfetto_export(story: Workspace, form: str, read: Any) -> None:
    def export(*options: str) -> Any:
        story.run("ct-report", "trace", "--format", form, "-o", "out", *options, "story.csv")
        return read(story.folder / "out")

    whole = export()
    assert sorted(whole.slices) == [
        (ODD_NAME, ODD_NAME, 50_000, 80_000), ("interrupt 3", "interrupt 3", 40_000, 45_000),
        ("ui", "ui", 0, 50_000), ("ui", "ui", 80_000, 100_000),
        ("ui calls", "site 0x1", 10_000, 100_000), ("ui calls", "site 0x2", 25_000, 90_000)]
    assert whole.counts == [("heap 0x5", 30_000, 24), ("heap 0x5", 70_000, 0)]
    assert (ODD_NAME, "mark 2 = 99 (0x63)", 60_000) in whole.instants

    window = export("--from", "46", "--to", "60", "--task", "ui")
    assert sorted(window.slices) == [
        ("ui", "ui", 46_000, 50_000), ("ui calls", "site 0x1", 46_000, 60_000),
        ("ui calls", "site 0x2", 46_000, 60_000)]
    assert window.counts == [("heap 0x5", 46_000, 24)]


@pytest.mark.parametrize("form, read", [("perfetto", perfetto.read_json),
                                        ("perfetto-protobuf", perfetto.read_protobuf)])
def test_perfetto_keeps_tasks_of_one_name_apart(work: Workspace, form: str, read: Any) -> None:
    """Each is called "ui" and leaves a call open; the last has the ID of the one before."""
    def named(time: int, task: int, event: int) -> str:
        return f"{time} D 75690000\n{time} D {task}\n{time} C 2a{event}20000\n"

    work.write("run.tags", "".join(
        named(10 * life, task, 1) + named(10 * life, task, 2) + f"{10 * life + 1} C 21000001\n" +
        named(10 * life + 5, task, 4) + named(10 * life + 5, task, 3)
        for life, task in enumerate((1, 2, 2))))
    work.run("ct-report", "trace", "--format", form, "-o", "out", "run.tags")
    assert sorted((track, begin) for track, _, begin, _ in read(work.folder / "out").slices) == [
        ("ui", 0), ("ui (0x2)", 10_000), ("ui (0x2) calls", 11_000), ("ui (0x2, 2)", 20_000),
        ("ui (0x2, 2) calls", 21_000), ("ui calls", 1_000)]
