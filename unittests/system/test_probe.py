"""ct-server --gdb, on QEMU's GDB server."""
import signal
import subprocess
import time
from typing import Any

import pytest

from gdb_server import FIRMWARE, emulator, make, serve
from targets import CORTEX_M0, CORTEX_M3, CORTEX_M33, RISCV32, Target
from workspace import BIN, RUNTIME, Workspace, line_of

CONSOLE = f"-DCONSOLE -I{RUNTIME / 'include'}"
INSIDE, NEVER, AFTERWARDS = (line_of(FIRMWARE / "main.c", name)
                             for name in ("inside", "never", "afterwards"))


def on(*targets: Target) -> Any:
    return pytest.mark.parametrize("target", targets, ids=lambda target: target.board)


def reasons(work: Workspace, view: str = "coverage") -> str:
    return "\n".join(gap["reason"] for gap in work.report(view)["gaps"])


def await_console(work: Workspace) -> None:
    deadline = time.monotonic() + 60
    while "#ct:xxIC" not in (work.folder / "console.log").read_text().rpartition(";")[0]:
        assert time.monotonic() < deadline
        time.sleep(0.02)


@on(CORTEX_M0, CORTEX_M3, CORTEX_M33, RISCV32)
def test_two_commands_give_what_a_console_dump_gives(work: Workspace, target: Target) -> None:
    def main_c(capture: str) -> Any:
        return [file for file in work.report("coverage", capture)["files"]
                if file["path"].endswith("main.c")]

    make(work, target, "--coverage=mcdc")
    assert " ct_dump" not in work.run("nm", "app.elf").stdout
    with emulator(work, target) as port:
        said = serve(work, port, "--until", "tests_done")
    assert "reached tests_done" in said and "warning" not in said
    work.run("ct-report", "html", "-o", "report.html", "run.ctc")
    lines, probed = work.line_counts("main.c"), main_c("run.ctc")
    assert (lines[INSIDE], lines[NEVER], lines[AFTERWARDS]) == (1, 0, 0)

    make(work, target, "--coverage=mcdc", CONSOLE)
    with emulator(work, target, halted=False):
        await_console(work)
    assert main_c("console.log") == probed != []
