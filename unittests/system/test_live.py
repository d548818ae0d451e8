"""ct-server --live: on QEMU's GDB server, on streams, and on a pseudo-terminal."""
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import contextmanager
from typing import Any, Iterator

import pytest

from gdb_server import emulator, make, serve
from targets import RISCV32
from workspace import BIN, RUNTIME, Workspace

# All its work is over at once, and the last of its events stay in the buffer.
FIRMWARE = r"""
#include <stddef.h>
#include <stdint.h>
#include "ct_hooks.h"
void tests_done(void);
static char heap[4096];
static size_t used;
static volatile uint32_t now;
uint32_t ct_clock(void) { return now; }
__attribute__((noinline)) void *malloc(size_t size) { return heap + (used += size); }
void never(void) { now = 0; }
int main(void) {
  ct_task_create(1, "control");
  ct_task_create(2, "evil\033[2J\n\t\377");
  ct_task_enter(1);
  for (int round = 0; round < 100; round++) {
    *(volatile char *)malloc(8) = 0;
    now += 75;
    ct_task_switch(1, 2);
    now += 25;
    ct_task_switch(2, 1);
  }
  tests_done();
  for (;;)
    ;
}
"""
HEAP = r"0x0 +800 +800 +100 +0"


@pytest.fixture(scope="module")
def board(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    """With run.ctc, which was taken without the view."""
    work = Workspace(tmp_path_factory.mktemp("live"))
    work.write("ct.yaml", "rules: [{function: ct_clock, exclude: true}]")
    make(work, RISCV32, "--memory --clock=user --buffer-bytes=1024",
         f"-fno-builtin -I{RUNTIME / 'include'}", FIRMWARE)
    with emulator(work, RISCV32) as port:
        serve(work, port, "--until", "tests_done")
    return work


@contextmanager
def viewing(work: Workspace, *options: str, **files: Any) -> Iterator["subprocess.Popen[bytes]"]:
    files = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
             **files}
    with subprocess.Popen([BIN / "ct-server", *options, "--live", "--refresh=0.1", "-o=live.ctc"],
                          cwd=work.folder, bufsize=0, env={**os.environ, "TERM": "xterm"},
                          **files) as server:
        try:
            yield server
        finally:
            server.kill()


def read_until(descriptor: int, pattern: str) -> str:
    seen, deadline = b"", time.monotonic() + 120
    while not re.search(pattern.encode(), seen, re.S):
        assert time.monotonic() < deadline, seen
        if select.select([descriptor], [], [], 1)[0]:
            more = os.read(descriptor, 1 << 16)
            assert more, seen
            seen += more
    return seen.decode(errors="replace")


def test_a_debugger_shows_what_is_still_in_the_target_and_takes_none_of_it(
        board: Workspace) -> None:
    def events(capture: str) -> list[Any]:
        return [(event["kind"], event["task"], event.get("pointer"))
                for event in board.report("trace", capture)["events"]]

    with emulator(board, RISCV32) as port, \
            viewing(board, "--gdb", str(port), "--elf", "app.elf") as server:
        shown = read_until(server.stdout.fileno(), HEAP + ".*Decisions")
        server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=120)[1].decode()
    assert server.returncode == 0 and "warning" not in said and "Warning" not in shown
    assert "no task's time" in shown and re.search(r"Functions +\d\d\.\d%", shown)
    assert re.search(r"control +\S+ +7[45]\.\d% +101", shown)
    assert events("live.ctc") == events("run.ctc") and len(events("run.ctc")) > 500


