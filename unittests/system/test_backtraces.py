"""Backtraces, checked against GDB's."""
import re
from typing import Any

import pytest

from debugger import PRINT_FRAMES, SOCKET, debug, frames_in
from targets import CORTEX_M0, CORTEX_M3, NOISY_QEMU, Target
from workspace import ROOT, RUNTIME, Workspace

CHAIN = """
#include WALKER
#define CALLED __attribute__((noinline))
uintptr_t frames[8], stack_end;
volatile unsigned count, few, outside, sink;
uintptr_t ct_stack_end(uintptr_t sp) { return stack_end; }
CALLED void checkpoint(void) { sink = 0; }
CALLED static void inner(void) {
  uintptr_t others[8];
  struct ct_registers wild = {1, 0, (uintptr_t)others, 4096};
  count = ct_backtrace(frames, 8);
  few = ct_backtrace(others, 2);
  stack_end = (uintptr_t)&others[1];
  outside = ct_walk(&wild, others, 8) + (ct_backtrace(others, 8) > 2);
  checkpoint();
  sink = 1;
}
CALLED static void variable(unsigned size) { volatile char bytes[size]; inner(); sink = bytes[0]; }
CALLED static void large(void) { volatile char bytes[2000]; variable(sink + 9); sink = bytes[7]; }
CALLED static int many(int a, int b, int c) { large(); sink = a; sink = b; return c * sink; }
CALLED int main(void) { return many(sink, sink, sink) + 1; }
#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void _start(void) {
  stack_end = (uintptr_t)__builtin_frame_address(0) + 8;
  sink = main();
}
"""
FRAMES = '-fno-omit-frame-pointer -DWALKER="ct_backtrace_frames.h"'
TABLES = '-funwind-tables -DCT_NO_EXCEPTIONS -DWALKER="ct_backtrace_exidx.h"'
CLANG = "clang-19 -fuse-ld=lld --target="


@pytest.mark.parametrize("compiler, method, emulator", [
    ("gcc", FRAMES, ""),
    ("clang-19", FRAMES, ""),
    ("arm-none-eabi-gcc -marm", FRAMES, "qemu-arm"),
    ("arm-none-eabi-gcc -marm -mapcs-frame -DCT_APCS_FRAME", FRAMES, "qemu-arm"),
    ("arm-none-eabi-gcc -mthumb -march=armv7-a", TABLES, "qemu-arm"),
    ("arm-none-eabi-gcc -mthumb -march=armv5t", TABLES, "qemu-arm"),
    (CLANG + "armv7a-none-eabi", FRAMES, "qemu-arm"),
    (CLANG + "thumbv7a-none-eabi -mthumb", FRAMES, "qemu-arm"),
    (CLANG + "thumbv7a-none-eabi -mthumb", TABLES, "qemu-arm"),
    ("powerpc-linux-gnu-gcc", FRAMES, "qemu-ppc"),
    (CLANG + "powerpc-linux-gnu", FRAMES, "qemu-ppc"),
    ("riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -mno-relax", FRAMES, "qemu-riscv32"),
    (CLANG + "riscv32-unknown-elf -mno-relax", FRAMES, "qemu-riscv32"),
], ids=lambda value: {FRAMES: "frames", TABLES: "tables"}.get(value))
def test_walkers_find_the_addresses_that_gdb_finds(work: Workspace, compiler: str, method: str,
                                                   emulator: str) -> None:
    work.write("chain.c", CHAIN)
    work.run(*compiler.split(), *method.split(), f"-I{RUNTIME}/src", "-O2", "-g", "-ffreestanding",
             "-fno-pie", "-nostdlib", "-static", "chain.c", "-o", "chain")
    output = debug(work, "chain", "set backtrace past-main\nbreak checkpoint\ncontinue\nfinish\n"
                   + PRINT_FRAMES + "print/u {count, few, outside}\nprint/u frames\nkill",
                   [emulator, "-g", SOCKET, "chain"] if emulator else [])
    (count, few, outside), ours = (
        [int(number) for number in row.split(",")] for row in re.findall(r"= {(.*)}", output))
    theirs = frames_in(output)[1:6]
    assert [name for _, _, name in theirs] == ["variable", "large", "many", "main", "_start"]
    thumb_bit = int("thumb" in compiler)
    assert [address & ~thumb_bit for address in ours[1:count]] == [pc for pc, _, _ in theirs]
    assert (few, outside) == (2, 0)


def named(backtrace: Any) -> list[tuple[int, str]]:
    return [(frame["line"], frame["function"].split("(")[0]) for frame in backtrace]


HOSTED = """#include <ct.h>
#include <ct_backtrace.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
void *volatile kept;
namespace pool {
__attribute__((always_inline)) inline void fill() {
  kept = malloc(10); ct_mark(4);
  *(volatile char *)(long)!kept = 1;
}
__attribute__((noinline)) void grow() {
  fill();
  kept = 0;
}
}
static void on_fault(int, siginfo_t *, void *context) {
  ct_registers at = {(uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]};
  ct_fault(&at);
  _exit(3);
}
int main() {
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  pool::grow();
}
"""


