"""Profiles without the probes' own cost, and the rules that leave out small, hot functions."""
import csv
import re
from typing import Any

import pytest

from gdb_server import emulator, serve
from targets import CORTEX_M3, RISCV32, Target
from workspace import INPUTS, Workspace

COUNTER = "-DCT_CLOCK_READ()=(*(volatile uint32_t *)0x40028018)"
SYSTICK = "-DCT_CLOCK=CT_CLOCK_SYSTICK"
ROOMY = "-DCT_BUFFER_BYTES=65536"
LEAVES = (10, 30, 100, 1000)
ROUNDS = 600
INSTRUCTIONS_IN_A_TICK = 40

# A leaf is so many instructions with its return. The caller has its nops, three calls, and two
# instructions to save and restore registers. The padding puts the caller's site far from theirs.
KNOWN = """#include "board.h"
#include "ct.h"
#define NOPS(count) __asm__ volatile(".rept " #count "\\n nop\\n .endr")
#define LEAF(length) __attribute__((noinline)) void leaf_##length(void) { NOPS(length - 1); }
LEAF(10) LEAF(30) LEAF(100) LEAF(1000)
""" + "".join(f"void padding_{number}(void) {{}}\n" for number in range(150)) + """
__attribute__((noinline)) void caller(void) {
  leaf_10();
  leaf_10();
  leaf_30();
  NOPS(45);
}
"""

# It has no probes. The rounds differ in length, or each call would start as long after a tick.
DRIVER = f"""#include "board.h"
#include "ct.h"
void leaf_10(void), leaf_100(void), leaf_1000(void), caller(void);
void SysTick_Handler(void) {{ ct_clock_tick(); }}
int main(void) {{
  unsigned round, spin, noise = 1;
#ifdef USES_SYSTICK
  volatile uint32_t *systick = (volatile uint32_t *)0xe000e010;
  systick[1] = 0xffffff, systick[2] = 0, systick[0] = 7;
#endif
  for (round = 0; round < {ROUNDS}; round++) {{
    noise = noise * 1103515245 + 12345;
    for (spin = noise >> 26; spin; spin--)
      __asm__ volatile("");
    leaf_1000();
    leaf_10();
    leaf_100();
    caller();
#ifdef DRAINS
    ct_drain(board_sink, 0);
#endif
  }}
#if !defined(DRAINS) && !defined(SILENT)
  ct_dump(board_sink, 0);
#endif
  return 0;
}}
"""


def build(work: Workspace, *flags: str, target: Target = CORTEX_M3, calls: str = "--calls") -> None:
    work.write("known.c", KNOWN)
    work.write("driver.c", DRIVER)
    target.build(work, ["known.c"], flags, ["--coverage=none", calls], plain=["driver.c"])


def expect_known_lengths(profile: Any) -> None:
    rows = {row["name"]: row for row in profile["functions"]}
    wanted = {(f"leaf_{length}", field): length
              for length in LEAVES for field in ("net_self_time", "net_total_time")}
    found = {(name, field): rows[name][field] * INSTRUCTIONS_IN_A_TICK / rows[name]["calls"]
             for name, field in wanted}
    assert found == pytest.approx(wanted, rel=0.1, abs=5)
    # How many registers probes make a function save is known only to two instructions a call.
    for field, length in (("net_self_time", 50), ("net_total_time", 100)):
        assert rows["caller"][field] * INSTRUCTIONS_IN_A_TICK / rows["caller"]["calls"] == \
            pytest.approx(length, abs=5 + 3 * 2)
    assert rows["leaf_10"]["self_time"] > 3 * rows["leaf_10"]["net_self_time"]


@pytest.mark.parametrize("flags", [
    [COUNTER, ROOMY], [SYSTICK, "-DUSES_SYSTICK", ROOMY], [COUNTER, "-DDRAINS"],
    [COUNTER, "-DCT_FLIGHT_RECORDER=1", "-DCT_BUFFER_BYTES=16384", "-O2"],
], ids=["counter", "systick", "drains", "flight recorder"])
def test_functions_of_known_length(work: Workspace, flags: list[str]) -> None:
    build(work, *flags)
    CORTEX_M3.run(work)
    profile = work.report("profile")
    expect_known_lengths(profile)
    if "-DCT_FLIGHT_RECORDER=1" not in flags:
        assert (profile["event_count"], profile["lost_events"]) == (ROUNDS * 14, 0)
    work.run("ct-report", "merge", "-o", "merged.ctc", "run.ctc")
    merged = work.report("profile", "merged.ctc")
    assert (merged["functions"], merged["probe_cost"]) == \
        (profile["functions"], profile["probe_cost"])