def test_a_stream_is_shown_as_it_comes_and_written_as_it_is(board: Workspace) -> None:
    stream = (board.folder / "run.ctc").read_bytes()
    with viewing(board, "--pipe", "-") as server:
        server.stdin.write(stream[:len(stream) // 2])
        first = read_until(server.stdout.fileno(), "no counters have come yet.*\n\n")
        last = server.communicate(stream[len(stream) // 2:], timeout=120)[0].decode()
    assert (board.folder / "live.ctc").read_bytes() == stream
    assert re.search(r"control +7[45]\.\d%", first) and "Warning" not in first + last
    assert re.search(HEAP, last) and "Functions" in last and "\x1b" not in first + last
    assert r"evil\x1b[2J\x0a" in last


def test_what_cannot_be_shown_is_said(board: Workspace, work: Workspace) -> None:
    stream = bytearray((board.folder / "run.ctc").read_bytes())
    stream[len(stream) // 2] ^= 0xff
    with viewing(work, "--pipe", "-") as server:
        shown = server.communicate(stream, timeout=120)[0].decode()
    assert "no site database" in shown and "Frames were lost" in shown and "control" in shown
    for options, message in [(["--live", "-o", "-"], "must name a plain file"),
                             (["--live", "--db", "nowhere", "-o", "x"], "nowhere"),
                             (["--live", "--refresh", "0", "-o", "x"], "from 0.1"),
                             (["--refresh", "2", "-o", "x"], "go with --live")]:
        assert message in work.run("ct-server", "--pipe", "-", *options, status=2).stderr


def test_each_core_has_its_load_and_lost_events_are_said(board: Workspace) -> None:
    def enter(at: int, core: int, task: int) -> str:
        return f"{at} C {0x2af00000 | core:#x}\n{at} D {task:#x}\n{at} C 0x2a210000\n"

    board.write("tags.txt", enter(0, 0, 1) + enter(0, 1, 2) + enter(25, 0, 3) + enter(60, 1, 1) +
                enter(100, 0, 4) + enter(100, 1, 5) + "100 D 0x7\n100 C 0x2b000000\n")
    board.run("ct-report", "merge", "tags.txt", "-o", "cores.ctc")
    with viewing(board, "--pipe", "cores.ctc") as server:
        shown = server.communicate(timeout=120)[0].decode()
    assert re.search(r"task +core 0 +core 1 +overall", shown) and "7 events lost" in shown
    assert re.search(r"task 0x1 +25.0% +40.0% +65.0%", shown)


@pytest.mark.parametrize("reader", ["stalled", "gone"])
def test_the_views_reader_cannot_hold_up_the_capture(board: Workspace, reader: str) -> None:
    stream = (board.folder / "run.ctc").read_bytes() * 100
    near, far = os.pipe()
    os.write(far, bytes(fcntl.fcntl(far, fcntl.F_GETPIPE_SZ)))
    if reader == "gone":
        os.close(near)
    with viewing(board, "--pipe", "-", stdout=far, stderr=far) as server:
        assert server.stdin.write(stream) == len(stream)
        if reader == "stalled":
            capture, deadline = board.folder / "live.ctc", time.monotonic() + 120
            while not capture.exists() or capture.stat().st_size != len(stream):
                assert time.monotonic() < deadline
                time.sleep(0.02)
            os.close(near)
        server.communicate(timeout=120)
    os.close(far)
    assert server.returncode == 0 and (board.folder / "live.ctc").read_bytes() == stream


def test_a_terminal_is_filled_in_place_and_given_back(board: Workspace) -> None:
    def resize(rows: int, columns: int) -> None:
        fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def await_frame(holding: str) -> list[str]:
        frame = rf"\x1b\[H((?:(?!\x1b\[J).)*{holding}.*?)\x1b\[J"
        return re.findall(frame, read_until(near, frame), re.S)[-1].split("\x1b[K\r\r\n")

    near, far = pty.openpty()
    settings = termios.tcgetattr(far)
    resize(40, 100)
    with viewing(board, "--pipe", "-", stdout=far, stderr=far) as server:
        assert read_until(near, "waiting on").startswith("\x1b[?1049h")
        server.stdin.write((board.folder / "run.ctc").read_bytes())
        assert not re.search("[\x00-\x1f]", "".join(await_frame("Functions")))
        resize(14, 30)
        lines = await_frame("more lines")
        assert len(lines) <= 14 and max(map(len, lines)) < 30
        server.send_signal(signal.SIGINT)
        after = read_until(near, r"\x1b\[\?25h\x1b\[\?1049l.*Decisions").split("\x1b[?1049l")[1]
        assert server.wait(timeout=120) == 0
    assert "\x1b" not in after and "0 frames on the way" in after and re.search(HEAP, after)
    assert termios.tcgetattr(far) == settings
    os.close(near)
    os.close(far)
