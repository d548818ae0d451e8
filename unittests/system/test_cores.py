"""Two RISC-V harts under QEMU, with tasks that move between them."""
import csv
import io
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, Callable

import pytest

from gdb_server import emulator, serve
from perfetto import read_json
from targets import RISCV32, RUNTIME_SOURCES
from workspace import INPUTS, RUNTIME, Workspace, line_of

PROGRAM = INPUTS / "cores"
HARTS = replace(RISCV32, emulator=(*RISCV32.emulator, "-smp", "2"))
TIMER = "*(volatile uint32_t *)0x200bff8"
TASKS = 4
ON_HART, IN_TURN, SPLIT = 1, 2, 3
Build = Callable[..., None]


@pytest.fixture(scope="module")
def build(tmp_path_factory: pytest.TempPathFactory) -> Build:
    """Makes app.elf. The runtime is compiled once for each clock."""
    runtimes: dict[str, list[Path]] = {}

    def make(work: Workspace, rounds: int, *flags: str, seed: int = 1, clock: str = TIMER,
             program: str = "app.c") -> None:
        compiler = [*HARTS.flags(), "-DBOARD_HARTS", "-DCT_CORES=2", "-DCT_WAITS=1"]
        if clock not in runtimes:
            home = Workspace(tmp_path_factory.mktemp("runtime"))
            home.run(*compiler, *[f"-DCT_CLOCK_READ()=({clock})"] * bool(clock), "-c",
                     *RUNTIME_SOURCES, RUNTIME / "src" / "ct_malloc.c", *HARTS.board_sources())
            runtimes[clock] = sorted(home.folder.glob("*.o"))
        compiler += [f"-DROUNDS={rounds}", f"-DSEED={seed}", *flags]
        work.run("ct-cc", "--coverage=statement", "--probe=atomic", "--calls", "--memory",
                 *compiler, "-c", PROGRAM / program, "-o", "app.o")
        work.run(*compiler, *HARTS.link_flags(), "-nostdlib", "app.o", PROGRAM / "kernel.c",
                 *runtimes[clock], "-o", "app.elf")

    return make


def run_in_parallel(work: Workspace) -> None:
    command = HARTS.command()
    at = command.index("-icount")
    work.run(*command[:at], "-accel", "tcg,thread=multi", *command[at + 2:], timeout=120)


def check(work: Workspace, rounds: int, *capture: str) -> list[Any]:
    """That all of the program's known counts come back. Gives the events."""
    capture = capture or ("run.ctc",)
    total = rounds * TASKS
    trace = work.report("trace", *capture)
    events = trace["events"]
    assert trace["warnings"] == [] and trace["lost_events"] == 0
    marks = {number: [event for event in events if event.get("mark") == number]
             for number in (ON_HART, IN_TURN, SPLIT)}
    assert [mark["value"] for mark in marks[IN_TURN]] == list(range(total))
    assert all(mark["value"] == mark["core"] and mark["depth"] == 3 for mark in marks[ON_HART])
    assert Counter((mark["task"], mark["value"]) for mark in marks[SPLIT]) == \
        {(f"task {task}", task): rounds for task in range(TASKS)}
    kinds = Counter(event["kind"] for event in events)
    assert kinds["task-wait"] == kinds["task-ready"] > 0
    assert kinds["task-enter"] == kinds["task-exit"] == TASKS + 3 * total + kinds["task-wait"]
    assert [event["kind"] for event in events if event["kind"] in ("object-take", "object-give")] \
        == ["object-take", "object-give"] * total

    waits = work.report("waits", *capture)
    assert sum(wait["count"] for wait in waits["waits"]) == kinds["task-wait"]
    assert waits["findings"] == []

    profile = work.report("profile", *capture)
    functions = {function["name"]: function for function in profile["functions"]}
    assert {(pair["caller"], pair["callee"]): pair["calls"] for pair in profile["call_pairs"]
            if pair["caller"] != "main"} == \
        {("work", "wander"): total, ("work", "exchange"): total, ("wander", "leaf"): 2 * total}
    assert [core["calls"] for core in functions["leaf"]["cores"]] == [total, total]
    assert functions["wander"]["unfinished_calls"] == 0

    memory = work.report("memory", *capture)
    assert memory["errors"] == []
    assert [(leak["line"], leak["blocks"]) for leak in memory["leaks"]] == \
        [(line_of(PROGRAM / "app.c", "the last one leaks"), 1)]
    return list(events)


