"""The RTT and ITM sinks under QEMU, read by stand-ins for the probe."""
import mmap
import random
import re
import socket
import struct
import subprocess
import time
from contextlib import contextmanager
from typing import Iterator

import pytest

from targets import CORTEX_M0, CORTEX_M3, POWERPC, RISCV32, Target
from test_server import serving
from workspace import RUNTIME, Workspace

STEPS = 2000
STEP = f"""#include <board.h>
static void step(void) {{}}
void work(void (*idle)(void)) {{
  for (int i = 0; i < {STEPS}; i++)
    step(), i % 20 ? (void)0 : idle();
}}
"""
RTT_ID = b"SEGGER RTT".ljust(16, b"\0")
RTT = """#include <board.h>
#include <ct_rtt.h>
void work(void (*idle)(void));
static struct ct_rtt rtt;
static char ring[RING];
static void idle(void) { IDLE; }
static void wait_for_reader(void) { while (!ct_rtt_ready(&rtt)) {} }
int main(void) {
  ct_rtt_sink(&rtt, "early", 5);
  OPEN;
  MAIN;
  return 0;
}
"""
OPEN = "ct_rtt_open(&rtt, ring, sizeof ring)"
DRAIN = "ct_drain(ct_rtt_sink, &rtt)"
DUMP = "ct_dump(ct_rtt_sink, &rtt)"
PATIENT, HASTY = "4000000000UL", "1000"


def build(work: Workspace, target: Target, harness: str, *flags: str) -> None:
    work.write("app.c", STEP)
    work.write("harness.c", harness)
    target.build(work, ["app.c"], ["-DCT_BUFFER_BYTES=1024", *flags],
                 ["--probe=count", "--calls"], ["harness.c"])


def build_rtt(work: Workspace, main: str, idle: str, patience: str, ring: int = 600,
              target: Target = RISCV32, opening: str = OPEN) -> None:
    build(work, target, RTT, f"-DMAIN={main}", f"-DIDLE={idle}", f"-DRING={ring}",
          f"-DOPEN={opening}", f"-DCT_RTT_PATIENCE={patience}")


def assert_whole(work: Workspace) -> None:
    profile = work.report("profile", "--fail-on-gap", "live.ctc")
    assert [row["calls"] for row in profile["functions"] if row["name"] == "step"] == [STEPS]
    assert work.line_counts("app.c", "live.ctc")[2] == STEPS


def gaps(work: Workspace, view: str = "profile") -> set[str]:
    return {gap["kind"] for gap in work.report(view, "live.ctc")["gaps"]}


class Probe:
    """Knows of the target only its RAM and byte order."""

    def __init__(self, ram: mmap.mmap, base: int, order: str, qemu: "subprocess.Popen[bytes]"):
        self.ram, self.base, self.order, self.qemu = ram, base, order, qemu

    def channel(self, number: int) -> int:
        deadline = time.monotonic() + 60
        while (block := self.ram.find(RTT_ID, 0)) < 0:
            assert time.monotonic() < deadline and self.qemu.poll() in (None, 0)
        assert self.ram.find(RTT_ID[:10], 0) == block == self.ram.rfind(RTT_ID[:10], 0)
        up, down = struct.unpack_from(self.order + "2I", self.ram, block + 16)
        assert number < up < 256 and down < 256
        return block + 24 + 24 * number

    def poll(self, channel: int, most: int = 1024) -> bytes:
        name, ring, size, written, read, flags = \
            memoryview(self.ram)[channel:channel + 24].cast("I").tolist()
        name, ring, size, written, read = struct.unpack(
            self.order + "5I", struct.pack("=5I", name, ring, size, written, read))
        if not size:
            return b""
        assert self.ram[name - self.base:name - self.base + 3] == b"ct\0"
        assert written < size and read < size and flags == 0
        start = ring - self.base + read
        data = self.ram[start:start + min((written if written >= read else size) - read, most)]
        # In one store, as over a debug port.
        memoryview(self.ram)[channel:channel + 24].cast("I")[4] = \
            struct.unpack("=I", struct.pack(self.order + "I", (read + len(data)) % size))[0]
        return data

    def read_to_end(self, number: int = 0) -> bytes:
        channel, stream, sizes = self.channel(number), b"", random.Random(1)
        deadline = time.monotonic() + 120
        while self.qemu.poll() is None:
            assert time.monotonic() < deadline
            stream += self.poll(channel, sizes.randrange(1, 200))
            time.sleep(0.001)
        assert self.qemu.returncode == 0
        return stream + self.poll(channel) + self.poll(channel)


@contextmanager
def probing(work: Workspace, target: Target = RISCV32) -> Iterator[Probe]:
    """Boots app.elf in RAM that is full of noise."""
    with work.write("ram", random.Random(0).randbytes(1 << 20) * 64).open("r+b") as file, \
            mmap.mmap(file.fileno(), 0) as ram, subprocess.Popen(
            [*target.command(), "-m", "64M", "-M", "memory-backend=ram", "-object",
             "memory-backend-file,id=ram,size=64M,mem-path=ram,share=on"], cwd=work.folder) as qemu:
        try:
            yield Probe(ram, *((0, ">") if target is POWERPC else (0x80000000, "<")), qemu)
        finally:
            qemu.kill()


