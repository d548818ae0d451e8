"""Results from a dump of a halted Cortex-M's memory, and the dumps that must be refused."""
import struct

import pytest

from targets import CORTEX_M3
from workspace import Workspace

PROGRAM = """#include "board.h"
#include "ct_hooks.h"
__attribute__((noinline)) void halt(void) { for (;;) __asm__ volatile(""); }
static volatile int never;
int main(void) {
  ct_task_create(1, "idle");
  ct_task_create(2, "worker");
  ct_task_enter(1);
  for (int i = 0; i < 500; i++) {
    ct_task_switch(1, 2);
    ct_task_switch(2, 1);
  }
  if (never)
    never = 2;
  halt();
  return 0;
}
"""
RAN = {10: 1, 14: 0, 15: 1, 16: 0}
RAM = "0x20000000 0x20002000"
FLAGS = ["-DCT_FLIGHT_RECORDER=1", "-DCT_BUFFER_BYTES=1024"]


@pytest.fixture(scope="module")
def halted(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("halted"))
    work.write("main.c", PROGRAM.replace("500", "400"))
    CORTEX_M3.build(work, ["main.c"], FLAGS)
    (work.folder / "app.elf").rename(work.folder / "other.elf")
    work.write("main.c", PROGRAM)
    CORTEX_M3.build(work, ["main.c"], FLAGS)
    CORTEX_M3.debug(
        work, f"dump binary memory early.bin {RAM}",
        "break ct_start", "continue", "ct-dump cleared.srec", "break halt", "continue",
        "ct-dump ram.srec", f"dump binary memory ram.bin {RAM}", f"dump ihex memory ram.hex {RAM}",
        "monitor dump-guest-memory qemu.core 0x20000000 0x2000", "set $sp = 0x20002000",
        "set backtrace limit 1", "gcore ram.core")
    return work


def refusal(work: Workspace, *arguments: str, elf: str = "app.elf") -> str:
    failed = work.run("ct-report", "coverage", "--elf", elf, *arguments, status=2)
    assert not failed.stdout
    return failed.stderr


@pytest.mark.parametrize("dump", ["ram.bin", "ram.bin --base 0x20000000", "ram.hex", "ram.srec",
                                  "ram.core", "qemu.core"])
def test_every_form_gives_coverage_and_the_last_events(halted: Workspace, dump: str) -> None:
    arguments = ["--elf", "app.elf", *dump.split()]
    assert RAN.items() <= halted.line_counts("main.c", *arguments).items()
    tasks = halted.report("tasks", *arguments)["tasks"]
    assert sorted(task["name"] for task in tasks) == ["idle", "worker"]
    assert all(100 < task["entries"] < 200 for task in tasks)


def test_records_as_other_tools_save_them(halted: Workspace) -> None:
    for name in ("ram.hex", "ram.srec"):
        lines = (halted.folder / name).read_bytes().lower().split()
        halted.write("saved.txt", b"\xef\xbb\xbf\r\n" + b" \r\n\r\n".join(lines))
        assert RAN.items() <= halted.line_counts("main.c", "--elf", "app.elf", "saved.txt").items()


def test_another_build(halted: Workspace) -> None:
    for dump in ("ram.bin", "ram.hex"):
        assert "another build than other.elf" in refusal(halted, dump, elf="other.elf")


def test_wrong_base(halted: Workspace) -> None:
    assert "first byte at 0x20000000" in refusal(halted, "ram.bin", "--base", "0x20000100")
    halted.run("objcopy", "-I", "binary", "-O", "ihex", "ram.bin", "at-zero.hex")
    assert "base address is wrong" in refusal(halted, "at-zero.hex")


def test_too_short(halted: Workspace) -> None:
    ram = (halted.folder / "ram.bin").read_bytes()
    for length in (2, 100, 1000):
        halted.write("short.bin", ram[:length])
        assert "too short" in refusal(halted, "short.bin")


def test_before_start_up(halted: Workspace) -> None:
    for dump in (["early.bin"], ["early.bin", "--base", "0x20000000"], ["cleared.srec"]):
        assert "before start-up" in refusal(halted, *dump)


def test_damaged_record(halted: Workspace) -> None:
    lines = (halted.folder / "ram.hex").read_text().splitlines()
    lines[4] = lines[4][:12] + ("1" if lines[4][12] == "0" else "0") + lines[4][13:]
    halted.write("damaged.hex", "\n".join(lines))
    assert "damaged.hex:5: error: this record's checksum" in refusal(halted, "damaged.hex")


def test_overwritten_recorder(halted: Workspace) -> None:
    symbols = halted.run("arm-none-eabi-nm", "app.elf").stdout.split()
    ram = bytearray((halted.folder / "ram.bin").read_bytes())
    recorder = int(symbols[symbols.index("ct_recorder") - 2], 16) - CORTEX_M3.ram
    struct.pack_into("<I", ram, recorder, 0xdeadbeef)
    halted.write("overwritten.bin", bytes(ram))
    assert "makes no sense" in refusal(halted, "overwritten.bin")


def test_wrong_files(halted: Workspace) -> None:
    assert "not a dump" in refusal(halted, "app.elf")
    assert "not an ELF file" in refusal(halted, "ram.bin", elf="main.c")
    halted.run("arm-none-eabi-strip", "app.elf", "-o", "stripped.elf")
    assert "ct_start()" in refusal(halted, "ram.bin", elf="stripped.elf")
    assert "--elf" in halted.run("ct-report", "coverage", "ram.bin", status=2).stderr


def test_counters_that_nothing_cleared(work: Workspace) -> None:
    work.write("main.c", PROGRAM)
    CORTEX_M3.build(work, ["main.c"], instrument=["--counter-section=.noinit.ct"])
    CORTEX_M3.debug(work, "break halt", "continue", "ct-dump ram.srec")
    assert "CT_NOINIT_SECTION" in refusal(work, "ram.srec")


def test_halt_in_the_middle_of_an_event(work: Workspace) -> None:
    """Steps through the opening of a block in a ring that has wrapped."""
    work.write("main.c", '#include "ct.h"\n'
               "int main(void) { for (unsigned long n = 0;; n++) ct_mark_value(1, n); }\n")
    CORTEX_M3.build(work, [], FLAGS, plain=["main.c"])
    steps = range(0, 240, 5)
    CORTEX_M3.debug(work, "break ct_make_room", "ignore 1 6", "continue", "delete",
                    *(line for step in steps for line in (f"ct-dump {step}.srec", "stepi 5")))
    newest = []
    for step in steps:
        events = work.report("trace", "--elf", "app.elf", f"{step}.srec")["events"]
        values = [event["value"] for event in events if event["kind"] == "mark"]
        assert len(values) > 60 and values == list(range(values[0], values[-1] + 1))
        newest.append(values[-1])
    assert newest == sorted(newest) and newest[0] < newest[-1]
