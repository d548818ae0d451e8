"""ct-server --gdb on a target that has a past, and on files that are not what they seem."""
import re
import shutil
import socket
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator, Optional

import pytest

from gdb_server import FIRMWARE, GoBetween, Peer, emulator, make, reasons, serve, symbol
from targets import CORTEX_M0, CORTEX_M3, RISCV32, Target
from workspace import RUNTIME, Workspace

UNTIL = ("--until", "tests_done")
INCLUDE = f"-I{RUNTIME / 'include'}"


def on(*targets: Target) -> Any:
    return pytest.mark.parametrize("target", targets, ids=lambda target: target.board)


@contextmanager
def debugger(port: int) -> Iterator[Peer]:
    """Another client of the server. It leaves the core halted."""
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        peer = Peer(connection)
        peer.send("?")
        while peer.receive().startswith("T02"):
            pass
        yield peer


def run_to(peer: Peer, address: int) -> None:
    assert peer.ask(f"Z1,{address & ~1:x},2") == "OK" and peer.ask("c").startswith("T05")
    assert peer.ask(f"z1,{address & ~1:x},2") == "OK"


def relink(work: Workspace, old: str, new: str, *objects: str, linker: str = "ld") -> None:
    """Links app.elf for a Cortex-M3 again, with a change to the linker script."""
    script = (FIRMWARE / "firmware.ld").read_text()
    assert old in script
    work.write("changed.ld", script.replace(old, new))
    work.run("ld.lld" if linker == "lld" else "arm-none-eabi-ld", "--gc-sections",
             "--defsym=flash=0", f"--defsym=ram={CORTEX_M3.ram}", "-Tchanged.ld", "start.o",
             "done.o", "main.o", *objects, "-o", "app.elf")


STUCK_IN_CLEAR = """
void tests_done(void);
__attribute__((noipa)) void stuck(void) { for (;;); }
static void zero(volatile char *from, char *end) {
  for (char *half = end - (end - from) / 2; from < half;)
    *from++ = 0;
  stuck();
}
static void (*volatile const hidden)(volatile char *, char *) = zero;
void clear(volatile char *from, char *end) { hidden(from, end); }
int main(void) {
  for (volatile int n = 0; n < 9; n++)
    if (n % 2 && n % 3)
      tests_done();
}
"""


@pytest.mark.parametrize("probe", ["count", "flag"])
def test_stuck_half_way_through_the_clearing(work: Workspace, probe: str) -> None:
    """The call through a pointer leaves it to the guards."""
    make(work, CORTEX_M3, f"--probe={probe}", main=STUCK_IN_CLEAR)
    start, end = symbol(work, "bss_start"), symbol(work, "bss_end")
    with emulator(work, CORTEX_M3) as port:
        with debugger(port) as peer:
            if probe == "flag":
                assert peer.ask(f"M{start:x},{end - start:x}:{'01' * (end - start)}") == "OK"
            run_to(peer, symbol(work, "stuck"))
        assert "has not cleared those at 0x2000" in serve(work, port, status=2)
    assert not (work.folder / "run.ctc").exists()


def test_a_section_that_nothing_clears_is_named(work: Workspace) -> None:
    make(work, CORTEX_M3)
    relink(work, "  .bss (NOLOAD)", "  .ccm (NOLOAD) : { main.o(.bss .bss.*) }\n  .bss (NOLOAD)")
    with emulator(work, CORTEX_M3) as port:
        said = serve(work, port, *UNTIL, status=2)
    assert re.search(r"at 0x2000\w+ in \.ccm", said) and "in the linker script" in said


def test_many_guards_take_few_packets(work: Workspace) -> None:
    make(work, CORTEX_M3)
    work.write("guards.s", ".bss\n" + "".join(f"ct_guard_{n}: .zero 30\n" for n in range(300)))
    work.run("arm-none-eabi-as", "-mcpu=cortex-m3", "guards.s", "-o", "guards.o")
    relink(work, "bss_start = .;", "bss_start = .; KEEP(guards.o(.bss))", "guards.o")
    between = GoBetween()
    with emulator(work, CORTEX_M3) as qemu, between.before(qemu) as port:
        assert "warning" not in serve(work, port, *UNTIL)
    assert sum(request[0] in "mM" for request in between.requests) < 100


HANGS_AT_SECOND_BOOT = """
void tests_done(void);
__attribute__((section(".noinit"))) volatile int has_booted;
__attribute__((noipa)) void spin(void) { for (;;); }
__attribute__((noipa)) void await_clock(void) { if (has_booted) spin(); has_booted = 0; }
void SystemInit(void) { await_clock(); has_booted = 0; }
int main(void) { has_booted = 1; tests_done(); await_clock(); has_booted = 2; }
"""


