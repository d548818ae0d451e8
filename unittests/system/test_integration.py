"""The package, CMake, ccache, distcc, and the commands that the manual shows."""
import re
import socket
import subprocess
import time
from pathlib import Path

import pytest

from targets import BOARDS, CORTEX_M3
from workspace import BIN, ROOT, Workspace

LIBRARY = "#include <stdlib.h>\nint check(int n) {\n  if (n > 1)\n    return 1;\n" \
          "  return malloc(9) == 0;\n}\n"
PROGRAM = "int check(int);\nint main(int argc, char **argv) { return check(argc); }\n"


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def write_program(work: Workspace, folder: str = ".") -> None:
    work.write(f"{folder}/engine/check.c", LIBRARY)
    work.write(f"{folder}/main.c", PROGRAM)


def write_make_project(work: Workspace) -> None:
    write_program(work)
    work.write("Makefile", blocks("integration.md", "make")[0] +
               "main: main.o engine/check.o\ncheck: main\n\t./main\n")


def assert_measured(work: Workspace, *database: str) -> None:
    assert work.line_counts("engine/check.c", *database, "run.ctc").items() >= {(4, 0), (5, 1)}
    assert [leak["bytes"] for leak in work.report("memory", *database, "run.ctc")["leaks"]] == [9]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The Debian package, unpacked under a path with a space."""
    work = Workspace(tmp_path_factory.mktemp("package"))
    work.run("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-G", "DEB", "-B", ".",
             "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
    [package] = work.folder.glob("ct-instrument_*.deb")
    assert "libstdc++6" in work.run("dpkg-deb", "--field", package, "Depends").stdout
    work.run("dpkg-deb", "--extract", package, "my tools")
    assert not any(path.is_symlink() for path in (work.folder / "my tools").rglob("*"))
    return work.folder / "my tools" / "usr"


def test_packaged_tools_serve_cmake_make_and_the_shell(work: Workspace, prefix: Path) -> None:
    write_program(work, "my project")
    work.write("my project/engine/CMakeLists.txt", "add_library(engine check.c)\n" +
               blocks("integration.md", "cmake")[0])
    work.write("my project/CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)
project(p C)
add_subdirectory(engine)
add_executable(main main.c)
target_link_libraries(main PRIVATE engine)
""")
    for generator in "Ninja", "Unix Makefiles":
        work.run("cmake", "-G", generator, "-S", "my project", "-B", generator,
                 f"-DCMAKE_PREFIX_PATH={prefix}")
        assert f"{prefix}/bin/ct-cc" in work.run("cmake", "--build", generator, "-v").stdout
        work.run(f"{generator}/main")
        assert_measured(work, "--db", f"{generator}/.ct")

    write_make_project(work)
    work.run("make", "MEASURE=1", "check", PATH=f"{prefix}/bin:/usr/bin:/bin")
    assert_measured(work)

    complete = f". '{prefix}/share/bash-completion/completions/ct-cc'; COMP_CWORD=1; " \
               "_ct_complete ct-cc --mem ct-cc; echo ${COMPREPLY[*]}"
    assert work.run("bash", "-c", complete).stdout == "--memory\n"


@pytest.mark.parametrize("port", ["", "PORT cortex-m"])
def test_cmake_function_builds_the_runtime_for_a_board(work: Workspace, port: str) -> None:
    work.write("pool.h", "void *take(unsigned size);\n")
    work.write("pool.yaml", "include: pool.h\nfunctions:\n"
                            "- {allocate: void *take(unsigned size), size: size}\n")
    work.write("pool.c", "static char pool[16];\nvoid *take(unsigned size) { return pool + size; }")
    work.write("main.c", '#include "board.h"\n#include "ct.h"\n#include "pool.h"\n'
                         "int main(void) {\n  take(9);\n  ct_dump(board_sink, 0);\n  return 0;\n}")
    work.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.21)
