"""The runtime has the settings of a link's own objects, not of other builds in the database."""
import shutil

import pytest

from gdb_server import FIRMWARE
from workspace import Workspace

COMPILER = ("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-Os")
SCRIPT = ("-Tfirmware.ld", "--defsym=flash=0", "--defsym=ram=0x20000000")
DRIVER_SCRIPT = ("-nostdlib", *(f"-Wl,{word}" for word in SCRIPT))
EARLIER = ("--calls", "--waits", "--buffer-bytes=8KiB")


@pytest.fixture
def project(work: Workspace) -> Workspace:
    shutil.copytree(FIRMWARE, work.folder, dirs_exist_ok=True)
    work.write("main.c", "int main(void) { return 0; }\n")
    work.run(*COMPILER, "-c", "start.c")
    return work


def compile_main(work: Workspace, output: str, *options: str) -> None:
    (work.folder / output).parent.mkdir(exist_ok=True)
    work.run("ct-cc", *options, *COMPILER, "-c", "main.c", "-o", output)


def link(work: Workspace, *files: str) -> str:
    return work.run("ct-cc", "arm-none-eabi-ld", *SCRIPT, "start.o", *files, "-o", "app.elf").stderr


def buffer_bytes(work: Workspace) -> int:
    rows = (line.split() for line in work.run("nm", "-S", "app.elf").stdout.splitlines())
    return next(int(row[1], 16) for row in rows if row[-1] == "ct_buffer")


def test_an_earlier_build_of_the_same_program_in_one_command(project: Workspace) -> None:
    project.run("ct-cc", *EARLIER, *COMPILER, *DRIVER_SCRIPT, "main.c", "start.o", "-o", "app.elf")
    assert buffer_bytes(project) == 8192
    compile_main(project, "main.o", "--calls")
    assert link(project, "main.o") == "" and buffer_bytes(project) == 4096


@pytest.mark.parametrize("pack", ["ar rcs", "ld -r -o"])
def test_two_builds_side_by_side(project: Workspace, pack: str) -> None:
    for folder, options in (("plain", ("--calls",)), ("waits", EARLIER)):
        compile_main(project, f"{folder}/main.o", *options)
        project.run(*f"arm-none-eabi-{pack} {folder}/all {folder}/main.o".split())
    for folder, size in (("plain", 4096), ("waits", 8192), ("plain", 4096)):
        assert link(project, f"{folder}/all", "-Map", "app.map") == ""
        assert buffer_bytes(project) == size


def test_a_source_that_is_now_excluded(project: Workspace) -> None:
    project.write("other.c", "int other(void) { return 1; }\n")
    project.run("ct-cc", *EARLIER, *COMPILER, "-c", "other.c")
    project.run("ct-cc", "--calls", "--exclude=other.c", *COMPILER, "-c", "other.c", "main.c")
    assert link(project, "main.o", "other.o") == "" and buffer_bytes(project) == 4096


def test_a_guess_and_a_damaged_record_are_said(project: Workspace) -> None:
    compile_main(project, "main.o", "--calls")
    project.write("inputs.ld", "INPUT(main.o)\n")
    assert "none of the files that its link names is known" in link(project, "inputs.ld")
    project.write(".ct/compiles/0123456789abcdef", "damaged")
    assert "the options of a compile are left out" in link(project, "main.o")