def wait_until_printed(work: Workspace, text: bytes) -> None:
    uart, deadline = work.folder / "run.ctc", time.monotonic() + 60
    while not uart.exists() or text not in uart.read_bytes():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def pieces_of(stream: bytes) -> str:
    """F for each frame that passes its check, and h for each header that stands alone."""
    pieces = ""
    while stream:
        assert stream[0] == 0xc7
        end, check = 8 + int.from_bytes(stream[4:8], "little"), 0x63743031
        for byte in stream[:end]:
            check = (check + byte) * 1025 & 0xffffffff
            check ^= check >> 6
        is_whole = stream[end:end + 4] == check.to_bytes(4, "little")
        pieces += "F" if is_whole else "h"
        stream = stream[end + 4 if is_whole else 8:]
    return pieces


@pytest.mark.parametrize("target, ring", [(RISCV32, 600), (POWERPC, 100)], ids=["rv32", "ppc"])
def test_a_slow_rtt_reader_gets_everything(work: Workspace, target: Target, ring: int) -> None:
    build_rtt(work, f"work(idle); {DUMP}", DRAIN, PATIENT, ring, target)
    assert RTT_ID[:10] not in (work.folder / "app.elf").read_bytes()
    with probing(work, target) as probe:
        stream = probe.read_to_end()
    with socket.create_server(("127.0.0.1", 0)) as listener, \
            serving(work, "--connect", str(listener.getsockname()[1])) as server:
        with listener.accept()[0] as connection:
            connection.sendall(b"SEGGER J-Link V7.94e - Real time terminal output\r\n"
                               b"Process: JLinkGDBServerCLExe\r\n" + stream)
        assert server.summary().endswith("lost: 0 events on the target, 0 frames on the way\n")
    assert_whole(work)


def test_without_an_rtt_reader_the_program_ends_and_the_loss_shows(work: Workspace) -> None:
    build_rtt(work, f"work(idle); {DUMP}", DRAIN, "4000000")
    with probing(work) as probe:
        assert probe.qemu.wait(60) == 0
        stream = probe.read_to_end()
    work.write("live.ctc", stream)
    assert re.fullmatch("F+h(F+h?)*", pieces_of(stream))
    assert "damaged-data" in gaps(work)


def test_a_dump_that_found_the_rtt_ring_full_shows_as_lost(work: Workspace) -> None:
    """Whatever the ring's size, also if the dump before it just fits."""
    main = f"""if (*(volatile char *)ring) work(idle);
        {DUMP}; unsigned first = rtt.channel->written;
        for (unsigned spare = 9; spare < 50; spare += 10) {{
          ct_rtt_open(&rtt, ring, first + spare); {DUMP}; {DUMP};
          board_sink(0, ring, rtt.channel->written); board_print("next");
        }}"""
    build_rtt(work, " ".join(main.split()), "", "0", target=CORTEX_M0)
    streams = CORTEX_M0.run(work).split(b"next")[:-1]
    assert len(streams) == 5
    for stream in streams:
        work.write("live.ctc", stream)
        assert "damaged-data" in gaps(work, "coverage")


def test_a_late_rtt_reader_learns_how_many_events_it_missed(work: Workspace) -> None:
    build_rtt(work, f'work(idle); board_print("over"); wait_for_reader(); {DUMP}',
              f"if (ct_rtt_ready(&rtt)) {DRAIN}", PATIENT)
    with probing(work) as probe:
        wait_until_printed(work, b"over")
        work.write("live.ctc", probe.read_to_end())
    events = work.run("ct-report", "trace", "live.ctc").stdout
    lost = work.report("profile", "live.ctc")["lost_events"]
    assert lost > 0 and lost + len(re.findall("->|<-", events)) == 2 * STEPS + 2
    assert "damaged-data" not in gaps(work)
    assert work.line_counts("app.c", "live.ctc")[2] == STEPS


def test_rtt_goes_on_when_the_reader_comes_back(work: Workspace) -> None:
    build_rtt(work, f'work(idle); board_print("over"); wait_for_reader(); {DUMP}', DRAIN, HASTY)
    with probing(work) as probe:
        wait_until_printed(work, b"over")
        work.write("live.ctc", probe.read_to_end())
    assert "lost-events" in gaps(work)
    assert work.line_counts("app.c", "live.ctc")[2] == STEPS


