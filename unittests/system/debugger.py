"""Runs a program under GDB, natively or on an emulator that it reaches by a Unix socket."""
import subprocess
import time
from typing import Sequence

from workspace import Workspace

SOCKET = "gdb.socket"

# Prints each frame as "frame PC LINE FUNCTION", inlined ones too.
PRINT_FRAMES = """python
frame = gdb.newest_frame()
while frame:
    print("frame", frame.pc(), frame.find_sal().line, frame.name())
    frame = frame.older()
end
"""


def debug(work: Workspace, program: str, script: str, emulator: Sequence[str] = ()) -> str:
    """The script starts with the program stopped at its first instruction."""
    start = f"target remote {SOCKET}" if emulator else "starti"
    work.write("script.gdb", f"set debuginfod enabled off\n{start}\n{script}\n")
    command = ["gdb-multiarch", "-batch", "-nx", "-x", "script.gdb", program]
    if not emulator:
        return work.run(*command).stdout
    (work.folder / SOCKET).unlink(missing_ok=True)
    with subprocess.Popen(emulator, cwd=work.folder, stdin=subprocess.DEVNULL) as target:
        try:
            while not (work.folder / SOCKET).exists() and target.poll() is None:
                time.sleep(0.02)
            return work.run(*command, timeout=60).stdout
        finally:
            target.kill()


def frames_in(output: str) -> list[tuple[int, int, str]]:
    rows = (line.split(" ", 3) for line in output.splitlines() if line.startswith("frame "))
    return [(int(pc), int(line), name) for _, pc, line, name in rows]
