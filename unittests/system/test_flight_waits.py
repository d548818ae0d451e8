"""A flight recorder keeps what the findings about waits need."""
from typing import Any

import pytest

from targets import CORTEX_M3, RUNTIME_SOURCES, SOFTWARE_PROBE
from workspace import INPUTS, RUNTIME, Workspace

PROGRAM = INPUTS / "flight_waits.c"
FLAGS = ["-DCT_FLIGHT_RECORDER=1", "-DCT_WAITS=1", "-DCT_BUFFER_BYTES=1024"]
LOG = "a log whose name is longer than"


def check(work: Workspace, *arguments: str) -> None:
    report: Any = work.report("waits", *arguments)
    assert report["lost_events"] > 1000
    assert [(each["kind"], each["tasks"], each["objects"], each["certain"])
            for each in report["findings"]] == [
        ("deadlock", ["low", "high"], [LOG, "bus"], False),
        ("priority-inversion", ["high", "low", "medium"], ["bus"], False)]
    assert {each["object"]: each["object_kind"] for each in report["waits"]} == {
        "bus": "mutex", LOG: "mutex", "jobs": "queue"}
    assert not [gap for gap in report["gaps"] if gap["kind"] == "not-checked"]
    assert {each["name"]: each["priority"] for each in work.report("tasks", *arguments)["tasks"]
            } == {"low": 1, "medium": 2, "high": 3}


@pytest.mark.parametrize("cores", [1, 2])
def test_dump(work: Workspace, cores: int) -> None:
    work.write("settings.h", """
        #include <stdint.h>
        extern unsigned on_core;
        extern uint32_t ticks;
        #define CT_CORE_ID() on_core
        #define CT_CLOCK_READ() ticks
        """)
    work.run("gcc", "-Wall", "-Wextra", "-Werror", SOFTWARE_PROBE, *FLAGS, f"-DCT_CORES={cores}",
             f"-DLAST_CORE={cores - 1}", "-include", "settings.h", f"-I{RUNTIME / 'include'}",
             f"-I{RUNTIME / 'ports' / 'generic'}", PROGRAM, *RUNTIME_SOURCES, "-o", "app")
    work.run("./app")
    check(work, "run.ctc")


def test_memory_of_a_target_that_hangs(work: Workspace) -> None:
    CORTEX_M3.build(work, [PROGRAM], [*FLAGS, "-DLAST_CORE=0"])
    CORTEX_M3.debug(work, "break halt", "continue", "ct-dump ram.srec")
    check(work, "--elf", "app.elf", "ram.srec")
    work.run("ct-report", "merge", "--elf", "app.elf", "ram.srec", "-o", "merged.ctc")
    check(work, "merged.ctc")


@pytest.mark.parametrize("flag", FLAGS[:2])
def test_other_builds_pay_nothing(work: Workspace, flag: str) -> None:
    work.run(*CORTEX_M3.flags(), flag, "-c", RUNTIME / "src" / "ct_names.c",
             RUNTIME / "src" / "ct_recorder.c")
    symbols = work.run("nm", "ct_names.o", "ct_recorder.o").stdout
    assert "ct_event" in symbols and "ct_kept" not in symbols and "for_waits" not in symbols