project(p C)
find_package(ct-instrument REQUIRED)
add_executable(app.elf main.c pool.c "{BOARDS}/board.c" "{BOARDS}/mps2-an385.c")
target_include_directories(app.elf PRIVATE . "{BOARDS}")
target_compile_options(app.elf PRIVATE -mcpu=cortex-m3 -Os)
target_link_options(app.elf PRIVATE -mcpu=cortex-m3 -nostdlib "-L{BOARDS}" -Tmps2-an385.ld)
ct_instrument(app.elf MAPS pool.yaml {port} RUNTIME_DEFINITIONS CT_BUFFER_BYTES=512)
""")
    work.run("cmake", "-G", "Ninja", ".", f"-Dct-instrument_DIR={BIN}/../share/ct-instrument/cmake",
             "-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_C_COMPILER=arm-none-eabi-gcc",
             "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY")
    work.run("ninja")
    CORTEX_M3.run(work)
    assert work.line_counts("pool.c")[2] == 1
    assert " 00000200 B ct_buffer" in work.run("nm", "-S", "app.elf").stdout
    assert [(leak["line"], leak["bytes"]) for leak in work.report("memory")["leaks"]] == [(5, 9)]


def test_unchanged_cmake_project_with_a_precompiled_header(work: Workspace) -> None:
    write_program(work)
    work.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)
project(p C)
include(CheckFunctionExists)
check_function_exists(malloc FOUND)
add_compile_definitions(FOUND=${FOUND})
add_subdirectory(engine)
add_executable(main main.c)
target_link_libraries(main engine)
""")
    work.write("engine/CMakeLists.txt", "add_library(engine SHARED check.c)\n"
                                        "target_precompile_headers(engine PRIVATE <stdio.h>)\n")
    work.run("cmake", "-B", "build", CC="ct-cc --memory clang-19")
    work.run("cmake", "--build", "build")
    work.run("build/main")
    assert_measured(work, "--db", "build/.ct")
    files = work.report("coverage", "--db", "build/.ct", "run.ctc")["files"]
    assert sorted(file["path"] for file in files) == ["engine/check.c", "main.c"]


def test_ccache_hits_and_the_database_is_still_written(work: Workspace) -> None:
    write_make_project(work)
    cache = str(work.folder / "cache")
    for database in "first", ".ct":
        work.run("make", "-B", "check", f"CC=ct-cc --memory --db {database} ccache gcc",
                 CCACHE_DIR=cache)
    statistics = work.run("ccache", "--print-stats", CCACHE_DIR=cache).stdout
    assert sum(map(int, re.findall(r"_cache_hit\t(\d+)", statistics))) == 2
    assert_measured(work)


def test_distcc_compiles_on_a_server(work: Workspace) -> None:
    write_make_project(work)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with subprocess.Popen(["distccd", "--daemon", "--no-detach", "--log-stderr", "--jobs=1",
                           "--listen=127.0.0.1", "--allow=127.0.0.1", f"--port={port}"],
                          stderr=subprocess.DEVNULL, start_new_session=True) as server:
        try:
            for _ in range(200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            done = work.run("make", "check", "CC=ct-cc --memory distcc gcc", DISTCC_FALLBACK="0",
                            DISTCC_HOSTS=f"127.0.0.1:{port}", DISTCC_DIR=str(work.folder),
                            DISTCC_VERBOSE="1")
        finally:
            server.terminate()
    assert len(re.findall(rf"compile \S+ on 127.0.0.1:{port} completed ok", done.stderr)) == 2
    assert_measured(work)


@pytest.mark.parametrize("recipe, product", [(0, "summary.md"), (1, "coverage.xml")])
def test_commands_of_the_ci_recipes(work: Workspace, recipe: int, product: str) -> None:
    write_make_project(work)
    work.write("engine/check.c",
               "#include <stdlib.h>\nint check(int n) { free(malloc(n)); return 0; }")
    commands = re.findall(r"- (?:run: )?((?:make|ct-report) .*)",
                          blocks("integration.md", "yaml")[recipe])
    work.run("sh", "-ec", "\n".join(commands), CT_CAPTURE="run-%p.ctc",
             GITHUB_STEP_SUMMARY="summary.md")
    assert "check.c" in (work.folder / product).read_text()


def test_getting_started(work: Workspace) -> None:
    work.write("greet.c", blocks("getting-started.md", "c")[0])
    first, *others = (f"unset CT_CAPTURE\n{block}" for block in blocks("getting-started.md", "sh"))
    work.run("sh", "-ec", first)
    [capture] = work.folder.glob("ct-*.ctc")
    assert [line for line, n in work.line_counts("greet.c", capture).items() if not n] == [8, 9]
    assert [(leak["line"], leak["bytes"]) for leak in work.report("memory", capture)["leaks"]] == [
        (6, 6)]
    for commands in others:
        work.run("sh", "-ec", commands)
    assert (work.folder / "report.html").exists() and (work.folder / "greet.o").exists()