@on(CORTEX_M0, CORTEX_M3, RISCV32)
def test_a_hang_before_the_clearing_after_a_warm_reset(work: Workspace, target: Target) -> None:
    """The first boot ends in the same function, but by way of main."""
    make(work, target, "--exclude=start.c", main=HANGS_AT_SECOND_BOOT)
    with emulator(work, target, seed=None) as port:
        serve(work, port, "--until", "spin")
        said = serve(work, port, *UNTIL, "--for", "0.1")
        assert "may wait for ever" in said and "from before this session" in reasons(work)
        with debugger(port) as peer:
            assert peer.ask("qRcmd," + b"system_reset".hex()) == "OK"
            peer.ask("g")
            run_to(peer, symbol(work, "spin"))
        for options in ((), (*UNTIL, "--for", "0.1")):
            said = serve(work, port, *options, status=2)
            assert "start-up code, at" in said and "run.ctc is still the old file" in said


def test_code_that_is_flagged_writable(work: Workspace) -> None:
    def build(limit: int) -> None:
        make(work, CORTEX_M3, main="__attribute__((constructor)) static void boot(void) {}\n" +
             (FIRMWARE / "main.c").read_text().replace("value < 12", f"value < {limit}"))
        relink(work, "KEEP(*(.vectors))", "KEEP(*(.vectors)) KEEP(*(.init_array))", linker="lld")

    build(12)
    assert "WAX" in work.run("readelf", "-SW", "app.elf").stdout
    shutil.copy(work.folder / "app.elf", work.folder / "old.elf")
    between = NoComparators()
    with emulator(work, CORTEX_M3, elf="old.elf") as qemu:
        with between.before(qemu) as port:
            assert "no breakpoint for" in serve(work, port, *UNTIL, status=2)
        build(13)
        assert "another image than app.elf: .text" in serve(work, qemu, *UNTIL, status=2)
    assert not any(request.startswith("Z0") for request in between.requests)


class NoComparators(GoBetween):
    def answer(self, request: str) -> Optional[str]:
        return "E0E" if request.startswith("Z1") else super().answer(request)


def test_discarded_descriptors(work: Workspace) -> None:
    make(work, CORTEX_M3)
    discard = "/DISCARD/ : { *(.ct_*)"
    relink(work, "/DISCARD/ : {", discard)
    with emulator(work, CORTEX_M3) as port:
        line = re.search("/DISCARD/ with the line '(.*)'", serve(work, port, *UNTIL, status=2))
        assert line
        relink(work, "/DISCARD/ : {", f"{line[1]}\n{discard}")
        serve(work, port, *UNTIL)
    assert any(work.line_counts("main.c").values())


FAULTS = """
#include "ct_hooks.h"
#include "ct_tags.h"
void tests_done(void);
void SysTick_Handler(void) {
  ct_event(CT_TAG_ISR_ENTER | 15, 0, 0);
  ct_event(CT_TAG_ISR_EXIT | 15, 0, 0);
}
int main(void) {
  const _ct_tag_t frames[] = {(_ct_tag_t)main, 0x41414141};
  SysTick_Handler();
  ct_event(CT_TAG_FAULT | 2, frames, 2);
  tests_done();
  return VERSION;
}
"""


def test_a_file_that_was_rebuilt_names_nothing(work: Workspace) -> None:
    def trace(*options: str) -> str:
        return str(work.report("trace", *options, "run.ctc"))

    make(work, CORTEX_M3, extra=f"{INCLUDE} -DVERSION=1", main=FAULTS)
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, *UNTIL)
    named = trace()
    assert "SysTick_Handler" in named and "'main'" in named and "cut short at 0x41414141" in named
    shutil.copy(work.folder / "app.elf", work.folder / "old.elf")
    make(work, CORTEX_M3, extra=f"{INCLUDE} -DVERSION=2", main=FAULTS)
    for found in (trace(), trace("--elf", "app.elf")):
        assert "another build" in found and "SysTick_Handler" not in found and "'main'" not in found
    assert trace("--elf", "old.elf").count("SysTick_Handler") == named.count("SysTick_Handler")


@pytest.mark.parametrize("extra", ["", "-DCT_FLIGHT_RECORDER=1"])
def test_no_event_is_in_two_captures(work: Workspace, extra: str) -> None:
    def marks(*options: str) -> list[int]:
        serve(work, port, *options)
        events = work.report("trace")["events"]
        assert (events[0]["kind"] == "lost") == ("--reset" not in options)
        return [event["value"] for event in events if event["kind"] == "mark"]

    make(work, CORTEX_M3, extra=f"{INCLUDE} -DCT_BUFFER_BYTES=1024 {extra}", main="""
        #include "ct.h"
        void tests_done(void);
        __attribute__((section(".noinit"))) volatile int go;
        __attribute__((noipa)) void rest(void) { while (!go); go = 0; }
        int main(void) {
          for (unsigned long n = 0; n < 1000; n++) {
            if (n == 500)
              rest();
            ct_mark_value(1, n);
          }
          tests_done();
        }""")
    with emulator(work, CORTEX_M3, seed=None) as port:
        assert marks("--reset", "--until", "rest") == list(range(500))
        assert marks() == []
        with debugger(port) as peer:
            assert peer.ask(f"M{symbol(work, 'go'):x},1:01") == "OK"
        assert marks(*UNTIL) == list(range(500, 1000))


