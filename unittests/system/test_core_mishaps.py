"""The runtime for several cores, played on the host one call at a time."""
import random
import subprocess
from pathlib import Path
from typing import Any, Sequence

import pytest

from targets import CORTEX_M0, RISCV32, RUNTIME_SOURCES, SOFTWARE_PROBE
from workspace import INPUTS, RUNTIME, Workspace

Step = tuple[Any, ...]  # The core, the time, a word of scripted.c and up to two numbers.
WRAP = 1 << 32
KINDS = {"drops": ["-DCT_MEASURE_COST=0"], "flight": ["-DCT_FLIGHT_RECORDER=1"],
         "narrow": ["-DCT_CLOCK_BITS=16"], "driver": ["-DCT_OWN_DRIVER"]}


class Player:
    def __init__(self, folder: Path) -> None:
        self.home = Workspace(folder)
        self.home.write("settings.h", """
            #include <stdint.h>
            extern unsigned on_core;
            extern uint32_t ticks;
            #define CT_CORE_ID() on_core
            #define CT_CLOCK_READ() ticks
            #define CT_BUFFER_BYTES 1024
            #define CT_CORE_PATIENCE 100
            """)

    def play(self, work: Workspace, steps: Sequence[Step], kind: str = "drops") -> Any:
        """Leaves the capture in run.ctc, and gives its trace."""
        if not (self.home.folder / kind).exists():
            self.home.run("gcc", "-Wall", "-Wextra", "-Werror", SOFTWARE_PROBE, "-DCT_CORES=3",
                          *KINDS[kind], "-include", "settings.h", f"-I{RUNTIME / 'include'}",
                          f"-I{RUNTIME / 'ports' / 'generic'}", INPUTS / "cores" / "scripted.c",
                          *RUNTIME_SOURCES, "-o", kind)
        script = "".join(" ".join(map(str, (*step, 0, 0)[:5])) + "\n" for step in steps)
        work.write("run.ctc", subprocess.run([self.home.folder / kind], input=script.encode(),
                                             stdout=subprocess.PIPE, check=True).stdout)
        return work.report("trace")


@pytest.fixture(scope="module")
def player(tmp_path_factory: pytest.TempPathFactory) -> Player:
    return Player(tmp_path_factory.mktemp("player"))


def marks(trace: Any) -> list[tuple[int, int, int]]:
    return [(event["core"], event["time"], event["value"]) for event in trace["events"]
            if event["kind"] == "mark"]


def said(trace: Any) -> str:
    return "\n".join(warning["message"] for warning in trace["warnings"])


@pytest.mark.parametrize("kind", ["drops", "flight"])
def test_each_event_comes_once_and_in_order_or_is_counted(work: Workspace, player: Player,
                                                          kind: str) -> None:
    for seed in range(6):
        dice = random.Random(seed)
        steps: list[Step] = []
        sent, time = [], 0
        while len(sent) < 3000:
            if dice.random() < [0.05, 0.004][seed % 2]:
                # What follows happens while this is sending.
                steps.append((dice.randrange(3), time, dice.choice(["drain", "drain", "dump"]), 0))
                if seed > 1:
                    steps[-1] = (*steps[-1][:2], "drain", dice.randrange(4))
            time += dice.choice([0, 0, 0, 1, 300, 1 << 24])
            sent.append((dice.choice([0, 0, 0, 1, 1, 2]), time, len(sent)))
            steps.append((*sent[-1][:2], "mark", 1, sent[-1][2]))
        trace = player.play(work, [(0, 0, "dump"), *steps], kind)
        got = marks(trace)
        kept = {value for *_, value in got}
        assert [mark[::2] for mark in got] == [mark[::2] for mark in sent if mark[2] in kept], seed
        assert got == [mark for mark in sent if mark[2] in kept], seed
        assert len(got) + trace["lost_events"] == len(sent), seed
        assert (trace["lost_events"] > 0) == bool(seed % 2), seed


