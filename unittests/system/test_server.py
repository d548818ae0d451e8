"""ct-server, with real senders at the other end of each kind of source."""
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from typing import Iterator

import pytest

from targets import CORTEX_M3, POWERPC
from workspace import BIN, RUNTIME, Workspace

PROGRAM = """#include <ct.h>
#include <signal.h>
#include <stdio.h>
static void step(void) {}
int main(int argc, char **argv) {
  for (int i = 0; i < 30000; i++)
    step();
  if (argc > 1) {
    ct_dump(0, 0);
    puts("dumped");
    fflush(stdout);
    getchar();
    for (int i = 0; i < 30000; i++)
      step();
  }
  return 0;
}
"""


class Server:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stderr
        self.process = process
        self.source = process.stderr.readline().removeprefix("ct-server: waiting on ").strip()

    def summary(self) -> str:
        _, said = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, said
        return said


@contextmanager
def serving(work: Workspace, *options: str) -> Iterator[Server]:
    with subprocess.Popen([BIN / "ct-server", *options, "-o", "live.ctc"], cwd=work.folder,
                          stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def build(work: Workspace) -> None:
    work.write("app.c", PROGRAM)
    work.run("ct-cc", "--probe=count", "--calls", "gcc", f"-I{RUNTIME}/include", "app.c", "-oapp")


def steps(work: Workspace) -> list[int]:
    """By the counters, and by the events."""
    profile = work.report("profile", "live.ctc")["functions"]
    return [work.line_counts("app.c", "live.ctc")[7],
            *(row["calls"] for row in profile if row["name"] == "step")]


def wait_for_a_dump(work: Workspace) -> None:
    deadline = time.monotonic() + 30
    while "DA:7,30000" not in work.run("ct-report", "coverage", "--format=lcov", "live.ctc",
                                       status=None).stdout:
        assert time.monotonic() < deadline
        time.sleep(0.1)


HOSTED = pytest.mark.parametrize("option, prefix", [("--pipe", ""), ("--shm", "shm:")])


@HOSTED
def test_a_linux_program_streams(work: Workspace, option: str, prefix: str) -> None:
    build(work)
    for _ in range(2):
        with serving(work, option, "channel") as server:
            work.run("./app", CT_CAPTURE=prefix + "channel")
            assert server.summary().endswith("lost: 0 events on the target, 0 frames on the way\n")
        assert steps(work) == [30000, 30000]
        (work.folder / "live.ctc").unlink()


@HOSTED
@pytest.mark.parametrize("victim", ["program", "server"])
def test_either_side_may_be_killed(work: Workspace, option: str, prefix: str, victim: str) -> None:
    build(work)
    with serving(work, option, "channel") as server, subprocess.Popen(
            ["./app", "wait"], cwd=work.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env={"CT_CAPTURE": prefix + "channel"}) as program:
        wait_for_a_dump(work)
        if victim == "program":
            program.kill()
            server.process.send_signal(signal.SIGINT)
            server.summary()
        else:
            server.process.kill()
            server.process.wait()
            assert program.communicate(b"\n")[0] == b"dumped\n" and program.returncode == 0
    assert steps(work) == [30000, 30000]


FIRMWARE = """#include <board.h>
#include <ct.h>
#include <ct_shared.h>
static void step(void) {}
static void run(ct_sink *sink, void *context) {
  for (int i = 0; i < STEPS; i++)
    step(), i % PERIOD ? (void)0 : ct_drain(sink, context);
  ct_dump(sink, context);
}
"""
TO_UART = "int main(void) { run(board_sink, 0); return 0; }\n"
TO_RING = """static void to_server(void *ring, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;)
    done += ct_shared_write(ring, (const char *)bytes + done, size - done);
}
int main(void) {
  struct ct_shared *ring = ct_shared_open((void *)0x800040, 600);
  run(to_server, ring);
  ct_shared_close(ring);
  return 0;
}
"""


def test_firmware_over_tcp_and_serial_with_losses(work: Workspace) -> None:
    work.write("app.c", FIRMWARE + TO_UART)
    CORTEX_M3.build(work, ["app.c"], ["-DSTEPS=3000", "-DPERIOD=1500"], ["--calls"])
    stream = CORTEX_M3.run(work)

    with serving(work, "--tcp", "0") as server:
        assert server.source.startswith("127.0.0.1:")
        work.run(*CORTEX_M3.command(serial=f"tcp:{server.source}"))
        lost = re.findall(r"lost: (\d+) events on the target, 0 frames", server.summary())
    assert (work.folder / "live.ctc").read_bytes() == stream
    assert int(lost[-1]) == work.report("profile", "live.ctc")["lost_events"] > 0

    with socket.create_server(("127.0.0.1", 0)) as listener, \
            serving(work, "--connect", str(listener.getsockname()[1])) as server:
        with listener.accept()[0] as connection:
            connection.sendall(stream[:-3])
        assert "stopped before the end of a dump" in server.summary()

    damaged = bytearray(stream)
    damaged[len(stream) // 2] ^= 0x40
    far_end, device = os.openpty()
    with serving(work, "--serial", os.ttyname(device), "--baud=921600", "--idle=1.5") as server:
        os.write(far_end, damaged)
        assert "1 frame on the way" in server.summary()
    os.close(far_end)
    os.close(device)
    assert (work.folder / "live.ctc").read_bytes() == damaged


def test_a_big_endian_target_through_its_own_ram(work: Workspace) -> None:
    work.write("app.c", FIRMWARE + TO_RING)
    POWERPC.build(work, ["app.c"], ["-DSTEPS=500", "-DPERIOD=50"], ["--calls", "--probe=count"])
    os.truncate(work.write("ram", b""), 64 << 20)
    with serving(work, "--shm", "ram", "--offset=0x800040") as server:
        POWERPC.run(work, "-m", "64M", "-M", "memory-backend=ram", "-object",
                    "memory-backend-file,id=ram,size=64M,mem-path=ram,share=on")
        server.summary()
    assert steps(work) == [500, 500]


@pytest.mark.parametrize("options, cause", [
    ("", "give one of"),
    ("--pipe a --shm b", "give one of"),
    ("--serial missing", "cannot open missing"),
    ("--serial empty", "not a serial device"),
    ("--serial empty --baud 1234", "not a standard baud rate"),
    ("--tcp 70000", "names no TCP port"),
    ("--shm empty", "ends before the ring does"),
    ("--pipe old.ctc", "names the source itself"),
    ("--pipe empty", "nothing came from empty"),
])
def test_a_mistake_leaves_the_old_capture(work: Workspace, options: str, cause: str) -> None:
    old = work.write("old.ctc", "earlier")
    work.write("empty", "")
    assert cause in work.run("ct-server", *options.split(), "-o", "old.ctc", status=2).stderr
    assert old.read_text() == "earlier"