def test_a_risc_v_core_that_has_already_faulted(work: Workspace) -> None:
    make(work, RISCV32, main="""
        __attribute__((noipa)) void panic(void) { for (;;); }
        __attribute__((aligned(4))) void Default_Handler(void) { panic(); }
        int main(void) { __asm__ volatile("unimp"); }""")
    with emulator(work, RISCV32) as port:
        with debugger(port) as peer:
            run_to(peer, symbol(work, "panic"))
        serve(work, port)
        assert re.search(r"in the handler of exception 2 at \w+ in main", reasons(work))
        assert "had taken exception 2" in serve(work, port, "--for", "20")


def test_a_breakpoint_that_stays_is_said_beside_another_error(work: Workspace) -> None:
    class Keeper(GoBetween):
        def answer(self, request: str) -> Optional[str]:
            return "E01" if request.startswith(f"z1,{main:x},") else super().answer(request)

    make(work, CORTEX_M3)
    main, between = symbol(work, "main") & ~1, Keeper()
    with emulator(work, CORTEX_M3) as qemu, between.before(qemu) as port:
        said = serve(work, port, *UNTIL, "--test-start", "main", status=2)
    assert f"did not remove the breakpoint at {main:#x} in main, so the target may be left" in said
    assert len(between.breakpoints) == 1 and between.requests[-1] == "D"


def test_a_test_boundary_before_the_clearing(work: Workspace) -> None:
    make(work, CORTEX_M3)
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, *UNTIL, "--test-end", "clear")
    assert "so what ran in 'clear 1' is put down to what follows" in reasons(work)


def test_a_semihosting_call_that_is_failed(work: Workspace) -> None:
    make(work, CORTEX_M3, main="""
        void tests_done(void);
        static const struct { const char *name; int mode, length; } request = {"input", 0, 5};
        int main(void) {
          register int open __asm__("r0") = 1;
          register const void *arguments __asm__("r1") = &request;
          __asm__ volatile("bkpt 0xab" : "+r"(open) : "r"(arguments) : "memory");
          tests_done();
        }""")
    with emulator(work, CORTEX_M3, "-semihosting-config", "target=gdb") as port:
        assert "semihosting call 'open' was failed" in serve(work, port, *UNTIL)
    assert "'open' was failed" in reasons(work)


def test_the_recipe_for_rtt_under_an_rtos(work: Workspace) -> None:
    """SysTick stands for a task that preempts the idle one, and its ticks make events."""
    page = (Path(__file__).parents[2] / "docs/streaming.md").read_text()
    recipe = page.split("## Under an RTOS")[1].split("```")[1].removeprefix("c")
    make(work, CORTEX_M3, extra=INCLUDE, main="""
        #include "ct_rtt.h"
        struct ct_rtt _SEGGER_RTT;
        char ring[1 << 16];
        void vTaskDelay(int);
        """ + recipe + """
        volatile unsigned ticks;
        void SysTick_Handler(void) { ct_mark(1); dump_wanted |= ++ticks == 20; }
        __attribute__((noipa)) void look(void) {}
        int main(void) {
          ct_rtt_open(&_SEGGER_RTT, ring, sizeof ring);
          *(volatile unsigned *)0xe000e014 = 100000;
          *(volatile unsigned *)0xe000e010 = 7;
          for (unsigned seen = 0;;) {
            vApplicationIdleHook();
            if (seen != ticks)
              seen = ticks, look();
          }
        }""")
    written, ring, stream = symbol(work, "_SEGGER_RTT") + 36, symbol(work, "ring"), b""
    look, ticks, deadline = symbol(work, "look"), symbol(work, "ticks"), time.monotonic() + 60
    with emulator(work, CORTEX_M3) as port, debugger(port) as peer:
        def word(address: int) -> int:
            return int.from_bytes(bytes.fromhex(peer.ask(f"m{address:x},4")), "little")

        run_to(peer, look)
        while word(ticks) < 40:
            assert time.monotonic() < deadline
            while more := min(word(written) - len(stream), 512):
                stream += bytes.fromhex(peer.ask(f"m{ring + len(stream):x},{more:x}"))
            peer.ask(f"M{written + 4:x},4:{len(stream).to_bytes(4, 'little').hex()}")
            peer.ask("s")
            run_to(peer, look)
    (work.folder / "run.ctc").write_bytes(stream)
    assert reasons(work, "trace") == "" and len(work.report("trace")["events"]) >= 20