def test_a_fine_clock_gives_every_single_call(work: Workspace) -> None:
    """So also those in which a block was opened, or the cost was measured."""
    build(work, "-DCT_CLOCK=CT_CLOCK_CYCLES", ROOMY, target=RISCV32)
    RISCV32.run(work)
    text = work.run("ct-report", "profile", "run.ctc").stdout
    for length in LEAVES:
        [row] = [line.split() for line in text.splitlines() if f"leaf_{length}  " in line
                 and "known.c" in line]
        assert float(row[4]) == pytest.approx(length, abs=5)
        assert length - 10 <= float(row[3]) <= float(row[5]) <= length + 50
    assert max(row["max_time"] for row in work.report("profile")["functions"]
               if row["name"] == "leaf_10") > 500


def test_cost_is_read_from_ram_and_through_a_debug_probe(work: Workspace) -> None:
    build(work, SYSTICK, "-DUSES_SYSTICK", "-DSILENT", ROOMY)
    CORTEX_M3.debug(work, "break board_exit", "continue", "ct-dump ram.srec")
    expect_known_lengths(work.report("profile", "--elf", "app.elf", "ram.srec"))
    build(work, COUNTER, "-DSILENT", ROOMY)
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "board_exit")
    expect_known_lengths(work.report("profile"))


def test_every_format_says_whether_the_cost_is_taken_off(work: Workspace) -> None:
    def shown(form: str, capture: str = "run.ctc") -> Any:
        return work.run("ct-report", "profile", "--format", form, capture)
    build(work, COUNTER, "-DCT_MEASURE_COST=0")
    work.write("without.ctc", CORTEX_M3.run(work))
    build(work, COUNTER)
    CORTEX_M3.run(work)

    net = {row["name"]: row["net_self_time"] for row in work.report("profile")["functions"]}
    for form in ("text", "markdown"):
        text = shown(form).stdout
        assert "cost is taken off" in text and re.search(rf"\b{net['leaf_100']}\b", text)
    folded = shown("folded")
    assert "cost is taken off" in folded.stderr
    assert f";leaf_100 {net['leaf_100']}\n" in folded.stdout
    assert {row["function"]: int(row["net_self_time"])
            for row in csv.DictReader(shown("csv").stdout.splitlines())} == net

    assert "include the probes' own cost" in shown("text", "without.ctc").stdout
    assert '"leaf_10"' in shown("rules", "without.ctc").stdout
    for captures in (["without.ctc"], ["run.ctc", "without.ctc"]):
        profile = work.report("profile", *captures)
        assert profile["probe_cost"] is None
        assert {row[field] for row in profile["functions"]
                for field in ("net_self_time", "net_total_time")} == {None}


@pytest.mark.parametrize("calls", ["--calls", "--calls=switchable"])
def test_linux_measures_its_cost_and_sends_no_event_for_that(work: Workspace, calls: str) -> None:
    work.write("main.c", "__attribute__((noinline)) void empty(void) { __asm__ volatile(\"\"); }\n"
                         "int main(void) { for (int i = 0; i < 50000; i++) empty(); }\n")
    work.run("ct-cc", "--coverage=none", calls, "gcc", "-O2", "main.c", "-o", "app")
    work.run("./app", CT_CALLS="*")
    profile = work.report("profile")
    assert {row["name"]: row["calls"] for row in profile["functions"]} == \
        {"main": 1, "empty": 50000}
    assert profile["probe_cost"]["inside_call"] > 0
    assert all(row["net_self_time"] < row["self_time"] for row in profile["functions"])


def test_the_rules_take_the_hot_functions_events_away(work: Workspace) -> None:
    sources = [f"{name}.cpp" for name in ("hot", "odd [1]: #a/hot")]
    for source, name in zip(sources, ("hot.cpp", "cold.cpp")):
        work.write(source, (INPUTS / "hot_functions" / name).read_text())

    def profile() -> Any:
        for number, source in enumerate(sources):
            work.run("ct-cc", "--coverage=none", *CORTEX_M3.flags(), "-fno-exceptions", "-c",
                     source, "-o", f"{number}.o")
        CORTEX_M3.build(work, [], [COUNTER, ROOMY], plain=["0.o", "1.o"])
        CORTEX_M3.run(work)
        return work.report("profile")
    work.write("ct.yaml", "calls: true\n")
    before = profile()
    rules = work.run("ct-report", "profile", "--format=rules", "run.ctc").stdout
    work.write("ct.yaml", "calls: true\n" + rules)
    after = profile()
    assert sorted((row["file"], row["name"]) for row in after["functions"]) == [
        ("hot.cpp", "Number::operator*="), ("hot.cpp", "main"), ("hot.cpp", "slow"),
        (sources[1], "elsewhere"), (sources[1], "step")]
    events = before["event_count"]
    assert f"save {events - after['event_count']} of {events} " in rules
    again = work.run("ct-report", "profile", "--format=rules", "run.ctc")
    assert "no rule is needed" in again.stdout
