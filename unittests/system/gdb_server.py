"""Firmware under QEMU's GDB server, and a go-between that plays other servers and their mishaps."""
import re
import select
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from typing import Iterator, Optional

from targets import CORTEX_M33, RAM_SEED, RISCV32, Target
from workspace import INPUTS, Workspace

FIRMWARE = INPUTS / "plain_firmware"


def make(work: Workspace, target: Target, options: str = "", extra: str = "",
         main: Optional[str] = None, source: str = "main.c") -> None:
    """Builds app.elf as a user would: with ct-cc in front of the compiler, and no other change."""
    shutil.copytree(FIRMWARE, work.folder, dirs_exist_ok=True)
    if main:
        work.write(source, main)
    flash = {RISCV32: 0x80000000, CORTEX_M33: 0x10000000}.get(target, 0)
    work.run("make", "-B", f"CC=ct-cc {options} {target.compiler[0]}", f"SOURCES={source}",
             f"CPU={' '.join(target.compiler[1:])}", f"FLASH={flash}", f"RAM={target.ram}",
             f"EXTRA={extra}")


def symbol(work: Workspace, name: str) -> int:
    found = re.search(rf"^(\w+) . {name}$", work.run("nm", "app.elf").stdout, re.M)
    assert found, name
    return int(found[1], 16)


def listener() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0))


@contextmanager
def emulator(work: Workspace, target: Target, *options: str, halted: bool = True,
             elf: str = "app.elf", seed: Optional[int] = RAM_SEED) -> Iterator[int]:
    """Gives the port of its GDB server. The console goes to console.log."""
    with listener() as server, open(work.folder / "console.log", "w") as console:
        command = [*target.command(elf, "stdio", seed), *options, *["-S"] * halted, "-chardev",
                   f"socket,id=gdb,fd={server.fileno()},server=on,wait=off,nodelay=on",
                   "-gdb", "chardev:gdb"]
        with subprocess.Popen(command, cwd=work.folder, pass_fds=[server.fileno()],
                              stdin=subprocess.DEVNULL, stdout=console, stderr=console) as qemu:
            try:
                yield server.getsockname()[1]
            finally:
                qemu.kill()


def serve(work: Workspace, port: int, *options: str, status: int = 0) -> str:
    """Gives what ct-server said."""
    return work.run("ct-server", "--gdb", str(port), "--elf", "app.elf", "-o", "run.ctc", *options,
                    status=status, timeout=120).stderr


def reasons(work: Workspace, view: str = "coverage") -> str:
    return "\n".join(gap["reason"] for gap in work.report(view)["gaps"]
                     if gap["kind"] != "never-compiled")


class Peer:
    """One end of a connection that carries packets."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection, self.unread, self.last = connection, b"", ""
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, payload: str, damage: int = 0) -> None:
        self.last, data = payload, payload.encode("latin-1")
        self.connection.sendall(b"$%s#%02x" % (data, (sum(data) + damage) % 256))

    def has_packet(self) -> "Optional[re.Match[bytes]]":
        return re.match(rb"\+*(?:([\x03-])|\$([^#]*)#..)", self.unread, re.S)

    def fileno(self) -> int:
        return self.connection.fileno()

    def take_in(self) -> None:
        if not (more := self.connection.recv(65536)):
            raise ConnectionError
        self.unread += more

    def receive(self) -> str:
        while not (found := self.has_packet()):
            self.take_in()
        self.unread = self.unread[found.end():]
        if not found[1]:
            self.connection.sendall(b"+")
        return (found[1] or found[2]).decode("latin-1")

    def ask(self, payload: str) -> str:
        self.send(payload)
        return self.receive()


class GoBetween:
    """Passes packets on, and keeps count of breakpoints. A subclass changes some of them."""

    def __init__(self) -> None:
        self.requests: list[str] = []
        self.breakpoints: set[str] = set()

    def answer(self, request: str) -> Optional[str]:
        """The reply, or None for a request that lets the target run."""
        if request[0] in "Zz":
            (self.breakpoints.add if request[0] == "Z" else self.breakpoints.remove)(request[1:])
        if request[0] not in "csF":
            return self.qemu.ask(request)
        self.qemu.send(request)
        return None

    def reply(self, payload: str) -> None:
        self.client.send(payload)

    def monitor(self, command: str) -> None:
        self.qemu.send("qRcmd," + command.encode().hex())
        while self.qemu.receive() != "OK":
            pass

    def read(self, address: int) -> int:
        return int.from_bytes(bytes.fromhex(self.qemu.ask(f"m{address:x},4")), "little")

    def write(self, address: int, value: int) -> None:
        assert self.qemu.ask(f"M{address:x},4:{value.to_bytes(4, 'little').hex()}") == "OK"

    def pass_one(self) -> None:
        if self.qemu.has_packet():
            return self.reply(self.qemu.receive())
        if not self.client.has_packet():
            return select.select([self.client, self.qemu], [], [])[0][0].take_in()
        request = self.client.receive()
        self.requests.append(request)
        if request == "\x03":
            self.qemu.connection.sendall(b"\x03")
        elif request == "-":
            self.client.send(self.client.last)
        elif (reply := self.answer(request)) is not None:
            self.reply(reply)

    @contextmanager
    def before(self, port: int) -> Iterator[int]:
        """Gives its own port."""
        def run() -> None:
            with server.accept()[0] as client, \
                    socket.create_connection(("127.0.0.1", port)) as qemu:
                self.client, self.qemu = Peer(client), Peer(qemu)
                try:
                    self.qemu.send("?")
                    while self.qemu.receive().startswith("T02"):
                        pass
                    while True:
                        self.pass_one()
                except ConnectionError:
                    pass

        with listener() as server:
            thread = threading.Thread(target=run, daemon=True)
            thread.start()
            yield server.getsockname()[1]
            thread.join(10)
