"""What --waits defines and links, and that a build without it pays nothing."""
import json

import pytest

from targets import CORTEX_M3
from workspace import BIN, Workspace

NEEDS_IT = "#if CT_WAITS != 1\n#error no waits\n#endif\n"


def test_every_pass_of_every_source_has_the_macro(work: Workspace) -> None:
    work.write("ct.yaml", "waits: true\nexclude: [b.c]\n")
    work.write("a.c", NEEDS_IT + "int a(void) { return CT_WAITS; }\n")
    work.write("b.c", NEEDS_IT + "int b(void) { return CT_WAITS; }\n")
    work.write("c.S", NEEDS_IT)
    work.write("d.s", "")
    work.run("ct-cc", "gcc", "-c", "a.c", "b.c", "c.S")
    work.run("ct-cc", "gcc", "-M", "a.c")
    work.run("ct-cc", "clang-19", "-Werror", "-c", "d.s")
    assert "no waits" in work.run("ct-cc", "--waits=false", "gcc", "-c", "a.c", status=1).stderr


def test_a_tree_and_its_generated_wrappers_have_the_macro(work: Workspace) -> None:
    work.write("src/a.c", NEEDS_IT + "void take(void);\nvoid a(void) { take(); }\n")
    work.write("os.yaml", "blocking: [take, tkae]\n")
    done = work.run("ct-instrument", "--waits", "--map=os.yaml", "src", "-o", "out")
    assert "'tkae' matches no call" in done.stderr and "'take'" not in done.stderr
    commands = json.loads((work.folder / "out" / "compile_commands.json").read_text())
    assert "-DCT_WAITS=1" in commands[-1]["arguments"]


def test_without_the_option_blocking_calls_change_no_byte(work: Workspace) -> None:
    work.write("a.c", "void *get(int);\nvoid *a(int n) { return n ? get(n) : 0; }\n")

    def built(lines: str, *options: str) -> bytes:
        work.write("os.map", "get, ct_get, 3, 10\n" + lines)
        work.run("ct-cc", "--map=os.map", *options, "gcc", "-O2", "-c", "a.c")
        return (work.folder / "a.o").read_bytes()

    assert built("get, -, 5\n") == built("") != built("get, -, 5\n", "--waits")


def test_a_board_gets_task_events_beside_totals_from_the_compile_alone(work: Workspace) -> None:
    work.write("a.c", """
        #include "board.h"
        #include "ct.h"
        #include "ct_hooks.h"
        int main(void) {
          ct_task_create(1, "only");
          ct_task_enter(1);
          ct_dump(board_sink, 0);
          return 0;
        }""")
    work.write("check.h", NEEDS_IT)
    work.run("ct-cc", "--waits", "--calls=totals", *CORTEX_M3.flags(), "-c", "a.c")
    work.run(*CORTEX_M3.flags(), "-c", *CORTEX_M3.board_sources())
    work.run("ct-cc", "--runtime-include=check.h", *CORTEX_M3.flags(), *CORTEX_M3.link_flags(),
             "-nostdlib", "a.o", "board.o", "mps2-an385.o", "-o", "app.elf")
    CORTEX_M3.run(work)
    assert [task["name"] for task in work.report("tasks")["tasks"]] == ["only"]


@pytest.mark.parametrize("options, settings, defined", [
    ("--waits", "", True), ("", "waits: yes", True), ("--waits=false", "waits: true", False)])
def test_cmake_gives_the_macro_to_the_runtime_that_it_builds(
        work: Workspace, options: str, settings: str, defined: bool) -> None:
    work.write("ct.yaml", settings)
    work.write("a.c", "")
    work.write("CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.21)
        project(app C)
        find_package(ct-instrument REQUIRED)
        add_executable(app a.c)
        ct_instrument(app OPTIONS {options} PORT generic)""")
    work.run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={BIN.parent}",
             "-DCMAKE_C_COMPILER_FORCED=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    commands = json.loads((work.folder / "build" / "compile_commands.json").read_text())
    assert {"-DCT_WAITS=1" in entry["command"] for entry in commands
            if entry["file"].endswith("ct_recorder.c")} == {defined}