def test_rtt_as_text_in_a_channel_of_the_programs_own_block(work: Workspace) -> None:
    opening = """static volatile unsigned theirs[6 + 3 * 6] = {[4] = 2, 1, [8] = 64};
        if (ct_rtt_join(&rtt, theirs, 1, ring, sizeof ring)) return 1;
        for (int at = 0; at < 10; at++)
          ((volatile char *)theirs)[at] = ((volatile char *)"segger rtt")[at] & (at == 6 ? ~0 : 95);
        if (ct_rtt_join(&rtt, theirs, 0, ring, sizeof ring)) return 2;
        if (ct_rtt_join(&rtt, theirs, 2, ring, sizeof ring)) return 3;
        if (!ct_rtt_join(&rtt, theirs, 1, ring, sizeof ring)) return 4"""
    build_rtt(work, "work(idle); ct_dump_text(ct_rtt_sink, &rtt)",
              "ct_drain_text(ct_rtt_sink, &rtt)", PATIENT, opening=" ".join(opening.split()))
    with probing(work) as probe:
        work.write("live.ctc", probe.read_to_end(1))
    assert_whole(work)


# QEMU has no ITM. A UART's ID register stands in for a port: it reads as ready, and ignores writes.
READY_PORT, STUCK_PORT = 0x40004ff0, 0x40004ff4
ITM = """#include <board.h>
#ifdef PORT
static volatile uint32_t demcr, tcr, ter;
#define CT_ITM_STIMULUS ((volatile uint32_t *)PORT - 3)
#define CT_ITM_DEMCR demcr
#define CT_ITM_TCR tcr
#define CT_ITM_TER ter
#endif
#include <ct_itm.h>
void work(void (*idle)(void));
static struct ct_itm itm = {3, 0};
static void idle(void) { ct_drain(ct_itm_sink, &itm); }
int main(void) {
#ifdef PORT
  for (int off = 0; off < 4; off++) {
    demcr = off == 0 ? ~0x1000000u : 0x1000000;
    tcr = off == 1 ? ~1u : 1;
    ter = off == 2 ? ~8u : 8;
    if (off < 3)
      ct_itm_sink(&itm, "not enabled", 11);
  }
#endif
  work(idle);
  ct_dump(ct_itm_sink, &itm);
  return ct_itm_ready(&itm);
}
"""


def run_itm(work: Workspace, status: int, *flags: str) -> list[bytes]:
    """Gives the bytes of each store to a port."""
    build(work, CORTEX_M3, ITM, *flags)
    CORTEX_M3.run(work, "-trace", "memory_region_ops_write", "-D", "stores", status=status)
    stores = re.findall(r"addr 0x(?:40004ff.|e00000..) value (\w+) size (\d)",
                        (work.folder / "stores").read_text())
    return [int(value, 16).to_bytes(8, "little")[:int(size)] for value, size in stores]


def test_itm_stores_reach_the_report_through_swo(work: Workspace) -> None:
    stores = run_itm(work, 1, f"-DPORT={READY_PORT}")
    assert len(stores) < len(b"".join(stores)) / 3.5
    packets = [bytes([3 << 3 | min(len(store), 3)]) + store for store in stores]
    others = [b"", b"", b"\x01\x1b", b"\xc0\x9b\x1b", b"\x17\x1b\x1b\0\0", b"\0" * 5 + b"\x80"]
    choose = random.Random(2).choice
    packets = [packet + choose(others) for packet in packets]

    def receive(wire: bytes, port: str = "3", status: int = 0) -> str:
        work.write("wire", wire)
        return work.run("ct-server", "--pipe=wire", "--swo", port, "-o", "live.ctc",
                        status=status).stderr

    assert "warning" not in receive(b"".join(packets))
    assert (work.folder / "live.ctc").read_bytes() == b"".join(stores)
    assert_whole(work)

    assert "ports in use: 0, 3" in receive(b"".join(packets), "1", status=2)
    assert "from 0 to 31" in receive(b"", "32", status=2)
    assert_whole(work)

    assert "(1 overflow)" in receive(b"".join([*packets[:500], b"\x70", *packets[502:]]))
    assert "lost-events" in gaps(work)

    receive(b"".join(packets)[2002:])
    assert "lost-events" in gaps(work)
    assert work.line_counts("app.c", "live.ctc")[2] == STEPS


@pytest.mark.parametrize("flags", [[], [f"-DPORT={STUCK_PORT}"]], ids=["no debugger", "stuck"])
def test_an_itm_that_takes_nothing_does_not_hang(work: Workspace, flags: list[str]) -> None:
    assert run_itm(work, 0, *flags) == []


@pytest.mark.parametrize("compiler", [
    "gcc -std=c89 -pedantic -Wall -Wextra -Wconversion -Werror -O2",
    "clang-19 -xc++ -Wall -Wextra -Werror", "tcc -Werror", "sdcc -mstm8"])
def test_the_headers_compile(work: Workspace, compiler: str) -> None:
    work.write("use.c", "#include <ct_itm.h>\n#include <ct_rtt.h>\n"
                        "ct_sink *sinks[] = {ct_itm_sink, ct_rtt_sink};\n")
    work.run(*compiler.split(), f"-I{RUNTIME}/include", "-c", "use.c")
