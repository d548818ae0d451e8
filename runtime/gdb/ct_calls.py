"""The GDB command ct-calls, which switches probes without running any code on the target."""
import re
import struct
from fnmatch import fnmatchcase
from typing import Iterator

import gdb  # type: ignore

RECORD_BYTES = 12  # struct ct_switch_record


def records() -> Iterator[tuple[int, int, str]]:
    """Each probe's no-op or enable byte, where the no-op jumps (0 for a byte), and its function."""
    target = gdb.selected_inferior()
    order = ">" if "big endian" in gdb.execute("show endian", to_string=True) else "<"
    mask = (1 << 8 * gdb.lookup_type("void").pointer().sizeof) - 1
    sections = re.findall(r"(0x\w+) - (0x\w+) is \.?ct_switches\b",
                          gdb.execute("info files", to_string=True))
    for start, end in set(sections):
        for at in range(int(start, 16), int(end, 16), RECORD_BYTES):
            place, call, name = struct.unpack(order + "3i", target.read_memory(at, RECORD_BYTES))
            text = gdb.Value((at + 8 + name) & mask).cast(gdb.lookup_type("char").pointer())
            yield (at + place) & mask, call and (at + 4 + call) & mask, text.string("utf-8")


def is_chosen(name: str, patterns: str) -> bool:
    chosen = False
    for pattern in map(str.strip, patterns.split(",")):
        if fnmatchcase(name, pattern.removeprefix("-").replace("[", "[[]")):
            chosen = not pattern.startswith("-")
    return chosen


def thumb_branch(distance: int) -> bytes:
    sign = distance >> 24 & 1
    j1, j2 = (~distance >> 23 & 1) ^ sign, (~distance >> 22 & 1) ^ sign
    return struct.pack("<2H", 0xf000 | sign << 10 | distance >> 12 & 0x3ff,
                       0x9000 | j1 << 13 | j2 << 11 | distance >> 1 & 0x7ff)


def switch(place: int, call: int, on: bool) -> None:
    target = gdb.selected_inferior()
    if not call:
        target.write_memory(place, bytes([on]))
    elif "x86-64" in target.architecture().name():
        target.write_memory(place + 1, b"\xa9" if on else b"\x0f")
    else:
        nop = struct.pack("<2H", 0xf3af, 0x8000)
        target.write_memory(place, thumb_branch(call - place - 4) if on else nop)


class CallsCommand(gdb.Command):  # type: ignore
    """Switch the probes of a --calls=switchable build.
Usage: ct-calls on|off PATTERNS
For example: ct-calls on uart_*,-uart_poll"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        state, _, patterns = argument.partition(" ")
        if state not in ("on", "off") or not patterns:
            raise gdb.GdbError("usage: ct-calls on|off PATTERNS")
        chosen = [record for record in records() if is_chosen(record[2], patterns)]
        for place, call, _ in chosen:
            switch(place, call, state == "on")
        functions = {name for _, _, name in chosen}
        print(f"{len(chosen)} probes in {len(functions)} functions are {state}")


CallsCommand("ct-calls", gdb.COMMAND_TRACEPOINTS)
