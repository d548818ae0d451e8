"""GDB's ct-dump command. Load it with: source runtime/gdb/ct.py"""
import re
import tempfile
from pathlib import Path

import gdb  # type: ignore

SECTION = re.compile(r"(0x[0-9a-f]+)->(0x[0-9a-f]+) at 0x[0-9a-f]+: \S+ (.*)")


def data_sections() -> list[tuple[str, str]]:
    """The start and end of each section of the program that it can write to."""
    listing = gdb.execute("maintenance info sections ALLOC", to_string=True)
    return [(start, end) for start, end, flags in SECTION.findall(listing)
            if start != end and not {"READONLY", "THREAD_LOCAL"} & set(flags.split())]


class Dump(gdb.Command):  # type: ignore
    """Save the halted target's data for ct-report. No code runs on the target.

Usage: ct-dump FILE
Then:  ct-report coverage --elf PROGRAM FILE"""

    def __init__(self) -> None:
        super().__init__("ct-dump", gdb.COMMAND_DATA, gdb.COMPLETE_FILENAME)

    def invoke(self, argument: str, from_tty: bool) -> None:
        arguments = gdb.string_to_argv(argument)
        if len(arguments) != 1:
            raise gdb.GdbError("usage: ct-dump FILE")
        if not gdb.selected_inferior().threads():
            raise gdb.GdbError("ct-dump: there is no target; connect to one first")
        sections = data_sections()
        if not sections:
            raise gdb.GdbError("ct-dump: there is no program; name it with the file command")
        records = b""
        with tempfile.TemporaryDirectory() as folder:
            part = Path(folder, "part")
            for start, end in sections:
                gdb.execute(f"dump srec memory {part} {start} {end}")
                records += part.read_bytes()
        Path(arguments[0]).expanduser().write_bytes(records)


Dump()
