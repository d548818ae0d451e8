"""ct-server --gdb with programs and shells that are less plain than the examples."""
import os
import signal
import subprocess
from typing import Optional

import pytest

from gdb_server import GoBetween, emulator, make, reasons, serve, symbol
from targets import CORTEX_M0, CORTEX_M3, CORTEX_M33, RISCV32, Target
from workspace import BIN, Workspace

INLINED = """volatile int turns;
void finished(void) { turns = 1; }
__attribute__((noinline)) void called(void) { turns = 2; }
int main(void) {
  finished();
  called();
  for (;;)
    ++turns;
}
"""
CRASH = """volatile int go = 1;
void tests_done(void);
__attribute__((naked)) void crash(void) { __asm__ volatile("udf 0"); }
int main(void) {
  BEFORE;
  if (go)
    crash();
  tests_done();
}
"""
# The board shows its flash at 0 and at 0x400000 alike.
MAPPED_SCRIPT = """ENTRY(Reset_Handler)
SECTIONS {
  .text 0x400000 : AT(0) { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) . = ALIGN(8); }
  .data : AT(ADDR(.data) - 0x400000) { *(.data .data.*) . = ALIGN(4); }
  data_image = 0; data_start = 0; data_end = 0;
  .bss ram (NOLOAD) : { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; }
  stack_end = ram + 16K;
}
"""
MAPPED_MAIN = """volatile int first = 5;
void tests_done(void);
int main(void) {
  first = 6;
  for (;;)
    tests_done();
}
"""


def test_messages_that_nobody_reads_cost_no_capture(work: Workspace) -> None:
    """Ctrl-C also ends the `tee` that they go to."""
    make(work, CORTEX_M3, main="void tests_done(void);\nvolatile int go;\n"
         "int main(void) {\n  while (!go)\n    ;\n  tests_done();\n}\n")
    between = GoBetween()
    with emulator(work, CORTEX_M3) as qemu:
        serve(work, qemu, "--until", "main")
        os.remove(work.folder / "run.ctc")
        with between.before(qemu) as port, subprocess.Popen(
                [BIN / "ct-server", "--gdb", str(port), "--elf", "app.elf", "-o", "run.ctc",
                 "--until", "tests_done"], cwd=work.folder, text=True,
                stderr=subprocess.PIPE) as server:
            assert server.stderr and "Ctrl-C" in server.stderr.readline()
            server.stderr.close()
            server.send_signal(signal.SIGINT)
            assert server.wait() == 0
    assert "interrupted before it reached" in reasons(work) and not between.breakpoints


@pytest.mark.parametrize("target", [CORTEX_M3, RISCV32], ids=["arm", "riscv"])
def test_a_function_that_was_inlined_without_debug_information(work: Workspace,
                                                               target: Target) -> None:
    make(work, target, extra="-g0 -O2 -Wl,-ufinished", main=INLINED)
    with emulator(work, target) as port:
        said = serve(work, port, "--until", "finished", "--until", "called")
    assert "nothing seems to call finished" in said and "seems to call called" not in said
    assert "reached called" in said


@pytest.mark.parametrize("target, before, is_known", [
    (CORTEX_M0, "", True), (CORTEX_M33, "", True),
    (CORTEX_M3, '__asm__ volatile("mov sp, %0" : : "r"(0xf0000100))', False)],
    ids=["m0", "m33", "bad stack"])
def test_a_fault_has_its_place_if_that_is_certain(work: Workspace, target: Target, before: str,
                                                  is_known: bool) -> None:
    make(work, target, main=CRASH.replace("BEFORE", before))
    with emulator(work, target) as port:
        serve(work, port, "--until", "tests_done")
    place = f" at {symbol(work, 'crash') & ~1:#x} in crash" if is_known else ""
    assert f"took a HardFault{place} before it reached tests_done" in reasons(work)


class Mmu(GoBetween):
    def answer(self, request: str) -> Optional[str]:
        if request[0] == "m" and int(request[1:].split(",")[0], 16) < 0x400000:
            return "E14"
        return super().answer(request)


def test_a_program_that_runs_at_other_addresses_than_it_was_loaded_at(work: Workspace) -> None:
    make(work, CORTEX_M3, main=MAPPED_MAIN)
    work.write("firmware.ld", MAPPED_SCRIPT)
    os.remove(work.folder / "app.elf")
    work.run("make", "CC=arm-none-eabi-gcc", "CPU=-mcpu=cortex-m3", "FLASH=0",
             f"RAM={CORTEX_M3.ram}")
    with emulator(work, CORTEX_M3) as qemu:
        serve(work, qemu, "--until", "tests_done")
        with Mmu().before(qemu) as port:
            serve(work, port)
    assert work.line_counts("main.c")[4] == 1