def test_core_that_is_silent_for_whole_wraps_keeps_the_time(work: Workspace,
                                                            player: Player) -> None:
    ticks = [(0, time, "tick") for time in range(0, 3 * WRAP, WRAP // 2)]
    trace = player.play(work, [(1, 5, "mark", 1, 1), *ticks[1:], (0, 3 * WRAP + 7, "mark", 1, 2),
                               (1, 3 * WRAP + 9, "mark", 1, 3), (2, 3 * WRAP + 9, "mark", 1, 4)])
    assert marks(trace) == [(1, 5, 1), (0, 3 * WRAP + 7, 2), (1, 3 * WRAP + 9, 3),
                            (2, 3 * WRAP + 9, 4)]


def test_narrow_clock_is_widened_for_all(work: Workspace, player: Player) -> None:
    sent = [(step // 7 % 3, step * 30000, step) for step in range(40)]
    steps = [(core, time % 65536, "mark", 1, value) for core, time, value in sent]
    assert marks(player.play(work, steps, "narrow")) == sent


def test_skew_keeps_the_order_and_much_of_it_is_said(work: Workspace, player: Player) -> None:
    def with_skew(ticks: int, at: int = 10000) -> Any:
        return player.play(work, [(1, at // 2, "enter", 7), (1, at, "exit", 7),
                                  (0, at - ticks, "enter", 7), (0, at + 50, "exit", 7)])

    trace = with_skew(30)
    assert [(event["core"], event["time"]) for event in trace["events"]] == \
        [(1, 5000), (1, 10000), (0, 10000), (0, 10050)]
    assert said(trace) == ""
    assert "clocks differ" in said(with_skew(3000))
    assert with_skew(30, at=(1 << 29) + 10)["events"][-1]["time"] == (1 << 29) + 60


def test_core_beyond_the_last_is_left_out_and_said(work: Workspace, player: Player) -> None:
    stray = [(core, 2, word, 1, 9) for core in (3, 1 << 20) for word in
             ("enter", "call", "mark", "allocate", "data", "control", "tick", "exit", "dump")]
    trace = player.play(work, [(0, 1, "mark", 1, 1), *stray, (2, 3, "mark", 1, 2)])
    assert [event.get("value") for event in trace["events"]] == [1, 2]
    assert "not below CT_CORES" in said(trace)


def test_loss_on_one_core_spares_the_others_calls_and_casts_doubt(work: Workspace,
                                                                  player: Player) -> None:
    flood = [(1, 10, "mark", 1, 1)] * 400
    trace = player.play(work, [
        (0, 1, "enter", 7), (0, 2, "call", 5), (1, 3, "enter", 8), (1, 4, "call", 6), *flood,
        (0, 20, "allocate", 4096, 8), (0, 21, "free", 4096), (1, 22, "allocate", 4096, 8),
        (0, 23, "free", 4096), (0, 30, "return", 5)])
    assert [event["core"] for event in trace["events"] if event["kind"] == "lost"] == [1]
    assert len(marks(trace)) + trace["lost_events"] == 401
    assert sorted((function["unfinished_calls"], function["total_time"])
                  for function in work.report("profile")["functions"]) == [(0, 28), (1, 6)]
    assert [error["certain"] for error in work.report("memory")["errors"]] == [False]


def test_no_damage_goes_unsaid(work: Workspace, player: Player) -> None:
    steps: list[Step] = []
    for value in range(12):
        steps += [(value % 2, value, "mark", 1, value), *[(0, value, "drain")] * (value % 3 == 0)]
    whole = marks(player.play(work, steps))
    capture = (work.folder / "run.ctc").read_bytes()
    frames = [at for at in range(len(capture)) if capture[at] == 0xc7 and capture[at + 2] == 21]
    assert len(frames) == 9
    for at in frames:
        work.write("run.ctc", capture[:at] + b"x" + capture[at + 1:])
        trace = work.report("trace")
        core = capture[at + 8]
        assert set(marks(trace)) < set(whole) and trace["lost_events"]
        assert [mark for mark in marks(trace) if mark[0] != core] == \
            [mark for mark in whole if mark[0] != core]
    # Cut between the two cores' parts of one drain.
    work.write("run.ctc", capture[:frames[4]])
    assert 1 in [event["core"] for event in work.report("trace")["events"]
                 if event["kind"] == "lost"]


def test_dump_does_not_wait_for_ever_for_a_drain(work: Workspace, player: Player) -> None:
    trace = player.play(work, [(0, 0, "dump"), (1, 1, "mark", 1, 1), (0, 2, "drain", 1),
                               (1, 3, "dump"), (1, 4, "mark", 1, 2)])
    assert marks(trace) == [(1, 1, 1), (1, 4, 2)]
    assert "gave up waiting" in said(trace)


@pytest.mark.parametrize("kind", ["drops", "driver"])
def test_data_tags_follow_their_task(work: Workspace, player: Player, kind: str) -> None:
    allocate = 0x27200001
    trace = player.play(work, [
        (0, 1, "enter", 7), (1, 2, "enter", 8), (0, 3, "data", 0), (1, 4, "data", 0),
        (1, 5, "data", 0x800), (0, 6, "exit", 7), (1, 7, "exit", 8), (1, 8, "enter", 7),
        (0, 9, "enter", 8), (1, 10, "data", 0x700), (0, 11, "data", 88), (1, 12, "data", 77),
        (1, 13, "control", allocate), (0, 14, "control", allocate)], kind)
    assert [(event["task_id"], event["core"], event["pointer"], event["size"])
            for event in trace["events"] if event["kind"] == "allocate"] == \
        [(7, 1, "0x700", 77), (8, 0, "0x800", 88)]


def test_flight_recorder_keeps_names_for_all_cores(work: Workspace, player: Player) -> None:
    flood = [(core, 5, "mark", 1, 1) for core in (0, 1)] * 400
    trace = player.play(work, [(1, 1, "name", 7), *flood, (0, 9, "enter", 7)], "flight")
    assert trace["events"][-1]["task"] == "named"


def test_what_is_not_safe_does_not_build(work: Workspace) -> None:
    def refusal(flags: list[str], *more: str) -> str:
        return work.run(*flags, "-DCT_CORES=2", *more, "-fsyntax-only",
                        RUNTIME / "src" / "ct_recorder.c", status=1).stderr

    assert "define CT_CORE_ID()" in refusal(CORTEX_M0.flags())
    assert "a timer that all read" in refusal(RISCV32.flags(), "-DCT_CLOCK=CT_CLOCK_CYCLES")
    assert "totals is for one core" in refusal(RISCV32.flags(), "-DCT_TOTALS=1")
    hook = work.write("hook.c", "unsigned ct_core_id(void); int main() { return ct_core_id(); }")
    assert "give the runtime CT_CORES" in work.run(
        *RISCV32.flags(), "-nostdlib", "-emain", hook, RUNTIME / "src" / "ct_cores.c",
        status=1).stderr


def test_settings_build_the_runtime_for_a_chip_without_atomics(work: Workspace) -> None:
    work.write("ct.yaml", "cores: 2\ncore-id: '*(volatile unsigned *)0xd0000000'\n"
                          "clock: '*(volatile unsigned *)0x40054028'\nbuffer-bytes: 512\n")
    work.write("main.c", "#include <ct.h>\nint main(void) { ct_dump(0, 0); return 0; }")
    work.run("ct-cc", "--calls", "--probe=atomic", *CORTEX_M0.flags(), *CORTEX_M0.link_flags(),
             "main.c", *CORTEX_M0.board_sources(), "-nostdlib", "-lgcc", "-o", "app.elf")
    assert " 00000400 B ct_buffer" in work.run("nm", "-S", "app.elf").stdout
    work.write("ct.yaml", "cores: 33\n")
    assert "from 1 to 32" in work.run("ct-cc", "gcc", "-c", "main.c", status=None).stderr