def test_harts_that_run_at_once_and_both_drain(work: Workspace, build: Build) -> None:
    build(work, 100, "-DDRAINS")
    run_in_parallel(work)
    check(work, 100)
    assert work.line_counts("app.c")[line_of(PROGRAM / "app.c", "leaf")] == 200 * TASKS


def test_flood_on_both_harts_is_sent_or_counted(work: Workspace, build: Build) -> None:
    rounds = 4000
    build(work, rounds, program="flood.c")
    run_in_parallel(work)
    trace = work.report("trace")
    events = [event for event in trace["events"] if event["kind"] != "lost"]
    # Beside the rounds: main and second_hart begin, flood is called twice, and there are 4 dumps.
    assert len(events) + trace["lost_events"] == 2 * 3 * rounds + 2 + 2 * 2 + 4
    assert {warning["kind"] for warning in trace["warnings"]} <= {"lost-events"}
    for hart in (0, 1):
        marks = [(event["mark"], event["value"]) for event in events
                 if event["kind"] == "mark" and event["core"] == hart]
        assert marks and marks == sorted({(hart, value) for _, value in marks})
    assert work.line_counts("flood.c")[line_of(PROGRAM / "flood.c", "counted")] == 2 * rounds


@pytest.mark.parametrize("seed, clock", [(1, f"{TIMER} >> 6"), (2, ""),
                                         (3, f"{TIMER} + 60 * ct_this_core()")],
                         ids=["coarse clock", "no clock", "skewed clock"])
def test_seeded_schedule_comes_back_in_order(work: Workspace, build: Build, seed: int,
                                             clock: str) -> None:
    build(work, 20, "-DDRAINS", seed=seed, clock=clock)
    HARTS.run(work)
    check(work, 20)


def test_every_view_knows_the_core(work: Workspace, build: Build) -> None:
    build(work, 5)
    HARTS.run(work)
    events = check(work, 5)
    work.run("ct-report", "merge", "-o", "merged.ctc", "run.ctc")
    assert [{**event, "run": 1} for event in work.report("trace", "merged.ctc")["events"]] == events
    assert work.report("trace", "--core", "1", "run.ctc")["events"] == \
        [event for event in events if event["core"] == 1]
    assert "is not the number of a core" in \
        work.run("ct-report", "trace", "--core", "x", "run.ctc", status=2).stderr
    rows = csv.DictReader(io.StringIO(
        work.run("ct-report", "trace", "--format", "csv", "run.ctc").stdout))
    assert [int(row["core"]) for row in rows] == [event["core"] for event in events]
    assert "  core 1  task 1 " in work.run("ct-report", "trace", "run.ctc").stdout
    assert "calls on core 1" in work.run("ct-report", "profile", "run.ctc").stdout

    work.run("ct-report", "trace", "--format", "perfetto", "-o", "trace.json", "run.ctc")
    slices = read_json(work.folder / "trace.json").slices
    stays = Counter((track, name) for track, name, *_ in slices if track.startswith("(core"))
    assert stays == Counter((f"(core {event['core']})", event["task"]) for event in events
                            if event["kind"] == "task-enter")

    # All of a task's time is in its one call of work, but for its way there and back.
    on_core: Counter[int] = Counter()
    inside, since = set(), {}
    for event in events:
        if event["task"] in inside and event["kind"] not in ("task-enter", "task-ready"):
            on_core[event["core"]] += event["time"] - since[event["task"]]
        since[event["task"]] = event["time"]
        if event.get("function") == "work":
            inside ^= {event["task"]}
    functions = [function for function in work.report("profile")["functions"]
                 if function["name"] not in ("main", "tests_done")]
    assert {core: sum(function["cores"][core]["self_time"] for function in functions)
            for core in (0, 1)} == on_core


def test_debugger_reads_and_empties_every_ring(work: Workspace, build: Build) -> None:
    build(work, 60, "-DNO_DUMP")
    with emulator(work, HARTS) as port:
        said = serve(work, port, "--until", "tests_done")
    assert "reached tests_done" in said and "reset" not in said
    check(work, 60)


def test_dump_of_ram_holds_every_ring(work: Workspace, build: Build) -> None:
    build(work, 5, "-DNO_DUMP")
    HARTS.debug(work, "break tests_done", "continue", "ct-dump ram.srec")
    check(work, 5, "--elf", "app.elf", "ram.srec")