def backtraces(work: Workspace, *arguments: str) -> list[list[tuple[int, str]]]:
    events = work.report("trace", *arguments)["events"]
    return [named(event["backtrace"]) for event in events if event.get("backtrace")]


@pytest.mark.parametrize("compiler", ["g++", "clang++-19"])
def test_names_lines_and_inlined_frames_are_gdbs(work: Workspace, compiler: str) -> None:
    work.write("app.cpp", HOSTED)
    work.run("ct-cc", "--memory", compiler, f"-I{RUNTIME}/include", "-O2", "-g", "app.cpp", "-oapp")
    theirs = [(line, name.split("(")[0])
              for _, line, name in frames_in(debug(work, "app", "continue\n" + PRINT_FRAMES))]
    assert len(theirs) == 3
    work.run("./app", status=3, CT_BACKTRACE="2")
    at_call = [(theirs[0][0] - 1, theirs[0][1]), *theirs[1:]]
    assert named(work.report("memory")["leaks"][0]["origins"][0]["call_chain"]) == at_call
    *_, mark, fault = backtraces(work)
    assert (mark, fault[:3]) == (at_call, theirs)


@pytest.mark.parametrize("system, emulator", [("arm-linux-gnueabihf", "qemu-arm"),
                                              ("powerpc-linux-gnu", "qemu-ppc")])
def test_allocations_on_other_linux_targets(work: Workspace, system: str, emulator: str) -> None:
    work.write("app.c", """#include <stdlib.h>
void *volatile kept;
__attribute__((noinline)) static void take(void) { kept = malloc(12); }
__attribute__((noinline)) static void outer(void) { take(); kept = 0; }
int main(void) { outer(); return 0; }
""")
    work.run("ct-cc", "--memory", f"{system}-gcc", "-O2", "-g", "-funwind-tables", "app.c", "-oapp")
    work.run(emulator, "-L", f"/usr/{system}", "./app", CT_BACKTRACE="3")
    chain = work.report("memory")["leaks"][0]["origins"][0]["call_chain"]
    assert named(chain) == [(3, "take"), (4, "outer"), (5, "main")]


CRASH = ROOT / "examples" / "crash"


@pytest.mark.parametrize("compiler", ["arm-none-eabi-gcc", CLANG + "thumbv7m-none-eabi"])
def test_the_crash_example(work: Workspace, compiler: str) -> None:
    shown = work.run("make", "-f", CRASH / "Makefile", f"TARGET_CC={compiler}",
                     QEMU=NOISY_QEMU).stdout
    assert re.search(r"parser +FAULT\n +#0 level_of at \S*parser.c:\d+ .inlined.\n", shown)
    machine = [*CORTEX_M3.command("crash.elf", "null"), "-S", "-gdb", f"unix:{SOCKET},server"]
    ours = work.report("trace", "--elf", "crash.elf", "crash.ctc")["events"][-1]["backtrace"]
    # QEMU does not show GDB the process stack pointer, so it looks just before the fault.
    output = debug(work, "crash.elf", f"tbreak *{ours[0]['address']}\nignore 1 2\ncontinue\n"
                   + PRINT_FRAMES + "stepi\ninfo symbol $pc", machine)
    assert "HardFault_Handler in section" in output
    assert named(ours) == [(line, name) for _, line, name in frames_in(output)[:4]]
    assert [name for _, name in named(ours)] == ["level_of", "adjust", "dispatch", "parser_task"]


FIRMWARE = """#include <board.h>
#include <ct.h>
#include <ct_backtrace.h>
#include <stdio.h>
#include <stdlib.h>
void *volatile kept;
__attribute__((noinline)) static void take(void) { kept = malloc(12); }
__attribute__((noinline)) static void outer(void) { take(); kept = 0; }
int main(void) {
  char *line = malloc(2);
  size_t size = 2;
  FILE *text = fmemopen("longer than two bytes, and than the smallest block\\n", 51, "r");
  __getline(&line, &size, text);
  fclose(text);
  free(line);
  ct_backtrace_depth(2);
  outer();
  ct_dump(board_sink, 0);
  return 0;
}
"""


@pytest.mark.parametrize("target", [CORTEX_M3, CORTEX_M0], ids=["m3", "m0"])
def test_a_leak_from_newlib_has_its_backtrace(work: Workspace, target: Target) -> None:
    work.write("app.c", FIRMWARE)
    target.build(work, ["app.c"], ["-funwind-tables", "-DCT_BACKTRACES", "-DCT_NO_EXCEPTIONS",
                                   "-DCT_WRAP_HEAP"], ["--memory"],
                 sorted((RUNTIME / "src").glob("ct_malloc*.c")),
                 ["--specs=nano.specs", "--specs=nosys.specs",
                  "-Wl,--wrap=_malloc_r,--wrap=_realloc_r,--wrap=_free_r"])
    target.run(work)
    memory = work.report("memory", "--elf", "app.elf", "run.ctc")
    chains = [named(leak["origins"][0]["call_chain"]) for leak in memory["leaks"]]
    assert chains == [[(7, "take"), (8, "outer")]]
    assert memory["errors"] == []
